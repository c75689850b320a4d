package dev.benchstream.analyze.policy;

import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.run.Selector;
import dev.benchstream.schemas.text.UserError;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Other rules for the series that {@code match} picks. What is left out stays as it was; lists are
 * replaced, and minimum effects are merged.
 */
public record RuleOverride(
    Selector match,
    @Nullable List<Figure> metrics,
    @Nullable MinEffects minEffectPercent,
    @Nullable Double errorBudgetPercent,
    @Nullable List<Slo> slos) {
  public RuleOverride(
      @Nullable Selector match,
      @Nullable List<Figure> metrics,
      @Nullable MinEffects minEffectPercent,
      @Nullable Double errorBudgetPercent,
      @Nullable List<Slo> slos) {
    if (match == null) {
      throw new UserError("an override needs a match, such as match: {cluster: east}");
    }
    this.match = match;
    this.metrics = metrics == null ? null : Checks.entries("metrics", metrics);
    this.minEffectPercent = minEffectPercent;
    this.errorBudgetPercent =
        errorBudgetPercent == null
            ? null
            : Checks.percent("error_budget_percent", errorBudgetPercent);
    this.slos = slos == null ? null : Checks.entries("slos", slos);
  }

  RuleOverride resolved(DeclaredFigures declared) {
    if (minEffectPercent != null) {
      minEffectPercent.checkAgainst(declared);
    }
    return new RuleOverride(
        match,
        metrics == null ? null : Checks.judged(metrics, declared),
        minEffectPercent,
        errorBudgetPercent,
        slos == null ? null : Checks.slos(slos, declared));
  }

  Rules applyTo(Rules rules) {
    return new Rules(
        Objects.requireNonNullElse(metrics, rules.metrics()),
        rules
            .minEffectPercent()
            .overriddenBy(Objects.requireNonNullElse(minEffectPercent, MinEffects.NONE)),
        Objects.requireNonNullElse(errorBudgetPercent, rules.errorBudgetPercent()),
        Objects.requireNonNullElse(slos, rules.slos()),
        rules.declared());
  }
}
