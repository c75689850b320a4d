package dev.benchstream.analyze.backtest;

import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.clue.Onset;
import dev.benchstream.analyze.clue.Symptoms;
import dev.benchstream.analyze.history.MemoryFleet;
import dev.benchstream.analyze.judge.SeriesTimeline;
import dev.benchstream.analyze.judge.Statuses;
import dev.benchstream.analyze.judge.SweepTimeline;
import dev.benchstream.analyze.loss.Episode;
import dev.benchstream.analyze.loss.Handling;
import dev.benchstream.analyze.loss.Shapes;
import dev.benchstream.analyze.node.Pools;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.problem.PastProblem;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.analyze.watch.SweepContext;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Series;
import dev.benchstream.schemas.verdict.SeriesStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Judges a fleet's sweeps side by side, and writes down what each would have told. */
final class BacktestRun {
  private final Policy policy;
  private final Pools pools = new Pools();
  private final Map<Series, List<Run>> runs = new LinkedHashMap<>();

  /** By series id, the runs that its own are numbered among, in benchmark order. */
  private final Map<String, List<Run>> numbering = new HashMap<>();

  private record Told(
      Backtest.Outcome outcome, List<Backtest.Notification> notifications, List<Loss> losses) {}

  BacktestRun(List<Run> unnamed, Map<String, List<Run>> named, Policy policy) {
    this.policy = policy;
    named.forEach(
        (name, all) -> {
          List<Run> ordered = all.stream().sorted(Run.BY_TIME).toList();
          SeriesKeys.group(policy.admit(all), policy)
              .forEach((series, own) -> add(renamed(series, name), own, ordered));
        });
    SeriesKeys.group(policy.admit(unnamed), policy)
        .forEach((series, own) -> add(series, own, own.stream().sorted(Run.BY_TIME).toList()));
  }

  private void add(Series series, List<Run> own, List<Run> numberedAmong) {
    runs.put(series, own);
    numbering.put(series.id(), numberedAmong);
  }

  private static Series renamed(Series series, String name) {
    boolean isModel = name.equals(series.identity().get("model"));
    return new Series(
        isModel ? series.id() : Ids.of(series.id(), name),
        isModel ? series.workloadId() : Ids.of(series.workloadId(), name),
        name,
        series.cluster(),
        series.branch(),
        series.tool(),
        series.identity());
  }

  Backtest result() {
    MemoryFleet fleet = new MemoryFleet(runs, List.of());
    Map<String, Told> bySeries =
        fleet.sweeps().parallelStream()
            .flatMap(sweep -> judge(sweep, fleet).stream())
            .collect(Collectors.toMap(told -> told.outcome.seriesId(), told -> told));
    List<Told> all =
        runs.keySet().stream().map(series -> requireNonNull(bySeries.get(series.id()))).toList();
    return new Backtest(
        all.stream().flatMap(told -> told.notifications.stream()).toList(),
        all.stream().map(Told::outcome).toList(),
        PastProblem.of(
            all.stream().flatMap(told -> told.losses.stream()).toList(),
            loss -> onset(loss, Onset.RUNS_AFTER, fleet)));
  }

  /** From its series' runs up to its confirmation, and this many more. */
  private static Onset onset(Loss loss, int more, MemoryFleet fleet) {
    return Onset.of(
        loss,
        Stream.concat(
                fleet.runsUntil(loss.series(), loss.confirmed(), Onset.RUNS_BEFORE).stream(),
                fleet.runsOf(loss.series()).stream()
                    .filter(run -> run.time().isAfter(loss.confirmed()))
                    .limit(more))
            .toList());
  }

  private List<Told> judge(String sweep, MemoryFleet fleet) {
    Map<String, Map<String, Long>> verdicts = new HashMap<>();
    SweepContext around =
        new SweepContext(
            policy,
            fleet,
            fleet,
            pools,
            (series, judged, excluded) ->
                verdicts
                    .computeIfAbsent(series.id(), id -> new HashMap<>())
                    .merge(judged.assessment().ruling().word(), 1L, Long::sum),
            run -> run);
    SweepTimeline timeline = SweepTimeline.of(sweep, fleet, around);
    String fingerprint = policy.fingerprint();
    return timeline.series().stream()
        .map(
            each ->
                told(
                    each,
                    Statuses.of(each, around.decisions(each.series()), fingerprint),
                    requireNonNull(verdicts.get(each.series().id())),
                    fleet))
        .toList();
  }

  private Told told(
      SeriesTimeline timeline, SeriesStatus status, Map<String, Long> verdicts, MemoryFleet fleet) {
    Series series = timeline.series();
    List<Backtest.Notification> notifications = new ArrayList<>();
    List<Loss> losses = new ArrayList<>();
    for (Episode episode : timeline.episodes()) {
      List<Episode.Notice> notices = episode.notices();
      String incident = Ids.of("incident", series.id(), notices.get(0).moment().run().id());
      for (int nth = 0; nth < episode.steps().size(); nth++) {
        Loss loss =
            episode.toLoss(Loss.idOf(incident, nth), nth, series, Handling.NONE, true, false);
        losses.add(loss);
        Symptoms symptoms = onset(loss, 0, fleet).symptoms();
        notifications.add(
            notification(series, episode, notices.get(nth), loss.confirmed(), symptoms));
      }
      if (episode.closedBy() != null) {
        notifications.add(
            notification(
                series,
                episode,
                notices.get(notices.size() - 1),
                episode.closedBy().time(),
                Symptoms.NONE));
      }
    }
    return new Told(
        new Backtest.Outcome(
            series.name(),
            series.id(),
            series.fields(),
            status.runs(),
            verdicts,
            timeline.episodes().stream().anyMatch(episode -> episode.state().active()),
            status.levels(),
            status.notes()),
        notifications,
        losses);
  }

  private Backtest.Notification notification(
      Series series, Episode episode, Episode.Notice notice, Instant time, Symptoms symptoms) {
    List<Run> among = requireNonNull(numbering.get(series.id()));
    int run = Collections.binarySearch(among, notice.moment().run(), Run.BY_TIME);
    // Another sweep's run may show that a node is well.
    run = run < 0 ? -run - 2 : run;
    // A build's repeats are judged together, so it is told after the last of them.
    while (run + 1 < among.size()
        && among.get(run + 1).time().isAfter(among.get(run).time())
        && !among.get(run + 1).time().isAfter(time)) {
      run++;
    }
    List<Comparison> loss = notice.moment().comparisons();
    return new Backtest.Notification(
        series.name(),
        series.id(),
        notice.type(),
        run,
        Collections.binarySearch(among, episode.firstBad(), Run.BY_TIME),
        loss.get(0).metric(),
        time,
        episode.summary(notice.moment()),
        Shapes.of(loss),
        episode.changes(),
        symptoms.clues(),
        symptoms.slices());
  }
}
