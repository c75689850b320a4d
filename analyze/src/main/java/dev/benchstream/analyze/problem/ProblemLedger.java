package dev.benchstream.analyze.problem;

import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.problem.BisectResult;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.problem.Problem;
import dev.benchstream.schemas.problem.ProblemEvent;
import dev.benchstream.schemas.run.Ids;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out the problem events that bring the stored problems in line with how their losses group.
 */
public final class ProblemLedger {
  private ProblemLedger() {}

  /**
   * What to publish, and what to look at again.
   *
   * @param later by problem, when its next update is allowed
   * @param held the problems that are yet to be announced
   */
  public record Changes(
      List<ProblemEvent> problemEvents, Map<String, Instant> later, Set<String> held) {}

  /**
   * A stored problem that a group could continue.
   *
   * @param hasFounder the group has the loss that the problem was named after
   */
  private record Claim(LossGroup group, ProblemHistory stored, long shared, boolean hasFounder) {
    static final Comparator<Claim> BEST_FIRST =
        Comparator.comparing(Claim::isDecided)
            .thenComparing(claim -> !claim.isSplitOff())
            .thenComparing(
                claim -> claim.hasFounder && !(claim.isMergedAway() && claim.group.isLeftBySplit()))
            .thenComparing(claim -> !claim.isMergedAway())
            .thenComparing(claim -> claim.stored.isAnnounced())
            .thenComparingLong(Claim::shared)
            .thenComparing(claim -> claim.stored.problem().id())
            .reversed();

    boolean isMergedAway() {
      return stored.problem().mergedInto() != null;
    }

    /** Whether a person's decision gives the group this problem's id. */
    boolean isDecided() {
      Decision decided = group.decided();
      return decided != null
          && stored
              .problem()
              .id()
              .equals(
                  decided.action() instanceof Decision.Merge merge
                      ? merge.problem()
                      : idAfter(decided.id()));
    }

    boolean isSplitOff() {
      Decision decided = group.decided();
      return decided != null
          && decided.action() instanceof Decision.Split split
          && split.problem().equals(stored.problem().id());
    }

    /** Links to a problem that was merged away must not come to open what is split off later. */
    boolean isAllowed() {
      return !isMergedAway() || splitOf(group) == null || isDecided();
    }
  }

  /** The id of the split that made the group, if one did. */
  private static @Nullable String splitOf(LossGroup group) {
    Decision decided = group.decided();
    return decided != null && decided.action() instanceof Decision.Split ? decided.id() : null;
  }

  /** Whether a decision bears on problems directly, and not only through their losses. */
  public static boolean heeds(Decision decision) {
    return decision.action() instanceof Decision.Regrouping || wholeIncidentOf(decision) != null;
  }

  private static @Nullable String wholeIncidentOf(Decision decision) {
    return decision.action() instanceof Decision.Acknowledge seen && seen.losses().isEmpty()
        ? seen.incident()
        : null;
  }

  /**
   * In format 2 an incident's acknowledgement was its whole problem's. That lasts until it grows.
   */
  private static boolean staysAcknowledged(
      @Nullable ProblemHistory history, LossGroup group, List<Decision> decided) {
    if (history == null || history.problem().state() != Problem.State.ACKNOWLEDGED) {
      return false;
    }
    Set<String> known = Set.copyOf(history.problem().losses());
    Set<String> incidents =
        decided.stream()
            .flatMap(one -> Stream.ofNullable(wholeIncidentOf(one)))
            .collect(Collectors.toSet());
    return group.losses().stream()
            .allMatch(loss -> !loss.state().active() || known.contains(loss.id()))
        && group.losses().stream()
            .anyMatch(
                loss ->
                    loss.state() == Incident.State.ACKNOWLEDGED
                        && incidents.contains(loss.incident()));
  }

  /**
   * Any prefix of the problem events may be stored before a crash: the next attempt yields the
   * rest.
   *
   * @param stored every problem that has one of the losses; all of its losses must be given
   * @param isTaken whether a problem has this id
   * @param bisectionOf the latest answer of a search on a problem that has or had these losses
   * @param gathering runs are still coming, so a first message would be out of date at once
   */
  public static Changes reconcile(
      Collection<Loss> losses,
      Collection<ProblemHistory> stored,
      List<Decision> decided,
      Predicate<String> isTaken,
      Function<List<Loss>, Optional<BisectResult>> bisectionOf,
      boolean gathering,
      Instant now) {
    List<LossGroup> groups = LossGrouping.of(losses, decided);
    Map<String, LossGroup> groupOfLoss = new HashMap<>();
    groups.forEach(group -> group.losses().forEach(loss -> groupOfLoss.put(loss.id(), group)));
    Map<LossGroup, ProblemHistory> continued = new HashMap<>();
    Set<ProblemHistory> left = new LinkedHashSet<>(stored);
    stored.stream()
        .flatMap(history -> claims(history, groupOfLoss))
        .filter(Claim::isAllowed)
        .sorted(Claim.BEST_FIRST)
        .forEachOrdered(
            claim -> {
              if (!continued.containsKey(claim.group) && left.remove(claim.stored)) {
                continued.put(claim.group, claim.stored);
              }
            });

    Changes changes = new Changes(new ArrayList<>(), new HashMap<>(), new HashSet<>());
    Map<LossGroup, String> ids = new HashMap<>();
    for (LossGroup group : groups) {
      ProblemHistory history = continued.get(group);
      String id = history == null ? newId(group, isTaken) : history.problem().id();
      ids.put(group, id);
      if (gathering && group.hasNews() && (history == null || !history.isAnnounced())) {
        changes.held.add(id);
      }
      Problem problem =
          group.toProblem(
              id,
              staysAcknowledged(history, group, decided),
              bisectionOf.apply(group.losses()).orElse(null));
      note(
          id,
          ProblemHistory.due(history, problem, group.losses(), group.hasNews() && !gathering, now),
          changes);
    }
    for (ProblemHistory history : left) {
      String successor =
          claims(history, groupOfLoss)
              .min(Claim.BEST_FIRST)
              .map(claim -> ids.get(claim.group))
              .orElse(null);
      Problem emptied = history.problem().emptiedInto(successor);
      note(emptied.id(), ProblemHistory.due(history, emptied, List.of(), false, now), changes);
    }
    return changes;
  }

  private static Stream<Claim> claims(ProblemHistory history, Map<String, LossGroup> groupOfLoss) {
    return history.problem().losses().stream()
        .flatMap(loss -> Stream.ofNullable(groupOfLoss.get(loss)))
        .collect(Collectors.groupingBy(group -> group, LinkedHashMap::new, Collectors.counting()))
        .entrySet()
        .stream()
        .map(
            shared ->
                new Claim(
                    shared.getKey(),
                    history,
                    shared.getValue(),
                    shared.getKey().losses().stream()
                        .anyMatch(loss -> idAfter(loss.id()).equals(history.problem().id()))));
  }

  static String newId(LossGroup group, Predicate<String> isTaken) {
    String id = idAfter(Objects.requireNonNullElse(splitOf(group), group.losses().get(0).id()));
    while (isTaken.test(id)) {
      id = idAfter(id);
    }
    return id;
  }

  private static String idAfter(String origin) {
    return Ids.of("problem", origin);
  }

  private static void note(String id, ProblemHistory.Due due, Changes changes) {
    if (due.problemEvent() != null) {
      changes.problemEvents.add(due.problemEvent());
    }
    if (due.later() != null) {
      changes.later.put(id, due.later());
    }
  }
}
