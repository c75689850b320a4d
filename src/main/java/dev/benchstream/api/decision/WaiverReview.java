package dev.benchstream.api.decision;

import dev.benchstream.catalog.DecisionReach;
import dev.benchstream.catalog.SeriesQueries;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.Word;
import dev.benchstream.schemas.verdict.Ruling;
import dev.benchstream.schemas.verdict.SeriesStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A standing waiver, and whether it still does any good.
 *
 * @param series how many it reaches
 */
public record WaiverReview(
    String id, String author, String reason, Decision.Waive waiver, Status status, int series) {
  private static final Duration SOON = Duration.ofDays(7);

  /** The first that applies. */
  public enum Status implements Word {
    EXPIRED,
    /** Each of its series has run since it was granted and passed, and has no active loss. */
    UNNEEDED,
    /** It ends within a week. */
    EXPIRING,
    /** No series matches its scope. */
    UNMATCHED,
    /** One of its series has a loss, or did not pass. */
    NEEDED,
    /** Some of its series have not run since it was granted. */
    UNTESTED
  }

  /**
   * The first to expire first. Those that have ended by themselves are left out, unless a file
   * still has them.
   */
  static List<WaiverReview> all(Snapshot catalog, Instant now) {
    List<Loss> active = catalog.problems().activeLosses();
    Set<String> losses = active.stream().map(Loss::id).collect(Collectors.toSet());
    Set<String> regressed =
        active.stream().map(loss -> loss.series().id()).collect(Collectors.toSet());
    List<WaiverReview> reviews = new ArrayList<>();
    for (Decision decision : Decision.standing(catalog.decisions().all())) {
      if (decision.action() instanceof Decision.Waive waiver
          && (waiver.file() != null || waiver.expires().isAfter(now.minus(SOON)))
          && (waiver.losses().isEmpty()
              || waiver.losses().stream().anyMatch(named -> losses.contains(named.id())))) {
        List<String> series = DecisionReach.series(decision, catalog);
        Status use =
            series.stream()
                .map(
                    id ->
                        regressed.contains(id)
                            ? Status.NEEDED
                            : useIn(catalog, id, decision.time()))
                .min(
                    Comparator.comparingInt(
                        List.of(Status.NEEDED, Status.UNTESTED, Status.UNNEEDED)::indexOf))
                .orElse(Status.UNMATCHED);
        Status status =
            !waiver.expires().isAfter(now)
                ? Status.EXPIRED
                : use != Status.UNNEEDED && !waiver.expires().isAfter(now.plus(SOON))
                    ? Status.EXPIRING
                    : use;
        reviews.add(
            new WaiverReview(
                decision.id(),
                decision.author(),
                decision.reason(),
                waiver,
                status,
                series.size()));
      }
    }
    reviews.sort(Comparator.comparing(WaiverReview::cursor));
    return reviews;
  }

  private static Status useIn(Snapshot catalog, String series, Instant granted) {
    SeriesStatus status =
        catalog.series().get(series).map(SeriesQueries.Entry::status).orElse(null);
    if (status != null && (status.retired() || status.runs() == 0)) {
      return Status.UNNEEDED;
    }
    if (status == null
        || status.lastTime() == null
        || status.lastTime().isBefore(granted)
        || status.lastVerdict() == Ruling.NO_BASELINE) {
      return Status.UNTESTED;
    }
    return status.lastVerdict() == Ruling.PASS || status.lastVerdict() == Ruling.IMPROVED
        ? Status.UNNEEDED
        : Status.NEEDED;
  }

  String cursor() {
    return Text.format("%012d_%s", waiver.expires().getEpochSecond(), id);
  }
}
