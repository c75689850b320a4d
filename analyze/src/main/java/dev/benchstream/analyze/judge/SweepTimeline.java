package dev.benchstream.analyze.judge;

import static dev.benchstream.analyze.detect.Tuning.HISTORY;
import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.decision.WaiverCoverage;
import dev.benchstream.analyze.detect.Detection;
import dev.benchstream.analyze.detect.Detector;
import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.analyze.detect.Tracks;
import dev.benchstream.analyze.history.Fleet;
import dev.benchstream.analyze.loss.Assessment;
import dev.benchstream.analyze.series.Build;
import dev.benchstream.analyze.series.Builds;
import dev.benchstream.analyze.series.SeriesRun;
import dev.benchstream.analyze.series.Siblings;
import dev.benchstream.analyze.watch.BuildNodes;
import dev.benchstream.analyze.watch.Observation;
import dev.benchstream.analyze.watch.SpeedWatch;
import dev.benchstream.analyze.watch.SweepContext;
import dev.benchstream.analyze.watch.ToolBridge;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Series;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * One sweep, judged build by build in benchmark order. The server, the backtest and the gate all
 * read their answers from here. Between two runs it can be saved, and taken up again.
 */
public final class SweepTimeline implements Serializable {
  private static final long serialVersionUID = 1;

  private final Map<String, SeriesTimeline> series = new LinkedHashMap<>();
  private final Builds builds = new Builds();
  private final Deque<SeriesRun> aside = new ArrayDeque<>();
  private final List<Double> sizes = new ArrayList<>();
  private long judgedBuilds;

  /** Judges all of a sweep, which is held in memory. */
  public static SweepTimeline of(String sweep, Fleet fleet, SweepContext around) {
    SweepTimeline timeline = new SweepTimeline();
    fleet.runsAfter(sweep, null, Integer.MAX_VALUE).forEach(run -> timeline.add(run, around));
    timeline.finish(around);
    return timeline;
  }

  /** Takes the next run in benchmark order. It is judged once its build is whole. */
  void add(SeriesRun next, SweepContext around) {
    Run run = next.run();
    if (of(next.series(), around).setsAside(run, around)) {
      judge(builds.closeBy(run.time()), around);
      aside.add(next);
    } else {
      judge(builds.add(next), around);
    }
    judgeAside(waiting -> !builds.isAnyOpenBefore(waiting), around);
  }

  /** Judges the builds that are still open, as they stand. No run may follow. */
  void finish(SweepContext around) {
    judge(builds.close(), around);
    judgeAside(waiting -> true, around);
    series.values().forEach(each -> each.finish(around));
  }

  private void judge(List<Build> whole, SweepContext around) {
    for (Build build : whole) {
      judgeAside(waiting -> Run.BY_TIME.compare(waiting, build.first()) < 0, around);
      judge(build, around);
    }
  }

  private void judgeAside(Predicate<Run> due, SweepContext around) {
    while (!aside.isEmpty() && due.test(aside.element().run())) {
      SeriesRun next = aside.remove();
      of(next.series(), around).judgeAside(next.run(), around);
    }
  }

  private void judge(Build build, SweepContext around) {
    series.values().forEach(each -> each.endNodeLossesBefore(build.first().time(), around));
    BuildNodes placement = BuildNodes.of(build, around);
    SloCapacity before = SloCapacity.of(series.values(), build.latest());
    Map<SeriesTimeline, SeriesTimeline.Turn> turns = new LinkedHashMap<>();
    build
        .runs()
        .forEach(
            (one, runs) ->
                turns.put(of(one, around), of(one, around).begin(runs, placement, around)));
    SloCapacity after = SloCapacity.of(series.values(), build.latest());
    Map<SpeedWatch, Observation> observations = new HashMap<>();
    turns.values().forEach(turn -> observations.putAll(turn.observations()));
    turns.forEach(this::bridgeTools);
    series.values().stream()
        .flatMap(each -> Stream.ofNullable(each.bridge()))
        .forEach(bridge -> bridge.learnOffset(observations));

    judgedBuilds++;
    Map<Tracks, Series> points = new LinkedHashMap<>();
    turns.forEach(
        (timeline, turn) ->
            turn.observations()
                .forEach(
                    (speed, observation) -> {
                      speed.take(observation, judgedBuilds, placement);
                      points.put(speed.tracks(), timeline.series());
                    }));
    sizes.add((double) points.size());
    Robust.keepLast(HISTORY.longestStretch(), sizes);
    List<Detection> found =
        Detector.ofBuild(PointGroups.of(points, (int) Robust.median(sizes)), around.peersOf(build));
    Map<Tracks, List<Detection>> byPoint = byPoint(found);
    turns.forEach(
        (timeline, turn) ->
            timeline.conclude(
                turn, byPoint, build.latest(), before.lostBy(after, timeline.series()), around));
    turns.forEach(this::lendNoise);
  }

