package dev.benchstream.analyze.stats;

import dev.benchstream.schemas.event.LongSet;
import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.metric.Distribution;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Slice;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.run.Profile;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** What a run's requests add up to. Each counts once, and their order changes nothing. */
public final class RunStatistics {
  private static final int MOST_ERROR_KINDS = 32;
  // Nothing real is larger, and sums of what is could overflow.
  private static final double LARGEST_MEASUREMENT = 1e15;
  // Room for the rounding of a latency that equals its time to first token.
  private static final double TIMING_SLACK_MILLIS = 1e-3;
  // A stamp before 2001 is a 0, or counts from the machine's start.
  private static final long FIRST_DATED_NANOS = 1_000_000_000_000_000_000L;

  private static final List<Metric> OUTLINED =
      List.of(Metric.TIME_TO_FIRST_TOKEN, Metric.INTER_TOKEN_LATENCY, Metric.REQUEST_LATENCY);

  private final LongSet seen = new LongSet();
  private final LongSet warmupPrompts = new LongSet();
  private final LongSet measuredPrompts = new LongSet();
  private final List<Long> warmupPromptList = new ArrayList<>();
  private final Map<Metric, Sample> samples = new EnumMap<>(Metric.class);
  private final Map<Request.Outcome, Long> outcomes = new EnumMap<>(Request.Outcome.class);
  private final TreeMap<String, Long> errors = new TreeMap<>();
  private final Slicer slicer = new Slicer();
  private final TimeBase dated = new TimeBase();
  private final TimeBase undated = new TimeBase();
  private @Nullable Traffic traffic;
  private long warmup;
  private long hollow;
  private boolean multiTurn;
  private long earliestStart = Long.MAX_VALUE;
  private long earliestId;

  /** False if the request has been counted before. */
  public boolean add(Request request) {
    if (!seen.add(request.id())) {
      return false;
    }
    Long start = request.startNanos();
    if (start != null
        && (start < earliestStart || (start == earliestStart && request.id() < earliestId))) {
      earliestStart = start;
      earliestId = request.id();
    }
    if (request.warmup()) {
      warmup++;
      if (request.prompt() != null && warmupPrompts.add(request.prompt())) {
        warmupPromptList.add(request.prompt());
      }
    } else {
      addMeasured(request);
    }
    return true;
  }

  private void addMeasured(Request request) {
    outcomes.merge(request.outcome(), 1L, Long::sum);
    multiTurn |= request.turn() > 0;
    if (request.prompt() != null) {
      measuredPrompts.add(request.prompt());
    }
    if (request.startNanos() != null && request.endNanos() != null) {
      (request.startNanos() < FIRST_DATED_NANOS ? undated : dated)
          .add(request, request.startNanos(), request.endNanos());
      traffic = null;
    }
    if (request.outcome() == Request.Outcome.OK) {
      addSuccess(request);
    } else if (request.outcome() == Request.Outcome.FAILED) {
      errors.merge(Objects.requireNonNullElse(request.error(), "unknown"), 1L, Long::sum);
      // Dropping the last by name keeps the same kinds, with the same counts, in any order.
      if (errors.size() > MOST_ERROR_KINDS) {
        errors.pollLastEntry();
      }
    }
  }

  private void addSuccess(Request request) {
    for (Metric metric : Request.METRICS) {
      Double value = request.value(metric);
      if (value != null && Math.abs(value) < LARGEST_MEASUREMENT) {
        sample(metric).add(value);
      }
    }
    slicer.add(request);
    float[] gaps = request.interChunkLatency().millis();
    if (gaps.length > 0) {
      sample(Metric.INTER_CHUNK_LATENCY).addAll(gaps);
    }
    if (isHollow(request)) {
      hollow++;
    }
  }

  private static boolean isHollow(Request request) {
    Double latency = request.requestLatency();
    Double firstToken = request.timeToFirstToken();
    return (latency == null && firstToken == null)
        || (latency != null && latency <= 0)
        || (firstToken != null
            && (firstToken < 0 || (latency != null && firstToken > latency + TIMING_SLACK_MILLIS)))
        || (request.interTokenLatency() != null && request.interTokenLatency() < 0)
        || (request.outputSequenceLength() != null && request.outputSequenceLength() <= 0)
        || (request.startNanos() != null
            && request.endNanos() != null
            && request.endNanos() < request.startNanos());
  }

  private Sample sample(Metric metric) {
    return samples.computeIfAbsent(metric, unused -> Sample.precise());
  }

  /** Distinct requests, warm-up included. */
  public long records() {
    return seen.size();
  }

  /** Measured requests that ended this way. */
  public long count(Request.Outcome outcome) {
    return outcomes.getOrDefault(outcome, 0L);
  }

