package dev.benchstream.schemas.problem;

import dev.benchstream.schemas.text.Word;
import java.time.Instant;

/**
 * A record of the incidents topic: what happened, and the incident after it.
 *
 * @param id the same whenever this change is published or delivered again
 * @param quiet nobody is to be told: it is about the past, under a waiver, or held
 * @param held it is told later, unless a rerun shows that there was nothing to tell
 * @param time when the change was published
 */
public record IncidentEvent(
    String id, Type type, boolean quiet, boolean held, Instant time, Incident incident) {
  /** What happened. */
  public enum Type implements Word {
    OPENED,
    WORSENED,
    /** No longer active: the state says whether it was resolved, accepted or superseded. */
    RESOLVED,
    /** Anything else, such as an acknowledgement or newer figures. */
    UPDATED
  }
}
