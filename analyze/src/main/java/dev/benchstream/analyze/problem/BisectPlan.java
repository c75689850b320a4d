package dev.benchstream.analyze.problem;

import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.problem.Problem;
import dev.benchstream.schemas.run.Commits;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Series;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@code bisect} needs to know of a problem.
 *
 * @param series the one whose loss stands out most from its noise, and so takes the fewest runs
 * @param loss that series' loss, with its figure and noise
 */
public record BisectPlan(String good, String bad, Series series, Comparison loss) {
  /** Null unless the range has two commits, and some loss is one of speed. */
  public static @Nullable BisectPlan of(Problem problem, List<Loss> losses) {
    String good = problem.lastGood() == null ? null : problem.lastGood().commit();
    String bad = problem.firstBad().commit();
    if (good == null || bad == null || good.equals(bad)) {
      return null;
    }
    return losses.stream()
        .filter(loss -> loss.state() != Incident.State.SUPERSEDED || !problem.state().active())
        .filter(loss -> !Wording.isErrors(loss.worst()))
        // A search compares levels, and more noise has left the level as it was.
        .filter(loss -> loss.cause() == null || loss.cause().kind() != Loss.Kind.NOISE)
        // A loss that was merged in may have begun after the range.
        .max(
            Comparator.comparing((Loss loss) -> Commits.same(bad, loss.firstBad().commit()))
                .thenComparingDouble(loss -> clarity(loss.worst())))
        .map(loss -> new BisectPlan(good, bad, loss.series(), loss.worst()))
        .orElse(null);
  }

  private static double clarity(Comparison loss) {
    Double noise = loss.noisePercent();
    return noise == null || noise <= 0 ? 0 : Wording.sizePercent(loss) / noise;
  }
}