  public long warmup() {
    return warmup;
  }

  /** Successes that carry no content or have impossible timings. */
  public long hollow() {
    return hollow;
  }

  public boolean multiTurn() {
    return multiTurn;
  }

  /** How many warm-up prompts were measured as well. */
  public long reusedWarmupPrompts() {
    return warmupPromptList.stream().filter(measuredPrompts::contains).count();
  }

  public Map<String, Long> errors() {
    return new TreeMap<>(errors);
  }

  public RequestTimeline timeline() {
    return timeBase().timeline();
  }

  private TimeBase timeBase() {
    return dated.timeline().isEmpty() ? undated : dated;
  }

  /**
   * How many requests are left out of {@link #timeline}, as their stamps are no dates and the
   * others' are.
   */
  public long strayStamps() {
    return dated.timeline().isEmpty() ? 0 : undated.requests();
  }

  /** Needs a {@link #timeline} that is not empty. */
  public Traffic traffic() {
    if (traffic == null) {
      traffic = timeline().traffic();
    }
    return traffic;
  }

  /** The share of a metric's values that are below the limit, rounded down to a whole percent. */
  public double shareBelow(Metric metric, double limit) {
    Sample sample = samples.get(metric);
    return sample == null
        ? 0
        : sample.outline().stream().skip(1).filter(value -> value < limit).count() / 100.0;
  }

  /** Names the earliest request; null without timestamps. */
  public @Nullable String earliestRequest() {
    return earliestStart == Long.MAX_VALUE
        ? null
        : Ids.of(Long.toString(earliestStart), Long.toString(earliestId));
  }

  /** Every distribution, and the throughputs over the span of the successes. */
  public Map<Metric, Distribution> metrics() {
    Map<Metric, Distribution> metrics = new EnumMap<>(Metric.class);
    samples.forEach(
        (metric, sample) -> {
          if (sample.count() > 0) {
            metrics.put(metric, sample.distribution(metric));
          }
        });
    Sample latency = samples.get(Metric.REQUEST_LATENCY);
    long failed = count(Request.Outcome.FAILED);
    if (latency != null && failed > 0) {
      metrics.put(
          Metric.ADJ_REQUEST_LATENCY, latency.withFailures(Metric.ADJ_REQUEST_LATENCY, failed));
    }
    if (timeBase().servedSeconds() > 0) {
      addThroughputs(metrics, timeBase().servedSeconds());
    }
    return metrics;
  }

  private void addThroughputs(Map<Metric, Distribution> metrics, double seconds) {
    BiConsumer<Metric, Double> put =
        (metric, value) -> metrics.put(metric, Distribution.scalar(metric, value));
    put.accept(Metric.BENCHMARK_DURATION, seconds);
    // genai-perf counts empty replies here, and nowhere else.
    put.accept(
        Metric.REQUEST_THROUGHPUT,
        (count(Request.Outcome.OK) + count(Request.Outcome.EMPTY)) / seconds);
    Double input = total(metrics.get(Metric.INPUT_SEQUENCE_LENGTH));
    Double output = total(metrics.get(Metric.OUTPUT_SEQUENCE_LENGTH));
    if (input != null) {
      put.accept(Metric.INPUT_TOKEN_THROUGHPUT, input / seconds);
    }
    if (output != null) {
      put.accept(Metric.OUTPUT_TOKEN_THROUGHPUT, output / seconds);
    }
    if (input != null && output != null) {
      put.accept(Metric.TOTAL_TOKEN_THROUGHPUT, (input + output) / seconds);
    }
  }

  /** Unknown if some success has no length, rather than too low. */
  private @Nullable Double total(@Nullable Distribution lengths) {
    long ok = count(Request.Outcome.OK);
    return lengths == null || lengths.avg() == null || !Objects.equals(lengths.count(), ok)
        ? null
        : lengths.avg() * ok;
  }

  public List<Slice> slices() {
    return slicer.slices();
  }

  public Profile profile(boolean failuresRecorded) {
    Map<String, List<Double>> outlines = new TreeMap<>();
    for (Metric metric : OUTLINED) {
      Sample sample = samples.get(metric);
      if (sample != null) {
        outlines.put(metric.word(), sample.outline());
      }
    }
    return new Profile(timeline().steps(failuresRecorded), outlines);
  }

  /** Roughly how much of the heap this takes. */
  public long bytes() {
    long bytes =
        seen.bytes()
            + measuredPrompts.bytes()
            + 4 * warmupPrompts.bytes()
            + dated.timeline().bytes()
            + undated.timeline().bytes();
    // It is asked for with every batch, and a stream would take a fiftieth of a large check.
    for (Sample sample : samples.values()) {
      bytes += sample.bytes();
    }
    return bytes;
  }
}
