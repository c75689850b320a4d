package dev.benchstream.catalog;

import dev.benchstream.schemas.Decision;
import dev.benchstream.schemas.Series;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Which series a decision is about. */
public final class DecisionReach {
  private DecisionReach() {}

  public static List<String> series(Decision decision, Snapshot catalog) {
    return catalog.series().all().stream()
        .map(SeriesQueries.Entry::series)
        .filter(test(decision, catalog))
        .map(Series::id)
        .toList();
  }

  /** The decisions about a series, revoked and expired ones included, in the order of the log. */
  public static List<Decision> about(Series series, Snapshot catalog) {
    return catalog.decisions().stream()
        .filter(decision -> test(decision, catalog).test(series))
        .toList();
  }

  private static Predicate<Series> test(Decision decision, Snapshot catalog) {
    Decision.Action action = decision.action();
    if (action instanceof Decision.Waive waive) {
      return series -> waive.scope().matches(series.fields());
    }
    if (action instanceof Decision.Revoke revoke) {
      return catalog
          .decision(revoke.decision())
          .filter(revoked -> !(revoked.action() instanceof Decision.Revoke))
          .map(revoked -> test(revoked, catalog))
          .orElse(series -> false);
    }
    Optional<String> id = onlySeries(action, catalog);
    return series -> id.filter(series.id()::equals).isPresent();
  }

  private static Optional<String> onlySeries(Decision.Action action, Snapshot catalog) {
    if (action instanceof Decision.Exclude exclude) {
      return catalog.runs().seriesOf(exclude.run());
    }
    if (action instanceof Decision.Acknowledge acknowledge) {
      return Optional.of(acknowledge.series());
    }
    if (action instanceof Decision.Accept accept) {
      return Optional.of(accept.series());
    }
    if (action instanceof Decision.Pin pin) {
      return Optional.of(pin.series());
    }
    return action instanceof Decision.Retire retire
        ? Optional.of(retire.series())
        : Optional.empty();
  }
}
