package dev.benchstream.catalog;

import dev.benchstream.limit.Page;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.problem.IncidentEvent;
import dev.benchstream.schemas.problem.Problem;
import dev.benchstream.schemas.run.Commits;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Questions about incidents. */
public final class IncidentQueries {
  private static final String SELECT =
      "SELECT r.time, r.id, e.body FROM incidents r JOIN incident_events e USING (position)";

  /** Wider than any two onsets that count as shared. */
  private static final Duration NEAR = Duration.ofDays(2);

  /** Begins a condition on a loss {@code l} of the problem {@code r}. */
  static final String HAS_LOSS =
      "EXISTS (SELECT 1 FROM members m JOIN losses l ON l.id = m.loss WHERE m.problem = r.id AND ";

  private final Sql sql;
  private final OwnerQueries owners;

  IncidentQueries(Sql sql, OwnerQueries owners) {
    this.owners = owners;
    this.sql = sql;
  }

  private static Incident incident(ResultSet row) throws SQLException {
    return Codec.INCIDENTS.decode(row.getBytes("body")).incident();
  }

  static CatalogChange.IncidentChanged incidentChanged(ResultSet row) throws SQLException {
    return new CatalogChange.IncidentChanged(
        row.getLong("position"), Codec.INCIDENTS.decode(row.getBytes("body")));
  }

  static CatalogChange.Announced announced(ResultSet row) throws SQLException {
    return new CatalogChange.Announced(
        row.getLong("position"), Codec.PROBLEMS.decode(row.getBytes("body")));
  }

  /**
   * The latest onset first. A null field, or no states, lets all through. An incident also has the
   * commit with which it worsened.
   */
  public Page<Incident> list(
      List<Incident.State> states,
      @Nullable String cluster,
      @Nullable String model,
      @Nullable String series,
      OnsetFilter onset,
      Page.Request page) {
    return new Query(SELECT)
        .during(onset.since(), onset.until())
        .when(
            "EXISTS (SELECT 1 FROM (SELECT ? AS wanted) WHERE same_commit(r.first_bad_commit, wanted)"
                + " OR EXISTS (SELECT 1 FROM losses l WHERE l.incident = r.id AND same_commit(l.first_bad_commit, wanted)))",
            onset.commit())
        .among("r.state", states)
        .is("r.cluster", cluster)
        .is("r.model", model)
        .is("r.series", series)
        .newestFirst(sql, page, IncidentQueries::incident);
  }

  /**
   * The problems that have an incident on this cluster and of this model, the latest onset first.
   */
  public Page<Problem> problems(
      List<Problem.State> states,
      @Nullable String cluster,
      @Nullable String model,
      OnsetFilter onset,
      OwnerQueries.Filter whose,
      Page.Request page) {
    return owners
        .narrow(
            new Query(
                "SELECT r.time, r.id, b.body FROM problems r JOIN problem_events b USING (position)"),
            whose)
        .among("r.state", states)
        .when(HAS_LOSS + "l.cluster = ?)", cluster)
        .when(HAS_LOSS + "l.model = ?)", model)
        .during(onset.since(), onset.until())
        .when(HAS_LOSS + "same_commit(l.first_bad_commit, ?))", onset.commit())
        .newestFirst(sql, page, ProblemQueries::problem);
  }

  public Optional<Incident> get(String id) {
    return sql.first(IncidentQueries::incident, SELECT + " WHERE r.id = ?", id);
  }

  public List<Incident> active() {
    return sql.list(
        IncidentQueries::incident,
        SELECT + " WHERE r.state IN ('open', 'acknowledged') ORDER BY r.time, r.id");
  }

  /** The id of each series' active incident. */
  public Map<String, String> activeBySeries() {
    Map<String, String> active = new HashMap<>();
    sql.list(
            row -> Map.entry(row.getString(1), row.getString(2)),
            "SELECT series, id FROM incidents WHERE state IN ('open', 'acknowledged')")
        .forEach(entry -> active.put(entry.getKey(), entry.getValue()));
    return active;
  }

  /** Other series' incidents that began with the same commit, or at about the same time. */
  public List<Incident> movedWith(Incident incident) {
    Instant onset = incident.firstBad().time();
    return sql
        .list(
            IncidentQueries::incident,
            SELECT
                + " WHERE (r.commit_key = ? OR r.time BETWEEN ? AND ?) AND r.series <> ? AND r.state <> 'superseded' ORDER BY r.time, r.id",
            Commits.keyOrNull(incident.firstBad().commit()),
            onset.minus(NEAR),
            onset.plus(NEAR),
            incident.series())
        .stream()
        .filter(incident::beganWith)
        .toList();
  }

  /** In the order of the log, as are the lists below. */
  public List<IncidentEvent> eventsOf(String incident) {
    return sql.list(
        Sql.body(Codec.INCIDENTS),
        "SELECT body FROM incident_events WHERE incident = ? ORDER BY position",
        incident);
  }

  /** Events from this offset of their topic on. */
  public List<CatalogChange.IncidentChanged> eventsFrom(long position, int limit) {
    return sql.list(
        IncidentQueries::incidentChanged,
        "SELECT position, body FROM incident_events WHERE position >= ? ORDER BY position LIMIT ?",
        position,
        limit);
  }

  /** Problem events from this offset of their topic on. */
  public List<CatalogChange.Announced> problemEventsFrom(long position, int limit) {
    return sql.list(
        IncidentQueries::announced,
        "SELECT position, body FROM problem_events WHERE position >= ? ORDER BY position LIMIT ?",
        position,
        limit);
  }
}
