package dev.benchstream.catalog;

import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.schemas.run.Commits;
import dev.benchstream.schemas.run.Selector;
import dev.benchstream.schemas.run.Validity;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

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
        "SELECT l.value FROM labels l CROSS JOIN runs r ON r.id = l.run WHERE l.key = ?1 AND (NOT r.pull_request OR ?1 = 'pr') GROUP BY l.value ORDER BY min(r.time) DESC, l.value LIMIT ?2",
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
    StringBuilder text =
        new StringBuilder(
            "SELECT id, series, commit_label, pull_request, validity FROM runs WHERE time >= ? AND time < ?");
    List<Object> values = new ArrayList<>(List.of(since, until));
    Map<String, String> ofSeries = new HashMap<>();
    Map<String, String> terms = new TreeMap<>(selector.terms());
    String commit = terms.getOrDefault("commit", "*").contains("*") ? null : terms.remove("commit");
    terms.forEach(
        (key, value) -> {
          if (key.equals("run")) {
            text.append(" AND id IN (SELECT run FROM marks WHERE mark = ?)");
            values.add(value);
          } else if (key.equals("series") && !value.contains("*")) {
            text.append(" AND series = ?");
            values.add(value);
          } else if (Policy.isBuiltIn(key)) {
            ofSeries.put(
                key,
                key.equals("model") ? policy.modelAliases().getOrDefault(value, value) : value);
          } else {
            // The plus keeps the scan in time order. Of GLOB's wildcards, a selector has only the
            // star.
            text.append(" AND +id IN (SELECT run FROM labels WHERE key = ? AND value GLOB ?)");
            values.addAll(List.of(key, value.replaceAll("[\\[?]", "[$0]")));
          }
        });
    Selector seriesSelector = new Selector(ofSeries);
    KnownSeries known = new KnownSeries(sql);
    Map<String, Boolean> matching = new HashMap<>();
    sql.scan(
        row -> {
          String series = row.getString("series");
          boolean matches =
              (commit == null || Commits.same(commit, row.getString("commit_label")))
                  && matching.computeIfAbsent(
                      series, id -> seriesSelector.matches(known.get(id).fields()));
          return !matches
              || visitor.test(
                  new Hit(
                      row.getString("id"),
                      series,
                      row.getBoolean("pull_request"),
                      row.getString("validity").equals(Validity.VALID.word())));
        },
        text + " ORDER BY time DESC, id DESC",
        values.toArray());
  }
}
