package dev.benchstream.alert;

import dev.benchstream.alert.message.AlertEvent;
import dev.benchstream.alert.message.Announcement;
import dev.benchstream.alert.message.EventKind;
import dev.benchstream.alert.message.Notification;
import dev.benchstream.schemas.problem.Delivery.Place;
import dev.benchstream.schemas.problem.Delivery.Standing;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.problem.Problem;
import dev.benchstream.schemas.problem.ProblemEvent;
import dev.benchstream.schemas.problem.Reruns;
import dev.benchstream.schemas.problem.Silence;
import dev.benchstream.schemas.run.Selector;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Decides what an event means to one channel, from what that channel has heard. It is told of all
 * that is open, announced and its concern, and of the end of exactly what it has heard of.
 *
 * @param followsStanding it is also told of acknowledgements, which are no news to others
 */
record Audience(
    Selector match,
    List<EventKind> kinds,
    boolean followsStanding,
    IncidentLog log,
    URI dashboard) {

  /** Empty if the channel need not be told. */
  Optional<Notification> notification(AlertEvent event, Standing heard) {
    if (!kinds.contains(event.kind())) {
      return Optional.empty();
    }
    boolean knows = heard != Standing.OVER;
    if (event.standing() == Standing.OVER || !concerns(event)) {
      // A split can take all of this channel's series out of a problem that goes on.
      boolean ends = event.standing() == Standing.OVER || event.kind() == EventKind.PROBLEM;
      return knows && ends
          ? worded(event, ProblemEvent.Type.RESOLVED, heard, event.time())
          : Optional.empty();
    }
    return opening(event)
        .flatMap(
            opening ->
                (knows ? toOneWhoKnows(event, heard) : toOneWhoDoesNot(event, opening))
                    .flatMap(change -> worded(event, change, heard, opening.time())));
  }

  private Optional<ProblemEvent.Type> toOneWhoKnows(AlertEvent event, Standing heard) {
    if (!event.quiet() && previous(event).filter(one -> one.id().equals(event.id())).isEmpty()) {
      return Optional.of(event.change());
    }
    if (!followsStanding || event.standing() == heard) {
      return Optional.empty();
    }
    return Optional.of(
        switch (event.standing()) {
          case OPEN -> ProblemEvent.Type.OPENED;
          case ACKNOWLEDGED -> ProblemEvent.Type.ACKNOWLEDGED;
          case WAIVED -> ProblemEvent.Type.WAIVED;
          case OVER -> ProblemEvent.Type.RESOLVED;
        });
  }

  private static Optional<ProblemEvent.Type> toOneWhoDoesNot(AlertEvent event, AlertEvent opening) {
    if (event.position() == opening.position()) {
      return Optional.of(event.change());
    }
    return event.standing() == Standing.WAIVED
        ? Optional.empty()
        : Optional.of(ProblemEvent.Type.OPENED);
  }

  /** Whether what is open after this event concerns the channel, and opened before a place. */
  boolean wasAnnouncedBefore(Place place, AlertEvent event) {
    return kinds.contains(event.kind())
        && opening(event).filter(one -> one.isBefore(place)).isPresent()
        && concerns(event);
  }

  /** Whether the subject has since been found to be an error. */
  boolean isWithdrawn(AlertEvent event) {
    return event.standing() != Standing.OVER
        && kinds.contains(event.kind())
        && log.milestones(event.subject()).stream()
            .filter(one -> one.position() > event.position() && one.standing() == Standing.OVER)
            .limit(1)
            .anyMatch(AlertEvent::withdraws);
  }

  /**
   * The event that announced the subject, if it is open after this one. It may have ended before.
   */
  private Optional<AlertEvent> opening(AlertEvent event) {
    AlertEvent opening = null;
    for (AlertEvent one : log.milestones(event.subject())) {
      if (one.position() > event.position()) {
        break;
      }
      if (one.standing() == Standing.OVER) {
        opening = null;
      } else if (opening == null && !one.quiet()) {
        opening = one;
      }
    }
    return Optional.ofNullable(opening);
  }

  private Optional<AlertEvent> previous(AlertEvent event) {
    return log.lastBefore(event.subject(), event.position());
  }

  private boolean concerns(AlertEvent event) {
    return match.terms().isEmpty() || seriesOf(event).anyMatch(match::matches);
  }

  // A loss keeps the labels of its first bad run, so that no later one moves it between channels.
  private Stream<Map<String, String>> seriesOf(AlertEvent event) {
    if (event instanceof AlertEvent.OfIncident one) {
      Incident incident = one.event().incident();
      return Stream.of(log.routingFields(incident.fields(), incident.firstBad().run()));
    }
    ProblemEvent.Subject subject = ((AlertEvent.OfProblem) event).problemEvent().subject();
    if (subject instanceof Silence silence) {
      return silence.series().stream().map(this::fieldsOf);
    }
    if (subject instanceof Reruns wanted) {
      return wanted.reruns().stream().map(this::fieldsOf);
    }
    return log.lossesOf((Problem) subject).stream()
        .map(loss -> log.routingFields(loss.series().fields(), loss.firstBad().run()));
  }

  private Map<String, String> fieldsOf(Silence.Silent silent) {
    return log.routingFields(silent.series().fields(), silent.lastRun());
  }

  private Map<String, String> fieldsOf(Reruns.Rerun rerun) {
    return log.routingFields(rerun.fields(), rerun.run());
  }

  private Optional<Notification> worded(
      AlertEvent event, ProblemEvent.Type change, Standing heard, Instant since) {
    return words(event, change).map(words -> new Notification(event, change, heard, since, words));
  }

  private Optional<Announcement> words(AlertEvent event, ProblemEvent.Type change) {
    boolean wasWaived =
        previous(event).filter(one -> one.standing() == Standing.WAIVED).isPresent();
    if (event instanceof AlertEvent.OfIncident one) {
      return Optional.of(
          log.report(one.event().incident()).announcement(change, wasWaived, dashboard));
    }
    ProblemEvent.Subject subject = ((AlertEvent.OfProblem) event).problemEvent().subject();
    if (subject instanceof Silence all) {
      List<Silence.Silent> own = own(all.series(), this::fieldsOf);
      return Optional.of(
          Announcement.of(change, new Silence(all.id(), all.cluster(), own), dashboard));
    }
    if (subject instanceof Reruns all) {
      List<Reruns.Rerun> own = own(all.reruns(), this::fieldsOf);
      return Optional.of(
          Announcement.of(new Reruns(all.id(), all.cluster(), all.commit(), own), dashboard));
    }
    return log.report((Problem) subject)
        .map(report -> Announcement.of(change, report, wasWaived, dashboard));
  }

  // All of them, for the end of what the channel was told before its match changed.
  private <T> List<T> own(List<T> all, Function<T, Map<String, String>> fields) {
    List<T> own = all.stream().filter(one -> match.matches(fields.apply(one))).toList();
    return own.isEmpty() ? all : own;
  }
}
