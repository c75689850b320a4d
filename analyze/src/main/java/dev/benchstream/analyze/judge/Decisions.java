package dev.benchstream.analyze.judge;

import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.schemas.Decision;
import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.Series;
import dev.benchstream.schemas.Validity;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The standing decisions that bear on one series. */
final class Decisions {
  private final Set<String> excluded = new HashSet<>();
  private final Set<String> acknowledged = new HashSet<>();
  private final List<Instant> acceptedThrough = new ArrayList<>();
  private final List<Waiver> waivers = new ArrayList<>();
  private Decision.@Nullable Pin pin;
  private @Nullable Instant retiredAt;

  Decisions(Series series, List<Decision> log) {
    String id = series.id();
    for (Decision decision : Decision.standing(log)) {
      Decision.Action action = decision.action();
      if (action instanceof Decision.Exclude exclude) {
        excluded.add(exclude.run());
      } else if (action instanceof Decision.Acknowledge acknowledge) {
        acknowledged.add(acknowledge.incident());
      } else if (action instanceof Decision.Accept accept && accept.series().equals(id)) {
        acceptedThrough.add(accept.through());
      } else if (action instanceof Decision.Pin chosen && chosen.series().equals(id)) {
        pin = chosen;
      } else if (action instanceof Decision.Retire retire && retire.series().equals(id)) {
        retiredAt = decision.time();
      } else if (action instanceof Decision.Waive waive && waive.scope().matches(series.fields())) {
        waivers.add(new Waiver(decision.id(), decision.time(), waive));
      }
    }
  }

  boolean isExcluded(Run run) {
    return excluded.contains(run.id());
  }

  boolean isAcknowledged(String incident) {
    return acknowledged.contains(incident);
  }

  List<Instant> acceptedThrough() {
    return acceptedThrough;
  }

  List<Waiver> waivers() {
    return waivers;
  }

  /** Those of the runs that are pinned and fit to be a baseline. */
  List<Run> pinnedAmong(List<Run> runs) {
    Set<String> ids = pin == null ? Set.of() : Set.copyOf(pin.runs());
    return runs.stream()
        .filter(
            run ->
                ids.contains(run.id())
                    && run.validity() == Validity.VALID
                    && !isExcluded(run)
                    && !SeriesKeys.isPullRequest(run))
        .toList();
  }

  double pinTolerancePercent() {
    return pin == null ? 0 : pin.tolerancePercent();
  }

  /** A series that reports again is no longer retired. */
  boolean isRetired(@Nullable Instant lastReport) {
    return retiredAt != null && (lastReport == null || !lastReport.isAfter(retiredAt));
  }
}
