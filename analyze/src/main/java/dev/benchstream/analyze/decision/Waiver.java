package dev.benchstream.analyze.decision;

import dev.benchstream.analyze.loss.LossStep;
import dev.benchstream.schemas.decision.Decision;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A standing waiver, with the id and time of its decision. */
public record Waiver(String id, Instant granted, Decision.Waive terms) {
  boolean isInForceAt(Instant time) {
    return time.isBefore(terms.expires());
  }

  /** Whether it covers any loss in its scope, and not only some that it names. */
  boolean isByScope() {
    return terms.losses().isEmpty();
  }

  /** Whether it is meant for this loss, or for null, for a run that is part of none. */
  boolean isFor(@Nullable LossStep loss) {
    return isByScope()
        || (loss != null
            && terms.losses().stream().anyMatch(named -> loss.span().continues(named.span())));
  }

  /** Whether it can bear on a loss that ended at this time. */
  public boolean reaches(Instant over) {
    return !isByScope() || granted.isBefore(over);
  }

  /** For a run before any confirmation: a named loss' first runs are covered, as by scope. */
  Waiver inDoubtAt(Instant time) {
    return terms.losses().stream()
            .map(Decision.Target::span)
            .anyMatch(span -> !time.isBefore(span.from()) && !time.isAfter(span.to()))
        ? new Waiver(id, granted, terms.on(terms.scope(), List.of()))
        : this;
  }
}