  private static Map<Tracks, List<Detection>> byPoint(List<Detection> found) {
    Map<Tracks, List<Detection>> byPoint = new HashMap<>();
    found.forEach(
        one ->
            one.moved()
                .forEach(
                    point -> byPoint.computeIfAbsent(point, same -> new ArrayList<>()).add(one)));
    return byPoint;
  }

  private void bridgeTools(SeriesTimeline young, SeriesTimeline.Turn turn) {
    List<SpeedWatch> own = young.watches().speeds();
    Observation first = own.size() == 1 ? turn.observations().get(own.get(0)) : null;
    if (first == null || own.get(0).builds() > 0) {
      return;
    }
    series.values().stream()
        .filter(other -> other.series().workloadId().equals(young.series().workloadId()))
        .flatMap(other -> Stream.ofNullable(other.watches().speedLike(first.repeats())))
        .filter(former -> !former.levels().isEmpty())
        .max(Comparator.comparing(former -> requireNonNull(former.latest()), Run.BY_TIME))
        .ifPresent(
            former ->
                young.continueFrom(
                    new ToolBridge(former, own.get(0), first.repeats().get(0)),
                    requireNonNull(former.latest())));
  }

  // Two builds give a level; the noise around it is much that of the nearest load.
  private void lendNoise(SeriesTimeline young, SeriesTimeline.Turn turn) {
    for (SpeedWatch speed : turn.observations().keySet()) {
      if (speed.builds() > 1 && speed.builds() < HISTORY.warmUp()) {
        List<Series> all = series.values().stream().map(SeriesTimeline::series).toList();
        Stream.concat(
                Stream.of(young.series()),
                Siblings.nearest(young.series(), all.stream().filter(this::hasLevel).toList(), 1)
                    .stream()
                    .map(Siblings.Sibling::series))
            .flatMap(lender -> requireNonNull(series.get(lender.id())).watches().speeds().stream())
            .filter(lender -> lender.builds() >= HISTORY.warmUp())
            .forEach(lender -> speed.tracks().borrowNoise(lender.tracks()));
      }
    }
  }

  private boolean hasLevel(Series one) {
    return requireNonNull(series.get(one.id())).watches().speeds().stream()
        .anyMatch(speed -> speed.builds() >= HISTORY.warmUp());
  }

  /** Judges a proposed change's valid runs, in benchmark order, against the present levels. */
  Map<Series, Assessment> trial(Map<Series, List<Run>> proposed, SweepContext around, Instant now) {
    Map<Series, SpeedWatch.OnTrial> tried = new LinkedHashMap<>();
    proposed.forEach((one, runs) -> tried.put(one, of(one, around).onTrial(runs, around)));
    Map<Tracks, List<Detection>> byPoint = detect(tried);
    Map<Series, Assessment> found = new LinkedHashMap<>();
    tried.forEach(
        (one, speed) ->
            found.put(
                one,
                new WaiverCoverage(null, around.decisions(one).waiversAt(now))
                    .apply(
                        of(one, around)
                            .watches()
                            .trial(speed, byPoint.getOrDefault(speed.tracks(), List.of())))));
    return found;
  }

  /** What the points of a proposed change show. */
  static Map<Tracks, List<Detection>> detect(Map<Series, SpeedWatch.OnTrial> tried) {
    Map<Tracks, Series> points = new LinkedHashMap<>();
    tried.forEach((one, speed) -> points.put(speed.tracks(), one));
    return byPoint(Detector.ofTrial(PointGroups.of(points, 1)));
  }

  /** An empty one for a series that has had no run. */
  SeriesTimeline of(Series one, SweepContext around) {
    return series.computeIfAbsent(one.id(), id -> new SeriesTimeline(one, around.newWatches(one)));
  }

  public Collection<SeriesTimeline> series() {
    return Collections.unmodifiableCollection(series.values());
  }
}
