package dev.benchstream.analyze.judge;

import dev.benchstream.analyze.detect.Gauge;
import dev.benchstream.analyze.detect.Level;
import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.schemas.Finding;
import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.text.Text;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Notices a level that is really two: runs that keep falling into a fast and a slow group. */
final class Modes {
  private static final int LEAST_RUNS_EACH = 4;
  private static final double LEAST_SHARE = 0.15;
  private static final double SEPARATION = 4.5;
  private static final int LEAST_SWITCHES = 4;

  private Modes() {}

  static Optional<Finding> of(Level level) {
    Gauge gauge = level.gauge();
    double[] sorted = gauge.costs(level.runs());
    Arrays.sort(sorted);
    int least = Math.max(LEAST_RUNS_EACH, (int) Math.ceil(LEAST_SHARE * sorted.length));
    Optional<Split> best =
        IntStream.rangeClosed(least, sorted.length - least)
            .mapToObj(at -> Split.of(sorted, at))
            .min(Comparator.comparingDouble(Split::misfit));
    return best.filter(
            split ->
                split.slow - split.fast
                    > Math.max(2 * gauge.minEffect(), SEPARATION * split.spread))
        .flatMap(split -> describe(level, split));
  }

  /** Sorted costs cut in two, with each part's median. */
  private record Split(double fast, double slow, double spread, double misfit) {
    static Split of(double[] sorted, int at) {
      double fast = Robust.median(Arrays.copyOfRange(sorted, 0, at));
      double slow = Robust.median(Arrays.copyOfRange(sorted, at, sorted.length));
      double[] deviations =
          IntStream.range(0, sorted.length)
              .mapToDouble(i -> sorted[i] - (i < at ? fast : slow))
              .toArray();
      // The wider part counts: a long tail beside a narrow peak is not a second mode.
      double spread =
          Math.max(
              Robust.spread(Arrays.copyOfRange(deviations, 0, at)),
              Robust.spread(Arrays.copyOfRange(deviations, at, sorted.length)));
      return new Split(fast, slow, spread, Arrays.stream(deviations).map(Math::abs).sum());
    }
  }

  private static Optional<Finding> describe(Level level, Split split) {
    Gauge gauge = level.gauge();
    List<Run> runs = level.runs();
    Predicate<Run> slow = run -> gauge.cost(run) > (split.fast + split.slow) / 2;
    if (IntStream.range(1, runs.size())
            .filter(i -> slow.test(runs.get(i)) != slow.test(runs.get(i - 1)))
            .count()
        < LEAST_SWITCHES) {
      return Optional.empty();
    }
    String advice =
        splittingLabel(runs, slow)
            .map(label -> "The label " + label + " tells them apart; add it to identity_labels.")
            .orElse(
                "That is typical of a host-bound benchmark; try a higher concurrency, or label runs with their node.");
    return Optional.of(
        new Finding(
            "two_modes",
            Wording.sentence(
                    gauge.figure().title()
                        + " alternates between "
                        + Text.number(gauge.value(split.fast))
                        + " and "
                        + Wording.amount(gauge.value(split.slow), gauge.figure().metric().unit()))
                + " "
                + advice));
  }

  // A label with a new value for nearly every run, such as commit, tells any two groups apart.
  private static Optional<String> splittingLabel(List<Run> runs, Predicate<Run> slow) {
    return runs.stream()
        .flatMap(run -> run.labels().keySet().stream())
        .distinct()
        .sorted()
        .filter(
            label -> {
              Collection<List<Run>> groups =
                  runs.stream()
                      .collect(Collectors.groupingBy(run -> run.labels().getOrDefault(label, "")))
                      .values();
              long strays =
                  groups.stream()
                      .mapToLong(
                          g ->
                              Math.min(
                                  g.stream().filter(slow).count(),
                                  g.stream().filter(slow.negate()).count()))
                      .sum();
              return 3 * groups.size() <= runs.size() && 20 * strays <= runs.size();
            })
        .findFirst();
  }
}
