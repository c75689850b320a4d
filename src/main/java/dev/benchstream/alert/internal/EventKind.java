package dev.benchstream.alert.internal;

import dev.benchstream.schemas.Word;
import dev.benchstream.schemas.internal.Bulletin;
import dev.benchstream.schemas.internal.Problem;
import dev.benchstream.schemas.internal.Silence;

/** What a channel can be told of. */
public enum EventKind implements Word {
  INCIDENT,
  PROBLEM,
  RERUN,
  SILENCE;

  public static EventKind of(Bulletin bulletin) {
    return bulletin.subject() instanceof Problem
        ? PROBLEM
        : bulletin.subject() instanceof Silence ? SILENCE : RERUN;
  }
}
