package dev.benchstream.schemas.problem;

import dev.benchstream.schemas.run.Commits;
import dev.benchstream.schemas.text.Word;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Difference;
import dev.benchstream.schemas.verdict.Series;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One regression of one series, from its onset until the last good level returns or is given up.
 *
 * @param fields the series' {@link Series#fields}, for routing
 * @param summary one sentence with the worst figure, such as "output throughput is 13.0% worse (…)"
 * @param severityPercent the size of the worst loss, for ranking
 * @param comparisons the present level against the last good one, worst first
 * @param confirmedBy the run that confirmed the regression
 * @param closedBy the run that resolved it
 * @param changes labels, tool version and findings that differ between the last good and first bad
 *     run
 * @param waiver the id of the decision that waives it for now
 */
public record Incident(
    String id,
    String series,
    String seriesName,
    String cluster,
    @Nullable String model,
    Map<String, String> fields,
    State state,
    String summary,
    Shape shape,
    double severityPercent,
    List<Comparison> comparisons,
    @Nullable RunRef lastGood,
    RunRef firstBad,
    RunRef confirmedBy,
    @Nullable RunRef closedBy,
    List<Difference> changes,
    @Nullable String waiver) {

  /** Where an incident stands. */
  public enum State implements Word {
    OPEN,
    ACKNOWLEDGED,
    RESOLVED,
    ACCEPTED,
    /** Judging again, after a late or excluded run or a new policy, no longer finds it. */
    SUPERSEDED;

    public boolean active() {
      return this == OPEN || this == ACKNOWLEDGED;
    }
  }

  /** Which part of serving got worse. */
  public enum Shape implements Word {
    PREFILL,
    DECODE,
    TAIL,
    ERRORS,
    OVERALL
  }

  /** A run, with its {@code commit} label. */
  public record RunRef(String run, Instant time, @Nullable String commit) {}

  /** The same first bad commit or, if either lacks one, first bad runs that are close in time. */
  public boolean beganWith(Incident other) {
    RunRef theirs = other.firstBad();
    if (firstBad.commit() != null && theirs.commit() != null) {
      return Commits.same(firstBad.commit(), theirs.commit());
    }
    // Long enough for a sweep of loads and models, and well short of the next nightly.
    return Duration.between(firstBad.time(), theirs.time()).abs().compareTo(Duration.ofHours(3))
        <= 0;
  }
}
