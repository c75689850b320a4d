package dev.benchstream.analyze.judge;

import dev.benchstream.analyze.incident.Circumstances;
import dev.benchstream.analyze.incident.Ledger;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.schemas.Finding;
import dev.benchstream.schemas.IncidentEvent;
import dev.benchstream.schemas.Ruling;
import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.Series;
import dev.benchstream.schemas.SeriesStatus;
import dev.benchstream.schemas.Verdict;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Judges a whole series afresh, and says what differs from what is stored. It keeps no state. */
public final class Judge {
  private final Policy policy;
  private final String fingerprint;

  public Judge(Policy policy) {
    this.policy = policy;
    fingerprint = policy.fingerprint();
  }

  /**
   * What to publish, in this order. If only a part is, judging again yields the rest.
   *
   * @param status null when the stored one still holds
   * @param recheckAt when the next waiver expires, which can change things without a new run
   */
  public record Changes(
      List<IncidentEvent> events,
      List<Verdict> verdicts,
      @Nullable SeriesStatus status,
      @Nullable Instant recheckAt) {}

  public Changes rejudge(SeriesHistory history, Instant now) {
    Series series = history.series();
    Timeline timeline = new Timeline(series, history.runs(), history.decisions(), policy);
    SeriesStatus status = Statuses.of(series, timeline, fingerprint);
    boolean samePolicy = history.status() != null && history.status().policy().equals(fingerprint);
    return new Changes(
        Ledger.reconcile(
            series,
            timeline.episodes(),
            history.events(),
            new Present(history, timeline, samePolicy, now),
            now),
        timeline.entries().stream()
            .map(entry -> verdict(series, entry, timeline.decisions().isExcluded(entry.run())))
            .filter(verdict -> !verdict.equals(history.verdicts().get(verdict.run())))
            .toList(),
        status.equals(history.status()) ? null : status,
        timeline.waiversAt(now).stream()
            .map(waiver -> waiver.terms().expires())
            .min(Comparator.naturalOrder())
            .orElse(null));
  }

  private static Verdict verdict(Series series, Timeline.Entry entry, boolean excluded) {
    Assessment found = entry.assessment();
    return new Verdict(
        entry.run().id(),
        series.id(),
        found.ruling(),
        found.reason(),
        found.comparisons(),
        found.baseline().stream().map(Run::id).toList(),
        excluded,
        found.waiver());
  }

  private record Present(SeriesHistory history, Timeline timeline, boolean samePolicy, Instant now)
      implements Circumstances {
    @Override
    public boolean wasJudged(Run run) {
      return history.verdicts().containsKey(run.id());
    }

    @Override
    public boolean isPast(Run run) {
      return run.backfill() || (!samePolicy && wasJudged(run));
    }

    @Override
    public boolean isAcknowledged(String incident) {
      return timeline.decisions().isAcknowledged(incident);
    }

    @Override
    public @Nullable String waiverOf(Run run) {
      return assessmentOf(run).waiver();
    }

    @Override
    public boolean showsLoss(Run run) {
      return assessmentOf(run).ruling() == Ruling.REGRESSION
          || run.findings().stream().anyMatch(finding -> finding.code().equals(Finding.ALL_FAILED));
    }

    private Assessment assessmentOf(Run run) {
      return timeline.entries().stream()
          .filter(entry -> entry.run().id().equals(run.id()))
          .findFirst()
          .orElseThrow()
          .assessment();
    }

    @Override
    public @Nullable String presentWaiver() {
      Waiver waiver = timeline.waiverOfOpenEpisode(now);
      return waiver == null ? null : waiver.id();
    }

    @Override
    public boolean isInForce(String waiver) {
      return timeline.waiversAt(now).stream().anyMatch(standing -> standing.id().equals(waiver));
    }
  }
}
