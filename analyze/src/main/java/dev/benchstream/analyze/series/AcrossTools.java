package dev.benchstream.analyze.series;

import dev.benchstream.schemas.metric.Distribution;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Stat;
import dev.benchstream.schemas.run.Run;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * What two tools measure alike. aiperf counts a model's reasoning as output and genai-perf does
 * not, so for a reasoning model every figure that counts or times tokens means two things.
 */
public final class AcrossTools {
  private static final Set<Metric> BLIND_TO_TOKENS =
      EnumSet.of(
          Metric.REQUEST_LATENCY,
          Metric.REQUEST_THROUGHPUT,
          Metric.INPUT_TOKEN_THROUGHPUT,
          Metric.INPUT_SEQUENCE_LENGTH);

  /** These depend on how a tool splits a stream into chunks, or on limits that it was given. */
  private static final Set<Metric> NEVER_ALIKE =
      EnumSet.of(Metric.TIME_TO_SECOND_TOKEN, Metric.INTER_CHUNK_LATENCY, Metric.GOODPUT);

  private final boolean differ;
  private final boolean reasoning;

  public AcrossTools(List<Run> runs) {
    differ = runs.stream().map(Run::tool).distinct().count() > 1;
    reasoning = runs.stream().anyMatch(AcrossTools::showsReasoning);
  }

  private static boolean showsReasoning(Run run) {
    Double tokens = run.value(Metric.REASONING_TOKEN_COUNT, Stat.AVG);
    Double first = run.value(Metric.TIME_TO_FIRST_TOKEN, Stat.AVG);
    Double firstOutput = run.value(Metric.TIME_TO_FIRST_OUTPUT_TOKEN, Stat.AVG);
    return (tokens != null && tokens > 0)
        || (first != null && firstOutput != null && firstOutput > 1.01 * first);
  }

  public boolean meansTheSame(Metric metric) {
    return !differ
        || (reasoning ? BLIND_TO_TOKENS.contains(metric) : !NEVER_ALIKE.contains(metric));
  }

  /**
   * The run with only figures that both sides mean alike, and its error rate, which has a budget.
   */
  public Run common(Run run) {
    if (!differ) {
      return run;
    }
    Map<String, Distribution> metrics = new TreeMap<>(run.metrics());
    Arrays.stream(Metric.values())
        .filter(metric -> metric != Metric.REQUEST_ERROR_RATE && !meansTheSame(metric))
        .forEach(metric -> metrics.remove(metric.word()));
    // genai-perf's first token is aiperf's first one after the reasoning.
    Distribution firstOutput =
        run.metrics()
            .get(
                (run.tool().equals("genai-perf")
                        ? Metric.TIME_TO_FIRST_TOKEN
                        : Metric.TIME_TO_FIRST_OUTPUT_TOKEN)
                    .word());
    if (reasoning && firstOutput != null) {
      metrics.put(Metric.TIME_TO_FIRST_OUTPUT_TOKEN.word(), firstOutput);
    }
    return run.edit().metrics(metrics).profile(null).build();
  }
}
