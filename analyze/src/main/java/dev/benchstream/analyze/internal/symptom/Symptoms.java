package dev.benchstream.analyze.internal.symptom;

import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.internal.Loss;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What came with a loss, the strongest first. Either list is empty if nothing stood out, or nothing
 * is known.
 */
public record Symptoms(List<Clue> clues, List<SliceLoss> slices) {
  public static final Symptoms NONE = new Symptoms(List.of(), List.of());

  /**
   * How many of a series' runs up to a loss's confirmation are worth reading, and how many after
   * it.
   */
  public static final int RUNS_BEFORE = 100;

  public static final int RUNS_AFTER = 25;

  /** A problem's symptoms are those of this many of its worst losses. */
  private static final int MOST_LOSSES = 24;

  /** What fewer than one in this many series show may be chance. */
  private static final int RAREST = 6;

  /** Whether a run holds anything that a symptom could be read from. */
  public static boolean canShow(Run run) {
    return !run.telemetry().isEmpty() || !run.slices().isEmpty();
  }

  /** Between two sets of one workload's sound runs, each in order. */
  public static Symptoms between(List<Run> baseline, List<Run> candidate) {
    return of(
        new Sides(
            baseline.stream().map(List::of).toList(), candidate.stream().map(List::of).toList()));
  }

  /** At a loss's onset, from runs of its series. */
  public static Symptoms of(Loss loss, List<Run> runs) {
    return runs.stream().anyMatch(Symptoms::canShow) ? of(Sides.around(loss, runs)) : NONE;
  }

  private static Symptoms of(Sides sides) {
    return new Symptoms(Clue.between(sides), SliceSearch.between(sides));
  }

  /**
   * What a problem's losses show, the most widespread first. Each symptom has the figures of the
   * series in which it is the median.
   *
   * @param runsOf a loss's runs; none if they {@link #canShow} nothing
   */
  public static Symptoms shared(List<Loss> worstFirst, Function<Loss, List<Run>> runsOf) {
    List<Symptoms> each = new ArrayList<>();
    int withTelemetry = 0;
    int withSlices = 0;
    for (Loss loss : worstFirst.subList(0, Math.min(MOST_LOSSES, worstFirst.size()))) {
      List<Run> runs = runsOf.apply(loss);
      each.add(of(loss, runs));
      withTelemetry += runs.stream().anyMatch(run -> !run.telemetry().isEmpty()) ? 1 : 0;
      withSlices += runs.stream().anyMatch(run -> !run.slices().isEmpty()) ? 1 : 0;
    }
    return new Symptoms(
        typical(
            each.stream().flatMap(one -> one.clues.stream()),
            withTelemetry,
            clue -> List.of(clue.figure(), clue.after() > clue.before()),
            Clue::strength,
            Clue::remarking),
        typical(
            each.stream().flatMap(one -> one.slices.stream()),
            withSlices,
            slice -> List.of(slice.by(), slice.metric()),
            SliceLoss::changePercent,
            SliceLoss::remarking));
  }

  private static <T> List<T> typical(
      Stream<T> found,
      int series,
      Function<T, Object> kind,
      ToDoubleFunction<T> size,
      BiFunction<T, String, T> remarking) {
    return found
        .sorted(Comparator.comparingDouble(size).reversed())
        .collect(Collectors.groupingBy(kind, LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .filter(alike -> alike.size() * RAREST >= series)
        .sorted(Comparator.comparingInt(alike -> -alike.size()))
        .map(
            alike ->
                remarking.apply(
                    alike.get((alike.size() - 1) / 2),
                    series > 1 ? " (seen in " + alike.size() + " of " + series + " series)" : ""))
        .toList();
  }

  /** Hands each to {@code line}, under the title "Clue" or "Slower". */
  public void describe(BiConsumer<String, String> line) {
    clues.forEach(clue -> line.accept("Clue", clue.text()));
    slices.forEach(slice -> line.accept("Slower", slice.text()));
  }

  /** A line each, with at most this many clues and as many slices. */
  public List<String> lines(int most) {
    List<String> lines = new ArrayList<>();
    new Symptoms(clues.stream().limit(most).toList(), slices.stream().limit(most).toList())
        .describe((title, text) -> lines.add(title + ": " + text));
    return lines;
  }
}
