package dev.benchstream.pipeline;

import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.problem.LossGrouping;
import dev.benchstream.analyze.problem.ProblemHistory;
import dev.benchstream.analyze.problem.ProblemLedger;
import dev.benchstream.catalog.CatalogChange;
import dev.benchstream.catalog.ProblemQueries;
import dev.benchstream.catalog.ReaderPool;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.problem.Problem;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Gathers the catalog's losses into problems, for one time as the judge. It regroups only the weeks
 * around a change. Only {@link #note} is called from another thread.
 */
final class GroupStep {
  /** How many times over the first message waits for a pause in the runs. */
  private static final int MOST_PAUSES = 7;

  private final Wiring wiring;
  private final Debouncer runs;
  private final Set<String> changedLosses = ConcurrentHashMap.newKeySet();
  private final Set<String> revoked = ConcurrentHashMap.newKeySet();
  private final Set<String> ownProblemEvents = ConcurrentHashMap.newKeySet();
  private final NavigableSet<Instant> onsets = new TreeSet<>();
  private final Map<String, Instant> later = new HashMap<>();
  private final Set<String> held = new HashSet<>();

  private boolean reviewAll;

  /** A new problem is announced once no run has come for {@code pause}. */
  GroupStep(Wiring wiring, Duration pause) {
    this.wiring = wiring;
    runs = new Debouncer(pause, pause.multipliedBy(MOST_PAUSES), System::nanoTime);
  }

  void note(CatalogChange change) {
    if (change instanceof CatalogChange.RunStored) {
      runs.touch();
    } else if (change instanceof CatalogChange.LossesChanged changed) {
      changedLosses.addAll(changed.losses());
    } else if (change instanceof CatalogChange.Decided decided
        && decided.decision().action() instanceof Decision.Revoke revoke) {
      revoked.add(revoke.decision());
    } else if (change instanceof CatalogChange.Decided decided
        && decided.decision().action() instanceof Decision.Regrouping regrouping) {
      changedLosses.addAll(regrouping.losses());
    } else if (change instanceof CatalogChange.Announced news
        && !ownProblemEvents.remove(news.problemEvent().id())
        && news.problemEvent().subject() instanceof Problem problem) {
      changedLosses.addAll(problem.losses());
    }
  }

  void reviewAll() {
    reviewAll = true;
  }

  Stream<Instant> appointments() {
    return later.values().stream();
  }

  private boolean isGathering() {
    if (held.isEmpty()) {
      runs.restart();
    }
    return !runs.hasSettled();
  }

  boolean isDue() {
    Instant now = wiring.clock().instant();
    return reviewAll
        || !changedLosses.isEmpty()
        || !revoked.isEmpty()
        || !onsets.isEmpty()
        || (!held.isEmpty() && !isGathering())
        || later.values().stream().anyMatch(time -> !time.isAfter(now));
  }

  /** Asked when nothing is due: whether no message is waiting for a pause either. */
  boolean isIdle() {
    return held.isEmpty();
  }

  /** The problem events for one span of time. The catalog has all that was sent before. */
  List<Outgoing> next() {
    List<String> losses = JudgeStep.drain(changedLosses);
    List<String> takenBack = JudgeStep.drain(revoked);
    return wiring.catalog().read(ReaderPool.JUDGE, catalog -> next(losses, takenBack, catalog));
  }

  private List<Outgoing> next(List<String> losses, List<String> takenBack, Snapshot catalog) {
    ProblemQueries stored = catalog.problems();
    Instant now = wiring.clock().instant();
    boolean gathering = isGathering();
    Set<String> problems = new HashSet<>(gathering ? Set.of() : held);
    later.forEach((id, time) -> problems.addAll(time.isAfter(now) ? Set.of() : Set.of(id)));
    later.keySet().removeAll(problems);
    Set<String> changed = new HashSet<>(losses);
    problems.forEach(id -> stored.get(id).ifPresent(problem -> changed.addAll(problem.losses())));
    takenBack.forEach(
        id -> catalog.decisions().get(id).ifPresent(one -> changed.addAll(regrouped(one))));

    onsets.addAll(stored.onsets(reviewAll ? null : changed));
    reviewAll = false;
    if (onsets.isEmpty()) {
      held.removeAll(problems);
      return List.of();
    }
    Instant last = onsets.last();
    Instant first = requireNonNull(onsets.ceiling(last.minus(LossGrouping.REACH)));
    onsets.tailSet(first).clear();
    ProblemLedger.Changes found =
        regroup(
            stored.lossesBetween(first.minus(LossGrouping.REACH), last.plus(LossGrouping.REACH)),
            catalog.decisions().onProblems(),
            stored,
            gathering);
    later.putAll(found.later());

    held.removeAll(problems);
    held.addAll(found.held());
    Map<String, String> stamp = catalog.stamp();
    found.problemEvents().forEach(problemEvent -> ownProblemEvents.add(problemEvent.id()));
    return found.problemEvents().stream()
        .map(
            problemEvent ->
                Outgoing.of(Codec.PROBLEMS, problemEvent.subject().id(), problemEvent, stamp))
        .toList();
  }

  /** Takes in whatever is tied to these losses, by a problem or by a person's decision. */
  private ProblemLedger.Changes regroup(
      List<String> around, List<Decision> decided, ProblemQueries stored, boolean gathering) {
    Set<String> losses = new HashSet<>(around);
    Map<String, ProblemHistory> problems = new TreeMap<>();
    for (int size = -1; size != losses.size(); ) {
      size = losses.size();
      for (String id : stored.problemsWith(losses)) {
        losses.addAll(
            problems
                .computeIfAbsent(id, same -> stored.history(id).orElseThrow())
                .problem()
                .losses());
      }
      decided.stream()
          .map(GroupStep::regrouped)
          .filter(named -> !Collections.disjoint(losses, named))
          .forEach(losses::addAll);
    }
    return ProblemLedger.reconcile(
        stored.losses(losses),
        problems.values(),
        decided,
        id -> stored.get(id).isPresent(),
        stored::bisectionOf,
        gathering,
        wiring.clock().instant());
  }

  private static List<String> regrouped(Decision decision) {
    return decision.action() instanceof Decision.Regrouping regrouping
        ? regrouping.losses()
        : List.of();
  }
}
