package dev.benchstream.analyze.watch;

import static dev.benchstream.analyze.detect.Tuning.BARS;
import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.detect.Change;
import dev.benchstream.analyze.detect.Detector;
import dev.benchstream.analyze.detect.Peers;
import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.analyze.history.Fleet;
import dev.benchstream.analyze.series.Build;
import dev.benchstream.analyze.series.Builds;
import dev.benchstream.analyze.series.RunLabels;
import dev.benchstream.analyze.series.Sweeps;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Validity;
import dev.benchstream.schemas.verdict.Series;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The other models and clusters that ran a doubtful build's commit. They answer from their figures
 * alone, never from their own verdicts, so no two sweeps wait for each other.
 *
 * @param own one of the build's series
 */
record Witnesses(Build build, Series own, Fleet fleet, SweepContext around) implements Peers {
  private static final int MOST_SWEEPS = 8;
  private static final int MOST_POINTS = 3;
  private static final int RUNS_READ = 60;

  /** Another sweep's pass over the commit: when each of its series last ran it. */
  private record Peer(SortedMap<Series, Instant> reports) {
    Instant time() {
      return Collections.max(reports.values());
    }
  }

  /** {@code weight} is how far it counts as another node's. */
  private record Testimony(Instant time, double evidence, double weight) {}

  @Override
  public List<Support> supportFor(Change change) {
    List<Support> supports = new ArrayList<>();
    double evidence = 0;
    double nodes = 0;
    int lost = 0;
    List<Testimony> heard =
        nearest()
            .flatMap(peer -> hear(peer, change).stream())
            .sorted(Comparator.comparing(Testimony::time))
            .toList();
    for (int i = 0; i < heard.size(); i++) {
      Testimony next = heard.get(i);
      // A commit that slows one sweep often spares another, so a pass says little against it.
      evidence += next.weight * Math.log(1 - BARS.reach() + BARS.reach() * Math.exp(next.evidence));
      if (next.evidence > BARS.suspect()) {
        lost++;
        nodes += next.weight;
      }
      Instant known = Collections.max(List.of(build.latest(), next.time));
      if (lost > 0
          && evidence > 0
          && (i + 1 == heard.size() || heard.get(i + 1).time.isAfter(known))) {
        supports.add(new Support(evidence, lost, i + 1, known, nodes >= 1));
      }
    }
    return supports;
  }

  /** Those of the same model first, then those of the same cluster. */
  private Stream<Peer> nearest() {
    String commit = RunLabels.commit(build.first());
    Map<String, Peer> peers = new TreeMap<>();
    for (Fleet.Report report :
        commit == null
            ? List.<Fleet.Report>of()
            : fleet.reportsOf(
                commit,
                build.latest().minus(Build.SAME_NIGHT),
                build.latest().plus(Build.SAME_NIGHT))) {
      if (Objects.equals(report.series().branch(), own.branch())) {
        peers
            .computeIfAbsent(
                report.sweep(), id -> new Peer(new TreeMap<>(Comparator.comparing(Series::id))))
            .reports
            .merge(report.series(), report.time(), (a, b) -> a.isAfter(b) ? a : b);
      }
    }
    peers.remove(Sweeps.idOf(own));
    return peers.values().stream()
        .sorted(
            Comparator.comparing(
                    (Peer peer) ->
                        !Objects.equals(
                            peer.reports.firstKey().identity().get("model"),
                            own.identity().get("model")))
                .thenComparing(peer -> !peer.reports.firstKey().cluster().equals(own.cluster()))
                .thenComparing(peer -> Duration.between(build.latest(), peer.time()).abs()))
        .limit(MOST_SWEEPS);
  }

  /** Empty if the peer has no baseline to speak from. */
  private Optional<Testimony> hear(Peer peer, Change change) {
    List<Double> evidence = new ArrayList<>();
    boolean elsewhere = true;
    for (Series series : peer.reports.keySet().stream().limit(MOST_POINTS).toList()) {
      Instant time = requireNonNull(peer.reports.get(series));
      List<Run> runs =
          fleet.runsUntil(series, time, RUNS_READ).stream()
              .filter(
                  run -> run.validity() == Validity.VALID && around.decisions(series).counts(run))
              .filter(run -> !Double.isNaN(change.gauge().cost(run)))
              .toList();
      List<Run> last = Robust.last(1, runs);
      if (!runs.isEmpty()
          && last.get(0).time().equals(time)
          && CannotTell.ofLengths(runs, last) == null) {
        Detector.evidenceOf(
                change,
                Builds.repeatsOf(series, runs).stream()
                    .mapToDouble(repeats -> Robust.median(change.gauge().costs(repeats)))
                    .toArray())
            .ifPresent(evidence::add);
        elsewhere &= isElsewhere(series, last.get(0));
      }
    }
    return evidence.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Testimony(peer.time(), Robust.median(evidence), elsewhere ? 1 : BARS.sameNode()));
  }

  private boolean isElsewhere(Series series, Run run) {
    String node = RunLabels.node(run);
    return !series.cluster().equals(own.cluster())
        || (node != null
            && build.runs().values().stream()
                .map(runs -> RunLabels.node(runs.get(0)))
                .allMatch(other -> other != null && !other.equals(node)));
  }
}
