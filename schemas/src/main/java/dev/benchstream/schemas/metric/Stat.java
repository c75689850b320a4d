package dev.benchstream.schemas.metric;

import dev.benchstream.schemas.text.Word;
import java.util.List;

/** One statistic of a distribution. A plain figure, such as throughput, is its {@code avg}. */
public enum Stat implements Word {
  AVG,
  STD,
  MIN,
  MAX,
  P1,
  P5,
  P10,
  P25,
  P50,
  P75,
  P90,
  P95,
  P99;

  public static final List<Stat> PERCENTILES = List.of(P1, P5, P10, P25, P50, P75, P90, P95, P99);

  /** For one of {@link #PERCENTILES}: 99 for p99. */
  public int percent() {
    return Integer.parseInt(name().substring(1));
  }
}
