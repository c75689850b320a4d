package dev.benchstream.analyze.problem;

import static java.util.Objects.requireNonNull;

import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.problem.RunMark;
import dev.benchstream.schemas.run.Commits;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where a change must lie: after the last good run, and no later than the first bad one. */
record OnsetRange(@Nullable RunMark lastGood, RunMark firstBad) {
  /** What a range reaches back when no run was good. */
  private static final Duration WITHOUT_LAST_GOOD = Duration.ofHours(12);

  static OnsetRange of(Loss loss) {
    return new OnsetRange(loss.lastGood(), loss.firstBad());
  }

  Instant from() {
    return lastGood == null ? firstBad.time().minus(WITHOUT_LAST_GOOD) : lastGood.time();
  }

  private @Nullable String goodCommit() {
    return lastGood == null ? null : lastGood.commit();
  }

  /** Whether the code changed within it. */
  boolean spansCommits() {
    return firstBad.commit() != null && !Commits.same(firstBad.commit(), goodCommit());
  }

  boolean endsAtCommitOf(OnsetRange other) {
    return isSame(firstBad.commit(), other.firstBad.commit());
  }

  /**
   * Whether the commits show an overlap; empty if they leave that to time.
   *
   * @param oneCluster the times of commits say nothing across clusters, which may run other code
   */
  Optional<Boolean> overlapsInCommits(OnsetRange other, boolean oneCluster) {
    boolean known = firstBad.commit() != null && other.firstBad.commit() != null;
    if (!spansCommits() || !other.spansCommits()) {
      return known && !endsAtCommitOf(other) ? Optional.of(false) : Optional.empty();
    }
    if (endsAtCommitOf(other) || isSame(goodCommit(), other.goodCommit())) {
      return Optional.of(true);
    }
    if (isSame(firstBad.commit(), other.goodCommit())
        || isSame(goodCommit(), other.firstBad.commit())) {
      return Optional.of(false);
    }
    OnsetRange both = intersection(other);
    boolean dated =
        Stream.of(lastGood, firstBad, other.lastGood, other.firstBad)
            .allMatch(mark -> mark != null && mark.commitTime() != null);
    return Optional.of(
        oneCluster && dated && precedes(requireNonNull(both.lastGood), both.firstBad));
  }

  private static boolean isSame(@Nullable String commit, @Nullable String other) {
    return commit != null && Commits.same(commit, other);
  }

  // Half, since one night's range overlaps the next night's by the hours that a sweep takes.
  boolean overlapsInTime(OnsetRange other) {
    Instant from = Collections.max(List.of(from(), other.from()));
    Instant to = Collections.min(List.of(firstBad.time(), other.firstBad.time()));
    Duration shorter = Collections.min(List.of(length(), other.length()));
    return Duration.between(from, to).multipliedBy(2).compareTo(shorter) >= 0;
  }

  private Duration length() {
    return Duration.between(from(), firstBad.time());
  }

  OnsetRange intersection(OnsetRange other) {
    boolean ownGood =
        other.lastGood == null || (lastGood != null && precedes(other.lastGood, lastGood));
    return new OnsetRange(
        ownGood ? lastGood : other.lastGood,
        precedes(other.firstBad, firstBad) ? other.firstBad : firstBad);
  }

  private static boolean precedes(RunMark one, RunMark other) {
    boolean dated = one.commitTime() != null && other.commitTime() != null;
    return dated
        ? requireNonNull(one.commitTime()).isBefore(other.commitTime())
        : one.time().isBefore(other.time());
  }
}
