package dev.benchstream.catalog;

import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.verdict.Series;
import java.util.List;

/** Which series a decision is about. */
public final class DecisionReach {
  private DecisionReach() {}

  public static List<String> series(Decision decision, Snapshot catalog) {
    return catalog.sweeps().decisions().reachOf(decision.id()).series().stream()
        .map(Series::id)
        .toList();
  }

  /** The decisions about a series, revoked and expired ones included, in the order of the log. */
  public static List<Decision> about(Series series, Snapshot catalog) {
    return catalog.sweeps().decisions().about(series);
  }
}
