package dev.benchstream.analyze.internal.sweep;

import dev.benchstream.schemas.Comparison;
import dev.benchstream.schemas.Run;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One loss within an episode: its opening, or a later change that made it worse.
 *
 * @param comparisons the level that it reached against the one just before it, worst first
 * @param confirmed the time of the run, of any series, that made it certain
 * @param end null while it lasts
 */
public record Step(
    @Nullable Run lastGood,
    Run firstBad,
    List<Comparison> comparisons,
    Instant confirmed,
    @Nullable End end) {

  /**
   * How a loss ended by itself.
   *
   * @param goodAgain the first run that was good again
   * @param confirmed the time of the run that made that certain
   * @param oneOff it lasted a single build
   */
  public record End(Run goodAgain, Instant confirmed, boolean oneOff) {}

  public Step ending(@Nullable End how) {
    return new Step(lastGood, firstBad, comparisons, confirmed, how);
  }

  public Step between(@Nullable Run good, Run bad) {
    return new Step(good, bad, comparisons, confirmed, end);
  }
}
