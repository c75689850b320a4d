package dev.benchstream.schemas.run;

import dev.benchstream.schemas.text.Word;

/** Whether a run is sound. Only a valid run is judged on speed or enters a baseline. */
public enum Validity implements Word {
  VALID,
  INCOMPLETE,
  INVALID
}
