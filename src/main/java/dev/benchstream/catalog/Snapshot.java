package dev.benchstream.catalog;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.github.benmanes.caffeine.cache.Cache;
import dev.benchstream.analyze.clue.Onset;
import dev.benchstream.analyze.owner.Owner;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.limit.Page;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.event.Rejection;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The catalog at one moment. It is valid only inside {@link Catalog#read}. */
public final class Snapshot {
  private final Sql sql;
  private final Policy policy;
  private final List<Owner> owners;
  private final Cache<String, Onset> onsets;
  private final Cache<List<?>, DecisionLog> decisionLogs;
  private @Nullable SweepQueries sweeps;

  Snapshot(
      Sql sql,
      Policy policy,
      List<Owner> owners,
      Cache<String, Onset> onsets,
      Cache<List<?>, DecisionLog> decisionLogs) {
    this.owners = owners;
    this.onsets = onsets;
    this.decisionLogs = decisionLogs;
    this.sql = sql;
    this.policy = policy;
  }

  /** The same moment, with look-ups of its own. Their statements take turns on one connection. */
  public Snapshot forAnotherThread() {
    return new Snapshot(sql, policy, owners, onsets, decisionLogs);
  }

  public Policy policy() {
    return policy;
  }

  public RunQueries runs() {
    return new RunQueries(sql);
  }

  public SeriesQueries series() {
    return new SeriesQueries(sql);
  }

  public IncidentQueries incidents() {
    return new IncidentQueries(sql, owners());
  }

  public OwnerQueries owners() {
    return new OwnerQueries(sql, owners);
  }

  public CostQueries costs() {
    return new CostQueries(runs(), policy);
  }

  /** What the judge reads. It remembers what it has looked up. */
  public SweepQueries sweeps() {
    if (sweeps == null) {
      sweeps = new SweepQueries(sql, policy, this::decisionLog);
    }
    return sweeps;
  }

  public ProblemQueries problems() {
    return new ProblemQueries(sql, leads(), owners(), costs());
  }

  public DecisionQueries decisions() {
    return new DecisionQueries(sql);
  }

  public RunSelection selection() {
    return new RunSelection(sql, policy);
  }

  public LeadQueries leads() {
    return new LeadQueries(sql, onsets);
  }

  public JobQueries jobs() {
    return new JobQueries(sql);
  }

  public Deliveries deliveries() {
    return new Deliveries(sql);
  }

  public AwaitedRunQueries awaited() {
    return new AwaitedRunQueries(sql, policy);
  }

  /** The next offset to fold, by topic. */
  public Map<Topic, Long> positions() {
    Map<Topic, Long> positions = new EnumMap<>(Topic.class);
    for (Topic topic : Catalog.TOPICS) {
      positions.put(
          topic,
          sql.first(row -> row.getLong(1), "SELECT next FROM positions WHERE topic = ?", topic)
              .orElse(0L));
    }
    return positions;
  }

  /** Tells this catalog from one that is made in its place, perhaps of a log that was cut short. */
  public String edition() {
    return sql.first(Sql::text, "SELECT edition FROM stamp").orElseThrow();
  }

  /** The headers for a judgement made from this moment. */
  public Map<String, String> stamp() {
    Map<Topic, Long> positions = positions();
    return RecordHeaders.judgement(
        positions.getOrDefault(Topic.RUNS, 0L), positions.getOrDefault(Topic.DECISIONS, 0L));
  }

  private DecisionLog decisionLog() {
    return decisionLogs.get(List.of(edition(), stamp()), same -> new DecisionLog(sql));
  }

  /** A rejection, and when it happened. */
  public record TimedRejection(Instant time, @JsonUnwrapped Rejection rejection) {}

  public long rejectionCount(@Nullable String cluster, @Nullable String run) {
    return rejected(cluster, run).count(sql);
  }

  private static Query rejected(@Nullable String cluster, @Nullable String run) {
    return new Query("SELECT r.time, r.id, r.body FROM rejections r")
        .is("r.cluster", cluster)
        .is("r.run", run);
  }

  public Page<TimedRejection> rejections(
      @Nullable String cluster, @Nullable String run, Page.Request page) {
    return rejected(cluster, run)
        .newestFirst(
            sql,
            page,
            row ->
                new TimedRejection(
                    Instant.ofEpochMilli(row.getLong("time")),
                    Codec.REJECTED.decode(row.getBytes("body"))));
  }
}
