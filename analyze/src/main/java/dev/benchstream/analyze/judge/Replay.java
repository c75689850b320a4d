package dev.benchstream.analyze.judge;

import dev.benchstream.analyze.history.Fleet;
import dev.benchstream.analyze.loss.Episode;
import dev.benchstream.analyze.series.RunLabels;
import dev.benchstream.analyze.series.SeriesRun;
import dev.benchstream.analyze.watch.SlimRuns;
import dev.benchstream.analyze.watch.SweepContext;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Series;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One pass over a sweep's runs, from a checkpoint or from the start, a page at a time. */
final class Replay {
  private static final int PAGE = 1000;

  /** Runs that are this late, or by so many runs of each series, need no pass from the start. */
  private static final Duration LATENESS = Duration.ofHours(26);

  private static final int LATE_RUNS = 10;

  private final SweepTimeline timeline;
  private final Map<String, Instant> settledBefore = new HashMap<>();
  private final Map<String, List<Episode>> settled = new HashMap<>();
  private @Nullable Run last;
  private int runsRead;
  private boolean marked;
  private @Nullable Checkpoint checkpoint;

  Replay(@Nullable Checkpoint from) {
    timeline = from == null ? new SweepTimeline() : from.restore(SweepTimeline.class);
    last = from == null ? null : from.after();
    timeline.series().forEach(each -> settledBefore.put(each.series().id(), each.settledThrough()));
  }

  /**
   * Judges the rest of the sweep. The next checkpoint is near its end, or where {@code full} holds.
   */
  void run(String sweep, Fleet fleet, SweepContext around, BooleanSupplier full) {
    List<SeriesRun> page = fleet.runsAfter(sweep, last, PAGE);
    while (page.size() == PAGE) {
      List<SeriesRun> next = fleet.runsAfter(sweep, page.get(PAGE - 1).run(), PAGE);
      if (next.size() < PAGE) {
        page = Stream.concat(page.stream(), next.stream()).toList();
        break;
      }
      take(page, PAGE, around, full);
      page = next;
    }
    take(page, firstThatMayBeLate(page), around, full);
    timeline.finish(around);
  }

  private void take(List<SeriesRun> runs, int markAt, SweepContext around, BooleanSupplier full) {
    for (int i = 0; i < runs.size(); i++) {
      if (!marked && (i == markAt || full.getAsBoolean())) {
        mark();
      }
      timeline.add(runs.get(i), around);
      last = runs.get(i).run();
      runsRead++;
    }
  }

  private static int firstThatMayBeLate(List<SeriesRun> runs) {
    List<SeriesRun> dated =
        runs.stream().filter(each -> !RunLabels.isMisdated(each.run())).toList();
    if (dated.isEmpty()) {
      return 0;
    }
    Instant from = dated.get(dated.size() - 1).run().time().minus(LATENESS);
    long most = LATE_RUNS * dated.stream().map(each -> each.series().id()).distinct().count();
    long late = dated.stream().filter(each -> each.run().time().isAfter(from)).limit(most).count();
    Run first = dated.get(dated.size() - (int) late).run();
    return (int) runs.stream().filter(each -> Run.BY_TIME.compare(each.run(), first) < 0).count();
  }

  private void mark() {
    marked = true;
    if (runsRead > 0 && last != null) {
      timeline.series().forEach(each -> settled.put(each.series().id(), each.settle()));
      checkpoint = Checkpoint.of(SlimRuns.of(last), timeline);
    }
  }

  int runsRead() {
    return runsRead;
  }

  SweepTimeline timeline() {
    return timeline;
  }

  /** Null if the one that it began from is as good. */
  @Nullable Checkpoint checkpoint() {
    return checkpoint;
  }

  /** Earlier passes have dealt with the series' episodes that were confirmed up to this time. */
  Instant settledThrough(Series series) {
    return settledBefore.getOrDefault(series.id(), Instant.MIN);
  }

  /** The series' episodes since then, oldest first. */
  List<Episode> episodes(SeriesTimeline series) {
    return Stream.concat(
            settled.getOrDefault(series.series().id(), List.of()).stream(),
            series.episodes().stream())
        .toList();
  }
}
