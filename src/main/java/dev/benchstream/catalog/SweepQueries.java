package dev.benchstream.catalog;

import dev.benchstream.analyze.history.Fleet;
import dev.benchstream.analyze.judge.Published;
import dev.benchstream.analyze.node.Visit;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.series.SeriesRun;
import dev.benchstream.analyze.series.Sweeps;
import dev.benchstream.limit.Page;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.problem.IncidentEvent;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.run.Commits;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.upgrade.Upgrades;
import dev.benchstream.schemas.verdict.Series;
import dev.benchstream.schemas.verdict.SeriesStatus;
import dev.benchstream.schemas.verdict.Verdict;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the judge and the gate read, a sweep or a series at a time and never a whole history. */
public final class SweepQueries implements Fleet, Published {
  private static final String RUNS =
      "SELECT r.series, r.arrived, b.body FROM runs r CROSS JOIN run_bodies b ON b.id = r.id";

  private static final int MOST_OF_A_COMMIT = 100;

  private final Sql sql;
  private final Policy policy;
  private final Supplier<DecisionLog> log;
  private final KnownSeries known;
  private @Nullable DecisionIndex decisions;

  SweepQueries(Sql sql, Policy policy, Supplier<DecisionLog> log) {
    this.sql = sql;
    this.policy = policy;
    this.log = log;
    known = new KnownSeries(sql);
  }

  public DecisionIndex decisions() {
    if (decisions == null) {
      decisions = new DecisionIndex(sql, policy, known, log.get());
    }
    return decisions;
  }

  private static Run run(ResultSet row) throws SQLException {
    return Upgrades.dated(
        Codec.RUNS.decode(row.getBytes("body")), Instant.ofEpochMilli(row.getLong("arrived")));
  }

  @Override
  public List<SeriesRun> runsAfter(String sweep, @Nullable Run after, int limit) {
    return sql.list(
        row -> new SeriesRun(known.get(row.getString("series")), run(row)),
        RUNS
            + " WHERE r.sweep = ? AND (r.time, r.nanos, r.id) > (?, ?, ?) ORDER BY r.time, r.nanos, r.id LIMIT ?",
        sweep,
        after == null ? Instant.MIN : after.time(),
        after == null ? 0 : after.time().get(ChronoField.NANO_OF_SECOND),
        after == null ? "" : after.id(),
        limit);
  }

  @Override
  public List<Run> runsUntil(Series series, Instant time, int limit) {
    return sql
        .list(
            SweepQueries::run,
            RUNS
                + " WHERE r.series = ? AND r.time <= ? AND NOT r.pull_request ORDER BY r.time DESC, r.id DESC LIMIT ?",
            series.id(),
            time,
            limit)
        .stream()
        .sorted(Run.BY_TIME)
        .toList();
  }

  @Override
  public List<Run> runsNamed(Series series, Collection<String> ids) {
    return sql
        .list(
            SweepQueries::run,
            RUNS + " WHERE r.id IN (SELECT value FROM json_each(?)) AND +r.series = ?",
            Json.write(ids),
            series.id())
        .stream()
        .sorted(Run.BY_TIME)
        .toList();
  }

  /** The series' latest runs of a commit. */
  public List<Run> runsOfCommit(Series series, String commit) {
    return sql.list(
        SweepQueries::run,
        RUNS
            + " WHERE r.commit_key = ? AND same_commit(r.commit_label, ?) AND +r.series = ? ORDER BY +r.time DESC LIMIT ?",
        Commits.key(commit),
        commit,
        series.id(),
        MOST_OF_A_COMMIT);
  }

  @Override
  public List<Report> reportsOf(String commit, Instant from, Instant to) {
    return sql.list(
        row -> new Report(known.get(row.getString("series")), row.getString("sweep"), timeOf(row)),
        "SELECT series, sweep, time, nanos FROM runs WHERE commit_key = ?1"
            + " AND time BETWEEN ?2 AND ?3 AND NOT pull_request",
        Commits.key(commit),
        from,
        to);
  }

  private static Instant timeOf(ResultSet row) throws SQLException {
    return Instant.ofEpochSecond(Math.floorDiv(row.getLong("time"), 1000), row.getLong("nanos"));
  }

  @Override
  public List<Visit> visits(String cluster, Instant from, Instant to) {
    return sql
        .list(
            row ->
                new Visit(
                    row.getString("run"),
                    known.get(row.getString("series")),
                    row.getString("sweep"),
                    row.getString("node"),
                    timeOf(row),
                    row.getString("build"),
                    row.getString("commit_label"),
                    row.getString("figure"),
                    row.getDouble("cost")),
            "SELECT * FROM visits WHERE cluster = ? AND time >= ? AND time < ? ORDER BY time, nanos, run",
            cluster,
            from,
            to)
        .stream()
        .filter(visit -> !decisions().excludes(visit.run()))
        .toList();
  }

