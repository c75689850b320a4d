package dev.benchstream.analyze.compare;

import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.clue.Symptoms;
import dev.benchstream.analyze.loss.Assessment;
import dev.benchstream.analyze.loss.RunDifferences;
import dev.benchstream.analyze.policy.CustomFigures;
import dev.benchstream.analyze.series.RunLabels;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Validity;
import dev.benchstream.schemas.verdict.Ruling;
import dev.benchstream.schemas.verdict.Series;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One workload's runs on trial, in benchmark order. Only the sound ones are judged. */
public record Candidate(Series series, List<Run> runs) {
  private static final int MOST_MORE_RUNS = 10;

  public Candidate {
    runs = runs.stream().sorted(Run.BY_TIME).toList();
  }

  /**
   * Judges a sweep's sound runs together, as if each point had {@code more} further ones like them.
   */
  public static final class Trial {
    private final IntFunction<Map<Series, Assessment>> judge;
    private final Map<Integer, Map<Series, Assessment>> found = new HashMap<>();

    public Trial(IntFunction<Map<Series, Assessment>> judge) {
      this.judge = judge;
    }

    private Assessment of(Series series, int more) {
      return requireNonNull(found.computeIfAbsent(more, judge::apply).get(series));
    }
  }

  public static List<Run> sound(List<Run> runs) {
    return runs.stream().filter(run -> run.validity() == Validity.VALID).toList();
  }

  /** The runs, and then {@code more} of them over again, each in a build of its own. */
  static List<Run> repeated(List<Run> runs, int more) {
    return IntStream.range(0, runs.size() + more)
        .mapToObj(
            i -> i < runs.size() ? runs.get(i) : inBuild("rerun " + i, runs.get(i % runs.size())))
        .toList();
  }

  private static Run inBuild(String build, Run run) {
    Map<String, String> labels = new HashMap<>(run.labels());
    labels.put("build", build);
    return run.edit().labels(labels).profile(null).build();
  }

  /** By series, the sound runs of those candidates that have some, and {@code more} like them. */
  public static Map<Series, List<Run>> soundRuns(List<Candidate> candidates, int more) {
    Map<Series, List<Run>> runs = new LinkedHashMap<>();
    for (Candidate candidate : candidates) {
      List<Run> sound = sound(candidate.runs);
      if (!sound.isEmpty()) {
        runs.put(candidate.series, repeated(sound, more));
      }
    }
    return runs;
  }

  public ComparisonReport.Point refused(String why) {
    return judged(new Trial(more -> Map.of(series, Assessment.noBaseline(why))), List.of());
  }

  /** An unsound run among the repeats is never outweighed by a pass. */
  public ComparisonReport.Point judged(Trial trial, List<Figure> notCompared) {
    List<Run> sound = sound(runs);
    List<Assessment> found = new ArrayList<>();
    if (!sound.isEmpty()) {
      found.add(trial.of(series, 0));
    }
    runs.stream()
        .filter(run -> run.validity() != Validity.VALID)
        .map(Assessment::unsound)
        .forEach(found::add);
    Ruling ruling = Ruling.worst(found.stream().map(Assessment::ruling).toList());
    Assessment worst =
        found.stream()
            .filter(assessment -> assessment.ruling() == ruling)
            .findFirst()
            .orElseThrow();
    Assessment measured = found.get(0);
    List<Run> baseline = measured.baseline();
    Integer more = ruling == Ruling.SUSPECT ? runsToSettle(trial) : null;
    Symptoms symptoms = Symptoms.between(baseline, sound);
    return new ComparisonReport.Point(
        series,
        ruling,
        Stream.concat(Stream.of(worst.reason()), CustomFigures.warnings(runs).stream())
            .collect(Collectors.joining(" ")),
        measured.comparisons(),
        ids(runs),
        ids(baseline),
        baseline.isEmpty() ? null : RunLabels.commit(baseline.get(baseline.size() - 1)),
        baseline.isEmpty()
            ? List.of()
            : RunDifferences.between(baseline.get(baseline.size() - 1), runs.get(runs.size() - 1)),
        notCompared,
        more,
        worst.waiver(),
        // Where speed held, a move whose noise is unknown is most likely that noise.
        symptoms.clues().stream()
            .filter(clue -> ruling != Ruling.PASS || clue.noise() != null)
            .toList(),
        symptoms.slices(),
        null);
  }

  private @Nullable Integer runsToSettle(Trial trial) {
    return IntStream.rangeClosed(1, MOST_MORE_RUNS)
        .boxed()
        .filter(more -> trial.of(series, more).ruling() != Ruling.SUSPECT)
        .findFirst()
        .orElse(null);
  }

  private static List<String> ids(List<Run> runs) {
    return runs.stream().map(Run::id).toList();
  }
}
