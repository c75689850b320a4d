package dev.benchstream.alert;

import dev.benchstream.schemas.Incident;
import java.time.Duration;

/** Tells whether two incidents began together, and so probably have one cause. */
public final class Onsets {
  /** Long enough for a sweep of loads and models, and well short of the next nightly. */
  static final Duration CLOSE = Duration.ofHours(3);

  private Onsets() {}

  /** The same first bad commit or, if either lacks one, first bad runs that are close in time. */
  public static boolean shared(Incident one, Incident other) {
    Incident.RunRef a = one.firstBad();
    Incident.RunRef b = other.firstBad();
    if (a.commit() != null && b.commit() != null) {
      return a.commit().equals(b.commit());
    }
    return Duration.between(a.time(), b.time()).abs().compareTo(CLOSE) <= 0;
  }
}
