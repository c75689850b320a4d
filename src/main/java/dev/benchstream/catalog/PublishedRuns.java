package dev.benchstream.catalog;

import dev.benchstream.analyze.aggregate.Copies;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Runs as the runs topic has them, whatever corrections have made of them since. */
final class PublishedRuns {
  private final Sql sql;

  /** A run with its profile, the offset of its last change, and when its first form arrived. */
  record Form(Run run, long position, Instant arrived) {}

  PublishedRuns(Sql sql) {
    this.sql = sql;
  }

  private static Form form(ResultSet row) throws SQLException {
    return new Form(
        Codec.RUNS.decode(row.getBytes("body")),
        row.getLong("position"),
        Instant.ofEpochMilli(row.getLong("arrived")));
  }

  Optional<Form> get(String id) {
    return sql.first(
            PublishedRuns::form, "SELECT position, arrived, body FROM originals WHERE id = ?", id)
        .or(
            () ->
                sql.first(
                    PublishedRuns::form,
                    "SELECT position, arrived, ifnull(p.body, b.body) AS body FROM runs JOIN run_bodies b USING (id) LEFT JOIN profiled_runs p USING (id) WHERE id = ?",
                    id));
  }

  /** Those of its cluster that are this run, in the order of their arrival. */
  List<Form> formsOf(Run run, List<String> marks) {
    List<String> bearers = bearing(marks);
    List<String> named = bearers.isEmpty() ? bearers : bearing(List.of(run.id()));
    return bearers.stream()
        .filter(id -> clusterOf(id).equals(run.cluster()))
        .flatMap(
            id ->
                get(id).filter(form -> named.contains(id) || Copies.same(form.run(), run)).stream())
        .sorted(Comparator.comparingLong(Form::position))
        .toList();
  }

  private List<String> bearing(List<String> marks) {
    return sql
        .list(
            Sql::text,
            "SELECT run FROM marks WHERE mark IN " + Sql.placesFor(marks),
            marks.toArray())
        .stream()
        .distinct()
        .toList();
  }

  private String clusterOf(String id) {
    return sql.list(
            Sql::text,
            "SELECT coalesce((SELECT cluster FROM originals WHERE id = ?1), (SELECT cluster FROM runs WHERE id = ?1), '')",
            id)
        .get(0);
  }

  /** Whether a correction has named any run with one of these marks. */
  boolean isAnyCorrected(List<String> marks) {
    return sql.first(
            row -> true,
            "SELECT 1 FROM marks CROSS JOIN corrected_runs USING (run) WHERE mark IN "
                + Sql.placesFor(marks)
                + " LIMIT 1",
            marks.toArray())
        .isPresent();
  }

  /** This run as it was published under other clusters. */
  List<Form> copiesOf(Run run) {
    return bearing(Copies.marks(run)).stream()
        .filter(id -> !id.equals(run.id()))
        .flatMap(id -> get(id).stream())
        .filter(
            form ->
                !form.run().cluster().equals(run.cluster())
                    && form.run().provenance().sameRunAs(run.provenance()))
        .toList();
  }

  /** Those that stand, in the order of the log. */
  List<Corrected.Entry> correctionsOf(List<Run> runs) {
    return sql.list(
        row ->
            new Corrected.Entry(
                row.getString("run"),
                (Decision.Correction) Codec.DECISIONS.decode(row.getBytes("body")).action()),
        "SELECT run, body FROM corrected_runs CROSS JOIN decisions ON position = correction WHERE run IN (SELECT value FROM json_each(?)) AND id NOT IN (SELECT decision FROM revocations) ORDER BY position, run",
        Json.write(runs.stream().map(Run::id).toList()));
  }

  /** Keeps a run that is not listed as it was published. */
  void setAside(Form form, String presentId) {
    sql.update(
        "INSERT INTO originals VALUES (?, ?, ?, ?, ?, ?)",
        form.run().id(),
        form.position(),
        form.arrived(),
        form.run().cluster(),
        Codec.RUNS.encode(form.run()),
        presentId);
  }

  void forget(String id) {
    sql.update("DELETE FROM originals WHERE id = ?", id);
  }
}
