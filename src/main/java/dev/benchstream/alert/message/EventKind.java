package dev.benchstream.alert.message;

import dev.benchstream.schemas.text.Word;

/** What a channel can be told of. */
public enum EventKind implements Word {
  INCIDENT,
  PROBLEM,
  RERUN,
  SILENCE
}
