package dev.benchstream.analyze.internal.problem;

import static java.util.Objects.requireNonNull;

import dev.benchstream.schemas.internal.Loss;
import dev.benchstream.schemas.internal.RunMark;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where a change must lie: after the last good run, and no later than the first bad one. */
record Range(@Nullable RunMark lastGood, RunMark firstBad) {
  /** What a range reaches back when no run was good. */
  private static final Duration WITHOUT_LAST_GOOD = Duration.ofHours(12);

  static Range of(Loss loss) {
    return new Range(loss.lastGood(), loss.firstBad());
  }

  Instant from() {
    return lastGood == null ? firstBad.time().minus(WITHOUT_LAST_GOOD) : lastGood.time();
  }

  private @Nullable String goodCommit() {
    return lastGood == null ? null : lastGood.commit();
  }

  /** Whether the code changed within it. */
  boolean spansCommits() {
    return firstBad.commit() != null && !firstBad.commit().equals(goodCommit());
  }

  boolean endsAtCommitOf(Range other) {
    return firstBad.commit() != null && firstBad.commit().equals(other.firstBad.commit());
  }

  /** Whether the commits show an overlap, or that there is none; empty if they cannot tell. */
  Optional<Boolean> overlapsInCommits(Range other) {
    if (!spansCommits() || !other.spansCommits()) {
      return Optional.empty();
    }
    if (endsAtCommitOf(other)
        || (goodCommit() != null && Objects.equals(goodCommit(), other.goodCommit()))) {
      return Optional.of(true);
    }
    if (Objects.equals(firstBad.commit(), other.goodCommit())
        || Objects.equals(goodCommit(), other.firstBad.commit())) {
      return Optional.of(false);
    }
    Range both = intersection(other);
    boolean dated =
        Stream.of(lastGood, firstBad, other.lastGood, other.firstBad)
            .allMatch(mark -> mark != null && mark.commitTime() != null);
    return dated
        ? Optional.of(precedes(requireNonNull(both.lastGood), both.firstBad))
        : Optional.empty();
  }

  // Half, since one night's range overlaps the next night's by the hours that a sweep takes.
  boolean overlapsInTime(Range other) {
    Instant from = Collections.max(List.of(from(), other.from()));
    Instant to = Collections.min(List.of(firstBad.time(), other.firstBad.time()));
    Duration shorter = Collections.min(List.of(length(), other.length()));
    return Duration.between(from, to).multipliedBy(2).compareTo(shorter) >= 0;
  }

  private Duration length() {
    return Duration.between(from(), firstBad.time());
  }

  Range intersection(Range other) {
    boolean ownGood =
        other.lastGood == null || (lastGood != null && precedes(other.lastGood, lastGood));
    return new Range(
        ownGood ? lastGood : other.lastGood,
        precedes(other.firstBad, firstBad) ? other.firstBad : firstBad);
  }

  /** The range that holds both, for losses that a person has put together. */
  Range union(Range other) {
    boolean ownGood =
        lastGood == null || (other.lastGood != null && precedes(lastGood, other.lastGood));
    return new Range(
        ownGood ? lastGood : other.lastGood,
        precedes(firstBad, other.firstBad) ? other.firstBad : firstBad);
  }

  private static boolean precedes(RunMark one, RunMark other) {
    boolean dated = one.commitTime() != null && other.commitTime() != null;
    return dated
        ? requireNonNull(one.commitTime()).isBefore(other.commitTime())
        : one.time().isBefore(other.time());
  }
}
