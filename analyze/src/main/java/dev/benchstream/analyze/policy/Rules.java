package dev.benchstream.analyze.policy;

import dev.benchstream.schemas.metric.Figure;
import java.util.List;

/**
 * What a policy asks of one series, once its overrides are applied.
 *
 * @param metrics the judged figures; empty to choose among those that the series has
 * @param declared judged besides, where a run has them
 */
public record Rules(
    List<Figure> metrics,
    MinEffects minEffectPercent,
    double errorBudgetPercent,
    List<Slo> slos,
    List<Figure> declared) {}
