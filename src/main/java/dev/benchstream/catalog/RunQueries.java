package dev.benchstream.catalog;

import dev.benchstream.analyze.aggregate.OffsetRange;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.limit.Page;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Validity;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.verdict.Verdict;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Questions about runs and their verdicts. Runs come without a profile unless it says otherwise.
 */
public final class RunQueries {
  private static final String SELECT =
      "SELECT r.series, r.position, b.body, v.body AS verdict FROM runs r CROSS JOIN run_bodies b ON b.id = r.id"
          + " LEFT JOIN verdicts v ON v.position = r.verdict";
  private static final int FEW = 8;

  private final Sql sql;

  RunQueries(Sql sql) {
    this.sql = sql;
  }

  private static StoredRun stored(ResultSet row) throws SQLException {
    byte[] verdict = row.getBytes("verdict");
    return new StoredRun(
        Codec.RUNS.decode(row.getBytes("body")),
        row.getString("series"),
        verdict == null ? null : Codec.VERDICTS.decode(verdict));
  }

  public Page<StoredRun> list(RunFilter filter, Page.Request page) {
    return new RunSearch(sql, filter).newestFirst(page).map(id -> withoutProfile(id).orElseThrow());
  }

  public long count(RunFilter filter) {
    return new RunSearch(sql, filter)
        .queries("1").stream().mapToLong(query -> query.count(sql)).sum();
  }

  /** The series that these runs are in. */
  public List<String> seriesOf(List<String> runs) {
    return sql.list(
        Sql::text,
        "SELECT DISTINCT series FROM runs WHERE id IN (SELECT value FROM json_each(?))",
        Json.write(runs));
  }

  /** As it was before any withdrawal or relabelling. */
  public Optional<Run> asPublished(String id) {
    return sql.first(
            Sql.body(Codec.RUNS), "SELECT body FROM originals WHERE id = ?", publishedId(id))
        .or(() -> withoutProfile(id).map(StoredRun::run));
  }

  /** The run under which this one is listed now; empty if it is withdrawn. */
  public Optional<StoredRun> present(String id) {
    return withoutProfile(presentId(id));
  }

  /** The names of the labels that any of these runs has, in their order. */
  public List<String> labelNames(RunFilter filter, int limit) {
    String before = "SELECT DISTINCT j.value FROM (";
    String after = "), json_each(label_names) j ORDER BY 1 LIMIT " + limit;
    return new RunSearch(sql, filter)
        .queries("DISTINCT label_names").stream()
            .flatMap(query -> query.within(before, after, sql, Sql::text).stream())
            .distinct()
            .sorted()
            .limit(limit)
            .toList();
  }

  /** A series' valid runs that are neither excluded nor a pull request's, the latest first. */
  public Stream<Run> counted(String series, @Nullable Instant before) {
    RunFilter filter =
        new RunFilter(
            null, null, series, List.of(), List.of(Validity.VALID), Map.of(), null, before);
    return Page.all(FEW, page -> list(filter, page))
        .filter(stored -> stored.verdict() == null || !stored.verdict().excluded())
        .map(StoredRun::run)
        .filter(run -> !SeriesKeys.isPullRequest(run));
  }

  public Optional<Run> latestValid(String series) {
    return sql.first(
        Sql.body(Codec.RUNS),
        "SELECT body FROM run_bodies WHERE id = (SELECT id FROM runs"
            + " WHERE series = ? AND validity = 'valid' ORDER BY time DESC, id DESC LIMIT 1)",
        series);
  }

  /** With its profile. It is found by the id of any of its forms. */
  public Optional<StoredRun> get(String id) {
    return present(id)
        .map(found -> new StoredRun(withProfile(found.run()), found.series(), found.verdict()));
  }

  /** By its present id. */
  public Optional<StoredRun> withoutProfile(String id) {
    return sql.first(RunQueries::stored, SELECT + " WHERE r.id = ?", id);
  }

  /** Whether any of the series' runs, other than a pull request's, had come before this time. */
  public boolean hadArrived(String series, Instant time) {
    return sql.first(
            row -> true,
            "SELECT 1 FROM runs WHERE series = ? AND arrived < ? AND NOT pull_request LIMIT 1",
            series,
            time)
        .isPresent();
  }

  /** The standing withdrawals and relabellings of a run, under any of its ids. */
  public List<Decision> correctionsOf(String id) {
    DecisionQueries decisions = new DecisionQueries(sql);
    return Stream.of(publishedId(id), presentId(id))
        .flatMap(one -> decisions.correctionsOf(one).stream())
        .distinct()
        .toList();
  }

  /** Under which it is listed, if at all: a relabelling may have made it one with another copy. */
  String presentId(String id) {
    String published = publishedId(id);
    return sql.first(Sql::text, "SELECT present_id FROM originals WHERE id = ?", published)
        .orElse(published);
  }

  /** That of its first form. */
  String publishedId(String id) {
    return sql.first(row -> row.getString(1), "SELECT run FROM marks WHERE mark = ?", id)
        .orElse(id);
  }

  private Run withProfile(Run run) {
    return sql.first(Sql.body(Codec.RUNS), "SELECT body FROM profiled_runs WHERE id = ?", run.id())
        .orElse(run);
  }

  /** Every verdict that the run has had, the present one first. */
  public List<Verdict> verdictsOf(String id) {
    return sql.list(
        Sql.body(Codec.VERDICTS),
        "SELECT body FROM verdicts WHERE run = ? ORDER BY position DESC",
        id);
  }

  /** The events of the requests topic that this id's latest result was made from. */
  public Optional<OffsetRange> span(String id, String topicId) {
    return spanText(id).flatMap(text -> RecordHeaders.parseSpan(text, topicId));
  }

  Optional<String> spanText(String id) {
    return sql.first(row -> row.getString(1), "SELECT span FROM spans WHERE run = ?", id);
  }

  /** Runs as they were last stored, from this offset of their topic on. */
  public List<CatalogChange.News> storedFrom(long position, int limit) {
    return sql.list(
        row ->
            new CatalogChange.RunStored(
                row.getLong("position"),
                Codec.RUNS.decode(row.getBytes("body")),
                row.getString("series"),
                Set.of()),
        SELECT + " WHERE r.position >= ? ORDER BY r.position LIMIT ?",
        position,
        limit);
  }

  /** Verdicts, from this offset of their topic on. */
  public List<CatalogChange.News> judgedFrom(long position, int limit) {
    return sql.list(
        row ->
            new CatalogChange.Judged(
                row.getLong("position"),
                Codec.VERDICTS.decode(row.getBytes("body")),
                row.getString("cluster"),
                row.getString("model")),
        "SELECT v.position, v.body, r.cluster, r.model FROM verdicts v LEFT JOIN runs r ON r.id = v.run WHERE v.position >= ? ORDER BY v.position LIMIT ?",
        position,
        limit);
  }
}
