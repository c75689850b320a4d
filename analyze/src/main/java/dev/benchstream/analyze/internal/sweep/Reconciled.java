package dev.benchstream.analyze.internal.sweep;

import dev.benchstream.schemas.IncidentEvent;
import dev.benchstream.schemas.internal.Loss;
import java.util.List;

/** What to publish, so that a series' stored incidents and losses are those that judging finds. */
public record Reconciled(List<IncidentEvent> events, List<Loss> losses) {}
