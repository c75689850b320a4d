package dev.benchstream.analyze.judge;

import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.detect.Gauge;
import dev.benchstream.analyze.detect.Level;
import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.analyze.detect.Shift;
import dev.benchstream.analyze.internal.sweep.Build;
import dev.benchstream.analyze.internal.sweep.Builds;
import dev.benchstream.analyze.internal.sweep.Fleet;
import dev.benchstream.analyze.internal.sweep.Inquiry;
import dev.benchstream.analyze.internal.sweep.RunLabels;
import dev.benchstream.analyze.internal.sweep.Sweeps;
import dev.benchstream.schemas.Ruling;
import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.Series;
import dev.benchstream.schemas.Validity;
import dev.benchstream.schemas.text.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Asks the other models and clusters of a doubtful build's commit whether they lost too. They
 * answer from their figures alone, never from their own verdicts, so no two sweeps wait for each
 * other.
 */
final class Witnesses {
  private static final int MOST_SWEEPS = 8;
  private static final int MOST_POINTS = 3;
  private static final int BASELINE_BUILDS = 10;
  private static final int RUNS_READ = 60;
  private static final int LEAST_BASELINE = 4;

  private final Fleet fleet;
  private final Function<Series, Decisions> decisions;

  /** One figure in which a build's points seem to have lost over their last builds. */
  private record Doubt(Gauge gauge, int builds, double loss, List<SweepPoint> points) {}

  /** Another sweep's pass over the commit: when each of its series last ran it. */
  private record Peer(Map<Series, Instant> reports) {
    Series any() {
      return reports.keySet().iterator().next();
    }

    Instant time() {
      return Collections.max(reports.values());
    }
  }

  private record Testimony(Peer peer, boolean lost, @Nullable String node) {}

  Witnesses(Fleet fleet, Function<Series, Decisions> decisions) {
    this.fleet = fleet;
    this.decisions = decisions;
  }

  /** Turns the doubts in {@code pooled} into regressions if others agree. Says whom it asked. */
  Optional<Inquiry> corroborate(
      Build build, List<SweepPoint> points, Map<SpeedWatch, Pooled> pooled) {
    String commit = RunLabels.commit(build.first());
    Doubt doubt = commit == null ? null : doubtOf(points, pooled);
    if (commit == null || doubt == null) {
      return Optional.empty();
    }
    Series own = points.get(0).series();
    Map<String, Peer> peers = peersOf(own, new Inquiry(commit, build.latest(), Set.of()));
    Map<Peer, Optional<Testimony>> heard = new HashMap<>();
    Stream.<Predicate<Series>>of(
            other -> Objects.equals(other.identity().get("model"), own.identity().get("model")),
            other -> other.cluster().equals(own.cluster()),
            other -> true)
        .map(
            kind ->
                peers.values().stream()
                    .filter(peer -> kind.test(peer.any()))
                    .sorted(
                        Comparator.comparing(
                            peer -> Duration.between(build.latest(), peer.time()).abs()))
                    .limit(MOST_SWEEPS)
                    .sorted(Comparator.comparing(Peer::time))
                    .flatMap(peer -> heard.computeIfAbsent(peer, p -> hear(p, doubt)).stream())
                    .toList())
        .flatMap(testimonies -> agreement(testimonies, doubt, build.latest()).stream())
        .min(Comparator.comparing(Pooled::known))
        .ifPresent(found -> doubt.points.forEach(point -> pooled.put(point.speed(), found)));
    return Optional.of(new Inquiry(commit, build.latest(), Set.copyOf(peers.keySet())));
  }

  /**
   * The figure that most points are suspect in, if half of the build's are and none is confirmed.
   */
  private static @Nullable Doubt doubtOf(List<SweepPoint> points, Map<SpeedWatch, Pooled> pooled) {
    Map<Map.Entry<Gauge, Integer>, List<SweepPoint>> suspects = new LinkedHashMap<>();
    for (SweepPoint point : points) {
      Pooled found = pooled.get(point.speed());
      if (point.shifts().stream().anyMatch(Shift::isConfirmed)
          || (found != null && found.ruling() != Ruling.SUSPECT)) {
        continue;
      }
      Stream.concat(
              Stream.ofNullable(found).map(f -> Map.entry(f.gauge(), f.builds())),
              point.shifts().stream()
                  .filter(shift -> shift.ruling() == Ruling.SUSPECT)
                  .map(shift -> Map.entry(shift.from().gauge(), shift.runs())))
          .distinct()
          .filter(
              d ->
                  d.getValue() <= Proof.MOST_BUILDS
                      && (d.getValue() > 1 || !Proof.isSpiky(d.getKey())))
          .filter(d -> point.deviations(d.getKey(), d.getValue()).length > 0)
          .forEach(d -> suspects.computeIfAbsent(d, key -> new ArrayList<>()).add(point));
    }
    return suspects.entrySet().stream()
        .filter(each -> 2 * each.getValue().size() >= points.size())
        .max(Comparator.comparingInt(each -> each.getValue().size()))
        .map(
            each -> {
              Gauge gauge = each.getKey().getKey();
              int builds = each.getKey().getValue();
              double loss =
                  Robust.median(
                      each.getValue().stream()
                          .map(p -> Robust.median(p.deviations(gauge, builds)))
                          .toList());
              return new Doubt(gauge, builds, loss, each.getValue());
            })
        .filter(doubt -> doubt.loss > Proof.of(doubt.builds).floor(doubt.gauge))
        .orElse(null);
  }

