package dev.benchstream.analyze.decision;

import dev.benchstream.analyze.history.Fleet;
import dev.benchstream.analyze.series.RunLabels;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Validity;
import dev.benchstream.schemas.verdict.Series;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The standing decisions that bear on one series. */
public final class SeriesDecisions {
  private final Set<String> excluded = new HashSet<>();
  private final List<Decision> acknowledgements = new ArrayList<>();
  private final List<Acceptance> acceptances = new ArrayList<>();

  private final List<Waiver> waivers = new ArrayList<>();
  private final List<Decision> retiredNodes = new ArrayList<>();
  private Decision.@Nullable Pin pin;
  private @Nullable Instant retiredAt;

  /**
   * Of one loss, after the run at {@code through}.
   *
   * @param seen null in formats 1 and 2, which accepted all that had begun by then
   */
  public record Acceptance(Instant through, Loss.@Nullable Span seen) {
    public boolean names(Loss.Span loss) {
      return seen == null ? !loss.from().isAfter(through) : loss.continues(seen);
    }
  }

  public SeriesDecisions(Series series, List<Decision> standing) {
    String id = series.id();
    for (Decision decision : standing) {
      Decision.Action action = decision.action();
      if (action instanceof Decision.Exclude exclude) {
        excluded.add(exclude.run());
      } else if (action instanceof Decision.Acknowledge seen && seen.series().equals(id)) {
        acknowledgements.add(decision);
      } else if (action instanceof Decision.Accept accept && accept.series().equals(id)) {
        accept
            .losses()
            .forEach(loss -> acceptances.add(new Acceptance(accept.through(), loss.span())));
        if (accept.losses().isEmpty()) {
          acceptances.add(new Acceptance(accept.through(), null));
        }
      } else if (action instanceof Decision.Pin chosen && chosen.series().equals(id)) {
        pin = chosen;
      } else if (action instanceof Decision.Retire retire && retire.series().equals(id)) {
        retiredAt = decision.time();
      } else if (action instanceof Decision.RetireNode node
          && node.cluster().equals(series.cluster())) {
        retiredNodes.add(decision);
      } else if (action instanceof Decision.Waive waive && waive.scope().matches(series.fields())) {
        waivers.add(new Waiver(decision.id(), decision.time(), waive));
      }
    }
    acceptances.sort(Comparator.comparing(Acceptance::through));
  }

  public boolean isExcluded(Run run) {
    return excluded.contains(run.id());
  }

  /** One that names only an incident keeps the losses that it had, and reaches no later one. */
  public boolean isAcknowledged(String incident, Loss.Span loss, boolean wasAcknowledged) {
    return acknowledgements.stream()
        .anyMatch(
            decision -> {
              Decision.Acknowledge seen = (Decision.Acknowledge) decision.action();
              return seen.losses().isEmpty()
                  ? seen.incident().equals(incident)
                      && (wasAcknowledged || loss.to().isBefore(decision.time()))
                  : seen.losses().stream().anyMatch(named -> loss.continues(named.span()));
            });
  }

  /** In the order of their runs. */
  public List<Acceptance> acceptances() {
    return acceptances;
  }

  List<Waiver> waivers() {
    return waivers;
  }

  /** The waivers that have not expired by this time. */
  public List<Waiver> waiversAt(Instant time) {
    return waivers.stream().filter(waiver -> waiver.isInForceAt(time)).toList();
  }

  /** The pinned runs that are fit to be a baseline. */
  public List<Run> pinned(Series series, Fleet fleet) {
    return pin == null
        ? List.of()
        : fleet.runsNamed(series, Set.copyOf(pin.runs())).stream()
            .filter(run -> run.validity() == Validity.VALID && counts(run))
            .toList();
  }

  /** Whether the run speaks for its branch, and has a place in the order of its runs. */
  public boolean counts(Run run) {
    return !isExcluded(run) && !SeriesKeys.isPullRequest(run) && !RunLabels.isMisdated(run);
  }

  public double pinTolerancePercent() {
    return pin == null ? 0 : pin.tolerancePercent();
  }

  /** A series that reports again is no longer retired. */
  public boolean isRetired(@Nullable Instant lastReport) {
    return retiredAt != null && (lastReport == null || !lastReport.isAfter(retiredAt));
  }

  /** Whether someone retired the node between these times. */
  public boolean retires(String node, Instant after, Instant before) {
    return retiredNodes.stream()
        .filter(decision -> decision.time().isAfter(after) && decision.time().isBefore(before))
        .anyMatch(decision -> ((Decision.RetireNode) decision.action()).node().equals(node));
  }
}
