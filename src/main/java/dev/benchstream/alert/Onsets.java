package dev.benchstream.alert;

import dev.benchstream.schemas.Incident;

/** Tells whether two incidents began together, and so probably have one cause. */
public final class Onsets {
  private Onsets() {}

  /** The same first bad commit or, if either lacks one, first bad runs that are close in time. */
  public static boolean shared(Incident one, Incident other) {
    return one.beganWith(other);
  }
}
