package dev.benchstream.analyze.judge;

import dev.benchstream.analyze.incident.Circumstances;
import dev.benchstream.analyze.incident.Episode;
import dev.benchstream.analyze.internal.sweep.Published;
import dev.benchstream.schemas.Run;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A series' circumstances after its last run. */
record Present(
    SeriesTimeline timeline,
    List<Episode> episodes,
    Decisions decisions,
    Published published,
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
  public boolean isAcknowledged(String incident) {
    return decisions.isAcknowledged(incident);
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
          return covering(
              alarm,
              decisions.waiversAt(run.time()).stream()
                  .filter(w -> w.granted().isBefore(over))
                  .toList());
        }
      }
    }
    return null;
  }

  // The level decides, not the last run: one freak run past the bound fails, but pages nobody.
  @Override
  public @Nullable String presentWaiver() {
    Episode.Moment latest = episodes.get(episodes.size() - 1).latest();
    return covering(
        latest, decisions.waiversAt(Collections.max(List.of(now, latest.run().time()))));
  }

  private static @Nullable String covering(Episode.Moment moment, List<Waiver> waivers) {
    Waiver waiver = Waiver.covering(List.of(), moment.comparisons(), waivers);
    return waiver == null ? null : waiver.id();
  }

  @Override
  public boolean isInForce(String waiver) {
    return decisions.waiversAt(now).stream().anyMatch(standing -> standing.id().equals(waiver));
  }
}
