package dev.benchstream.analyze.detect;

import dev.benchstream.analyze.policy.Rules;
import dev.benchstream.schemas.Figure;
import dev.benchstream.schemas.Metric;
import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.Stat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * The figures that a series may be judged on. They come in groups that tell the same story, of
 * which only one is judged: each further figure would be another chance of a false alert.
 */
public final class Gauges {
  private static final List<List<Figure>> USUAL =
      List.of(
          group(
              "output_token_throughput",
              "total_token_throughput",
              "request_throughput",
              "goodput",
              "input_token_throughput"),
          group(
              "inter_token_latency.p50",
              "inter_token_latency",
              "output_token_throughput_per_user.p50",
              "output_token_throughput_per_user",
              "inter_token_latency.p90",
              "inter_token_latency.p95",
              "inter_token_latency.p99"),
          group("request_latency.p50", "request_latency"),
          group("request_latency.p99", "request_latency.p95", "request_latency.p90"),
          group(
              "time_to_first_token.p50",
              "time_to_first_token",
              "time_to_first_output_token.p50",
              "time_to_first_output_token"),
          group("time_to_first_token.p99", "time_to_first_token.p95", "time_to_first_token.p90"));

  private final List<List<Gauge>> groups;
  private final List<Gauge> lastResort;
  private final List<Gauge> declared;

  public Gauges(Rules rules) {
    boolean named = !rules.metrics().isEmpty();
    Function<List<Figure>, List<Gauge>> gauges =
        figures ->
            figures.stream().map(figure -> Gauge.of(figure, rules.minEffectPercent())).toList();
    groups = (named ? rules.metrics().stream().map(List::of) : USUAL.stream()).map(gauges).toList();
    lastResort = named ? List.of() : gauges.apply(everyFigure());
    declared =
        gauges.apply(
            rules.declared().stream().filter(figure -> !rules.metrics().contains(figure)).toList());
  }

  private static List<Figure> group(String... names) {
    return Arrays.stream(names).map(Figure::parse).toList();
  }

  private static List<Figure> everyFigure() {
    return Arrays.stream(Metric.values())
        .filter(
            metric -> metric.worse() != Metric.Worse.NEITHER && metric != Metric.REQUEST_ERROR_RATE)
        .flatMap(metric -> Arrays.stream(Stat.values()).map(stat -> new Figure(metric, stat)))
        .toList();
  }

  /** What the run has of each group, the preferred figure first. */
  public List<List<Gauge>> of(Run run) {
    List<List<Gauge>> found = new ArrayList<>();
    groups.forEach(group -> addPresent(group, run, found));
    if (found.isEmpty()) {
      addPresent(lastResort, run, found);
    }
    declared.forEach(gauge -> addPresent(List.of(gauge), run, found));
    return found;
  }

  /** Of each group, the preferred figure that both the run and some of the others have. */
  public List<Gauge> sharedBy(Run run, List<Run> others) {
    return of(run).stream()
        .flatMap(group -> group.stream().filter(gauge -> gauge.costs(others).length > 0).limit(1))
        .toList();
  }

  private static void addPresent(List<Gauge> group, Run run, List<List<Gauge>> found) {
    List<Gauge> present = new ArrayList<>();
    for (Gauge gauge : group) {
      if (!Double.isNaN(gauge.cost(run))) {
        present.add(gauge);
      }
    }
    if (!present.isEmpty()) {
      found.add(present);
    }
  }
}
