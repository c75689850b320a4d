package dev.benchstream.analyze.problem;

import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.problem.Loss;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Puts together the losses whose ranges overlap. The order in which they are given is immaterial.
 */
public final class LossGrouping {
  /** How far apart the first bad runs of one change may be. */
  public static final Duration REACH = Duration.ofDays(14);

  private static final Comparator<Loss> ORDER =
      Comparator.comparing(Loss::confirmed)
          .thenComparing(loss -> loss.firstBad().time())
          .thenComparing(loss -> loss.series().id())
          .thenComparing(Loss::id);

  private LossGrouping() {}

  /** {@code decided} are the standing decisions, in the order of the log. */
  static List<LossGroup> of(Collection<Loss> losses, List<Decision> decided) {
    List<LossGroup> groups =
        byRange(
            losses.stream()
                .filter(loss -> loss.state() != Incident.State.SUPERSEDED || loss.retired())
                .sorted(ORDER)
                .toList());
    for (Decision decision : decided) {
      if (decision.action() instanceof Decision.Regrouping regrouping) {
        apply(decision, Set.copyOf(regrouping.losses()), groups);
      }
    }
    return groups;
  }

  /** The changes that a problem's losses stem from: several if people have merged them. */
  static List<List<Loss>> partsOf(List<Loss> losses) {
    return byRange(losses.stream().sorted(ORDER).toList()).stream().map(LossGroup::losses).toList();
  }

  /** For losses that are in order. */
  static List<LossGroup> byRange(List<Loss> losses) {
    List<LossGroup> groups = new ArrayList<>();
    losses.forEach(loss -> place(loss, groups));
    return groups;
  }

  // A long range may overlap several groups; the one that began nearest to it is the likeliest.
  private static void place(Loss loss, List<LossGroup> groups) {
    groups.stream()
        .filter(group -> group.admits(loss))
        .min(
            Comparator.comparing(
                    (LossGroup group) -> !group.range().endsAtCommitOf(OnsetRange.of(loss)))
                .thenComparing(
                    group ->
                        Duration.between(group.range().firstBad().time(), loss.firstBad().time())
                            .abs()))
        .ifPresentOrElse(group -> group.add(loss), () -> groups.add(new LossGroup(loss)));
  }

  private static void apply(Decision regrouping, Set<String> named, List<LossGroup> groups) {
    Predicate<Loss> isNamed = loss -> named.contains(loss.id());
    List<Loss> taken = new ArrayList<>();
    for (LossGroup group : List.copyOf(groups)) {
      if (group.losses().stream().anyMatch(isNamed)) {
        groups.remove(group);
        List<Loss> left = new ArrayList<>();
        for (Loss loss : group.losses()) {
          (regrouping.action() instanceof Decision.Merge || isNamed.test(loss) ? taken : left)
              .add(loss);
        }
        if (!left.isEmpty()) {
          groups.add(group.keeping(left));
        }
      }
    }
    if (!taken.isEmpty()) {
      groups.add(LossGroup.of(taken.stream().sorted(ORDER).toList(), regrouping));
    }
  }
}
