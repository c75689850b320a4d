package dev.benchstream.analyze.node;

import static dev.benchstream.analyze.detect.Tuning.NODES;

import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.schemas.run.Commits;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What one build of one sweep ran on one node, within one day.
 *
 * @param contrasts with the sweep's last jobs on other nodes
 */
public record NodeJob(Visit first, Instant end, List<Contrast> contrasts) {
  /** How much slower a job was than an earlier one, in the series that both ran. */
  record Contrast(String earlier, String node, double loss) {}

  static final Comparator<NodeJob> BY_TIME =
      Comparator.comparing(NodeJob::end).thenComparing(NodeJob::id);

  String id() {
    return first.run();
  }

  public String node() {
    return first.node();
  }

  static LocalDate dayOf(Instant time) {
    return LocalDate.ofInstant(time, ZoneOffset.UTC);
  }

  /** The jobs of one day, from one sweep's visits of that day and some before, in their order. */
  static List<NodeJob> of(LocalDate day, List<Visit> visits) {
    Map<List<Object>, List<Visit>> byJob = new LinkedHashMap<>();
    for (Visit visit : visits) {
      byJob
          .computeIfAbsent(
              Arrays.asList(
                  dayOf(visit.time()),
                  visit.node(),
                  visit.build(),
                  Commits.keyOrNull(visit.commit())),
              key -> new ArrayList<>())
          .add(visit);
    }
    record Measured(Visit job, double cost) {}
    Map<List<String>, List<Measured>> bySeries = new HashMap<>();
    List<NodeJob> jobs = new ArrayList<>();
    for (List<Visit> own : byJob.values()) {
      Visit first = own.get(0);
      boolean wanted = dayOf(first.time()).equals(day);
      Map<List<String>, List<Double>> repeats = new LinkedHashMap<>();
      own.forEach(
          visit ->
              repeats
                  .computeIfAbsent(
                      List.of(visit.series().id(), visit.figure()), key -> new ArrayList<>())
                  .add(visit.cost()));
      Map<Visit, List<Double>> losses = new LinkedHashMap<>();
      repeats.forEach(
          (series, costs) -> {
            double cost = Robust.median(costs);
            List<Measured> earlier = bySeries.computeIfAbsent(series, key -> new ArrayList<>());
            int left = wanted ? NODES.neighbours() : 0;
            for (int i = earlier.size() - 1; i >= 0 && left > 0; i--) {
              Measured other = earlier.get(i);
              if (!other.job.node().equals(first.node())) {
                left--;
                losses.computeIfAbsent(other.job, key -> new ArrayList<>()).add(cost - other.cost);
              }
            }
            earlier.add(new Measured(first, cost));
          });
      if (wanted) {
        jobs.add(
            new NodeJob(
                first,
                own.get(own.size() - 1).time(),
                losses.entrySet().stream()
                    .map(
                        each ->
                            new Contrast(
                                each.getKey().run(),
                                each.getKey().node(),
                                Robust.median(each.getValue())))
                    .toList()));
      }
    }
    return jobs;
  }
}
