package dev.benchstream.analyze.judge;

import dev.benchstream.analyze.detect.Gauge;
import dev.benchstream.analyze.detect.Level;
import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.Text;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Notices a level that is really two: runs that keep falling into a fast and a slow group. */
final class Bimodality {
  private static final int LEAST_SWITCHES = 6;

  /** The two halves of one bell are about three of their widths apart. */
  private static final double WIDTHS_APART = 5;

  private Bimodality() {}

  /** The two groups' costs. */
  private record Split(double fast, double slow, double width) {}

  /** As it was measured, so that a pool of two kinds of node shows too. */
  static Optional<Finding> of(Level level) {
    double[] sorted = level.measured();
    Arrays.sort(sorted);
    int least = Math.max(LEAST_SWITCHES / 2, sorted.length / 10);
    return IntStream.rangeClosed(least, sorted.length - least)
        .mapToObj(
            at -> split(Arrays.copyOf(sorted, at), Arrays.copyOfRange(sorted, at, sorted.length)))
        .min(Comparator.comparingDouble(Split::width))
        .filter(
            modes ->
                modes.slow - modes.fast
                    > Math.max(2 * level.gauge().minEffect(), WIDTHS_APART * modes.width))
        .flatMap(modes -> describe(level, modes));
  }

  private static Split split(double[] fast, double[] slow) {
    double low = Robust.median(fast);
    double high = Robust.median(slow);
    return new Split(
        low,
        high,
        DoubleStream.concat(
                Arrays.stream(fast).map(cost -> cost - low),
                Arrays.stream(slow).map(cost -> cost - high))
            .map(Math::abs)
            .average()
            .orElseThrow());
  }

  private static Optional<Finding> describe(Level level, Split modes) {
    Gauge gauge = level.gauge();
    List<Run> runs = level.runs();
    double[] costs = level.measured();
    Set<String> slowRuns =
        IntStream.range(0, costs.length)
            .filter(i -> costs[i] > (modes.fast() + modes.slow()) / 2)
            .mapToObj(i -> runs.get(i).id())
            .collect(Collectors.toSet());
    Predicate<Run> slow = run -> slowRuns.contains(run.id());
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
                        + Text.number(gauge.value(modes.fast()))
                        + " and "
                        + Wording.amount(gauge.value(modes.slow()), gauge.figure().unit()))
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
