package dev.benchstream.analyze.detect;

import static dev.benchstream.analyze.detect.Tuning.BARS;
import static dev.benchstream.analyze.detect.Tuning.HISTORY;
import static dev.benchstream.analyze.detect.Tuning.NOISE;
import static dev.benchstream.analyze.detect.Tuning.WEIGHTS;

import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.verdict.Ruling;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Asks of every group of a build's points how much likelier a change is than none. It is pure, and
 * its steps are those of docs/internals/detection.md.
 */
public final class Detector {
  private static final List<Ruling> GRAVITY =
      List.of(Ruling.REGRESSION, Ruling.IMPROVED, Ruling.SUSPECT);

  private final List<PointGroup> groups;
  private final List<Tracks> sweep;
  private final boolean trial;

  /** A group's change, and how far its evidence is above the bar. */
  private record Case(
      PointGroup group, Change change, double margin, Peers.@Nullable Support peers) {}

  private Detector(List<PointGroup> groups, boolean trial) {
    this.groups = groups;
    this.trial = trial;
    sweep = groups.stream().flatMap(group -> group.points().stream()).distinct().toList();
  }

  /** What a build of the branch shows, the gravest first. Its points' tracks end with it. */
  public static List<Detection> ofBuild(List<PointGroup> groups, Peers peers) {
    return new Detector(groups, false).detect(peers);
  }

  /** What a proposed change shows, the gravest first. Its points' tracks end with its builds. */
  public static List<Detection> ofTrial(List<PointGroup> groups) {
    return new Detector(groups, true).detect(Peers.NONE);
  }

  /** The evidence that the last builds of another series have the same loss, if it has a level. */
  public static Optional<Double> evidenceOf(Change loss, double[] costs) {
    Gauge gauge = loss.gauge();
    return new ChangeSearch(Index.of(costs), gauge, Noise.Prior.of(gauge))
        .since(loss.builds()).stream()
            .map(own -> own.size() > loss.size() / 3 ? own.evidence() : Double.NEGATIVE_INFINITY)
            .findFirst();
  }

  private List<Detection> detect(Peers peers) {
    List<Case> cases = new ArrayList<>();
    for (Gauge gauge : sweep.stream().flatMap(p -> p.judged().stream()).distinct().toList()) {
      for (PointGroup whole : groups) {
        PointGroup group = whole.judgedOn(gauge);
        likeliest(group, weigh(group, gauge)).ifPresent(cases::add);
      }
    }
    cases.sort(Comparator.comparingDouble(one -> -one.margin));
    askPeers(cases, peers);
    return cases.stream()
        .flatMap(one -> rule(one).stream())
        .sorted(Comparator.comparingInt(found -> GRAVITY.indexOf(found.ruling())))
        .toList();
  }

  /**
   * Pools the group into one value for each build, and weighs the changes that would explain it.
   */
  private List<Change> weigh(PointGroup group, Gauge gauge) {
    if (group.points().size() < (group.scope() == PointGroup.Scope.SERIES ? 1 : 2)) {
      return List.of();
    }
    ChangeSearch search = group.search(gauge);
    return trial ? search.since(builtFor(group)) : search.changes();
  }

  /** How many builds of a proposed change have enough of the group's points. */
  private static int builtFor(PointGroup group) {
    int size = group.points().size();
    int[] builds = group.points().stream().mapToInt(Tracks::proposed).sorted().toArray();
    return builds[size == 2 ? 0 : size / 2];
  }

  /** Of a group's changes, the one that is furthest above its bar. */
  private Optional<Case> likeliest(PointGroup group, List<Change> changes) {
    // Two bad nights in a row are no loss, if more noise explains them and the nights before.
    double ofNoise =
        changes.stream()
            .filter(change -> change.kind() == Change.Kind.NOISE)
            .mapToDouble(Change::evidence)
            .max()
            .orElse(Double.NEGATIVE_INFINITY);
    return changes.stream()
        .filter(change -> change.evidence() >= ofNoise)
        .map(change -> new Case(group, change, change.evidence() - bar(group, change), null))
        .max(
            Comparator.comparing(this::isConfirmed)
                .thenComparing(one -> one.change.isLoss())
                .thenComparingDouble(one -> one.change.evidence()));
  }

  /** The evidence that confirms a change. */
  private double bar(PointGroup group, Change change) {
    if (isCollapse(group, change)) {
      return BARS.collapse()
          - BARS.collapseWitness() * logOfWitnesses(change.witnesses() / BARS.collapseWitnesses());
    }
    double bar =
        flukes(group)
            + (trial
                ? BARS.trial()
                    + BARS.earlyTrial() * Math.max(0, WEIGHTS.promptBuilds() - change.builds())
                : BARS.confirm() - credit(group, change));
    if (!trial && group.points().size() == 1 && change.builds() <= 2) {
      bar += BARS.twoRuns();
    }
    if (!change.isLoss()) {
      return bar + BARS.gain();
    }
    return change.history() < BARS.youngBuilds() ? bar - BARS.young() : bar;
  }

  /**
   * What a bar falls by for points that have shown little in common. Half of them carry a median.
   */
  private static double credit(PointGroup group, Change change) {
    return Math.abs(change.size()) < BARS.witnessedEffects() * change.gauge().minEffect()
        ? 0
        : BARS.witness()
            * logOfWitnesses(Math.min((group.points().size() + 1) / 2.0, change.witnesses()));
  }

  private static double logOfWitnesses(double witnesses) {
    return Math.log(Math.max(1, Math.min(BARS.mostWitnesses(), witnesses)));
  }

