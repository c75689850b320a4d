package dev.benchstream.catalog;

import dev.benchstream.limit.Page;
import dev.benchstream.schemas.run.Commits;
import dev.benchstream.schemas.text.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Finds a filter's runs in a time that does not grow with history. Each part of a filter has an
 * index in time order. The search follows the one whose runs are the sparsest, and tests the rest.
 */
final class RunSearch {
  /** How many of an index's latest runs show how sparse they are. */
  private static final int SAMPLE = 200;

  private static final Index ALL = new Index("runs r", "", "1", List.of(List.of()));
  private static final String ANY = " IN (SELECT j.value FROM json_each(?) j)";

  private final Sql sql;
  private final RunFilter filter;
  private final Index followed;

  /**
   * Rows with a time and an id, which are in order for each of the keys.
   *
   * @param join adds the other columns of {@code runs}
   */
  private record Index(String table, String join, String condition, List<List<Object>> keys) {}

  private record Place(long time, String id) {}

  /** No run has two keys of one index, so the queries for them never overlap. */
  RunSearch(Sql sql, RunFilter filter) {
    this.sql = sql;
    this.filter = filter;
    List<Index> indexes = indexes(filter);
    followed =
        indexes.size() < 2
            ? indexes.stream().findFirst().orElse(ALL)
            : indexes.stream()
                .map(index -> Map.entry(index, density(index)))
                .min(Map.Entry.comparingByValue())
                .orElseThrow()
                .getKey();
  }

  private static List<Index> indexes(RunFilter filter) {
    List<Index> all = new ArrayList<>();
    String cluster = filter.cluster();
    all.add(ofRuns("series", "series = ?", keys(Stream.ofNullable(filter.series()))));
    all.add(ofRuns("model", "model = ?", keys(Stream.ofNullable(filter.model()))));
    all.add(ofRuns("validity", "validity = ?", keys(filter.validities().stream())));
    // A healthy cluster has few of a verdict that the fleet has many of.
    if (cluster != null && !filter.verdicts().isEmpty()) {
      all.add(
          ofRuns(
              "cluster_and_ruling",
              "cluster = ? AND ruling = ?",
              keys(filter.verdicts().stream(), cluster)));
    } else {
      all.add(ofRuns("cluster", "cluster = ?", keys(Stream.ofNullable(cluster))));
      all.add(ofRuns("ruling", "ruling = ?", keys(filter.verdicts().stream())));
    }
    filter
        .labels()
        .forEach(
            (name, values) ->
                all.add(
                    name.equals("commit")
                        ? ofRuns(
                            "commit", "commit_key = ?", keys(values.stream().map(Commits::key)))
                        : new Index(
                            "labels r",
                            " CROSS JOIN runs USING (id)",
                            "key = ? AND value = ?",
                            keys(values.stream(), name))));
    all.removeIf(index -> index.keys.isEmpty());
    return all;
  }

  private static Index ofRuns(String by, String condition, List<List<Object>> keys) {
    return new Index("runs r INDEXED BY runs_by_" + by, "", condition, keys);
  }

  private static List<List<Object>> keys(Stream<?> values, Object... before) {
    return values
        .distinct()
        .map(value -> Stream.concat(Stream.of(before), Stream.of(value)).toList())
        .toList();
  }

  /** Runs for each millisecond up to the latest run. An index that soon ends is the cheapest. */
  private double density(Index index) {
    double density = 0;
    for (List<Object> key : index.keys) {
      density +=
          keyed("SELECT r.time FROM " + index.table, index, key)
              .within(
                  "SELECT CASE WHEN count(*) < "
                      + SAMPLE
                      + " THEN count(*) * 1e-18"
                      + " ELSE count(*) / (1.0 + (SELECT max(time) FROM runs) - min(time)) END FROM (",
                  " ORDER BY r.time DESC LIMIT " + SAMPLE + ")",
                  sql,
                  row -> row.getDouble(1))
              .get(0);
    }
    return density;
  }

  private Query keyed(String select, Index index, List<Object> key) {
    return new Query(select)
        .where(index.condition, key.toArray())
        .during(filter.since(), filter.until());
  }

  /** One for each key of the index. Columns of {@code runs} go without a table's name. */
  List<Query> queries(String columns) {
    String select = "SELECT " + columns + " FROM " + followed.table + followed.join;
    return followed.keys.stream().map(key -> tested(keyed(select, followed, key))).toList();
  }

  // The plus keeps a test from being taken for a way into the index.
  private Query tested(Query query) {
    query
        .is("+cluster", filter.cluster())
        .is("+model", filter.model())
        .is("+series", filter.series())
        .among("+ruling", filter.verdicts())
        .among("+validity", filter.validities());
    filter
        .labels()
        .forEach(
            (name, values) -> {
              if (name.equals("commit")) {
                query.where(
                    "(SELECT 1 FROM json_each(?) j WHERE same_commit(commit_label, j.value))",
                    Json.write(values));
              } else {
                query.where(
                    "(SELECT 1 FROM labels l WHERE l.key = ? AND l.value"
                        + ANY
                        + " AND l.time = r.time AND l.id = r.id)",
                    name,
                    Json.write(values));
              }
            });
    return query;
  }

  Page<String> newestFirst(Page.Request page) {
    Page.Request longer = new Page.Request(page.limit() + 1, page.cursor());
    TreeSet<Place> found =
        new TreeSet<>(Comparator.comparingLong(Place::time).thenComparing(Place::id).reversed());
    for (Query query : queries("r.time, r.id")) {
      found.addAll(
          query
              .newestFirst(sql, longer, row -> new Place(row.getLong(1), row.getString(2)))
              .items());
      while (found.size() > longer.limit()) {
        found.pollLast();
      }
    }
    return page.of(List.copyOf(found), last -> Query.cursor(last.time, last.id)).map(Place::id);
  }
}
