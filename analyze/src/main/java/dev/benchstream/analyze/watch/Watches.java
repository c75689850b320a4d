package dev.benchstream.analyze.watch;

import dev.benchstream.analyze.detect.Detection;
import dev.benchstream.analyze.detect.Gauges;
import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.analyze.loss.Assessment;
import dev.benchstream.analyze.loss.Breach;
import dev.benchstream.analyze.policy.Rules;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Validity;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Ruling;
import dev.benchstream.schemas.verdict.Series;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts a series' watches in their order: soundness, errors, the same work, limits and speed. */
public final class Watches implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int MOST_LENGTHS = 8;

  private final Series series;
  private final Rules rules;
  private final Gauges gauges;
  private final @Nullable String vagueness;
  private final ErrorBudget budget;
  private final ErrorWatch errors;
  private final List<Watch> slos = new ArrayList<>();
  private final @Nullable PinWatch pin;
  private @Nullable Instant slosMetAt;

  /** One for each set of measured lengths, the last used first. */
  private final List<SpeedWatch> speeds = new ArrayList<>();

  /**
   * A run after the checks that need no confirmation.
   *
   * @param settled its assessment, if speed has no say in it
   * @param speed the watch of its lengths, if it has
   * @param breaches those of errors and SLOs after it
   */
  public record Screened(
      Run run,
      Run stub,
      @Nullable Assessment settled,
      @Nullable SpeedWatch speed,
      List<Comparison> limits,
      List<Breach> breaches) {}

  /** {@code pinned} is in benchmark order, and empty when nothing is pinned. */
  Watches(Series series, Rules rules, Gauges gauges, List<Run> pinned, double pinTolerancePercent) {
    this.series = series;
    this.rules = rules;
    this.gauges = gauges;
    vagueness = CannotTell.ofIdentity(series);
    budget = new ErrorBudget(rules.errorBudgetPercent());
    errors = new ErrorWatch(budget);
    pin = pinned.isEmpty() ? null : new PinWatch(pinned, pinTolerancePercent, gauges);
    rules.slos().forEach(slo -> slos.add(new SloWatch(slo)));
  }

  /** {@code stub} is what is remembered of the run. */
  public Screened screen(Run run, Run stub, boolean onSlowNode) {
    List<Comparison> limits = new ArrayList<>();
    Assessment settled;
    if (run.validity() != Validity.VALID) {
      // A server that stops answering is news, though the run that shows it measures nothing.
      if (run.validity() == Validity.INVALID && vagueness == null) {
        errors.observe(stub);
      }
      settled = Assessment.unsound(run);
    } else {
      settled =
          beforeSpeed(
              () -> errors.observe(stub),
              watch -> onSlowNode ? doubted(watch.trial(List.of(run))) : watch.observe(run),
              limits);
      if (settled == null
          && !onSlowNode
          && !slos.isEmpty()
          && CannotTell.ofFigures(rules, List.of(run)) == null) {
        slosMetAt =
            limits.stream().allMatch(held -> held.ruling() == Ruling.PASS) ? run.time() : null;
      }
    }
    return new Screened(
        run, stub, settled, settled == null ? speedOf(run) : null, limits, limitBreaches());
  }

  /** Those of errors and SLOs. */
  public List<Breach> limitBreaches() {
    return Stream.concat(Stream.of(errors), slos.stream())
        .flatMap(watch -> watch.breaches().stream())
        .toList();
  }

  /** What a slow node breaks is no more than a doubt about the code. */
  private static List<Comparison> doubted(List<Comparison> found) {
    return found.stream()
        .map(held -> held.ruling() == Ruling.REGRESSION ? held.ruled(Ruling.SUSPECT) : held)
        .toList();
  }

  /** When its latest run was made, if that met the SLOs; null if it did not, or there are none. */
  public @Nullable Instant slosMetAt() {
    return slosMetAt;
  }

  /** Null when speed is yet to be judged. Adds what it finds to {@code limits}. */
  private @Nullable Assessment beforeSpeed(
      Supplier<List<Comparison>> errorRate,
      Function<Watch, List<Comparison>> slo,
      List<Comparison> limits) {
    if (vagueness != null) {
      return Assessment.noBaseline(vagueness);
    }
    List<Run> errorBaseline = errors.baseline();
    limits.addAll(errorRate.get());
    if (limits.stream().anyMatch(c -> c.ruling() == Ruling.REGRESSION)) {
      return Assessment.of(limits, errorBaseline, null);
    }
    slos.forEach(watch -> limits.addAll(slo.apply(watch)));
    return null;
  }

  private SpeedWatch speedOf(Run run) {
    SpeedWatch speed =
        Objects.requireNonNullElseGet(
            speedLike(List.of(run)), () -> new SpeedWatch(series, gauges));
    speeds.remove(speed);
    speeds.add(0, speed);
    for (int i = speeds.size() - 1; i >= MOST_LENGTHS; i--) {
      if (speeds.get(i).breaches().isEmpty()) {
        speeds.remove(i);
      }
    }
    return speed;
  }

  /** The watch of these runs' lengths, if they have been seen. */
  public @Nullable SpeedWatch speedLike(List<Run> runs) {
    return speeds.stream().filter(speed -> speed.otherWork(runs) == null).findFirst().orElse(null);
  }

  /** Holds a build against the pin, if there is one. */
  public List<Comparison> pinned(Observation observation, SpeedWatch.Outcome speed) {
    return pin == null ? List.of() : pin.observe(observation.typical(gauges), speed.heldAgainst());
  }

  public SpeedWatch.OnTrial onTrial(List<Observation> observations, BuildNodes placement) {
    List<Run> runs = observations.stream().flatMap(each -> each.repeats().stream()).toList();
    return Objects.requireNonNullElseGet(speedLike(runs), () -> new SpeedWatch(series, gauges))
        .onTrial(observations, placement);
  }

  /** Judges a proposed change against the present state, given what its sweep shows of speed. */
  public Assessment trial(SpeedWatch.OnTrial speed, List<Detection> found) {
    List<Run> runs =
        speed.observations().stream().flatMap(each -> each.repeats().stream()).toList();
    List<Comparison> limits = new ArrayList<>();
    Assessment settled = beforeSpeed(() -> errors.trial(runs), watch -> watch.trial(runs), limits);
    if (settled != null) {
      return settled;
    }
    SpeedWatch.Outcome outcome = speed.watch().trial(speed, found);
    if (pin != null) {
      List<Run> typical = speed.observations().stream().map(each -> each.typical(gauges)).toList();
      limits.addAll(pin.trial(typical, outcome.heldAgainst()));
    }
    if (speed.slow() == null) {
      return assess(runs, limits, outcome, speed.watch().builds());
    }
    return assess(
            runs,
            doubted(limits),
            new SpeedWatch.Outcome(
                doubted(outcome.comparisons()), outcome.heldAgainst(), null, null, null),
            speed.watch().builds())
        .remarking(Wording.sentence(NodeWatch.describe(speed.slow())));
  }

  /** Puts together what the limits and speed make of some runs. */
  public Assessment assess(
      List<Run> runs, List<Comparison> limits, SpeedWatch.Outcome speed, int earlierBuilds) {
    List<Comparison> comparisons = new ArrayList<>(limits);
    comparisons.addAll(Assessment.withoutFalseGains(speed.comparisons(), runs));
    List<Run> baseline = speed.baseline();
    if (pin != null && limits.stream().anyMatch(c -> c.noisePercent() != null)) {
      SortedSet<Run> both = new TreeSet<>(Run.BY_TIME);
      both.addAll(pin.pinned());
      both.addAll(baseline);
      baseline = List.copyOf(both);
    }
    String gap =
        baseline.isEmpty() ? whyNoBaseline(runs, earlierBuilds) : CannotTell.ofFigures(rules, runs);
    Assessment found = Assessment.of(comparisons, baseline, gap);
    String because =
        speed.detection() == null || speed.detection().ruling() != found.ruling()
            ? null
            : speed.detection().because();
    return Stream.of(because, speed.allowance())
        .filter(Objects::nonNull)
        .reduce(found, Assessment::remarking, (one, other) -> other);
  }

  private String whyNoBaseline(List<Run> runs, int earlierBuilds) {
    return speeds.stream()
        .sorted(Comparator.comparingInt(speed -> -speed.builds()))
        .flatMap(speed -> Stream.ofNullable(speed.otherWork(runs)))
        .findFirst()
        .orElseGet(() -> CannotTell.ofHistory(earlierBuilds, runs.get(runs.size() - 1), budget));
  }

  /** Those of speed and of the pin. */
  public List<Breach> confirmedBreaches() {
    List<Breach> breaches = new ArrayList<>();
    speeds.forEach(speed -> breaches.addAll(speed.breaches()));
    if (pin != null && pin.breach() != null) {
      breaches.add(pin.breach());
    }
    return breaches;
  }

  /** Lowers the bar by these breaches, and leaves the others as they are. */
  public void accept(Predicate<Breach> accepted) {
    errors.accept(accepted);
    slos.forEach(watch -> watch.accept(accepted));
    speeds.forEach(speed -> speed.accept(accepted));
    if (pin != null) {
      pin.accept(accepted);
    }
  }

  /** The last used first. */
  public List<SpeedWatch> speeds() {
    return Collections.unmodifiableList(speeds);
  }

  public boolean isPinned() {
    return pin != null && pin.isInForce();
  }
}
