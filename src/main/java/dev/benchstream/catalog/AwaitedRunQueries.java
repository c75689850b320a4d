package dev.benchstream.catalog;

import dev.benchstream.analyze.job.Doubt;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.problem.ProblemEvent;
import dev.benchstream.schemas.problem.Reruns;
import dev.benchstream.schemas.problem.Silence;
import dev.benchstream.schemas.run.Commits;
import dev.benchstream.schemas.text.Word;
import dev.benchstream.schemas.verdict.Ruling;
import dev.benchstream.schemas.verdict.Series;
import dev.benchstream.schemas.verdict.Verdict;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Questions about runs that have yet to come: reruns that are wanted, and series that are overdue.
 */
public final class AwaitedRunQueries {
  /** An older doubt is not worth a GPU's time. */
  private static final Duration OLDEST_DOUBT = Duration.ofDays(7);

  private static final int MOST_ASKS_FOR_A_COMMIT = 3;
  private static final int MOST_ROWS = 1000;

  private static final String DOUBTS =
      "SELECT t.series, r.id, r.time, r.position, r.commit_label, r.node, v.body FROM statuses t CROSS JOIN runs r ON r.id = t.last_run"
          + " JOIN latest_verdicts l ON l.run = r.id JOIN verdicts v ON v.position = l.position"
          + " WHERE t.last_verdict IN ('suspect', 'regression', 'invalid') AND (t.last_verdict = 'suspect' OR EXISTS"
          + " (SELECT 1 FROM losses WHERE series = t.series AND active AND one_job)) AND r.series = t.series AND NOT r.pull_request AND r.time > ?";

  private final Sql sql;
  private final Policy policy;
  private final KnownSeries known;

  /** A series that has not reported, and when it counts as silent. */
  public record Overdue(Silence.Silent silent, Instant deadline) {}

  /** When a run came, and its offset in the runs topic. */
  public record Arrival(Instant time, long position) {}

  /** A series' latest run that has been judged. */
  public record Latest(
      long position, @Nullable String commit, @Nullable String node, Ruling verdict) {}

  public AwaitedRunQueries(Sql sql, Policy policy) {
    this.sql = sql;
    this.policy = policy;
    known = new KnownSeries(sql);
  }

  /**
   * The series whose latest run is suspect, or a loss that one job alone has shown; the latest
   * first.
   */
  public List<Reruns.Rerun> reruns(Instant now, @Nullable String cluster, @Nullable String model) {
    return reruns(
        " AND (?2 IS NULL OR r.cluster = ?2) AND (?3 IS NULL OR r.model = ?3)",
        now.minus(OLDEST_DOUBT),
        cluster,
        model);
  }

  /**
   * Those that nobody has been asked for, in sweeps that have had no run since {@code quietSince}.
   */
  public List<Reruns.Rerun> rerunsToAskFor(Instant now, Instant quietSince) {
    return reruns(
        " AND NOT r.backfill"
            + " AND NOT EXISTS (SELECT 1 FROM runs WHERE sweep = r.sweep AND time >= r.time AND arrived > ?)"
            + " AND (SELECT count(*) < ? AND NOT ifnull(max(run = r.id), 0) FROM told_doubts"
            + " WHERE series = r.series AND commit_key = ifnull(r.commit_key, r.id))",
        now.minus(OLDEST_DOUBT),
        quietSince,
        MOST_ASKS_FOR_A_COMMIT);
  }

  /** Those that a worker could settle. */
  public List<Doubt> doubts(Instant now) {
    Sql.Row<Stream<Doubt>> doubt =
        row -> {
          Verdict verdict = Codec.VERDICTS.decode(row.getBytes("body"));
          return verdict.excluded()
              ? Stream.empty()
              : Stream.of(
                  new Doubt(
                      known.get(row.getString("series")),
                      row.getString("commit_label"),
                      row.getString("node"),
                      row.getLong("position"),
                      verdict.comparisons().stream().findFirst().orElse(null)));
        };
    return sql
        .list(
            doubt,
            DOUBTS
                + " AND NOT r.backfill AND r.commit_label IS NOT NULL ORDER BY r.time DESC, r.id LIMIT "
                + MOST_ROWS,
            now.minus(OLDEST_DOUBT))
        .stream()
        .flatMap(one -> one)
        .toList();
  }

