package dev.benchstream.analyze.compare;

import dev.benchstream.analyze.detect.Gauge;
import dev.benchstream.schemas.verdict.SeriesStatus;
import java.util.ArrayList;
import java.util.List;

/** The noise to expect of a figure, and how many observations that belief is worth. */
record Prior(double noise, int degrees) {
  static final int USUAL_DEGREES = 6;

  // Two sets of files may come from different days and hosts, as one series' runs seldom do.
  private static final double WIDENING = 1.3;

  /** The judge learns from this many, by a median that is worth about a third of them. */
  private static final int MOST_RUNS = 30;

  /** What these series have shown; if none has yet, what benchmarks usually show. */
  static Prior of(Gauge gauge, List<SeriesStatus> statuses) {
    List<Prior> learned = new ArrayList<>();
    for (SeriesStatus status : statuses) {
      status.levels().stream()
          .filter(level -> level.metric().equals(gauge.figure()))
          .forEach(
              level ->
                  learned.add(
                      new Prior(
                          level.noisePercent() / 100,
                          USUAL_DEGREES + Math.min(status.runs(), MOST_RUNS) / 3)));
    }
    return learned.isEmpty()
        ? new Prior(WIDENING * gauge.priorNoise(), USUAL_DEGREES)
        : new Prior(
            Math.sqrt(
                learned.stream().mapToDouble(one -> one.noise * one.noise).average().orElseThrow()),
            learned.stream().mapToInt(Prior::degrees).min().orElseThrow());
  }
}
