package dev.benchstream.catalog;

import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.schemas.run.Selector;
import dev.benchstream.schemas.run.Validity;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the runs that a selector picks, without reading their figures. It can name a series'
 * fields, any label, and {@code run}. A commit may be abbreviated.
 */
public final class RunSelection {
  private final Sql sql;
  private final Policy policy;

  /** A run that matches. */
  public record Hit(String id, String series, boolean pullRequest, boolean valid) {}

  public RunSelection(Sql sql, Policy policy) {
    this.sql = sql;
    this.policy = policy;
  }

  /** The labels that a selector can name. */
  public List<String> labelNames(int limit) {
    return sql.list(Sql::text, "SELECT DISTINCT key FROM labels ORDER BY key LIMIT ?", limit);
  }

  /**
   * The one that first ran last comes first, so a rerun of an old release does not make it the
   * newest. Those that only pull requests have are left out, except of {@code pr}.
   */
  public List<String> labelValues(String name, int limit) {
    return sql.list(
        Sql::text,
        "SELECT l.value FROM labels l CROSS JOIN runs r USING (id) WHERE l.key = ?1 AND (NOT r.pull_request OR ?1 = 'pr') GROUP BY l.value ORDER BY min(r.time) DESC, l.value LIMIT ?2",
        name,
        limit);
  }

  /** The ids of the latest runs that match, the latest first. */
  public List<String> ids(Selector selector, Instant since, Instant until, int limit) {
    List<String> ids = new ArrayList<>();
    scan(selector, since, until, hit -> ids.add(hit.id()) && ids.size() < limit);
    return ids;
  }

  /** Visits them, the latest first, until the visitor answers false. */
  public void scan(Selector selector, Instant since, Instant until, Predicate<Hit> visitor) {
    Map<String, String> terms = new TreeMap<>(selector.terms());
    String run = terms.remove("run");
    Map<String, String> ofSeries = new HashMap<>();
    Map<String, List<String>> labels = new HashMap<>();
    Map<String, String> patterns = new TreeMap<>();
    terms.forEach(
        (key, value) -> {
          if (Policy.isBuiltIn(key)) {
            ofSeries.put(
                key,
                key.equals("model") ? policy.modelAliases().getOrDefault(value, value) : value);
          } else if (value.contains("*")) {
            patterns.put(key, value);
          } else {
            labels.put(key, List.of(value));
          }
        });
    RunFilter exact =
        new RunFilter(
            exact(ofSeries, "cluster"),
            exact(ofSeries, "model"),
            exact(ofSeries, "series"),
            List.of(),
            List.of(),
            labels,
            since,
            until);
    Query query =
        new RunSearch(sql, exact)
            .queries("r.id, series, pull_request, validity")
            .get(0)
            .when("r.id IN (SELECT run FROM marks WHERE mark = ?)", run);
    // Of GLOB's wildcards, a selector has only the star.
    patterns.forEach(
        (key, value) ->
            query.where(
                "+r.id IN (SELECT l.id FROM labels l WHERE l.key = ? AND l.value GLOB ?)",
                key,
                value.replaceAll("[\\[?]", "[$0]")));
    Selector seriesSelector = new Selector(ofSeries);
    KnownSeries known = new KnownSeries(sql);
    Map<String, Boolean> matching = new HashMap<>();
    query.scanNewestFirst(
        sql,
        row -> {
          String series = row.getString("series");
          return !matching.computeIfAbsent(
                  series, id -> seriesSelector.matches(known.get(id).fields()))
              || visitor.test(
                  new Hit(
                      row.getString("id"),
                      series,
                      row.getBoolean("pull_request"),
                      row.getString("validity").equals(Validity.VALID.word())));
        });
  }

  private static @Nullable String exact(Map<String, String> terms, String key) {
    String value = terms.get(key);
    return value == null || value.contains("*") ? null : value;
  }
}
