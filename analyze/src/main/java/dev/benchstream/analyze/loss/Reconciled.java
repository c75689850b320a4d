package dev.benchstream.analyze.loss;

import dev.benchstream.schemas.problem.IncidentEvent;
import dev.benchstream.schemas.problem.Loss;
import java.util.List;

/** What to publish, so that a series' stored incidents and losses are those that judging finds. */
public record Reconciled(List<IncidentEvent> events, List<Loss> losses) {}
