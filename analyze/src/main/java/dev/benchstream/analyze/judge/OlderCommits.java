package dev.benchstream.analyze.judge;

import dev.benchstream.analyze.detect.Offset;
import dev.benchstream.analyze.loss.LossStep;
import dev.benchstream.analyze.series.RunLabels;
import dev.benchstream.analyze.watch.SlimRuns;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Comparison;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;

/** Runs of a commit before the latest measured one are about the past, as when bisecting. */
final class OlderCommits implements Serializable {
  private static final long serialVersionUID = 1;

  /** After this long without the latest commit, the branch has been rolled back. */
  private static final Duration ROLLED_BACK = Duration.ofDays(7);

  private static final double CLEAR_DEVIATIONS = 3;

  private Instant newest = Instant.MIN;
  private Instant measured = Instant.MIN;

  /** Takes a series' runs in benchmark order. */
  boolean isOlder(Run run) {
    Instant committed = RunLabels.commitTime(run);
    if (committed == null) {
      return false;
    }
    if (committed.isBefore(newest) && run.time().isBefore(measured.plus(ROLLED_BACK))) {
      return true;
    }
    newest = committed;
    measured = run.time();
    return false;
  }

  /** The loss with the range that is left, if the run lies within it and is plainly good or bad. */
  static LossStep narrowed(LossStep step, Run run, Offset node) {
    Instant from = step.lastGood() == null ? null : RunLabels.commitTime(step.lastGood());
    Instant to = RunLabels.commitTime(step.firstBad());
    Instant at = RunLabels.commitTime(run);
    Comparison loss = step.comparisons().get(0);
    Double value = run.value(loss.metric());
    if (step.cause() != null
        || from == null
        || to == null
        || at == null
        || !at.isAfter(from)
        || !at.isBefore(to)
        || value == null
        || loss.baseline() == null
        || loss.noisePercent() == null) {
      return step;
    }
    double noise = CLEAR_DEVIATIONS * loss.noisePercent() / 100;
    // The node's offset makes a figure worse, which is the way from the good level to the bad one.
    double own = Math.log(value) - Math.signum(loss.value() - loss.baseline()) * node.cost();
    double fromGood = Math.abs(own - Math.log(loss.baseline()));
    double fromBad = Math.abs(own - Math.log(loss.value()));
    if (fromGood < noise && fromBad > noise) {
      return step.between(SlimRuns.of(run), step.firstBad());
    }
    return fromBad < noise && fromGood > noise
        ? step.between(step.lastGood(), SlimRuns.of(run))
        : step;
  }
}
