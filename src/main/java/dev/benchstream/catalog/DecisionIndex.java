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
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The log of decisions by the series that they bear on. A decision about a series also bears on
 * those that new rules of identity have since made of it.
 */
public final class DecisionIndex {
  private final Sql sql;
  private final Policy policy;
  private final KnownSeries known;
  private final List<Decision> log;
  private final Map<String, Integer> places = new HashMap<>();
  private final Map<String, List<Decision>> bySeries = new HashMap<>();
  private final List<Decision> bySelector = new ArrayList<>();
  private final Set<Decision.Action> standing;
  private final Map<String, Map<String, String>> fields = new HashMap<>();
  private final Map<Optional<String>, Map<String, List<Series>>> reachedByCluster = new HashMap<>();
  private @Nullable List<Series> all;

  /** What a decision changes: these series, from this time of their runs on. */
  public record Reach(List<Series> series, Instant from) {}

  DecisionIndex(Sql sql, Policy policy, KnownSeries known, List<Decision> log) {
    this.sql = sql;
    this.policy = policy;
    this.known = known;
    this.log = log;
    standing = Decision.standing(log).stream().map(Decision::action).collect(Collectors.toSet());
    for (Decision decision : log) {
      places.put(decision.id(), places.size());
      Decision.Action action = aboutWhich(decision).action();
      Optional<String> series = onlySeries(action);
      if (series.isPresent()) {
        bySeries.computeIfAbsent(series.get(), id -> new ArrayList<>()).add(decision);
      } else if (scopeOf(action) != null) {
        bySelector.add(decision);
      }
    }
  }

  /** Null unless the decision bears on whichever series match. */
  private static @Nullable Selector scopeOf(Decision.Action action) {
    if (action instanceof Decision.RetireNode node) {
      return new Selector(Map.of("cluster", node.cluster()));
    }
    return action instanceof Decision.Waive waive ? waive.scope() : null;
  }

  boolean excludes(String run) {
    return standing.contains(new Decision.Exclude(run));
  }

  /** The run that a decision excludes, or by a revocation takes in again. */
  public Optional<String> excludedBy(String decision) {
    return Optional.ofNullable(places.get(decision))
        .map(
            place ->
                aboutWhich(log.get(place)).action() instanceof Decision.Exclude exclude
                    ? exclude.run()
                    : null);
  }

  /** For a revocation, the decision that it takes back. */
  private Decision aboutWhich(Decision decision) {
    Integer place =
        decision.action() instanceof Decision.Revoke revoke ? places.get(revoke.decision()) : null;
    return place == null ? decision : log.get(place);
  }

  private Optional<String> onlySeries(Decision.Action action) {
    if (action instanceof Decision.Exclude exclude) {
      return sql.first(Sql::text, "SELECT series FROM runs WHERE id = ?", exclude.run());
    } else if (action instanceof Decision.Acknowledge acknowledge) {
      return Optional.of(acknowledge.series());
    } else if (action instanceof Decision.Accept accept) {
      return Optional.of(accept.series());
    } else if (action instanceof Decision.Pin pin) {
      return Optional.of(pin.series());
    } else if (action instanceof Decision.Retire retire) {
      return Optional.of(retire.series());
    }
    return action instanceof Decision.Waive waive && waive.scope().terms().size() == 1
        ? Optional.ofNullable(waive.scope().terms().get("series")).filter(id -> !id.contains("*"))
        : Optional.empty();
  }

  /** Those about a series, revoked and expired ones included, in the order of the log. */
  public List<Decision> about(Series series) {
    List<Decision> found = new ArrayList<>(bySeries.getOrDefault(series.id(), List.of()));
    bySelector.stream()
        .filter(
            decision ->
                requireNonNull(scopeOf(aboutWhich(decision).action())).matches(fieldsOf(series)))
        .forEach(found::add);
    List<Decision> inherited =
        bySeries.isEmpty()
            ? List.of()
            : relatives(series).stream()
                .flatMap(id -> bySeries.getOrDefault(id, List.of()).stream())
                .toList();
    if (!inherited.isEmpty()) {
      Instant since =
          sql.first(
                  row -> Instant.ofEpochMilli(row.getLong(1)),
                  "SELECT since FROM statuses WHERE series = ?",
                  series.id())
              .orElse(Instant.MAX);
      inherited.stream()
          .filter(decision -> aboutWhich(decision).time().isBefore(since))
          .forEach(found::add);
    }
    found.sort(Comparator.comparing(decision -> places.getOrDefault(decision.id(), 0)));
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
    Integer place = places.get(decision);
    Decision.Action action = place == null ? null : aboutWhich(log.get(place)).action();
    Optional<Series> only =
        Optional.ofNullable(action).flatMap(this::onlySeries).flatMap(known::find);
    if (action == null || (only.isEmpty() && scopeOf(action) == null)) {
      return new Reach(List.of(), Instant.MAX);
    }
    if (only.isEmpty() && onlySeries(action).isEmpty()) {
      return new Reach(
          inScope(requireNonNull(scopeOf(action))),
          earliestEffect(aboutWhich(log.get(requireNonNull(place)))));
    }
    // Only a revocation can be about a series that has since got another id.
    boolean exact =
        only.isPresent() && !(log.get(requireNonNull(place)).action() instanceof Decision.Revoke);
    return new Reach(
        exact
            ? only.stream().toList()
            : reached(only.map(Series::cluster)).getOrDefault(decision, List.of()),
        earliestEffect(aboutWhich(log.get(requireNonNull(place)))));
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
