package dev.benchstream.catalog;

import dev.benchstream.analyze.decision.WaiverRule;
import dev.benchstream.analyze.link.Links;
import dev.benchstream.analyze.owner.Ownership;
import dev.benchstream.analyze.problem.Diagnosis;
import dev.benchstream.analyze.problem.ProblemHistory;
import dev.benchstream.analyze.problem.ProblemReport;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.problem.BisectResult;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.problem.Problem;
import dev.benchstream.schemas.problem.ProblemEvent;
import dev.benchstream.schemas.run.Commits;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.verdict.Series;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Questions about losses, problems and their problem events. */
public final class ProblemQueries {
  private static final String AMONG = " IN (SELECT value FROM json_each(?))";
  private static final Duration SAME_NIGHT = Duration.ofHours(12);
  private static final int MOST_UNMOVED = 2000;

  private final Sql sql;
  private final LeadQueries leads;
  private final OwnerQueries owners;
  private final CostQueries costs;

  ProblemQueries(Sql sql, LeadQueries leads, OwnerQueries owners, CostQueries costs) {
    this.owners = owners;
    this.costs = costs;
    this.leads = leads;
    this.sql = sql;
  }

  public List<Loss> losses(Collection<String> ids) {
    return sql.list(
        Sql.body(Codec.LOSSES), "SELECT body FROM losses WHERE id" + AMONG, Json.write(ids));
  }

  public int seriesCount(Collection<String> losses) {
    return sql.first(
            row -> row.getInt(1),
            "SELECT count(DISTINCT series) FROM losses WHERE id" + AMONG,
            Json.write(losses))
        .orElseThrow();
  }

  /** The oldest first. */
  public List<Loss> lossesOfIncident(String incident) {
    return sql.list(
        Sql.body(Codec.LOSSES),
        "SELECT body FROM losses WHERE incident = ? ORDER BY time, id",
        incident);
  }

  public List<Loss> activeLosses() {
    return sql.list(
        Sql.body(Codec.LOSSES), "SELECT body FROM losses WHERE active ORDER BY time, id");
  }

  /** Of these series' losses that began with a commit. */
  public Set<Incident.State> statesAt(List<Series> series, String commit) {
    return sql
        .list(
            Sql.body(Codec.LOSSES),
            "SELECT body FROM losses WHERE series"
                + AMONG
                + " AND same_commit(first_bad_commit, ?)",
            Json.write(series.stream().map(Series::id).toList()),
            commit)
        .stream()
        .map(Loss::state)
        .collect(Collectors.toSet());
  }

  public List<Loss> heldLosses() {
    return sql.list(Sql.body(Codec.LOSSES), "SELECT body FROM losses WHERE held");
  }

  public List<Problem> active() {
    return sql.list(
        ProblemQueries::problem,
        "SELECT b.body FROM problems JOIN problem_events b USING (position) WHERE state IN ('open', 'acknowledged')");
  }

  /** The latest answer of a search on a problem that has or had these losses. */
  public Optional<BisectResult> bisectionOf(List<Loss> losses) {
    return leads.bisections(problemsWith(losses.stream().map(Loss::id).toList())).stream()
        .findFirst();
  }

  /** Those of its series that began after it, the oldest first. */
  public List<Loss> lossesAfter(Loss loss) {
    return sql.list(
        Sql.body(Codec.LOSSES),
        "SELECT body FROM losses WHERE series = ? AND time > ? ORDER BY time",
        loss.series().id(),
        loss.firstBad().time());
  }

  /** The ids of those whose first bad run is within a span of time. */
  public List<String> lossesBetween(Instant from, Instant to) {
    return sql.list(Sql::text, "SELECT id FROM losses WHERE time BETWEEN ? AND ?", from, to);
  }

  /** The times of the first bad runs of these losses, or for null of all. */
  public List<Instant> onsets(@Nullable Collection<String> ids) {
    Sql.Row<Instant> time = row -> Instant.ofEpochMilli(row.getLong(1));
    return ids == null
        ? sql.list(time, "SELECT DISTINCT time FROM losses")
        : sql.list(time, "SELECT DISTINCT time FROM losses WHERE id" + AMONG, Json.write(ids));
  }

  /** The problems that have one of these losses, or had it when they were merged or superseded. */
  public List<String> problemsWith(Collection<String> losses) {
    return sql.list(
        Sql::text,
        "SELECT DISTINCT problem FROM members WHERE loss" + AMONG + " ORDER BY problem",
        Json.write(losses));
  }

  /** The problems that an incident's losses are in, that of its opening first. */
  public List<String> ofIncident(String incident) {
    return sql.list(
        Sql::text,
        "SELECT p.id FROM losses l JOIN members m ON m.loss = l.id JOIN problems p ON p.id = m.problem"
            + " WHERE l.incident = ? AND p.state <> 'merged' ORDER BY p.state = 'superseded', l.time",
        incident);
  }

