package dev.benchstream.analyze.judge;

import dev.benchstream.analyze.decision.SeriesDecisions;
import dev.benchstream.analyze.decision.Waiver;
import dev.benchstream.analyze.decision.WaiverCoverage;
import dev.benchstream.analyze.loss.Circumstances;
import dev.benchstream.analyze.loss.Episode;
import dev.benchstream.analyze.loss.Handling;
import dev.benchstream.analyze.loss.Hold;
import dev.benchstream.analyze.loss.LossStep;
import dev.benchstream.analyze.series.RunLabels;
import dev.benchstream.schemas.run.Run;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A series' circumstances after its last run. */
record PresentState(
    SeriesTimeline timeline,
    List<Episode> episodes,
    SeriesDecisions decisions,
    Published published,
    Hold.Source holds,
    boolean samePolicy,
    Instant now)
    implements Circumstances {

  @Override
  public boolean wasJudged(Run run) {
    return published.verdictOf(run.id()) != null;
  }

  @Override
  public boolean isPast(Run run) {
    return run.backfill() || (!samePolicy && wasJudged(run));
  }

  @Override
  public Handling handling(String incident, LossStep loss, boolean wasAcknowledged) {
    Episode open = episodes.get(episodes.size() - 1);
    Instant time = Collections.max(List.of(now, open.latest().run().time()));
    return new WaiverCoverage(open, decisions.waiversAt(time))
        .handling(
            loss,
            timeline.lastCompared(),
            decisions.isAcknowledged(incident, loss.span(), wasAcknowledged));
  }

  @Override
  public boolean awaitsRerun(LossStep loss) {

    return holds.of(timeline.series(), RunLabels.mark(loss.firstBad())).delays(loss);
  }

  /** It is asked only of the open episode's latest run. */
  @Override
  public boolean showsLoss(Run run) {
    return timeline.latestShowsLoss();
  }

  /** It is asked only of the runs that raised an alarm in an episode that has ended. */
  @Override
  public @Nullable String waiverOf(Run run) {
    for (Episode episode : episodes) {
      Instant over = Objects.requireNonNullElse(episode.closedBy(), episode.latest().run()).time();
      for (Episode.Moment alarm : episode.alarms()) {
        if (alarm.run().id().equals(run.id())) {
          Waiver waiver =
              new WaiverCoverage(
                      null,
                      decisions.waiversAt(run.time()).stream()
                          .filter(one -> one.reaches(over))
                          .toList())
                  .covering(alarm);
          return waiver == null ? null : waiver.id();
        }
      }
    }
    return null;
  }

  @Override
  public boolean isInForce(String waiver) {
    return decisions.waiversAt(now).stream().anyMatch(standing -> standing.id().equals(waiver));
  }
}
