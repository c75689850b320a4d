package dev.benchstream.analyze.judge;

import dev.benchstream.analyze.incident.Breach;
import dev.benchstream.schemas.Comparison;
import dev.benchstream.schemas.Ruling;
import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.Validity;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Errors need no confirmation: one run over the budget is a regression. */
final class ErrorWatch implements Watch {
  private static final long serialVersionUID = 1;

  private static final int BASELINE_RUNS = 10;
  private static final double WORSENING_POINTS = 5;

  private final ErrorBudget budget;
  private final Streak streak = new Streak();
  private final List<Run> baseline = new ArrayList<>();
  private final List<Run> failing = new ArrayList<>();
  private double announcedRate;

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
      boolean worsened =
          streak.breach() == null
              || rate > Math.min(2 * announcedRate, announcedRate + 25) + WORSENING_POINTS;
      announcedRate = worsened ? rate : announcedRate;
      streak.broken(run, held.get(), worsened);
      keep(run, failing);
    } else if (run.validity() == Validity.VALID) {
      keep(run, baseline);
      failing.clear();
      streak.kept();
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
  public @Nullable Breach breach() {
    return streak.breach();
  }

  @Override
  public void accept() {
    if (!failing.isEmpty()) {
      baseline.clear();
      baseline.addAll(failing);
      failing.clear();
    }
    streak.end();
  }
}
