package dev.benchstream.catalog;

import dev.benchstream.analyze.owner.Owner;
import dev.benchstream.analyze.owner.Ownership;
import dev.benchstream.analyze.owner.SeriesLabels;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.problem.Problem;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.verdict.Series;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whose a series or a problem is. */
public final class OwnerQueries {
  private static final int RECENT_RUNS = 10;
  private static final int MOST_NAMES = 500;

  /** The problem {@code r}, and those that were merged into it. */
  private static final String OWN_OR_MERGED =
      " IN (SELECT r.id UNION SELECT o.problem FROM members m CROSS JOIN members o ON o.loss = m.loss"
          + " CROSS JOIN problems p ON p.id = o.problem WHERE m.problem = r.id AND p.state = 'merged')";

  private static final String ASSIGNEE = "nullif(" + assigned("assignee") + ", '')";
  private static final String TICKET =
      "nullif(coalesce("
          + assigned("ticket")
          + ", (SELECT json ->> '$.ticket.url' AS url FROM receipts WHERE subject = r.id AND url IS NOT NULL ORDER BY channel LIMIT 1)), '')";

  private final Sql sql;
  private final List<Owner> owners;

  /**
   * Which problems to list. Null lets all through, and empty text asks for those that have none.
   */
  public record Filter(@Nullable String team, @Nullable String assignee, @Nullable String ticket) {}

  OwnerQueries(Sql sql, List<Owner> owners) {
    this.sql = sql;
    this.owners = owners;
  }

  /** What the latest standing assignment says of it, a problem's own coming first. */
  private static String assigned(String column) {
    return "(SELECT value FROM (SELECT a."
        + column
        + " AS value, a.problem = r.id AS own, a.position FROM assignments a WHERE a.problem"
        + OWN_OR_MERGED
        + " AND a.decision NOT IN (SELECT decision FROM revocations)) WHERE value IS NOT NULL ORDER BY own DESC, position DESC LIMIT 1)";
  }

  /** Takes a series' {@link Series#fields}, and adds its test and its team. */
  private Map<String, String> described(Map<String, String> fields) {
    Map<String, String> all = new SeriesLabelIndex(sql).with(fields);
    Owner.teamOf(all, owners).ifPresent(team -> all.put(SeriesLabels.TEAM, team));
    return all;
  }

  /** What a channel's match is held against: a series' fields and team, over a run's labels. */
  public Map<String, String> routingFields(Map<String, String> series, String run) {
    Map<String, String> fields = new TreeMap<>();
    new RunQueries(sql)
        .withoutProfile(run)
        .ifPresent(stored -> fields.putAll(stored.run().labels()));
    fields.putAll(described(series));
    return fields;
  }

  public Optional<String> teamOf(Series series) {
    return Optional.ofNullable(described(series.fields()).get(SeriesLabels.TEAM));
  }

  /** The different tests that a series' last few runs have named. */
  public List<String> recentTests(Series series) {
    return new SeriesLabelIndex(sql)
        .latest(series.id(), SeriesLabels.TEST, RECENT_RUNS).stream().distinct().toList();
  }

  public Ownership of(Problem problem, List<Loss> losses) {
    List<String> teams = teamsOf(losses.stream().map(Loss::series).distinct());
    return sql.first(
            row -> new Ownership(teams, row.getString(1), row.getString(2)),
            "SELECT " + ASSIGNEE + ", " + TICKET + " FROM (SELECT ? AS id) r",
            problem.id())
        .orElseThrow();
  }

  /** Those that have, or have had, a problem. */
  public List<String> teams() {
    return teamsOf(seriesWithLosses()).stream().limit(MOST_NAMES).toList();
  }

  public List<String> assignees() {
    return sql.list(
        Sql::text,
        "SELECT DISTINCT assignee FROM assignments WHERE assignee <> '' AND decision NOT IN (SELECT decision FROM revocations) ORDER BY assignee LIMIT ?",
        MOST_NAMES);
  }

  private List<String> teamsOf(Stream<Series> series) {
    return series.flatMap(one -> teamOf(one).stream()).distinct().sorted().toList();
  }

  private Stream<Series> seriesWithLosses() {
    KnownSeries known = new KnownSeries(sql);
    return sql.list(Sql::text, "SELECT DISTINCT series FROM losses").stream()
        .flatMap(id -> known.find(id).stream());
  }

  /** Narrows a query of problems. A ticket is also found by the end of its address. */
  Query narrow(Query problems, Filter filter) {
    String team = filter.team();
    if (team != null) {
      List<String> series =
          seriesWithLosses()
              .filter(one -> teamOf(one).orElse("").equals(team))
              .map(Series::id)
              .toList();
      problems.where(
          IncidentQueries.HAS_LOSS + "+l.series IN (SELECT value FROM json_each(?)))",
          Json.write(series));
    }
    return problems
        .when("coalesce(" + ASSIGNEE + ", '') = ? COLLATE NOCASE", filter.assignee())
        .when(
            "EXISTS (SELECT 1 FROM (SELECT '/' || coalesce("
                + TICKET
                + ", '') AS has, '/' || ? AS wanted)"
                + " WHERE substr(has, -length(wanted)) = wanted COLLATE NOCASE)",
            filter.ticket());
  }
}
