package dev.benchstream.analyze.watch;

import static dev.benchstream.analyze.detect.Tuning.WEIGHTS;
import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.detect.Change;
import dev.benchstream.analyze.detect.Detection;
import dev.benchstream.analyze.detect.Gauge;
import dev.benchstream.analyze.detect.Level;
import dev.benchstream.analyze.detect.Tracks;
import dev.benchstream.analyze.loss.Breach;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.verdict.Ruling;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.math3.stat.StatUtils;

/** A series that has become noisy. It lasts until its builds are about as steady as they were. */
record NoiseLoss(Breach breach, Gauge gauge, double before, double after) {
  NoiseLoss(Detection found, Tracks.Move move) {
    this(
        breachOf(found, move), found.change().gauge(), move.from().noise(), found.change().after());
  }

  private static Breach breachOf(Detection found, Tracks.Move move) {
    Change change = found.change();
    double level = move.from().cost();
    return new Breach(
        move.onset(),
        List.of(
            change
                .gauge()
                .compare(level + move.loss(), level, change.after(), null, Ruling.REGRESSION)),
        new Loss.Cause(Loss.Kind.NOISE, null, requireNonNull(found.habit())));
  }

  boolean isOver(List<Level> present) {
    int builds = 2 * WEIGHTS.noisyBuilds();
    return present.stream()
        .filter(level -> level.gauge().equals(gauge) && level.size() >= builds)
        .map(level -> Arrays.copyOfRange(level.costs(), level.size() - builds, level.size()))
        .anyMatch(
            costs -> StatUtils.variance(costs) < Math.max(before * before, after * after / 6));
  }
}