  public Optional<Problem> get(String id) {
    return sql.first(
        ProblemQueries::problem,
        "SELECT b.body FROM problems JOIN problem_events b USING (position) WHERE problems.id = ?",
        id);
  }

  public static Problem problem(ResultSet row) throws SQLException {
    return (Problem) Codec.PROBLEMS.decode(row.getBytes("body")).subject();
  }

  public Optional<ProblemHistory> history(String problem) {
    String last =
        "SELECT body FROM problem_events WHERE position = (SELECT max(position) FROM problem_events WHERE subject = ?";
    return sql.first(Sql.body(Codec.PROBLEMS), last + ")", problem)
        .map(
            latest ->
                new ProblemHistory(
                    latest,
                    sql.first(Sql.body(Codec.PROBLEMS), last + " AND quiet = 0)", problem)
                        .orElse(null)));
  }

  /** The problem events on a problem that people were told, oldest first. */
  public List<ProblemEvent> told(String problem) {
    return sql.list(
        Sql.body(Codec.PROBLEMS),
        "SELECT body FROM problem_events WHERE subject = ? AND quiet = 0 ORDER BY position",
        problem);
  }

  public long count(Problem.State state) {
    return sql.first(row -> row.getLong(1), "SELECT count(*) FROM problems WHERE state = ?", state)
        .orElseThrow();
  }

  /** By node, the active problem that is blamed on it. */
  public Map<String, String> ofNodes(String cluster) {
    return sql
        .list(
            row -> Map.entry(row.getString(1), row.getString(2)),
            "SELECT slow_node, min(p.id) FROM losses l JOIN members m ON m.loss = l.id JOIN problems p ON p.id = m.problem"
                + " WHERE l.cluster = ? AND slow_node IS NOT NULL AND active AND p.state <> 'merged' GROUP BY slow_node",
            cluster)
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** Empty while the catalog has none of its losses. */
  public Optional<ProblemReport> report(Problem problem, Links templates) {
    List<Loss> members = losses(problem.losses()).stream().sorted(Diagnosis.WORST_FIRST).toList();
    List<String> waivers =
        members.stream()
            .flatMap(loss -> Stream.ofNullable(loss.waiver()))
            .distinct()
            .flatMap(id -> waiver(id).stream())
            .toList();
    if (members.isEmpty()) {
      return Optional.empty();
    }

    // Those of problems that were merged into it count too.
    List<BisectResult> bisections = leads.bisections(problemsWith(problem.losses()));
    Ownership ownership = owners.of(problem, members);
    return Optional.of(
        new ProblemReport(
            problem,
            members,
            Diagnosis.of(members, unmoved(members), problem.bisection()),
            waivers,
            leads.symptoms(members),
            bisections,
            Stream.concat(
                    leads.links(problem, members, bisections, templates).stream(),
                    templates.ofTicket(ownership).stream())
                .distinct()
                .toList(),
            ownership,
            costs.of(members)));
  }

  /** A waiver in words. */
  public Optional<String> waiver(String id) {
    return new DecisionQueries(sql)
        .get(id)
        .map(
            decision ->
                decision.action() instanceof Decision.Waive terms
                    ? WaiverRule.describe(terms)
                    : null);
  }

  /**
   * The series that passed on the same night: with the same commit, or without one on the same
   * cluster.
   */
  private List<Diagnosis.Unmoved> unmoved(List<Loss> members) {
    List<Instant> onsets = members.stream().map(loss -> loss.firstBad().time()).sorted().toList();
    Set<String> commits = new HashSet<>();
    Set<String> clusters = new HashSet<>();
    for (Loss loss : members) {
      Optional.ofNullable(loss.firstBad().commit())
          .map(Commits::key)
          .ifPresentOrElse(commits::add, () -> clusters.add(loss.series().cluster()));
    }
    Set<String> moved =
        members.stream().map(loss -> loss.series().id()).collect(Collectors.toSet());
    String branch = members.get(0).series().branch();
    KnownSeries known = new KnownSeries(sql);
    return sql
        .list(
            row -> Map.entry(row.getString("series"), Optional.ofNullable(row.getString("node"))),
            "SELECT r.series, r.node FROM runs r INDEXED BY runs_by_time CROSS JOIN latest_verdicts l ON l.run = r.id"
                + " WHERE r.time BETWEEN ? AND ? AND NOT r.pull_request AND (r.commit_key"
                + AMONG
                + " OR r.cluster"
                + AMONG
                + ")"
                + " GROUP BY r.series HAVING min(l.ruling IN ('pass', 'improved')) LIMIT ?",
            onsets.get(0).minus(SAME_NIGHT),
            onsets.get(onsets.size() - 1).plus(SAME_NIGHT),
            Json.write(commits),
            Json.write(clusters),
            MOST_UNMOVED)
        .stream()
        .filter(ran -> !moved.contains(ran.getKey()))
        .map(ran -> new Diagnosis.Unmoved(known.get(ran.getKey()), ran.getValue().orElse(null)))
        .filter(other -> Objects.equals(other.series().branch(), branch))
        .toList();
  }
}
