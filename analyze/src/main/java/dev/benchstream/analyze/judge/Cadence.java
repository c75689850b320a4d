package dev.benchstream.analyze.judge;

import dev.benchstream.analyze.series.RunLabels;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Ruling;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How often a series reports, and what it said last. */
final class Cadence implements Serializable {
  private static final long serialVersionUID = 1;
  private static final Duration LEAST_SILENCE = Duration.ofHours(36);
  private static final int LEAST_INTERVALS = 3;
  private static final int RECENT_INTERVALS = 30;

  private final List<Instant> builds = new ArrayList<>();
  private int runs;
  private @Nullable Latest latest;

  /** {@code ofBranch} is false for a pull request's run, or a misdated one. */
  record Latest(String run, Instant time, Ruling ruling, boolean ofBranch) {}

  void build(Instant start) {
    builds.add(start);
    builds.subList(0, Math.max(0, builds.size() - RECENT_INTERVALS - 1)).clear();
  }

  void judged(Run run, Ruling ruling) {
    runs++;
    boolean ofBranch = !SeriesKeys.isPullRequest(run) && !RunLabels.isMisdated(run);
    if (latest == null
        || (ofBranch == latest.ofBranch ? !run.time().isBefore(latest.time) : ofBranch)) {
      latest = new Latest(run.id(), run.time(), ruling, ofBranch);
    }
  }

  int runs() {
    return runs;
  }

  /** The branch's last run, or without one any last run. */
  @Nullable Latest latest() {
    return latest;
  }

  /** Several usual intervals on; and longer than the longest usual one, such as a weekend. */
  @Nullable Instant silentAfter() {
    List<Duration> intervals =
        IntStream.range(1, builds.size())
            .mapToObj(i -> Duration.between(builds.get(i - 1), builds.get(i)))
            .sorted()
            .toList();
    if (latest == null || intervals.size() < LEAST_INTERVALS) {
      return null;
    }
    Duration several = intervals.get(intervals.size() / 2).multipliedBy(3);
    Duration longer = intervals.get(intervals.size() * 9 / 10).multipliedBy(3).dividedBy(2);
    return latest.time.plus(Collections.max(List.of(LEAST_SILENCE, several, longer)));
  }
}
