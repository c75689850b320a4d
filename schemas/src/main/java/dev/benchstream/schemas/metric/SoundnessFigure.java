package dev.benchstream.schemas.metric;

import java.util.Locale;

/**
 * A figure of a tool's summary that only the soundness rules read. It travels among the summary's
 * metrics, and is no metric of the run.
 */
public enum SoundnessFigure {
  PEAK_IN_FLIGHT("requests"),
  SENT_RATE("requests/sec"),
  /** The mean length of the replies' text, as the client counted it. */
  RETOKENIZED_LENGTH("tokens"),
  /** Marks a row of a history, whose few figures say nothing of soundness. */
  IMPORTED("rows");

  private final String unit;

  SoundnessFigure(String unit) {
    this.unit = unit;
  }

  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  public String unit() {
    return unit;
  }
}
