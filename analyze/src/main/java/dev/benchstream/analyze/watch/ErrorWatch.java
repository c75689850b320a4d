package dev.benchstream.analyze.watch;

import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.loss.Breach;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Validity;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Ruling;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Errors need no confirmation: one run over the budget is a regression. */
final class ErrorWatch implements Watch {
  private static final long serialVersionUID = 1;

  private static final int BASELINE_RUNS = 10;
  private static final double WORSENING_POINTS = 5;

  private final ErrorBudget budget;
  private final Streak streak = new Streak();
  private final List<Run> baseline = new ArrayList<>();
  private final List<Run> failing = new ArrayList<>();

  /** The oldest first; they all end with the streak. */
  private final List<Rise> rises = new ArrayList<>();

  private double announcedRate;

  /**
   * The rate going over the budget, or far over what it was.
   *
   * @param before the failing runs that came before it
   * @param reached the last rate before the next rise
   */
  private record Rise(Run onset, List<Run> before, Comparison reached) implements Serializable {}

  ErrorWatch(ErrorBudget budget) {
    this.budget = budget;
  }

  /** The runs that the next one will be held against. */
  List<Run> baseline() {
    return List.copyOf(baseline);
  }

  /** A series' first run has nothing to have regressed from: it sets the baseline. */
  @Override
  public List<Comparison> observe(Run run) {
    Optional<Comparison> held =
        baseline.isEmpty() ? Optional.empty() : budget.hold(List.of(run), baseline());
    if (held.isPresent() && held.get().ruling() == Ruling.REGRESSION) {
      double rate = held.get().value();
      if (rises.isEmpty()
          || rate > Math.min(2 * announcedRate, announcedRate + 25) + WORSENING_POINTS) {
        announcedRate = rate;
        rises.add(new Rise(run, List.copyOf(failing), held.get()));
      } else {
        Rise last = rises.remove(rises.size() - 1);
        rises.add(new Rise(last.onset, last.before, held.get()));
      }
      streak.broken(run, held.get());

      keep(run, failing);
    } else if (run.validity() == Validity.VALID) {
      keep(run, baseline);
      failing.clear();
      streak.kept();
      if (streak.breach() == null) {
        rises.clear();
      }
    }
    return held.stream().toList();
  }

  private static void keep(Run run, List<Run> latest) {
    latest.add(run);
    if (latest.size() > BASELINE_RUNS) {
      latest.remove(0);
    }
  }

  /** A branch that is failing itself does not count against a change, unless it fails wholly. */
  @Override
  public List<Comparison> trial(List<Run> repeats) {
    List<Run> present = failing.stream().filter(run -> run.validity() == Validity.VALID).toList();
    return baseline.isEmpty()
        ? List.of()
        : budget.hold(repeats, present.isEmpty() ? baseline : present).stream().toList();
  }

  @Override
  public List<Breach> breaches() {
    return rises.stream().map(this::breachOf).toList();
  }

  private Breach breachOf(Rise rise) {
    return new Breach(
        rise.onset,
        requireNonNull(streak.breach()).comparisons(),
        List.of(rise.reached),
        null,
        false);
  }

  /** The baseline moves up to the first rise that is not accepted. */
  @Override
  public void accept(Predicate<Breach> accepted) {
    List<Rise> left = rises.stream().filter(rise -> !accepted.test(breachOf(rise))).toList();
    if (left.size() == rises.size()) {
      return;
    }
    List<Run> normal = left.isEmpty() ? failing : left.get(0).before;
    if (!normal.isEmpty() && !left.contains(rises.get(0))) {
      baseline.clear();
      baseline.addAll(normal);
    }
    rises.retainAll(left);
    if (left.isEmpty()) {
      failing.clear();
      streak.end();
    }
  }
}
