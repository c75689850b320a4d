package dev.benchstream.catalog;

import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.owner.SeriesLabels;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.series.Lineage;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.run.Selector;
import dev.benchstream.schemas.verdict.Series;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The log of decisions by the series that they bear on. A decision about a series also bears on
 * those that new rules of identity have since made of it.
 */
public final class DecisionIndex {
  private static final Reach NONE = new Reach(List.of(), Instant.MAX);

  private final Sql sql;
  private final Policy policy;
  private final KnownSeries known;
  private final DecisionLog log;
  private final Map<String, Map<String, String>> fields = new HashMap<>();
  private final Map<Optional<String>, Map<String, List<Series>>> reachedByCluster = new HashMap<>();
  private @Nullable List<Series> all;

  /** What a decision changes: these series, from this time of their runs on. */
  public record Reach(List<Series> series, Instant from) {}

  DecisionIndex(Sql sql, Policy policy, KnownSeries known, DecisionLog log) {
    this.sql = sql;
    this.policy = policy;
    this.known = known;
    this.log = log;
  }

  public boolean excludes(String run) {
    return log.excludes(run);
  }

  /** The run that a decision excludes, or by a revocation takes in again. */
  public Optional<String> excludedBy(String decision) {
    return log.find(decision)
        .map(
            one ->
                log.aboutWhich(one).action() instanceof Decision.Exclude exclude
                    ? exclude.run()
                    : null);
  }

  private Optional<String> onlySeries(Decision.Action action) {
    return DecisionLog.onlySeries(action, sql);
  }

  /** Those about a series, revoked and expired ones included, in the order of the log. */
  public List<Decision> about(Series series) {
    List<Decision> found = new ArrayList<>(log.naming(series.id()));
    log.withScopes()
        .filter(
            decision ->
                requireNonNull(DecisionLog.scopeOf(log.aboutWhich(decision).action()))
                    .matches(fieldsOf(series)))
        .forEach(found::add);
    List<Decision> inherited =
        !log.namesAnySeries()
            ? List.of()
            : relatives(series).stream().flatMap(id -> log.naming(id).stream()).toList();
    if (!inherited.isEmpty()) {
      Instant since =
          sql.first(
                  row -> Instant.ofEpochMilli(row.getLong(1)),
                  "SELECT since FROM statuses WHERE series = ?",
                  series.id())
              .orElse(Instant.MAX);
      inherited.stream()
          .filter(decision -> log.aboutWhich(decision).time().isBefore(since))
          .forEach(found::add);
    }
    found.sort(log.order());
    return found;
  }

  /** The series that a waiver's scope reaches now. */
  public List<Series> inScope(Selector scope) {
    if (all == null) {
      all =
          sql.list(Sql::text, "SELECT id FROM series ORDER BY id").stream()
              .map(known::get)
              .toList();
    }
    return all.stream().filter(series -> scope.matches(fieldsOf(series))).toList();
  }

  // Not the team, which may come from settings that the judge knows nothing of.
  private Map<String, String> fieldsOf(Series series) {
    return fields.computeIfAbsent(
        series.id(),
        id -> {
          Map<String, String> own = series.fields();
          new SeriesLabelIndex(sql)
              .latest(id, SeriesLabels.TEST, 1)
              .forEach(test -> own.putIfAbsent(SeriesLabels.TEST, test));
          return own;
        });
  }

  /** As {@link #about}, but with each naming the series by its present id. */
  public List<Decision> applyingTo(Series series) {
    return about(series).stream().map(d -> d.with(naming(series.id(), d.action()))).toList();
  }

  private Decision.Action naming(String id, Decision.Action action) {
    if (action instanceof Decision.Acknowledge seen) {
      return new Decision.Acknowledge(id, seen.incident(), seen.losses());
    } else if (action instanceof Decision.Accept accept) {
      return new Decision.Accept(id, accept.incident(), accept.through(), accept.losses());
    } else if (action instanceof Decision.Pin pin) {
      return new Decision.Pin(id, pin.runs(), pin.tolerancePercent());
    } else if (action instanceof Decision.Retire) {
      return new Decision.Retire(id);
    } else if (action instanceof Decision.Waive waive
        && (onlySeries(waive).isPresent()
            || waive.scope().terms().containsKey(SeriesLabels.TEST))) {
      return waive.on(new Selector(Map.of("series", id)), waive.losses());
    }
    return action;
  }

  /** The other series under which this one's work has been judged, or is now. */
  List<String> relatives(Series series) {
    Stream<String> family =
        sql
            .list(
                Sql::text,
                "SELECT series FROM statuses WHERE family = ? AND series <> ?",
                Lineage.familyOf(series, policy),
                series.id())
            .stream()
            .filter(id -> Lineage.agree(series, known.get(id)));
    return Stream.concat(family, SeriesKeys.predecessors(series).stream().map(Series::id))
        .distinct()
        .toList();
  }

  /** Empty for a decision that is not in the log. */
  public Reach reachOf(String decision) {
    return log.find(decision).map(this::reachOf).orElse(NONE);
  }

  private Reach reachOf(Decision decision) {
    Decision about = log.aboutWhich(decision);
    Selector scope = DecisionLog.scopeOf(about.action());
    Optional<String> named = onlySeries(about.action());
    Optional<Series> only = named.flatMap(known::find);
    if (only.isEmpty() && scope == null) {
      return NONE;
    }
    if (named.isEmpty()) {
      return new Reach(inScope(requireNonNull(scope)), earliestEffect(about));
    }
    // Only a revocation can be about a series that has since got another id.
    boolean exact = only.isPresent() && !(decision.action() instanceof Decision.Revoke);
    return new Reach(
        exact
            ? only.stream().toList()
            : reached(only.map(Series::cluster)).getOrDefault(decision.id(), List.of()),
        earliestEffect(about));
  }

  /** The series of one cluster or of all, by decision. Thousands may be revoked at once. */
  private Map<String, List<Series>> reached(Optional<String> cluster) {
    return reachedByCluster.computeIfAbsent(
        cluster,
        same -> {
          Map<String, List<Series>> reached = new HashMap<>();
          for (String id :
              sql.list(
                  Sql::text,
                  "SELECT id FROM series WHERE ?1 IS NULL OR cluster = ?1",
                  cluster.orElse(null))) {
            Series series = known.get(id);
            about(series)
                .forEach(
                    one ->
                        reached.computeIfAbsent(one.id(), unused -> new ArrayList<>()).add(series));
          }
          return reached;
        });
  }

  private Instant earliestEffect(Decision decision) {
    Decision.Action action = decision.action();
    if (action instanceof Decision.Exclude exclude) {
      return sql.first(
              row -> Instant.ofEpochMilli(row.getLong(1)),
              "SELECT time FROM runs WHERE id = ?",
              exclude.run())
          .orElse(Instant.MIN);
    } else if (action instanceof Decision.Accept accept) {
      return accept.through();
    } else if (action instanceof Decision.RetireNode) {
      return decision.time();
    }
    // Acknowledging and retiring act only on what is found after the last run.
    return action instanceof Decision.Pin || action instanceof Decision.Waive
        ? Instant.MIN
        : Instant.MAX;
  }
}
