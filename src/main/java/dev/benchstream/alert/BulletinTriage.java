package dev.benchstream.alert;

import static java.util.Objects.requireNonNull;

import dev.benchstream.alert.internal.EventKind;
import dev.benchstream.analyze.internal.problem.ProblemHistory;
import dev.benchstream.schemas.Selector;
import dev.benchstream.schemas.internal.Bulletin;
import dev.benchstream.schemas.internal.Problem;
import dev.benchstream.schemas.internal.Reruns;
import dev.benchstream.schemas.internal.Silence;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Decides which bulletins a channel is told of: those about a series that it matches. */
final class BulletinTriage {
  private final ChannelSettings settings;
  private final boolean acknowledgements;
  private final IncidentLog log;
  private final URI dashboard;

  BulletinTriage(
      ChannelSettings settings, boolean acknowledgements, IncidentLog log, URI dashboard) {
    this.settings = settings;
    this.acknowledgements = acknowledgements;
    this.log = log;
    this.dashboard = dashboard;
  }

  List<Announcement> announcements(List<Bulletin> batch) {
    return batch.stream()
        .filter(bulletin -> settings.events().contains(EventKind.of(bulletin)))
        .flatMap(bulletin -> announcement(bulletin).stream())
        .toList();
  }

  /** The silences that last, for a receiver that forgets. */
  List<Announcement> stillOpen(Instant announcedBy) {
    return announcements(
        log.silences().stream().filter(opening -> !opening.time().isAfter(announcedBy)).toList());
  }

  private Optional<Announcement> announcement(Bulletin bulletin) {
    Selector match = settings.match();
    if (bulletin.subject() instanceof Silence all) {
      List<Silence.Silent> own =
          all.series().stream().filter(one -> match.matches(one.series().fields())).toList();
      return own.isEmpty()
          ? Optional.empty()
          : Optional.of(
              Announcement.of(bulletin, new Silence(all.id(), all.cluster(), own), dashboard));
    }
    if (bulletin.subject() instanceof Reruns all) {
      List<Reruns.Rerun> own =
          all.reruns().stream().filter(one -> match.matches(one.fields())).toList();
      return own.isEmpty()
          ? Optional.empty()
          : Optional.of(
              Announcement.of(
                  bulletin, new Reruns(all.id(), all.cluster(), all.commit(), own), dashboard));
    }
    return ofProblem(bulletin, (Problem) bulletin.subject());
  }

  private Optional<Announcement> ofProblem(Bulletin bulletin, Problem problem) {
    ProblemHistory before =
        log.historyBefore(bulletin).filter(ProblemHistory::isAnnounced).orElse(null);
    if (before == null && bulletin.quiet()) {
      return Optional.empty();
    }
    boolean knew = before != null && matches(before.problem());
    boolean concerns = matches(problem);
    Bulletin.Type type = bulletin.type();
    if (!problem.state().active()) {
      concerns = knew;
    } else if (knew != concerns) {
      // It has just reached this channel's series, or a split has taken them all away.
      type = concerns ? Bulletin.Type.OPENED : Bulletin.Type.RESOLVED;
      concerns = true;
    } else if (bulletin.quiet()) {
      concerns &= acknowledgements && type == Bulletin.Type.ACKNOWLEDGED;
    }
    Bulletin told = new Bulletin(bulletin.id(), type, false, bulletin.time(), problem);
    boolean wasWaived = knew && requireNonNull(before).problem().waived();
    return concerns
        ? log.report(problem).map(report -> Announcement.of(told, report, wasWaived, dashboard))
        : Optional.empty();
  }

  private boolean matches(Problem problem) {
    return settings.match().terms().isEmpty()
        || log.lossesOf(problem).stream()
            .anyMatch(loss -> settings.match().matches(loss.series().fields()));
  }
}