  /** What a bar rises by, since many groups offer many flukes. */
  private static double flukes(PointGroup group) {
    return switch (group.scope()) {
      case SERIES -> Math.log(group.rivals());
      case PART -> Math.log(group.rivals()) / 2;
      case SWEEP -> 0;
    };
  }

  /**
   * A loss of a whole sweep that is too dear to wait for a second build. A proposed change can be
   * run again at once, so there it takes several nodes.
   */
  private boolean isCollapse(PointGroup group, Change change) {
    return group.scope() == PointGroup.Scope.SWEEP
        && change.kind() == Change.Kind.LEVEL
        && !change.gauge().isSpiky()
        && (group.isOneJob()
            ? !trial && group.points().size() > 2 && change.least() > BARS.collapseLoss()
            : change.least() > BARS.collapseOnNodes());
  }

  /** One build may have met a sick node, so alone it confirms only a collapse. */
  private boolean isConfirmed(Case one) {
    return (trial && isUnheardOf(one.change))
        || (one.margin > 0
            && (one.change.builds() > 1
                || isSeenElsewhere(one)
                || isCollapse(one.group, one.change)));
  }

  /** Far beyond all that the group has shown, and beyond what a sick node does to the figure. */
  private static boolean isUnheardOf(Change change) {
    Figure figure = change.gauge().figure();
    return !Gauge.isTail(figure)
        && change.noises() > BARS.unheardOfNoises()
        && change.least() > 2 * change.worstBefore()
        && change.least() > (figure.quantity().isCustom() ? BARS.collapseLoss() : BARS.sickest());
  }

  private static boolean isSeenElsewhere(Case one) {
    return one.peers != null && one.peers.elsewhere();
  }

  private static boolean isOneJob(Case one) {
    return one.change.builds() == 1 && one.group.isOneJob() && !isSeenElsewhere(one);
  }

  /** Adds what the commit's other sweeps show to the widest doubt, if that would settle it. */
  private void askPeers(List<Case> cases, Peers peers) {
    for (int i = 0; i < cases.size(); i++) {
      Case own = cases.get(i);
      if (own.group.points().size() * 2 >= sweep.size()
          && own.change.kind() == Change.Kind.LEVEL
          && own.change.isLoss()
          && own.change.builds() <= WEIGHTS.promptBuilds()
          && rule(own).filter(found -> !found.isConfirmed() || found.oneJob()).isPresent()) {
        Optional<Case> supported =
            peers.supportFor(own.change).stream()
                .map(s -> new Case(own.group, own.change, own.margin + s.evidence(), s))
                .filter(one -> isConfirmed(one) && !isOneJob(one))
                .findFirst();
        cases.set(i, supported.orElse(own));
        return;
      }
    }
  }

  /** Gives a case its ruling, and finds the points that have their share in it. */
  private Optional<Detection> rule(Case one) {
    Change change = one.change;
    boolean confirmed = isConfirmed(one);
    if (!confirmed && !isSuspect(one)) {
      return Optional.empty();
    }
    List<Tracks> moved =
        (one.group.scope() == PointGroup.Scope.SERIES ? one.group.points() : sweep)
            .stream().filter(point -> shares(point, one.group, change)).toList();
    // What only a few of its points show is no change of the group.
    if (2 * moved.stream().filter(one.group.points()::contains).count()
        <= one.group.points().size()) {
      return Optional.empty();
    }
    Ruling ruling =
        !confirmed ? Ruling.SUSPECT : change.isLoss() ? Ruling.REGRESSION : Ruling.IMPROVED;
    return Optional.of(
        new Detection(change, one.group, ruling, moved, sweep.size(), isOneJob(one), one.peers));
  }

  /** In a trial a pass is final, so less doubt asks for another run. */
  private boolean isSuspect(Case one) {
    Change change = one.change;
    if (change.kind() == Change.Kind.NOISE || !change.isLoss()) {
      return false;
    }
    if (one.group.points().size() == sweep.size() && isPlain(change)) {
      return true;
    }
    if (trial) {
      return change.evidence() > Math.min(BARS.suspect(), BARS.rerun() + flukes(one.group));
    }
    // One build proves little against a short history, but a plain loss must not pass for that.
    boolean young = change.history() < BARS.youngBuilds() || change.level() < HISTORY.warmUp();
    return change.evidence() > BARS.suspect() / (young && change.builds() == 1 ? 2 : 1);
  }

  /** Earlier slow builds may explain a plain loss, but only another run can tell. */
  private boolean isPlain(Change change) {
    double least = change.gauge().minEffect();
    boolean rare = change.before() < WEIGHTS.habit();
    return !change.gauge().isSpiky()
        && (trial
            ? change.noises() > NOISE.core()
                && change.size() > (rare ? least : BARS.clear() * least)
            : change.noises() > 2 * NOISE.core() && change.least() > least && rare);
  }

  private static boolean shares(Tracks point, PointGroup group, Change change) {
    Level level = point.levelBefore(change);
    if (level == null) {
      return false;
    }
    boolean inside = group.points().contains(point);
    if (group.scope() == PointGroup.Scope.SERIES || change.kind() == Change.Kind.NOISE) {
      return inside;
    }
    double[] costs = point.costsFrom(change.gauge(), change.onset());
    double size = Math.abs(change.size());
    double sign = Math.signum(change.size());
    double noise = (inside ? 1 : BARS.clear()) * level.noise();
    double least =
        Math.max(
            Math.min(size / 2, change.gauge().minEffect()),
            Math.max(size / 3, Math.min(noise, inside ? size / 2 : size)));
    return sign * (Robust.median(costs) - level.cost()) > least
        && sign * (costs[costs.length - 1] - level.cost()) > 0;
  }
}
