package dev.benchstream.api.view;

import dev.benchstream.analyze.compare.Compare;
import dev.benchstream.analyze.compare.LearnedNoise;
import dev.benchstream.analyze.node.Pools;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.catalog.SweepQueries;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Series;
import dev.benchstream.schemas.verdict.SeriesStatus;
import java.time.Instant;
import java.util.Optional;

/** The noise and the nodes' offsets that the catalog knows, for one call. */
public record LearnedHistory(SweepQueries history, Pools pools) implements Compare.Learned {
  private static final int RUNS_FOR_NOISE = 30;

  public LearnedHistory(Snapshot snapshot) {
    this(snapshot.sweeps(), new Pools());
  }

  @Override
  public Optional<SeriesStatus> statusOf(Series series) {
    return Optional.ofNullable(history.statusOf(series))
        .map(
            status ->
                LearnedNoise.of(
                    status, () -> history.runsUntil(series, Instant.MAX, RUNS_FOR_NOISE)));
  }

  @Override
  public double offsetOf(Run run) {
    return pools.inHindsight(run, history).cost();
  }
}