  @Override
  public Optional<Instant> lastVisit(String cluster) {
    return sql.first(
        SweepQueries::timeOf,
        "SELECT time, nanos FROM visits WHERE cluster = ? ORDER BY time DESC, nanos DESC LIMIT 1",
        cluster);
  }

  /** The clusters that have labelled nodes, by name. */
  public Page<String> pools(Page.Request page) {
    return page.of(
        sql.list(
            Sql::text,
            "SELECT DISTINCT cluster FROM series s WHERE cluster > ? AND EXISTS (SELECT 1 FROM visits WHERE cluster = s.cluster) ORDER BY cluster LIMIT ?",
            Objects.requireNonNullElse(page.cursor(), ""),
            page.limit() + 1),
        name -> name);
  }

  public RunChanges runChanges() {
    return new RunChanges(sql);
  }

  @Override
  public List<Decision> decisionsOn(Series series) {
    return Decision.standing(decisions().applyingTo(series));
  }

  @Override
  public @Nullable Verdict verdictOf(String run) {
    return sql.first(
            Sql.body(Codec.VERDICTS),
            "SELECT v.body FROM runs r JOIN verdicts v ON v.position = r.verdict WHERE r.id = ?",
            run)
        .orElse(null);
  }

  @Override
  public List<Series> seriesOf(String sweep) {
    return sql
        .list(
            Sql::text,
            "SELECT id FROM series WHERE sweep = ?1 UNION SELECT series FROM statuses WHERE sweep = ?1",
            sweep)
        .stream()
        .map(known::get)
        .toList();
  }

  @Override
  public @Nullable SeriesStatus statusOf(Series series) {
    return known.status(series.id()).orElse(null);
  }

  @Override
  public List<IncidentEvent> eventsOf(Series series, Instant confirmedAfter) {
    List<String> relatives = decisions().relatives(series);
    List<String> incidents =
        sql
            .list(
                Sql.body(Codec.INCIDENTS),
                "SELECT e.body FROM incidents i JOIN incident_events e USING (position)"
                    + " WHERE i.series IN (SELECT value FROM json_each(?)) AND i.confirmed >= ?",
                Json.write(Stream.concat(Stream.of(series.id()), relatives.stream()).toList()),
                confirmedAfter)
            .stream()
            .map(IncidentEvent::incident)
            .filter(incident -> incident.confirmedBy().time().isAfter(confirmedAfter))
            .filter(incident -> ownerOf(incident).equals(series.id()))
            .map(Incident::id)
            .toList();
    return incidents.isEmpty()
        ? List.of()
        : sql.list(
            Sql.body(Codec.INCIDENTS),
            "SELECT body FROM incident_events WHERE position IN ("
                + "SELECT position FROM incident_events WHERE incident IN (SELECT value FROM json_each(?1))"
                + " AND type IN ('opened', 'worsened', 'resolved')"
                + " UNION SELECT position FROM incidents WHERE id IN (SELECT value FROM json_each(?1))) ORDER BY position",
            Json.write(incidents));
  }

  /** An incident follows the run that confirmed it, when new rules of identity move that run. */
  private String ownerOf(Incident incident) {
    return sql.first(
            Sql::text, "SELECT series FROM runs WHERE id = ?", incident.confirmedBy().run())
        .filter(
            id ->
                id.equals(incident.series())
                    || decisions().relatives(known.get(id)).contains(incident.series()))
        .orElse(incident.series());
  }

  @Override
  public List<Loss> lossesOf(Series series, Set<String> incidents) {
    return sql.list(
        Sql.body(Codec.LOSSES),
        "SELECT body FROM losses l WHERE incident IN (SELECT value FROM json_each(?))"
            + " OR (series = ? AND NOT EXISTS (SELECT 1 FROM incidents WHERE id = l.incident)) ORDER BY id",
        Json.write(incidents),
        series.id());
  }

  public Optional<String> sweepOf(String series) {
    return known.find(series).map(Sweeps::idOf);
  }

  public Optional<String> clusterOf(String sweep) {
    return sql.first(Sql::text, "SELECT cluster FROM series WHERE sweep = ? LIMIT 1", sweep);
  }

  /** Every sweep that has runs or has ever been judged, the one that ran last first. */
  public List<String> all() {
    return sql.list(
        Sql::text,
        "SELECT sweep FROM (SELECT sweep, (SELECT max(time) FROM runs WHERE series = s.id) AS latest FROM series s"
            + " UNION ALL SELECT sweep, NULL FROM statuses) GROUP BY sweep ORDER BY max(latest) DESC");
  }

  /** The ids of the decisions from this offset of their topic on. */
  public List<String> decidedSince(long position) {
    return sql.list(Sql::text, "SELECT id FROM decisions WHERE position >= ?", position);
  }
}
