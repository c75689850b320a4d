package dev.benchstream.analyze.problem;

import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.analyze.series.Sweeps;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.problem.BisectResult;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.problem.Problem;
import dev.benchstream.schemas.text.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Losses that one change seems to have caused, in the order of their confirmation. */
final class LossGroup {
  private static final Duration ONE_JOB = Duration.ofDays(1);

  private final List<Loss> losses = new ArrayList<>();
  private final Map<String, OnsetRange> byCluster = new HashMap<>();
  private OnsetRange range;
  private @Nullable Decision decided;
  private boolean leftBySplit;

  LossGroup(Loss first) {
    range = OnsetRange.of(first);
    add(first);
  }

  /** Of losses that are in order. Where their ranges do not overlap, it has the earliest. */
  static LossGroup of(List<Loss> losses, @Nullable Decision decided) {
    LossGroup group = new LossGroup(losses.get(0));
    losses.subList(1, losses.size()).forEach(group::add);
    group.range =
        LossGrouping.byRange(losses).stream()
            .map(LossGroup::range)
            .min(Comparator.comparing(part -> part.firstBad().time()))
            .orElseThrow();
    group.decided = decided;
    return group;
  }

  /** What is left of it when a split has taken the rest. */
  LossGroup keeping(List<Loss> left) {
    LossGroup group = of(left, decided);
    group.leftBySplit = true;
    return group;
  }

  void add(Loss loss) {
    OnsetRange own = OnsetRange.of(loss);
    range = range.intersection(own);
    losses.add(loss);
    byCluster.merge(loss.series().cluster(), own, OnsetRange::intersection);
  }

  /** Only a loss of its nature. Commits decide where they can, and otherwise time does. */
  boolean admits(Loss loss) {
    if (loss.slowNode() != null || losses.get(0).slowNode() != null) {
      return losses.stream().anyMatch(other -> isOfOneSlowNode(other, loss));
    }
    OnsetRange own = OnsetRange.of(loss);
    OnsetRange local = byCluster.get(loss.series().cluster());
    return Objects.equals(loss.series().branch(), losses.get(0).series().branch())
        && loss.place().nature() == losses.get(0).place().nature()
        && Duration.between(range.firstBad().time(), loss.firstBad().time())
                .abs()
                .compareTo(LossGrouping.REACH)
            < 0
        && range
            .overlapsInCommits(own, local != null)
            .orElseGet(
                () ->
                    local != null
                        ? local.overlapsInTime(own)
                        : range.endsAtCommitOf(own) && range.overlapsInTime(own));
  }

  /** Whether the later loss came while the same node was still slow. */
  private static boolean isOfOneSlowNode(Loss earlier, Loss later) {
    return Objects.equals(earlier.slowNode(), later.slowNode())
        && earlier.series().cluster().equals(later.series().cluster())
        && (earlier.confirmed().plus(ONE_JOB).isAfter(later.confirmed())
            || (earlier.ended() == null
                ? earlier.state().active()
                : earlier.ended().isAfter(later.confirmed())));
  }

  List<Loss> losses() {
    return Collections.unmodifiableList(losses);
  }

  OnsetRange range() {
    return range;
  }

  /** The merge or split that made it, if one did. */
  @Nullable Decision decided() {
    return decided;
  }

  boolean isLeftBySplit() {
    return leftBySplit;
  }

  /** {@code acknowledged} is whether it counts as such even if some of its losses are not. */
  Problem toProblem(String id, boolean acknowledged, @Nullable BisectResult bisection) {
    List<Loss> active = losses.stream().filter(loss -> loss.state().active()).toList();
    Problem.State state = acknowledged ? Problem.State.ACKNOWLEDGED : state(active);
    Loss worst = Diagnosis.worstOf(losses);
    return new Problem(
        id,
        state,
        state == Problem.State.RESOLVED
            && (bisection == null || bisection.culprit() == null)
            && 2 * losses.stream().filter(Loss::oneOff).count()
                > losses.stream().filter(loss -> loss.state() != Incident.State.SUPERSEDED).count(),
        !active.isEmpty() && active.stream().allMatch(loss -> loss.waiver() != null),
        null,
        losses.stream().map(Loss::id).toList(),
        (int) losses.stream().map(Loss::sweep).distinct().count(),
        namesOf("cluster"),
        namesOf("model"),
        range.lastGood(),
        range.firstBad(),
        Wording.sizePercent(worst.worst(), worst.cause()),
        Wording.describe(worst) + capacityLost() + unwaived(),
        losses.stream()
            .flatMap(loss -> Stream.ofNullable(loss.slowNode()))
            .distinct()
            .sorted()
            .toList(),
        bisection);
  }

  /** That of the worst series whose curve lost some, and how many further curves did. */
  private String capacityLost() {
    List<Loss> lost =
        Diagnosis.telling(losses).stream()
            .filter(loss -> loss.capacity() != null)
            .sorted(Diagnosis.WORST_FIRST)
            .toList();
    long others = lost.stream().map(loss -> Sweeps.curveOf(loss.series())).distinct().count() - 1;
    return lost.isEmpty()
        ? ""
        : "; "
            + lost.get(0).capacity()
            + (others == 0 ? "" : ", and fell in " + Text.count(others, "more curve"));
  }

  private String unwaived() {
    return losses.stream()
        .sorted(Diagnosis.WORST_FIRST)
        .flatMap(loss -> Stream.ofNullable(loss.unwaived()))
        .findFirst()
        .map(why -> "; " + why)
        .orElse("");
  }

  private List<String> namesOf(String field) {
    return losses.stream()
        .flatMap(loss -> Stream.ofNullable(loss.series().fields().get(field)))
        .distinct()
        .sorted()
        .toList();
  }

  private Problem.State state(List<Loss> active) {
    Set<Incident.State> states = losses.stream().map(Loss::state).collect(Collectors.toSet());
    if (!active.isEmpty()) {
      return states.contains(Incident.State.OPEN) ? Problem.State.OPEN : Problem.State.ACKNOWLEDGED;
    }
    if (states.contains(Incident.State.ACCEPTED)) {
      return Problem.State.ACCEPTED;
    }
    return states.contains(Incident.State.RESOLVED)
        ? Problem.State.RESOLVED
        : Problem.State.SUPERSEDED;
  }

  boolean hasNews() {
    return losses.stream().anyMatch(loss -> loss.due() && loss.state().active());
  }
}
