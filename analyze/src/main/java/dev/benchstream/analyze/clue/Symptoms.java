package dev.benchstream.analyze.clue;

import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.run.Run;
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

  /** A problem's symptoms are those of this many of its worst losses. */
  private static final int MOST_LOSSES = 24;

  /** What fewer than one in this many series show may be chance. */
  private static final long RAREST = 6;

  /** Between two sets of one workload's sound runs, each in order. */
  public static Symptoms between(List<Run> baseline, List<Run> candidate) {
    return of(
        new Sides(
            baseline.stream().map(List::of).toList(), candidate.stream().map(List::of).toList()));
  }

  static Symptoms of(Sides sides) {
    return new Symptoms(Clue.between(sides), SliceSearch.between(sides));
  }

  /**
   * What a problem's losses show, the most widespread first. Each symptom has the figures of the
   * series in which it is the median.
   */
  public static Symptoms shared(List<Loss> worstFirst, Function<Loss, Onset> onsetOf) {
    List<Onset> each = worstFirst.stream().limit(MOST_LOSSES).map(onsetOf).toList();
    String which = each.size() < worstFirst.size() ? "its worst " : "";
    return new Symptoms(
        typical(
            each.stream().flatMap(one -> one.symptoms().clues.stream()),
            which,
            each.stream().filter(Onset::hasTelemetry).count(),
            clue -> List.of(clue.figure(), clue.after() > clue.before()),
            Clue::strength,
            Clue::remarking),
        typical(
            each.stream().flatMap(one -> one.symptoms().slices.stream()),
            which,
            each.stream().filter(Onset::hasSlices).count(),
            slice -> List.of(slice.by(), slice.metric()),
            SliceLoss::changePercent,
            SliceLoss::remarking));
  }

  private static <T> List<T> typical(
      Stream<T> found,
      String which,
      long series,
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
                    series > 1
                        ? " (seen in " + alike.size() + " of " + which + series + " series)"
                        : ""))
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
