package dev.benchstream.analyze.compare;

import dev.benchstream.analyze.incident.Context;
import dev.benchstream.analyze.judge.Assessment;
import dev.benchstream.schemas.Figure;
import dev.benchstream.schemas.Ruling;
import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.Series;
import dev.benchstream.schemas.Validity;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One workload's runs on trial, in benchmark order. Only the sound ones are judged. */
record Candidate(Series series, List<Run> runs) {
  private static final int MOST_MORE_RUNS = 10;

  Candidate {
    runs = runs.stream().sorted(Run.BY_TIME).toList();
  }

  /** Judges sound runs as if there were {@code more} further ones like them. */
  interface Trial {
    Assessment judge(List<Run> sound, int more);
  }

  static List<Run> sound(List<Run> runs) {
    return runs.stream().filter(run -> run.validity() == Validity.VALID).toList();
  }

  /** The runs, and then {@code more} of them over again. */
  static List<Run> repeated(List<Run> runs, int more) {
    return IntStream.range(0, runs.size() + more).mapToObj(i -> runs.get(i % runs.size())).toList();
  }

  Report.Point refused(String why) {
    return judged((sound, more) -> Assessment.noBaseline(why), List.of());
  }

  /** An unsound run among the repeats is never outweighed by a pass. */
  Report.Point judged(Trial trial, List<Figure> notCompared) {
    List<Run> sound = sound(runs);
    List<Assessment> found = new ArrayList<>();
    if (!sound.isEmpty()) {
      found.add(trial.judge(sound, 0));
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
    Integer more = ruling == Ruling.SUSPECT ? runsToSettle(trial, sound) : null;
    return new Report.Point(
        series,
        ruling,
        worst.reason(),
        measured.comparisons(),
        ids(runs),
        ids(baseline),
        baseline.isEmpty()
            ? List.of()
            : Context.between(baseline.get(baseline.size() - 1), runs.get(runs.size() - 1)),
        notCompared,
        more,
        worst.waiver());
  }

  private static @Nullable Integer runsToSettle(Trial trial, List<Run> sound) {
    return IntStream.rangeClosed(1, MOST_MORE_RUNS)
        .boxed()
        .filter(more -> trial.judge(sound, more).ruling() != Ruling.SUSPECT)
        .findFirst()
        .orElse(null);
  }

  private static List<String> ids(List<Run> runs) {
    return runs.stream().map(Run::id).toList();
  }
}
