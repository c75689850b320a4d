package dev.benchstream.analyze.loss;

import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Ruling;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One loss within an episode: its opening, or a later change that made it worse.
 *
 * @param comparisons the level that it reached against the one just before it, worst first
 * @param confirmed the time of the run, of any series, that made it certain
 * @param end null unless it has ended by itself
 * @param cause with the rest, as in {@link Loss}
 */
public record LossStep(
    @Nullable Run lastGood,
    Run firstBad,
    Loss.Span span,
    List<Comparison> comparisons,
    Instant confirmed,
    Loss.@Nullable Cause cause,
    @Nullable String capacity,
    Showing showing,
    @Nullable End end,
    boolean accepted) {

  /**
   * How it stood after its latest run.
   *
   * @param comparisons what is still lost, without what other losses add; worst first
   */
  public record Showing(List<Comparison> comparisons, List<String> nodes, boolean oneJob) {}

  /**
   * How a loss ended by itself.
   *
   * @param goodAgain the first run that was good again
   * @param confirmed the time of the run that made that certain
   * @param oneOff it lasted a single build
   */
  public record End(Run goodAgain, Instant confirmed, boolean oneOff) {}

  public boolean lasts() {
    return end == null && !accepted;
  }

  /** The figures that it makes worse, the worst first. */
  public List<Comparison> failing() {
    return showing.comparisons.stream().filter(c -> c.ruling() == Ruling.REGRESSION).toList();
  }

  /** As it was confirmed, unless it has plainly grown or shrunk since and is not over. */
  public Comparison worst() {
    Comparison then = comparisons.get(0);
    double size = Wording.sizePercent(then);
    double wobble = Math.max(size / 10, Objects.requireNonNullElse(then.noisePercent(), 0.0));
    List<Comparison> now = end == null ? failing() : List.of();
    return now.isEmpty()
            || now.stream()
                .anyMatch(
                    c ->
                        c.metric().equals(then.metric())
                            && Math.abs(Wording.sizePercent(c) - size) <= wobble)
        ? then
        : now.get(0);
  }

  public LossStep ending(End how) {
    return new LossStep(
        lastGood, firstBad, span, comparisons, confirmed, cause, capacity, showing, how, false);
  }

  public LossStep lasting(Showing now) {
    return new LossStep(
        lastGood, firstBad, span, comparisons, confirmed, cause, capacity, now, null, false);
  }

  public LossStep accept() {
    return new LossStep(
        lastGood, firstBad, span, comparisons, confirmed, cause, capacity, showing, null, true);
  }

  /** The node that it is blamed on, if any. */
  public @Nullable String slowNode() {
    return span.node();
  }

  public LossStep between(@Nullable Run good, Run bad) {
    return new LossStep(
        good, bad, span, comparisons, confirmed, cause, capacity, showing, end, accepted);
  }
}
