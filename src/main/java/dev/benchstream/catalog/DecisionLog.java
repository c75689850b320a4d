package dev.benchstream.catalog;

import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.run.Selector;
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
 * All decisions, each naming its runs as they are stored now, since their forms may have merged. It
 * never changes, so all snapshots with the same runs and decisions share one.
 */
final class DecisionLog {
  private final List<Decision> all;
  private final Map<String, Integer> places = new HashMap<>();
  private final Map<String, List<Decision>> bySeries = new HashMap<>();
  private final List<Decision> bySelector = new ArrayList<>();
  private final Set<Decision.Action> standing;

  DecisionLog(Sql sql) {
    RunQueries runs = new RunQueries(sql);
    all =
        new DecisionQueries(sql)
            .all().stream().map(one -> one.with(onPresentRuns(one.action(), runs))).toList();
    standing = Decision.standing(all).stream().map(Decision::action).collect(Collectors.toSet());
    for (Decision decision : all) {
      places.put(decision.id(), places.size());
      Decision.Action action = aboutWhich(decision).action();
      Optional<String> series = onlySeries(action, sql);
      if (series.isPresent()) {
        bySeries.computeIfAbsent(series.get(), id -> new ArrayList<>()).add(decision);
      } else if (scopeOf(action) != null) {
        bySelector.add(decision);
      }
    }
  }

  private static Decision.Action onPresentRuns(Decision.Action action, RunQueries runs) {
    if (action instanceof Decision.Exclude exclude) {
      return new Decision.Exclude(runs.presentId(exclude.run()));
    }
    return action instanceof Decision.Pin pin
        ? new Decision.Pin(
            pin.series(), pin.runs().stream().map(runs::presentId).toList(), pin.tolerancePercent())
        : action;
  }

  /** Null unless the decision bears on whichever series match. */
  static @Nullable Selector scopeOf(Decision.Action action) {
    if (action instanceof Decision.RetireNode node) {
      return new Selector(Map.of("cluster", node.cluster()));
    }
    return action instanceof Decision.Waive waive ? waive.scope() : null;
  }

  static Optional<String> onlySeries(Decision.Action action, Sql sql) {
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

  Optional<Decision> find(String id) {
    return Optional.ofNullable(places.get(id)).map(all::get);
  }

  /** For a revocation, the decision that it takes back. */
  Decision aboutWhich(Decision decision) {
    return decision.action() instanceof Decision.Revoke revoke
        ? find(revoke.decision()).orElse(decision)
        : decision;
  }

  boolean excludes(String run) {
    return standing.contains(new Decision.Exclude(run));
  }

  /** Those that name this series, or a run of it. */
  List<Decision> naming(String series) {
    return List.copyOf(bySeries.getOrDefault(series, List.of()));
  }

  boolean namesAnySeries() {
    return !bySeries.isEmpty();
  }

  /** Those that bear on whichever series match. */
  Stream<Decision> withScopes() {
    return bySelector.stream();
  }

  Comparator<Decision> order() {
    return Comparator.comparing(decision -> places.getOrDefault(decision.id(), 0));
  }
}
