package dev.benchstream.alert.message;

import dev.benchstream.schemas.problem.Delivery.Place;
import dev.benchstream.schemas.problem.Delivery.Standing;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.problem.IncidentEvent;
import dev.benchstream.schemas.problem.Problem;
import dev.benchstream.schemas.problem.ProblemEvent;
import dev.benchstream.schemas.problem.Silence;
import java.time.Instant;

/** A record of the incidents or the problems topic, in the terms that channels have for both. */
public sealed interface AlertEvent {
  /** Its offset in its topic. */
  long position();

  String id();

  Instant time();

  EventKind kind();

  /** The id of what it is about. */
  String subject();

  ProblemEvent.Type change();

  /** It is no news to a channel that knows of its subject. */
  boolean quiet();

  /** Of its subject, afterwards. */
  Standing standing();

  /** Whether it says that its subject was found in error. */
  boolean withdraws();

  boolean isBefore(Place place);

  /** The place of a channel that was at {@code place} and has dealt with this. */
  Place after(Place place);

  private static Standing standing(boolean active, boolean waived, boolean acknowledged) {
    if (!active) {
      return Standing.OVER;
    }
    return waived ? Standing.WAIVED : acknowledged ? Standing.ACKNOWLEDGED : Standing.OPEN;
  }

  /** Of the incidents topic. */
  record OfIncident(long position, IncidentEvent event) implements AlertEvent {
    @Override
    public String id() {
      return event.id();
    }

    @Override
    public Instant time() {
      return event.time();
    }

    @Override
    public EventKind kind() {
      return EventKind.INCIDENT;
    }

    @Override
    public String subject() {
      return event.incident().id();
    }

    @Override
    public ProblemEvent.Type change() {
      return switch (event.type()) {
        case OPENED -> ProblemEvent.Type.OPENED;
        case WORSENED, UPDATED -> ProblemEvent.Type.UPDATED;
        case RESOLVED -> ProblemEvent.Type.RESOLVED;
      };
    }

    @Override
    public boolean quiet() {
      return event.quiet() || event.type() == IncidentEvent.Type.UPDATED;
    }

    @Override
    public Standing standing() {
      Incident incident = event.incident();
      return AlertEvent.standing(
          incident.state().active(),
          incident.waiver() != null,
          incident.state() == Incident.State.ACKNOWLEDGED);
    }

    @Override
    public boolean withdraws() {
      return event.incident().state() == Incident.State.SUPERSEDED;
    }

    @Override
    public boolean isBefore(Place place) {
      return position < place.incidents();
    }

    @Override
    public Place after(Place place) {
      return place.orLater(new Place(position + 1, 0));
    }
  }

  /** Of the problems topic. */
  record OfProblem(long position, ProblemEvent problemEvent) implements AlertEvent {
    @Override
    public String id() {
      return problemEvent.id();
    }

    @Override
    public Instant time() {
      return problemEvent.time();
    }

    @Override
    public EventKind kind() {
      return problemEvent.subject() instanceof Problem
          ? EventKind.PROBLEM
          : problemEvent.subject() instanceof Silence ? EventKind.SILENCE : EventKind.RERUN;
    }

    @Override
    public String subject() {
      return problemEvent.subject().id();
    }

    @Override
    public ProblemEvent.Type change() {
      return problemEvent.type();
    }

    @Override
    public boolean quiet() {
      return problemEvent.quiet();
    }

    @Override
    public Standing standing() {
      return problemEvent.subject() instanceof Problem problem
          ? AlertEvent.standing(
              problem.state().active(),
              problem.waived(),
              problem.state() == Problem.State.ACKNOWLEDGED)
          : AlertEvent.standing(problemEvent.type() != ProblemEvent.Type.RESOLVED, false, false);
    }

    @Override
    public boolean withdraws() {
      return problemEvent.subject() instanceof Problem problem
          && problem.state() == Problem.State.SUPERSEDED;
    }

    @Override
    public boolean isBefore(Place place) {
      return position < place.problems();
    }

    @Override
    public Place after(Place place) {
      return place.orLater(new Place(0, position + 1));
    }
  }
}