  /** Whether a sweep's runs of a commit are still coming, and some of its usual series lack one. */
  public boolean isUnfinished(String sweep, String commit, Instant now, Instant quietSince) {
    return sql.first(
            row -> true,
            "SELECT 1 FROM statuses t CROSS JOIN runs r ON r.id = t.last_run WHERE t.sweep = ?1 AND t.silent_after > ?3 AND r.commit_key IS NOT ?2"
                + " AND EXISTS (SELECT 1 FROM runs WHERE commit_key = ?2 AND +sweep = ?1 AND arrived > ?4 AND time > r.time) LIMIT 1",
            sweep,
            Commits.key(commit),
            now,
            quietSince)
        .isPresent();
  }

  public Optional<Arrival> arrivalOf(String run) {
    return sql.first(
        row -> new Arrival(Instant.ofEpochMilli(row.getLong(1)), row.getLong(2)),
        "SELECT arrived, position FROM runs WHERE id = ?",
        run);
  }

  public Optional<Latest> latestOf(Series series) {
    return sql.first(
        row ->
            new Latest(
                row.getLong(1),
                row.getString(2),
                row.getString(3),
                Word.parse(Ruling.class, row.getString(4)).orElseThrow()),
        "SELECT r.position, r.commit_label, r.node, t.last_verdict FROM statuses t JOIN runs r ON r.id = t.last_run WHERE t.series = ? AND t.last_verdict IS NOT NULL",
        series.id());
  }

  private List<Reruns.Rerun> reruns(String conditions, @Nullable Object... values) {
    return sql
        .list(
            this::rerun,
            DOUBTS + conditions + " ORDER BY r.time DESC, r.id LIMIT " + MOST_ROWS,
            values)
        .stream()
        .flatMap(Optional::stream)
        .toList();
  }

  private Optional<Reruns.Rerun> rerun(ResultSet row) throws SQLException {
    Verdict verdict = Codec.VERDICTS.decode(row.getBytes("body"));
    Series series = known.get(row.getString("series"));
    return verdict.excluded()
        ? Optional.empty()
        : Optional.of(
            new Reruns.Rerun(
                series.id(),
                series.name(),
                series.cluster(),
                row.getString("commit_label"),
                series.fields(),
                row.getString("id"),
                Instant.ofEpochMilli(row.getLong("time")),
                row.getString("node"),
                verdict.reason()));
  }

  /**
   * The series that count as silent by this time and have not been told. The wait runs from the
   * last run's arrival. A series that was overdue when it was loaded, or last judged, is the past.
   */
  public List<Overdue> overdue(Instant by) {
    return sql.list(
        row ->
            new Overdue(
                new Silence.Silent(
                    known.get(row.getString("series")),
                    row.getString("id"),
                    Instant.ofEpochMilli(row.getLong("time"))),
                Instant.ofEpochMilli(row.getLong("deadline"))),
        "SELECT t.series, r.id, r.time, max(r.arrived, r.time) + t.silent_after - r.time AS deadline"
            + " FROM statuses t CROSS JOIN runs r ON r.id = t.last_run"
            + " WHERE t.silent_after < ?1 AND deadline < ?1 AND t.policy = ?2 AND NOT r.backfill"
            + " AND r.arrived < t.silent_after AND t.published < deadline"
            + " AND NOT EXISTS (SELECT 1 FROM told_silent WHERE series = t.series AND run = r.id)"
            + " ORDER BY deadline, t.series LIMIT ?3",
        by,
        policy.fingerprint(),
        MOST_ROWS);
  }

  /** The openings of the silences that have not ended. */
  public List<ProblemEvent> silences() {
    return sql.list(
        Sql.body(Codec.PROBLEMS),
        "SELECT body FROM silences JOIN problem_events USING (position) ORDER BY position");
  }

  /** Whether every series of it has reported again, or been retired. */
  public boolean isOver(Silence silence) {
    return silence.series().stream()
        .allMatch(
            silent ->
                sql.first(
                        row -> true,
                        "SELECT 1 FROM statuses WHERE series = ? AND last_run = ? AND silent_after IS NOT NULL",
                        silent.series().id(),
                        silent.lastRun())
                    .isEmpty());
  }
}
