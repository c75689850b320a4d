package dev.benchstream.analyze.judge;

import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.analyze.incident.Episode;
import dev.benchstream.analyze.incident.Shapes;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.schemas.Comparison;
import dev.benchstream.schemas.Difference;
import dev.benchstream.schemas.Figure;
import dev.benchstream.schemas.Finding;
import dev.benchstream.schemas.Incident;
import dev.benchstream.schemas.IncidentEvent;
import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.Series;
import dev.benchstream.schemas.SeriesStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;

/** What the server would have said about some runs, had it seen each as it ran. */
public record Backtest(List<Notification> notifications, List<Outcome> series) {
  /**
   * A message that would have been sent.
   *
   * @param run the run after which it would have been sent, from 0, in time order
   * @param onset the first bad run, counted alike
   * @param changes what differed between the last good run and the first bad one
   */
  public record Notification(
      String series,
      String seriesId,
      IncidentEvent.Type type,
      int run,
      int onset,
      Figure metric,
      Instant time,
      String summary,
      Incident.Shape shape,
      List<Difference> changes) {}

  /** How a series stands after its last run, and how many runs got each verdict. */
  public record Outcome(
      String series,
      String seriesId,
      Map<String, String> fields,
      int runs,
      Map<String, Long> verdicts,
      boolean regressed,
      List<SeriesStatus.Level> levels,
      List<Finding> notes) {}

  /** Sorts runs into their series, and numbers them within each. */
  public static Backtest of(List<Run> runs, Policy policy) {
    return merged(
        SeriesKeys.group(runs, policy).entrySet().stream()
            .map(
                group ->
                    judge(
                        group.getKey().name(),
                        group.getKey(),
                        group.getValue(),
                        numbered(group.getValue()),
                        policy))
            .toList());
  }

  /** For runs that bear one name and are numbered together, even if labels split them further. */
  public static Backtest ofNamed(String name, List<Run> runs, Policy policy) {
    Map<String, Integer> numbers = numbered(runs);
    return merged(
        SeriesKeys.group(runs, policy).entrySet().stream()
            .map(group -> judge(name, group.getKey(), group.getValue(), numbers, policy))
            .toList());
  }

  public static Backtest merged(List<Backtest> parts) {
    return new Backtest(
        parts.stream().flatMap(part -> part.notifications.stream()).toList(),
        parts.stream().flatMap(part -> part.series.stream()).toList());
  }

  private static Map<String, Integer> numbered(List<Run> runs) {
    Map<String, Integer> numbers = new HashMap<>();
    runs.stream().sorted(Run.BY_TIME).forEachOrdered(run -> numbers.put(run.id(), numbers.size()));
    return numbers;
  }

  private static Backtest judge(
      String name, Series series, List<Run> runs, Map<String, Integer> numbers, Policy policy) {
    Timeline timeline = new Timeline(series, runs, List.of(), policy);
    List<Notification> notifications = new ArrayList<>();
    ToIntFunction<Run> number = run -> Objects.requireNonNull(numbers.get(run.id()));
    for (Episode episode : timeline.episodes()) {
      for (Episode.Notice notice : episode.notices()) {
        Run run = notice.moment().run();
        List<Comparison> loss = notice.moment().comparisons();
        notifications.add(
            new Notification(
                name,
                series.id(),
                notice.type(),
                number.applyAsInt(run),
                number.applyAsInt(episode.firstBad()),
                loss.get(0).metric(),
                run.time(),
                Wording.describe(loss.get(0)),
                Shapes.of(loss),
                episode.changes()));
      }
    }
    SeriesStatus status = Statuses.of(series, timeline, policy.fingerprint());
    Map<String, Long> verdicts =
        timeline.entries().stream()
            .collect(
                Collectors.groupingBy(
                    entry -> entry.assessment().ruling().word(), Collectors.counting()));
    boolean regressed = timeline.episodes().stream().anyMatch(episode -> episode.state().active());
    return new Backtest(
        notifications,
        List.of(
            new Outcome(
                name,
                series.id(),
                series.fields(),
                runs.size(),
                verdicts,
                regressed,
                status.levels(),
                status.notes())));
  }
}
