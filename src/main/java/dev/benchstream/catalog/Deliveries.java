package dev.benchstream.catalog;

import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.problem.Delivery;
import dev.benchstream.schemas.text.Json;
import java.util.List;
import java.util.Optional;

/** Where the alert channels stand, and the events that they go by. */
public final class Deliveries {
  private static final String INCIDENT_EVENTS = "SELECT position, body FROM incident_events WHERE ";
  private static final String PROBLEM_EVENTS = "SELECT position, body FROM problem_events WHERE ";

  private final Sql sql;

  Deliveries(Sql sql) {
    this.sql = sql;
  }

  void fold(Delivery step, long position) {
    // A step that goes back comes from a server that was frozen, and has lost the channel.
    if (last(step.channel())
        .filter(last -> !last.place().orLater(step.place()).equals(step.place()))
        .isPresent()) {
      return;
    }
    sql.update(
        "INSERT OR REPLACE INTO channels VALUES (?, ?, ?)",
        step.channel(),
        position,
        Codec.DELIVERIES.encode(
            new Delivery(step.channel(), step.place(), step.outage(), List.of())));
    for (Delivery.Receipt receipt : step.receipts()) {
      if (receipt.blank()) {
        sql.update(
            "DELETE FROM receipts WHERE channel = ? AND subject = ?",
            step.channel(),
            receipt.subject());
      } else {
        sql.update(
            "INSERT OR REPLACE INTO receipts VALUES (?, ?, ?)",
            step.channel(),
            receipt.subject(),
            Json.write(receipt));
      }
    }
  }

  private Optional<Delivery> last(String channel) {
    return sql.first(
        Sql.body(Codec.DELIVERIES), "SELECT body FROM channels WHERE name = ?", channel);
  }

  /** Where the history was restored up to, if the channel has taken no step since. */
  public Optional<Delivery.Place> restoredSince(String channel) {
    return sql.first(
            Sql.body(Codec.DELIVERIES),
            "SELECT body FROM channels WHERE name = ? AND position > coalesce((SELECT position FROM channels WHERE name = ?), -1)",
            Delivery.RESTORED,
            channel)
        .map(Delivery::place);
  }

  /** The channel's last step, with all its receipts. */
  public Optional<Delivery> stateOf(String channel) {
    return last(channel)
        .map(
            last ->
                new Delivery(
                    channel,
                    last.place(),
                    last.outage(),
                    sql.list(
                        Sql.json(Delivery.Receipt.class),
                        "SELECT json FROM receipts WHERE channel = ?",
                        channel)));
  }

  /** A subject's events, without most of those that are quiet. */
  public List<CatalogChange> milestones(String subject) {
    return both(
        "incident = ?1 AND type <> 'updated' ORDER BY position",
        "subject = ?1 AND quiet = 0 ORDER BY position",
        subject);
  }

  public Optional<CatalogChange> lastBefore(String subject, long position) {
    return both(
            "position = (SELECT max(position) FROM incident_events WHERE incident = ?1 AND position < ?2)",
            "position = (SELECT max(position) FROM problem_events WHERE subject = ?1 AND position < ?2)",
            subject,
            position)
        .stream()
        .findFirst();
  }

  /** The last event before this place of all that is active now, or has changed since. */
  public List<CatalogChange> openAt(Delivery.Place place) {
    List<CatalogChange> events =
        sql.list(
            IncidentQueries::incidentChanged,
            INCIDENT_EVENTS
                + "position IN (SELECT max(position) FROM incident_events WHERE position < ?1 AND incident IN"
                + " (SELECT id FROM incidents WHERE state IN ('open', 'acknowledged')"
                + " UNION SELECT incident FROM incident_events WHERE position >= ?1)"
                + " GROUP BY incident) ORDER BY position",
            place.incidents());
    events.addAll(
        sql.list(
            IncidentQueries::announced,
            PROBLEM_EVENTS
                + "position IN (SELECT max(position) FROM problem_events WHERE position < ?1 AND subject IN"
                + " (SELECT id FROM problems WHERE state IN ('open', 'acknowledged')"
                + " UNION SELECT id FROM silences UNION SELECT subject FROM problem_events WHERE position >= ?1)"
                + " GROUP BY subject) ORDER BY position",
            place.problems()));
    return events;
  }

  // A subject's events are all in one of the two tables.
  private List<CatalogChange> both(String ofIncident, String ofOthers, Object... values) {
    List<CatalogChange> events =
        sql.list(IncidentQueries::incidentChanged, INCIDENT_EVENTS + ofIncident, values);
    return events.isEmpty()
        ? sql.list(IncidentQueries::announced, PROBLEM_EVENTS + ofOthers, values)
        : events;
  }
}
