package dev.benchstream.catalog;

import static dev.benchstream.analyze.detect.Tuning.NODES;

import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.series.Build;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.text.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Where runs have come or gone, and which other sweeps that concerns: a build is also judged by its
 * pool's nodes, and when in doubt by the other sweeps of its commit.
 */
public final class RunChanges {
  private static final String AMONG = " IN (SELECT value FROM json_each(?1))";

  /** A build's ruling rests on the time of its last run, which is within a day of any other. */
  private static final Duration LONGEST_BUILD = Duration.ofDays(1);

  private final Sql sql;

  /** The earliest run of one commit, named by its key, that a sweep has gained or lost. */
  public record Changed(String cluster, String sweep, @Nullable String commit, Instant from) {}

  RunChanges(Sql sql) {
    this.sql = sql;
  }

  /** From these offsets on. */
  public List<Changed> since(Map<Topic, Long> positions) {
    String columns = "SELECT cluster, sweep, commit_key, time FROM ";
    return sql.list(
        RunChanges::changed,
        "SELECT cluster, sweep, commit_key, min(time) FROM ("
            + columns
            + "runs INDEXED BY runs_by_position WHERE position >= ?1"
            + " UNION ALL "
            + columns
            + "moves WHERE topic = 'runs' AND position >= ?1"
            + " UNION ALL "
            + columns
            + "moves WHERE topic = 'decisions' AND position >= ?2) GROUP BY sweep, commit_key",
        positions.getOrDefault(Topic.RUNS, 0L),
        positions.getOrDefault(Topic.DECISIONS, 0L));
  }

  /** How far back any judge has written since these offsets. Under another policy, that is all. */
  public List<Changed> judgedSince(Map<Topic, Long> positions, Policy policy) {
    return sql.list(
        RunChanges::changed,
        "SELECT '', sweep, NULL, min(time) FROM ("
            + "SELECT sweep, time FROM verdicts v CROSS JOIN runs r ON r.id = v.run WHERE v.position >= ?1"
            + " UNION ALL SELECT s.sweep, i.time FROM incident_events e CROSS JOIN incidents i ON i.id = e.incident"
            + " CROSS JOIN series s ON s.id = i.series WHERE e.position >= ?2"
            + " UNION ALL SELECT sweep, ?4 FROM statuses WHERE policy <> ?3) GROUP BY sweep",
        positions.getOrDefault(Topic.VERDICTS, 0L),
        positions.getOrDefault(Topic.INCIDENTS, 0L),
        policy.fingerprint(),
        Instant.MIN);
  }

  /** For a run that has been excluded, or is no longer. */
  public List<Changed> of(String run) {
    return sql.list(
        RunChanges::changed, "SELECT cluster, sweep, commit_key, time FROM runs WHERE id = ?", run);
  }

  private static Changed changed(ResultSet row) throws SQLException {
    return new Changed(
        row.getString(1), row.getString(2), row.getString(3), Instant.ofEpochMilli(row.getLong(4)));
  }

  /** By cluster or sweep, the time of its earliest change. */
  public static Map<String, Instant> earliest(
      List<Changed> changes, Function<Changed, String> key) {
    return changes.stream()
        .collect(
            Collectors.toMap(key, Changed::from, BinaryOperator.minBy(Comparator.naturalOrder())));
  }

  /** By sweep, the time from which its verdicts may rest on other sweeps' changed runs. */
  public Map<String, Instant> dependents(List<Changed> changes) {
    List<Changed> found = new ArrayList<>(inDoubt(changes));
    earliest(changes, Changed::cluster)
        .forEach((cluster, from) -> found.addAll(onNodes(cluster, from)));
    return earliest(found, Changed::sweep);
  }

  private List<Changed> onNodes(String cluster, Instant from) {
    return sql.list(
        RunChanges::changed,
        "SELECT cluster, sweep, NULL, min(time) FROM runs INDEXED BY runs_on_nodes WHERE cluster = ?1 AND time >= ?2 AND node IS NOT NULL GROUP BY sweep"
            // A slow node's loss ends with whichever job finds it well.
            + " UNION SELECT s.cluster, s.sweep, NULL, ?2 FROM losses l INDEXED BY losses_of_nodes JOIN series s ON s.id = l.series"
            + " WHERE l.cluster = ?1 AND slow_node IS NOT NULL AND (active OR time > ?3)",
        cluster,
        from,
        from.minus(Duration.ofDays(NODES.days())));
  }

  // A peer speaks from its earlier builds too, so every commit that it has run since is concerned.
  private List<Changed> inDoubt(List<Changed> changes) {
    Map<String, List<Changed>> byCommit = new HashMap<>();
    earliest(changes, Changed::sweep)
        .forEach(
            (sweep, from) ->
                sql.list(
                        Sql::text,
                        "SELECT DISTINCT commit_key FROM runs WHERE sweep = ? AND time >= ? AND commit_key IS NOT NULL",
                        sweep,
                        from)
                    .forEach(
                        commit ->
                            byCommit
                                .computeIfAbsent(commit, same -> new ArrayList<>())
                                .add(new Changed("", sweep, commit, from))));
    changes.stream()
        .filter(one -> one.commit != null)
        .forEach(one -> byCommit.computeIfAbsent(one.commit, same -> new ArrayList<>()).add(one));
    Instant earliest =
        changes.stream().map(Changed::from).min(Comparator.naturalOrder()).orElse(Instant.EPOCH);
    List<Changed> found = new ArrayList<>();
    for (Changed doubt :
        sql.list(
            RunChanges::changed,
            "SELECT cluster, sweep, commit_key, min(time) FROM runs INDEXED BY runs_by_commit CROSS JOIN latest_verdicts l ON l.run = id"
                + " WHERE commit_key"
                + AMONG
                + " AND time >= ?2 AND l.ruling IN ('suspect', 'regression', 'waived') GROUP BY sweep, commit_key",
            Json.write(byCommit.keySet()),
            earliest.minus(Build.SAME_NIGHT).minus(LONGEST_BUILD))) {
      byCommit.getOrDefault(doubt.commit, List.of()).stream()
          .filter(peer -> !peer.sweep.equals(doubt.sweep))
          .map(peer -> Collections.max(List.of(doubt.from, peer.from.minus(Build.SAME_NIGHT))))
          .forEach(from -> found.add(new Changed(doubt.cluster, doubt.sweep, doubt.commit, from)));
    }
    return found;
  }
}