  private Map<String, Peer> peersOf(Series own, Inquiry inquiry) {
    Map<String, Peer> peers = new TreeMap<>();
    for (Fleet.Report report : fleet.reportsOf(inquiry.commit(), inquiry.from(), inquiry.until())) {
      if (Objects.equals(report.series().branch(), own.branch())) {
        peers
            .computeIfAbsent(
                report.sweep(), id -> new Peer(new TreeMap<>(Comparator.comparing(Series::id))))
            .reports
            .merge(report.series(), report.time(), (a, b) -> a.isAfter(b) ? a : b);
      }
    }
    peers.remove(Sweeps.idOf(own));
    return peers;
  }

  /** Empty if the peer has no baseline to speak from. */
  private Optional<Testimony> hear(Peer peer, Doubt doubt) {
    List<Boolean> votes = new ArrayList<>();
    String node = null;
    for (Map.Entry<Series, Instant> report :
        peer.reports.entrySet().stream().limit(MOST_POINTS).toList()) {
      Series series = report.getKey();
      List<Run> runs =
          fleet.runsUntil(series, report.getValue(), RUNS_READ).stream()
              .filter(
                  run -> run.validity() == Validity.VALID && decisions.apply(series).counts(run))
              .filter(run -> !Double.isNaN(doubt.gauge.cost(run)))
              .toList();
      double[] costs =
          Builds.of(series, runs).stream()
              .mapToDouble(
                  build ->
                      Robust.median(doubt.gauge.costs(requireNonNull(build.runs().get(series)))))
              .toArray();
      if (costs.length >= LEAST_BASELINE + doubt.builds
          && runs.get(runs.size() - 1).time().equals(report.getValue())) {
        List<Run> last = Robust.last(1, runs);
        votes.add(Gaps.ofLengths(runs, last) == null && hasLost(costs, doubt));
        node = RunLabels.node(last.get(0));
      }
    }
    return votes.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Testimony(peer, 2 * Collections.frequency(votes, true) > votes.size(), node));
  }

  private static boolean hasLost(double[] costs, Doubt doubt) {
    int onset = costs.length - doubt.builds;
    double[] before = Arrays.copyOfRange(costs, Math.max(0, onset - BASELINE_BUILDS), onset);
    double level = Robust.median(before);
    double noise =
        Level.ofDeviations(
                doubt.gauge, Arrays.stream(before).map(c -> c - level).toArray(), before.length)
            .noise();
    double loss = Arrays.stream(costs, onset, costs.length).min().orElseThrow() - level;
    Proof proof = Proof.of(doubt.builds);
    return loss > Math.max(proof.floor(doubt.gauge), proof.deviations() * noise)
        && loss > doubt.loss / 3
        && costs[onset - 1] - level < loss / 2;
  }

  /** The regression, as of the first moment at which enough of those heard by then had lost too. */
  private static Optional<Pooled> agreement(
      List<Testimony> testimonies, Doubt doubt, Instant from) {
    Series own = doubt.points.get(0).series();
    Set<String> nodes = new HashSet<>();
    doubt.points.stream()
        .filter(p -> p.node() != null)
        .forEach(p -> nodes.add(own.cluster() + "/" + p.node()));
    boolean labelled = !nodes.isEmpty();
    int lost = 0;
    double weight = 0;
    for (int heard = 1; heard <= testimonies.size(); heard++) {
      Testimony next = testimonies.get(heard - 1);
      String cluster = next.peer.any().cluster();
      if (next.lost) {
        lost++;
        if (next.node == null || nodes.add(cluster + "/" + next.node)) {
          // Without labels, two sweeps of one cluster may have shared their node.
          weight += !cluster.equals(own.cluster()) || (labelled && next.node != null) ? 1 : 0.5;
        }
      }
      Instant known = Collections.max(List.of(from, next.peer.time()));
      boolean allByThen =
          heard == testimonies.size() || testimonies.get(heard).peer.time().isAfter(known);
      if (allByThen && weight >= 1 && 2 * lost >= heard) {
        return Optional.of(
            new Pooled(
                doubt.gauge,
                doubt.builds,
                Ruling.REGRESSION,
                known,
                "The same commit lost it in "
                    + lost
                    + " of "
                    + Text.count(heard, "other sweep")
                    + " too."));
      }
    }
    return Optional.empty();
  }
}
