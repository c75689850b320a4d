package dev.benchstream.analyze.node;

import static dev.benchstream.analyze.detect.Tuning.HISTORY;
import static dev.benchstream.analyze.detect.Tuning.NODES;
import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.detect.Robust;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Fits nodes' offsets to the contrasts between their jobs, one node at a time and over again. Only
 * neighbouring jobs of one sweep are held against each other, so its changes of level do no harm.
 */
final class PoolFit {
  private static final int ROUNDS = 4;

  /** Three quarters of normal values lie within this many deviations. */
  private static final double THIRD_QUARTILE = 1.15;

  private final Map<String, List<Measure>> byNode = new TreeMap<>();
  private final Deque<Measure> latestFirst = new ArrayDeque<>();
  private final Map<LocalDate, List<Measure>> byDay = new HashMap<>();
  private final Map<String, NodeFit> fits = new TreeMap<>();
  private double spread = NODES.priorSpread();
  private double noise = NODES.priorSpread() / 2;

  /** {@code jobs} are in their order. */
  static Pool of(List<NodeJob> jobs) {
    return new PoolFit(jobs).fit();
  }

  private PoolFit(List<NodeJob> jobs) {
    Map<String, Measure> byId = new HashMap<>();
    jobs.forEach(job -> byId.put(job.id(), new Measure(job)));
    for (NodeJob job : jobs) {
      Measure own = requireNonNull(byId.get(job.id()));
      for (NodeJob.Contrast contrast : job.contrasts()) {
        Measure earlier = byId.get(contrast.earlier());
        if (earlier != null) {
          own.follows(earlier, contrast.loss());
        }
      }
      latestFirst.push(own);
      byNode.computeIfAbsent(job.node(), name -> new ArrayList<>()).add(own);
      byDay.computeIfAbsent(NodeJob.dayOf(job.end()), day -> new ArrayList<>()).add(own);
    }
    byNode.forEach((name, own) -> fits.put(name, new NodeFit(name, own)));
  }

  private Pool fit() {
    for (int round = 0; round < ROUNDS; round++) {
      fits.values().forEach(NodeFit::measure);
      learnNoise();
      byDay.values().forEach(PoolFit::findSlowNight);
      for (NodeFit node : fits.values()) {
        node.measure();
        // That one node slowed looks the same as that the others sped up, and is far likelier.
        node.fit(spread, noise, round > 0, () -> deviationsBeside(node));
      }
      centre();
    }
    return new Pool(
        fits.entrySet().stream()
            .collect(Collectors.toMap(Map.Entry::getKey, each -> each.getValue().result())),
        spread,
        noise);
  }

  /** What two jobs in a row on one node share is the node, and the rest is noise. */
  private void learnNoise() {
    List<Double> sums = new ArrayList<>();
    List<Double> differences = new ArrayList<>();
    for (List<Measure> jobs : byNode.values()) {
      List<Measure> usable = jobs.stream().filter(job -> job.isSettled() && !job.moved).toList();
      for (int i = 1; i < usable.size(); i++) {
        sums.add(usable.get(i).loss + usable.get(i - 1).loss);
        differences.add(usable.get(i).loss - usable.get(i - 1).loss);
      }
    }
    double ofNoise = variance(differences) / 2;
    double ofNodes = Math.max(0, variance(sums) / 4 - ofNoise / 2);
    spread = towardsPrior(ofNodes, sums.size(), NODES.priorSpread());
    noise = towardsPrior(ofNoise, sums.size(), NODES.priorSpread() / 2);
  }

  // A median would miss the second of two kinds of node, and a mean would follow one slow node.
  private static double variance(List<Double> values) {
    double[] sizes = values.stream().mapToDouble(Math::abs).toArray();
    return sizes.length == 0 ? 0 : Math.pow(Robust.quantile(sizes, 0.75) / THIRD_QUARTILE, 2);
  }

  private static double towardsPrior(double variance, int pairs, double prior) {
    return Math.sqrt(
        (pairs * variance + NODES.priorPairs() * prior * prior) / (pairs + NODES.priorPairs()));
  }

  /** A night on which most nodes were slow says nothing against any of them. */
  private static void findSlowNight(List<Measure> day) {
    double[] losses =
        day.stream()
            .mapToDouble(job -> job.loss - job.usual)
            .filter(loss -> !Double.isNaN(loss))
            .sorted()
            .toArray();
    boolean several = day.stream().map(job -> job.job.node()).distinct().count() > 1;
    // More than half of the jobs lost this much, and they must have run on more than one node.
    double most = several && losses.length > 1 ? losses[(losses.length - 1) / 2] : 0;
    long nodes =
        day.stream()
            .filter(job -> job.loss - job.usual >= most)
            .map(job -> job.job.node())
            .distinct()
            .count();
    day.forEach(job -> job.slowNight = most > NODES.leastSlow() && nodes > 1 ? most : 0);
  }

  private double[] deviationsBeside(NodeFit node) {
    return latestFirst.stream()
        .filter(job -> job.isSettled() && !job.job.node().equals(node.name()))
        .limit(2L * HISTORY.baseline())
        .mapToDouble(job -> job.loss - (job.moved ? job.offset : job.usual))
        .toArray();
  }

  /** Contrasts fix only the differences between nodes. The average job defines zero. */
  private void centre() {
    double mean =
        fits.values().stream()
            .filter(NodeFit::isKnown)
            .flatMap(node -> requireNonNull(byNode.get(node.name())).stream())
            .mapToDouble(job -> job.usual)
            .average()
            .orElse(0);
    fits.values().forEach(node -> node.shift(-mean));
  }
}
