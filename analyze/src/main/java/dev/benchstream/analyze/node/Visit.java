package dev.benchstream.analyze.node;

import dev.benchstream.analyze.detect.Gauge;
import dev.benchstream.analyze.detect.Gauges;
import dev.benchstream.analyze.series.RunLabels;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Validity;
import dev.benchstream.schemas.verdict.Series;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A sound run of a branch on a labelled node, cut down to what says how fast the node was.
 *
 * @param figure with {@code cost}, the run's {@link Gauges#ofPace pace}
 */
public record Visit(
    String run,
    Series series,
    String sweep,
    String node,
    Instant time,
    @Nullable String build,
    @Nullable String commit,
    String figure,
    double cost) {

  public static Optional<Visit> of(Series series, String sweep, Run run) {
    String node = RunLabels.node(run);
    if (node == null
        || run.validity() != Validity.VALID
        || SeriesKeys.isPullRequest(run)
        || RunLabels.isMisdated(run)) {
      return Optional.empty();
    }
    return Gauges.ofPace(series, run)
        .map(
            (Gauge pace) ->
                new Visit(
                    run.id(),
                    series,
                    sweep,
                    node,
                    run.time(),
                    RunLabels.build(run),
                    RunLabels.commit(run),
                    pace.figure().toString(),
                    pace.cost(run)));
  }
}
