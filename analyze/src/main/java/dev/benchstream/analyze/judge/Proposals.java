package dev.benchstream.analyze.judge;

import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.analyze.series.RunLabels;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.analyze.watch.Observation;
import dev.benchstream.schemas.run.Run;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A series' runs of the latest pull requests, so that a rerun is judged with those before it. */
final class Proposals implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int MOST_PROPOSALS = 30;
  private static final int MOST_RUNS = 15;

  private final Map<List<String>, List<Run>> runs = new LinkedHashMap<>();

  /** The run, after the earlier ones of its pull request and commit. */
  List<Run> with(Run run) {
    List<String> proposal = SeriesKeys.proposal(run).orElse(null);
    if (proposal == null) {
      return List.of(run);
    }
    List<Run> all = new ArrayList<>(Objects.requireNonNullElse(runs.remove(proposal), List.of()));
    all.add(run);
    runs.put(proposal, List.copyOf(Robust.last(MOST_RUNS, all)));
    if (runs.size() > MOST_PROPOSALS) {
      runs.remove(runs.keySet().iterator().next());
    }
    return all;
  }

  /**
   * A rerun is asked for to settle a doubt, so each run is new evidence unless labels show that it
   * is not: the same {@code build}, and no other {@code node}.
   */
  static List<Observation> observations(List<Run> runs) {
    Map<List<String>, Observation> observations = new LinkedHashMap<>();
    for (Run run : runs) {
      String build = RunLabels.build(run);
      String node = RunLabels.node(run);
      List<String> key =
          build == null
              ? List.of(String.valueOf(observations.size()))
              : List.of(build, String.valueOf(node));
      observations
          .computeIfAbsent(key, unused -> new Observation(run, new ArrayList<>()))
          .repeats()
          .add(run);
    }
    return List.copyOf(observations.values());
  }
}
