package dev.benchstream.analyze.judge;

import dev.benchstream.analyze.detect.Gauges;
import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.analyze.incident.Breach;
import dev.benchstream.analyze.policy.Rules;
import dev.benchstream.schemas.Comparison;
import dev.benchstream.schemas.Ruling;
import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.Series;
import dev.benchstream.schemas.Validity;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts a series' watches in their order: soundness, then errors, then limits and speed. */
final class Watches {
  private final Rules rules;
  private final @Nullable String vagueness;
  private final ErrorBudget budget;
  private final ErrorWatch errors;
  private final SpeedWatch speed;
  private final @Nullable PinWatch pin;
  private final List<Watch> afterErrors = new ArrayList<>();
  private int soundRuns;

  /** {@code pinned} is in benchmark order, and empty when nothing is pinned. */
  Watches(Series series, Rules rules, List<Run> pinned, double pinTolerancePercent) {
    this.rules = rules;
    vagueness = Gaps.ofIdentity(series);
    budget = new ErrorBudget(rules.errorBudgetPercent());
    errors = new ErrorWatch(budget);
    speed = new SpeedWatch(rules);
    afterErrors.add(speed);
    pin =
        pinned.isEmpty()
            ? null
            : new PinWatch(pinned, pinTolerancePercent, new Gauges(rules), speed::noise);
    if (pin != null) {
      afterErrors.add(pin);
    }
    rules.slos().forEach(slo -> afterErrors.add(new SloWatch(slo)));
  }

  Assessment observe(Run run) {
    if (run.validity() != Validity.VALID) {
      // A server that stops answering is news, though the run that shows it measures nothing.
      if (run.validity() == Validity.INVALID && vagueness == null) {
        errors.observe(run);
      }
      return Assessment.unsound(run);
    }
    Assessment assessment = assess(List.of(run), watch -> watch.observe(run));
    if (assessment.comparisons().stream()
        .noneMatch(c -> Wording.isErrors(c) && c.ruling() == Ruling.REGRESSION)) {
      soundRuns++;
    }
    return assessment;
  }

  /** {@code repeats} are valid, in benchmark order, and not empty. */
  Assessment trial(List<Run> repeats) {
    return assess(repeats, watch -> watch.trial(repeats));
  }

  private Assessment assess(List<Run> runs, Function<Watch, List<Comparison>> ask) {
    if (vagueness != null) {
      return Assessment.noBaseline(vagueness);
    }
    List<Run> errorBaseline = errors.baseline();
    List<Comparison> comparisons = new ArrayList<>(ask.apply(errors));
    if (comparisons.stream().anyMatch(c -> c.ruling() == Ruling.REGRESSION)) {
      return Assessment.of(comparisons, errorBaseline, null);
    }
    afterErrors.forEach(watch -> comparisons.addAll(ask.apply(watch)));
    List<Run> baseline = speed.baseline();
    if (pin != null
        && comparisons.stream().anyMatch(c -> c.noisePercent() != null && c.limit() != null)) {
      baseline =
          Stream.concat(pin.pinned().stream(), baseline.stream())
              .distinct()
              .sorted(Run.BY_TIME)
              .toList();
    }
    String gap =
        baseline.isEmpty()
            ? Gaps.ofHistory(soundRuns, runs.get(runs.size() - 1), budget)
            : Gaps.ofFigures(rules, runs);
    return Assessment.of(comparisons, baseline, gap == null ? Gaps.ofLengths(baseline, runs) : gap);
  }

  private Stream<Watch> all() {
    return Stream.concat(Stream.of(errors), afterErrors.stream());
  }

  List<Breach> breaches() {
    return all().map(Watch::breach).filter(Objects::nonNull).toList();
  }

  void accept() {
    all().forEach(Watch::accept);
  }

  SpeedWatch speed() {
    return speed;
  }

  boolean isPinned() {
    return pin != null && pin.isInForce();
  }
}
