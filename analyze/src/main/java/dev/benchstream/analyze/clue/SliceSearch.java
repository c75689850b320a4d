package dev.benchstream.analyze.clue;

import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.detect.Gauge;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Slice;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Looks for the stretch of slices whose latency rose against that of the rest. It tests the ratio
 * of the two, from which a slow night or node cancels out.
 */
final class SliceSearch {
  /** In a run, on each side of a split. */
  private static final int FEWEST_REQUESTS = 10;

  private final Sides sides;
  private final Slice.By by;
  private final Metric metric;

  /** The slices that nearly every run has, as the latest run with all of them has them. */
  private final List<Slice> usual;

  /** By run id, the logarithm of each of the usual slices. Runs that lack one are absent. */
  private final Map<String, double[]> logs = new HashMap<>();

  private record Split(int from, int to, LevelChange ratio) {
    boolean holds(int index) {
      return index >= from && index < to;
    }
  }

  private SliceSearch(
      Sides sides, Slice.By by, Metric metric, Map<String, List<Slice>> slices, List<Run> runs) {
    this.sides = sides;
    this.by = by;
    this.metric = metric;
    Map<String, List<Slice>> own = new HashMap<>();
    slices.forEach(
        (run, all) ->
            own.put(
                run,
                all.stream().filter(one -> one.by() == by && one.metric() == metric).toList()));
    own.values().removeIf(List::isEmpty);
    Map<Integer, Long> runsWith =
        own.values().stream()
            .flatMap(List::stream)
            .collect(Collectors.groupingBy(Slice::over, Collectors.counting()));
    runsWith.values().removeIf(count -> count < 0.9 * own.size());
    List<Slice> latest = List.of();
    for (Run run : runs) {
      List<Slice> kept =
          own.getOrDefault(run.id(), List.of()).stream()
              .filter(one -> runsWith.containsKey(one.over()))
              .toList();
      if (kept.size() == runsWith.size()) {
        logs.put(
            run.id(), kept.stream().mapToDouble(one -> Math.log(one.geometricMean())).toArray());
        latest = kept;
      }
    }
    usual = latest;
  }

  /** At most one for each way of slicing and each latency, the largest first. */
  static List<SliceLoss> between(Sides sides) {
    List<Run> runs =
        Stream.concat(sides.before().stream(), sides.after().stream())
            .flatMap(List::stream)
            .toList();
    Map<String, List<Slice>> slices = new HashMap<>();
    runs.forEach(run -> slices.put(run.id(), run.slices()));
    return runs.stream()
        .flatMap(run -> requireNonNull(slices.get(run.id())).stream())
        .map(slice -> Map.entry(slice.by(), slice.metric()))
        .distinct()
        .flatMap(
            kind ->
                new SliceSearch(sides, kind.getKey(), kind.getValue(), slices, runs)
                    .best().stream())
        .sorted(Comparator.comparingDouble(loss -> -loss.changePercent()))
        .toList();
  }

  /** The smallest loss that is worth telling, as a logarithm. */
  private double least() {
    return Gauge.isPrefill(metric) ? 0.1 : 0.04;
  }

  private Optional<SliceLoss> best() {
    List<Split> splits = new ArrayList<>();
    for (int from = 0; from < usual.size(); from++) {
      for (int to = from + 1; to <= usual.size(); to++) {
        split(from, to).ifPresent(splits::add);
      }
    }
    return splits.stream().max(Comparator.comparingDouble(this::explained)).flatMap(this::describe);
  }

  /** How much of the variance among the requests' changes a split accounts for. */
  private double explained(Split split) {
    return Math.pow(split.ratio.move(), 2)
        * requests(split::holds)
        * requests(index -> !split.holds(index));
  }

  private Optional<Split> split(int from, int to) {
    IntPredicate inside = index -> index >= from && index < to;
    if (Math.min(requests(inside), requests(inside.negate())) < FEWEST_REQUESTS) {
      return Optional.empty();
    }
    return change(
            run -> level(run, inside) - level(run, inside.negate()),
            Math.hypot(error(inside), error(inside.negate())))
        .filter(ratio -> ratio.clear() && ratio.move() > 0)
        .map(ratio -> new Split(from, to, ratio));
  }

  private Optional<LevelChange> change(ToDoubleFunction<Run> figure, double assumedNoise) {
    List<Double> before = Sides.values(sides.before(), figure);
    List<Double> after = Sides.values(sides.after(), figure);
    return before.isEmpty() || after.isEmpty()
        ? Optional.empty()
        : Optional.of(LevelChange.of(before, after, least(), Math.max(assumedNoise, least() / 6)));
  }

  private IntStream indices(IntPredicate part) {
    return IntStream.range(0, usual.size()).filter(part);
  }

  private double requests(IntPredicate part) {
    return indices(part).mapToDouble(index -> usual.get(index).count()).sum();
  }

  /** With the same weights in every run, so that another mix of requests is no change. */
  private double level(Run run, IntPredicate part) {
    double[] own = logs.get(run.id());
    if (own == null) {
      return Double.NaN;
    }
    double sum = 0;
    double weights = 0;
    for (int index = 0; index < own.length; index++) {
      double weight = part.test(index) ? usual.get(index).count() : 0;
      sum += weight * own[index];
      weights += weight;
    }
    return sum / weights;
  }

  /** The standard error of a {@link #level}. */
  private double error(IntPredicate part) {
    return Math.sqrt(
            indices(part)
                .mapToObj(usual::get)
                .mapToDouble(one -> one.count() * Math.pow(one.logDeviation(), 2))
                .sum())
        / requests(part);
  }

  private Optional<SliceLoss> describe(Split split) {
    IntPredicate inside = split::holds;
    LevelChange own = change(run -> level(run, inside), error(inside)).orElseThrow();
    LevelChange rest =
        change(run -> level(run, inside.negate()), error(inside.negate())).orElseThrow();
    if (own.move() < least()) {
      return Optional.empty();
    }
    int over = split.from == 0 ? 0 : usual.get(split.from).over();
    Integer upTo = split.to == usual.size() ? null : usual.get(split.to - 1).upTo();
    double percent = 100 * Math.expm1(own.move());
    double others = 100 * Math.expm1(rest.move());
    String remainder =
        !rest.clear() && Math.abs(rest.move()) < Math.min(least(), own.move() / 3)
            ? "unchanged"
            : Text.format("%.0f%% %s", Math.abs(others), others > 0 ? "worse" : "better");
    return Optional.of(
        new SliceLoss(
            by,
            over,
            upTo,
            metric,
            Math.exp(own.before()),
            Math.exp(own.after()),
            percent,
            others,
            Text.format(
                "%s: %s %.0f%% worse; the others %s",
                SliceLoss.requests(by, over, upTo), metric.title(), percent, remainder)));
  }
}
