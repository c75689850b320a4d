package dev.benchstream.analyze.judge;

import dev.benchstream.analyze.detect.Gauge;
import dev.benchstream.analyze.detect.Level;
import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.analyze.detect.Shift;
import dev.benchstream.schemas.Ruling;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * One figure over one part of a sweep, pooled into one value for each build. It learns its own
 * noise from those values, so noise that the points share counts once.
 */
final class SweepIndex implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int KEPT = 40;
  private static final int LEAST_HISTORY = 3;

  /** For weighing evidence: about how many builds the baseline of an index is worth. */
  private static final int BASELINE_BUILDS = 10;

  /** A pool is quieter than one point. */
  private static final double PRIOR_NOISE_SHARE = 0.7;

  /** A false gain would turn the return to normal into a false alert. */
  private static final double FOR_A_GAIN = 1.3;

  /** The share of a proof from which a build is suspect; and the deviations, in a trial. */
  private static final double SUSPECT = 0.8;

  private static final double WORTH_A_RERUN = 2.2;

  /**
   * Without node labels: how many times noisier than independent points the pool may be before they
   * count as one witness, and before one build can confirm nothing.
   */
  private static final double ONE_WITNESS = 2.2;

  private static final double NO_FIRST_NIGHT = 5;

  /** Without node labels: the least loss of one build, and how far it must outdo usual one-offs. */
  private static final double LEAST_UNLABELLED_LOSS = 0.14;

  private static final double PAST_ONE_OFFS = 1.3;

  /** For one witness and twice the least loss. One series needs more of two builds. */
  private static final double ONE_WITNESS_EVIDENCE = 5.5;

  private final Gauge gauge;
  private final String part;
  private final boolean whole;
  private final List<IndexValue> history = new ArrayList<>();

  /** {@code whole} is true for the part that holds all the sweep's points. */
  SweepIndex(Gauge gauge, String part, boolean whole) {
    this.gauge = gauge;
    this.part = part;
    this.whole = whole;
  }

  /** The best case for a move within the last builds. Learns from the latest. */
  Optional<Move> observe(List<SweepPoint> points) {
    List<IndexValue> latest = IndexValue.ofLast(1, gauge, points);
    if (latest.isEmpty()) {
      return Optional.empty();
    }
    history.add(latest.get(0));
    Optional<Move> move =
        IntStream.rangeClosed(1, Math.min(Proof.MOST_BUILDS, history.size()))
            .mapToObj(
                builds -> weigh(points, builds, history.subList(0, history.size() - builds), false))
            .flatMap(Optional::stream)
            .min(Move.STRONGEST_FIRST);
    // A move that lasted is no noise. One that a single build confirmed may yet prove a one-off.
    move.filter(found -> found.ruling() != Ruling.SUSPECT && found.builds() > 1)
        .ifPresent(found -> Robust.last(found.builds(), history).clear());
    history.subList(0, Math.max(0, history.size() - KEPT)).clear();
    return move;
  }

  /** The case for a loss in as many of a proposed change's builds as most of its points have. */
  Optional<Move> trial(List<SweepPoint> points) {
    int most = points.stream().mapToInt(point -> point.proposed().size()).max().orElse(0);
    return IntStream.iterate(most, builds -> builds > 0, builds -> builds - 1)
        .filter(builds -> !IndexValue.ofLast(builds, gauge, points).isEmpty())
        .limit(1)
        .mapToObj(builds -> weigh(points, builds, history, true))
        .flatMap(Optional::stream)
        .filter(move -> move.loss() > 0)
        .findFirst();
  }

  private Optional<Move> weigh(
      List<SweepPoint> points, int builds, List<IndexValue> earlier, boolean trial) {
    List<IndexValue> values =
        earlier.size() < LEAST_HISTORY ? List.of() : IndexValue.ofLast(builds, gauge, points);
    double[] losses = values.stream().mapToDouble(IndexValue::loss).toArray();
    double loss = Robust.median(losses);
    double least = Arrays.stream(losses).map(each -> Math.signum(loss) * each).min().orElse(0);
    // A first build that shows little of it is not where it began.
    if (least < gauge.minEffect()
        || (!trial && Math.abs(losses[0]) < Math.abs(losses[builds - 1]) / 4)) {
      return Optional.empty();
    }
    Usual usual = new Usual(earlier);
    int witnesses = values.get(builds - 1).witnesses();
    double widening = usual.wideningFor(witnesses);
    double deviations = least / (usual.level.noise() * widening);
    Proof proof = Proof.of(builds);
    double share =
        Math.min(
            deviations / proof.deviations() / (loss < 0 ? FOR_A_GAIN : 1),
            least / proof.floor(gauge));
    if (trial ? deviations < WORTH_A_RERUN : share < SUSPECT) {
      return Optional.empty();
    }
    Shift shift = usual.level.weigh(Arrays.stream(losses).map(each -> each / widening).toArray());
    boolean labelled = points.stream().allMatch(point -> point.node() != null);
    boolean proven;
    if (builds == 1) {
      proven =
          loss > 0
              && whole
              && !Proof.isSpiky(gauge)
              && usual.isProvenByOneBuild(loss, witnesses, labelled, trial);
    } else if (witnesses > 1 && (labelled || usual.sharing() < ONE_WITNESS)) {
      proven = shift.evidence() > proof.evidence();
    } else {
      proven =
          shift.isConfirmed()
              || (!trial
                  && loss > 2 * proof.floor(gauge)
                  && shift.evidence() > ONE_WITNESS_EVIDENCE);
    }
    Ruling ruling =
        share <= 1 || !proven ? Ruling.SUSPECT : loss > 0 ? Ruling.REGRESSION : Ruling.IMPROVED;
    return ruling == Ruling.SUSPECT && (loss < 0 || shift.evidence() < (trial ? 0 : 1))
        ? Optional.empty()
        : Optional.of(
            new Move(gauge, part, points, builds, loss, deviations * Math.sqrt(builds), ruling));
  }

  /** What the index has done before. */
  private final class Usual {
    private final double[] losses;
    private final double spread;
    private final double witnesses;
    private final double scatter;
    private final Level level;

    Usual(List<IndexValue> values) {
      losses = values.stream().mapToDouble(IndexValue::loss).sorted().toArray();
      // Around their own middle: while a sweep gets steadily faster, all of them are below zero.
      double middle = Robust.median(losses);
      double[] deviations = Arrays.stream(losses).map(loss -> loss - middle).toArray();
      spread = Robust.spread(deviations);
      witnesses = Robust.median(values.stream().mapToDouble(IndexValue::witnesses).toArray());
      scatter = Robust.median(values.stream().mapToDouble(IndexValue::scatter).toArray());
      Gauge pooled =
          new Gauge(
              gauge.figure(),
              gauge.minEffect(),
              PRIOR_NOISE_SHARE * gauge.priorNoise(),
              gauge.handicap());
      level = Level.ofDeviations(pooled, deviations, BASELINE_BUILDS);
    }

    /** The variance of the median of so many witnesses, if they were independent. */
    private double ownVariance(double witnesses) {
      return Math.PI / 2 * scatter * scatter / witnesses;
    }

    /**
     * How many times noisier the index is than it has seemed. It may have fewer witnesses than
     * usual; and its own few values can hide noise that their scatter shows.
     */
    double wideningFor(int present) {
      double extra = Math.max(0, ownVariance(present) - ownVariance(witnesses));
      double seen = level.noise() * level.noise();
      return Math.sqrt(Math.max(seen + extra, ownVariance(present)) / seen);
    }

    /** How many times noisier the index is than independent witnesses would make it. */
    double sharing() {
      return spread / Math.sqrt(ownVariance(witnesses));
    }

    // One node's bad night looks just like this, so the points must be known or seen to run apart.
    // A proposed change can be run again, so there they must be known to.
    boolean isProvenByOneBuild(double loss, int present, boolean labelled, boolean trial) {
      if (3 * present < witnesses) {
        return false;
      }
      return labelled
          ? present > (trial ? 2 : 1)
          : !trial
              && present > 2
              && sharing() < NO_FIRST_NIGHT
              && loss > Math.max(LEAST_UNLABELLED_LOSS, PAST_ONE_OFFS * losses[losses.length - 2]);
    }
  }
}
