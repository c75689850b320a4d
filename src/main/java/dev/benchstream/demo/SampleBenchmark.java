package dev.benchstream.demo;

import dev.benchstream.ingest.find.FindOptions;
import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.schemas.run.Source;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.SplittableRandom;

/**
 * One made-up benchmark: what was asked for, and how fast the imagined server is.
 *
 * @param seed also makes its ids
 * @param prefillMillis the typical time to the first token
 * @param decodeMillis the typical time between tokens
 * @param hampered the GPUs wait for the host, and a prompt takes a further step for each small
 *     chunk
 */
record SampleBenchmark(
    long seed,
    Tool tool,
    String cluster,
    String model,
    int concurrency,
    int requests,
    Instant start,
    Map<String, String> labels,
    double prefillMillis,
    double decodeMillis,
    boolean hampered) {
  static final int INPUT_TOKENS = 1024;
  static final int OUTPUT_TOKENS = 256;

  /** The prompts' lengths, in turn. Their mean is {@link #INPUT_TOKENS}. */
  private static final List<Integer> PROMPTS = List.of(768, 256, 1280, 512, 3072, 768, 512, 1024);

  static final int SMALL_CHUNK_TOKENS = 2048;

  /** Whose files it leaves. */
  enum Tool {
    AIPERF,
    GENAI_PERF
  }

  /** One request; {@code startMillis} counts from the benchmark's start. */
  record Reply(
      int number, double startMillis, double firstTokenMillis, double betweenTokensMillis) {
    int inputTokens() {
      return promptOf(number);
    }

    double latencyMillis() {
      return firstTokenMillis + betweenTokensMillis * (OUTPUT_TOKENS - 1);
    }

    double endMillis() {
      return startMillis + latencyMillis();
    }
  }

  /**
   * A closed loop: each user sends the next request when the last has ended. In order of ending.
   */
  List<Reply> simulate() {
    SplittableRandom random = new SplittableRandom(seed);
    double mood = Math.exp(0.006 * random.nextGaussian());
    PriorityQueue<Double> freeAt = new PriorityQueue<>();
    for (int user = 0; user < concurrency; user++) {
      freeAt.add(user * prefillMillis / 2);
    }
    List<Reply> replies = new ArrayList<>();
    for (int number = 0; number < requests; number++) {
      Reply reply =
          new Reply(
              number,
              freeAt.remove() + 1,
              mood
                  * prefillMillisOf(promptOf(number))
                  * (0.85 + 0.3 * random.nextDouble() + 0.06 * random.nextExponential()),
              mood * decodeMillis * Math.exp(0.05 * random.nextGaussian()));
      replies.add(reply);
      freeAt.add(reply.endMillis());
    }
    replies.sort(Comparator.comparingDouble(Reply::endMillis));
    return replies;
  }

  private static int promptOf(int number) {
    return PROMPTS.get(number % PROMPTS.size());
  }

  private double prefillMillisOf(int tokens) {
    return prefillMillis
        * (0.4 + 0.6 * tokens / INPUT_TOKENS)
        * (hampered && tokens > SMALL_CHUNK_TOKENS ? 1.38 : 1);
  }

  /** By aiperf's names, what each GPU reports. */
  Map<String, Double> gpuReadings() {
    SplittableRandom random = new SplittableRandom(~seed);
    double busy = (hampered ? 0.84 : 1) * (88 + concurrency / 16.0) + random.nextGaussian(0, 0.6);
    return Map.of(
        "nvidia_gpu_utilization",
        busy,
        "nvidia_power_usage",
        120 + 5 * busy + random.nextGaussian(0, 4),
        "nvidia_temperature",
        random.nextGaussian(62, 3));
  }

  Instant at(double millis) {
    return start.plusNanos(Math.round(millis * 1e6));
  }

  /** What a runner would say with flags. */
  FindOptions publishOptions(boolean backfill) {
    Source demo = new Source(Source.Kind.FLAG, "demo");
    Settings given =
        new Settings()
            .offerLabels(labels, demo)
            .offer(Field.TIMEZONE, "UTC", demo)
            // genai-perf's summary does not say when it ran.
            .offer(Field.TIME, tool == Tool.GENAI_PERF ? start.toString() : null, demo);
    return new FindOptions(cluster, given, null, backfill);
  }

  String directoryName() {
    return model.replace('/', '_') + "-openai-chat-concurrency" + concurrency;
  }
}
