package dev.benchstream.analyze.clue;

import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.analyze.series.Builds;
import dev.benchstream.analyze.series.RunLabels;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.problem.RunMark;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Validity;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/**
 * One series' sound runs before and after a change, in order. Each inner list is one observation:
 * the repeats of a build, which share a node and a night.
 */
record Sides(List<List<Run>> before, List<List<Run>> after) {
  private static final int MOST_BEFORE = 20;

  /** Of those runs that lie on either side of a loss's onset, and before its end. */
  static Sides around(Loss loss, List<Run> runs) {
    List<Run> sound =
        runs.stream()
            .filter(run -> run.validity() == Validity.VALID && !SeriesKeys.isPullRequest(run))
            .sorted(Run.BY_TIME)
            .toList();
    RunMark over = loss.goodAgain();
    List<List<Run>> after =
        builds(
            loss,
            sound,
            run -> sideOf(run, loss) > 0 && (over == null || run.time().isBefore(over.time())));
    return new Sides(
        Robust.last(MOST_BEFORE, builds(loss, sound, run -> sideOf(run, loss) < 0)),
        after.subList(0, Math.min(LevelChange.NEAREST, after.size())));
  }

  /** Negative before, positive after, and 0 within the range. */
  private static int sideOf(Run run, Loss loss) {
    RunMark good = loss.lastGood();
    Instant from = good == null ? null : good.commitTime();
    Instant to = loss.firstBad().commitTime();
    Instant committed = RunLabels.commitTime(run);
    // An older commit may have been measured after the onset, to narrow the range.
    if (from != null && to != null && committed != null && from.isBefore(to)) {
      return !committed.isAfter(from) ? -1 : committed.isBefore(to) ? 0 : 1;
    }
    if (!run.time().isBefore(loss.firstBad().time())) {
      return 1;
    }
    return good == null || !run.time().isAfter(good.time()) ? -1 : 0;
  }

  private static List<List<Run>> builds(Loss loss, List<Run> runs, Predicate<Run> side) {
    return Builds.of(loss.series(), runs.stream().filter(side).toList()).stream()
        .flatMap(build -> build.runs().values().stream())
        .toList();
  }

  /** Each observation's median, among the repeats for which {@code figure} is not NaN. */
  static List<Double> values(List<List<Run>> side, ToDoubleFunction<Run> figure) {
    return side.stream()
        .map(
            repeats ->
                Robust.median(
                    repeats.stream().mapToDouble(figure).filter(Double::isFinite).toArray()))
        .filter(Double::isFinite)
        .toList();
  }
}
