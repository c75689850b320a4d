package dev.benchstream.analyze.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.event.RequestBuilder;
import dev.benchstream.schemas.metric.Distribution;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Stat;
import dev.benchstream.schemas.run.Description;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Plan;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.run.Summary;
import dev.benchstream.schemas.run.Validity;
import dev.benchstream.schemas.run.Workload;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.commons.math3.distribution.GammaDistribution;
import org.apache.commons.math3.random.Well19937c;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Faults that leave a run's means looking good. */
class HiddenFaultsTest {
  private static final double HOUR_MILLIS = 3_600_000;
  private static final Plan ENFORCED = new Plan(null, null, true, false);

  private static List<Request> requests(int count, IntFunction<RequestBuilder> request) {
    return IntStream.range(0, count).mapToObj(i -> request.apply(i).build()).toList();
  }

  /** Eight users whose requests take 4 s: 2 a second, without a pause. */
  private static RequestBuilder looped(int i, double pauseMillis, double shiftMillis) {
    int round = i / 8;
    return Events.request(i, round * (4000 + pauseMillis) + (i % 8) * 500 + shiftMillis, 4000);
  }

  private static Description paced(String tool, double rate, Map<String, String> labels) {
    Workload workload =
        new Workload(
            "m", "chat", true, Workload.Load.REQUEST_RATE, null, rate, null, null, null, null);
    return new Description(
        "east", labels, tool, null, workload, Plan.UNKNOWN, null, Map.of(), false);
  }

  private static Description startingAt(Instant time) {
    return new Description(
        "east",
        Map.of(),
        "aiperf",
        null,
        TestRuns.workload("m", 8),
        Plan.UNKNOWN,
        time,
        Map.of("time", new Source(Source.Kind.FILE, "start_time")),
        false);
  }

  private static Summary with(Summary summary, String key, Map<Stat, Double> stats) {
    Map<String, Distribution> metrics = new HashMap<>(summary.metrics());
    metrics.put(key, Distribution.of(Metric.REQUEST_LATENCY, null, stats));
    return new Summary("f", metrics, summary.requests(), Map.of(), false, false);
  }

  /** Replies of 32 tokens at 10 ms each. */
  private static Summary served(long count, double seconds, double firstTokenMillis) {
    return Events.summary(
        count,
        0L,
        Map.of(
            Metric.BENCHMARK_DURATION,
            seconds,
            Metric.REQUEST_THROUGHPUT,
            count / seconds,
            Metric.TIME_TO_FIRST_TOKEN,
            firstTokenMillis,
            Metric.INTER_TOKEN_LATENCY,
            10.0,
            Metric.OUTPUT_SEQUENCE_LENGTH,
            32.0));
  }

  private static void assertOnly(Run run, Validity validity, String code, String words) {
    assertThat(run.findings()).extracting(Finding::code).containsExactly(code);
    assertThat(run.findings().get(0).message()).contains(words);
    assertThat(run.validity()).isEqualTo(validity);
  }

  @Test
  void aRateThatWasNeverSentOnlyWarns() {
    Run run = Events.run(paced("aiperf", 100, Map.of()), requests(400, i -> looped(i, 0, 0)), null);

    assertOnly(run, Validity.VALID, "rate_not_sent", "Only 2 of the 100 req/s");
  }

  @Test
  void aBacklogShowsInRecordsAndInASummary() {
    List<Request> queued =
        requests(
            400,
            i ->
                Events.request(i, 100.0 * i, 1000 + 100.0 * i)
                    .set(Metric.TIME_TO_FIRST_TOKEN, 100 + 100.0 * i));

    assertOnly(
        Events.run(paced("aiperf", 10, Map.of()), queued, null),
        Validity.VALID,
        "rate_not_served",
        "4.95 of the 10");
    assertOnly(
        Events.run(paced("vllm", 10, Map.of()), List.of(), served(108, 200, 90_000)),
        Validity.VALID,
        "rate_not_served",
        "0.54 of the 10");
  }

  @ParameterizedTest
  @CsvSource({"1,''", "0.2,gamma 0.2"})
  void theLuckOfRandomArrivalsIsNoFinding(double shape, String arrival) {
    GammaDistribution waits = new GammaDistribution(new Well19937c(7), shape, 2000 / shape);
    Description description = paced("aiperf", 0.5, Map.of("workload.arrival", arrival));
    for (int night = 0; night < 100; night++) {
      double[] sent = waits.sample(100);
      Arrays.parallelPrefix(sent, Double::sum);

      assertThat(
              Events.run(description, requests(100, i -> Events.request(i, sent[i], 5000)), null)
                  .findings())
          .isEmpty();
    }
  }

  @Test
  void aConcurrencyMustBeHeldAfterTheOpeningBurst() {
    IntFunction<List<Request>> pausing =
        pause ->
            requests(400, i -> Events.request(i, (4000.0 + pause) * Math.floorDiv(i, 8), 4000));

    assertThat(Events.run(Events.describe(8), pausing.apply(100), null).findings()).isEmpty();
    assertOnly(
        Events.run(Events.describe(8), pausing.apply(2400), null),
        Validity.VALID,
        "load_not_held",
        "5 of 8");
    assertOnly(
        Events.run(Events.describe(8), pausing.apply(12_000), null),
        Validity.INVALID,
        "load_not_reached",
        "2 of 8");
  }

  @Test
  void aSummaryShowsItsPeakAndItsMeanInFlight() {
    Summary slow = served(400, 80, 90);

    assertOnly(
        Events.run(Events.describe(8), List.of(), slow), Validity.VALID, "load_not_held", "2 of 8");
    assertOnly(
        Events.run(
            Events.describe(64), List.of(), with(slow, "peak_in_flight", Map.of(Stat.AVG, 8.0))),
        Validity.INVALID,
        "load_not_reached",
        "peak 8 of 64");
  }

  @Test
  void aShareOfRepliesCutShortIsFoundBehindAGoodMean() {
    Description enforced = Events.describe("aiperf", 8, ENFORCED, Map.of());
    IntFunction<List<Request>> cutting =
        every ->
            requests(
                400,
                i -> looped(i, 0, 0).set(Metric.OUTPUT_SEQUENCE_LENGTH, i % every == 0 ? 3 : 32));
    Summary summary =
        with(
            served(400, 20, 90),
            "output_sequence_length",
            Map.of(Stat.AVG, 29.5, Stat.P5, 3.0, Stat.P10, 32.0));

    assertOnly(
        Events.run(enforced, cutting.apply(12), null),
        Validity.INVALID,
        "short_outputs",
        "At least 8%");
    assertOnly(
        Events.run(enforced, cutting.apply(40), null),
        Validity.VALID,
        "output_shortfall",
        "At least 2%");
    assertOnly(
        Events.run(enforced, List.of(), summary), Validity.INVALID, "short_outputs", "At least 5%");
    assertThat(Events.run(Events.describe(8), cutting.apply(12), null).findings()).isEmpty();
  }

  @Test
  void aSummarysPercentilesShowEmptyReplies() {
    Summary summary = served(400, 20, 90);

    assertOnly(
        Events.run(
            Events.describe(8),
            List.of(),
            with(summary, "time_to_first_token", Map.of(Stat.AVG, 40.0, Stat.P50, 0.0))),
        Validity.INVALID,
        "empty_responses",
        "median time to first token is 0");
    assertOnly(
        Events.run(
            Events.describe(8),
            List.of(),
            with(summary, "output_sequence_length", Map.of(Stat.AVG, 30.0, Stat.P5, 0.0))),
        Validity.INVALID,
        "empty_responses",
        "no token in at least 5.0%");
  }

  @Test
  void claimedTokensMustBeInTheTextOrInTheChunks() {
    Summary claimed = with(served(400, 20, 90), "retokenized_length", Map.of(Stat.AVG, 3.0));

    assertOnly(
        Events.run(
            Events.describe(8),
            List.of(),
            with(claimed, "inter_chunk_latency", Map.of(Stat.AVG, 155.0))),
        Validity.INVALID,
        "short_outputs",
        "claims 32 tokens a reply, but their text has 3");
    assertOnly(
        Events.run(
            Events.describe(8),
            List.of(),
            with(claimed, "inter_chunk_latency", Map.of(Stat.AVG, 10.0))),
        Validity.VALID,
        "tokens_unconfirmed",
        "reasoning");
  }

  @Test
  void tokensBunchedIntoChunksGetAWarning() {
    IntFunction<Run> inChunks =
        chunks -> {
          float[] gaps = new float[chunks - 1];
          Arrays.fill(gaps, 3200f / gaps.length);
          return Events.run(
              Events.describe(8), requests(400, i -> looped(i, 0, 0).gaps(gaps)), null);
        };

    assertOnly(inChunks.apply(4), Validity.VALID, "tokens_bunched", "about 8 tokens");
    assertThat(inChunks.apply(30).findings()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(doubles = {HOUR_MILLIS, -HOUR_MILLIS, 60_000})
  void aClockThatStepsFalsifiesNeitherThroughputNorDate(double stepMillis) {
    List<Request> stepped = requests(400, i -> looped(i, 0, i < 100 ? 0 : stepMillis));
    Summary misled =
        Events.summary(400L, 0L, Map.of(Metric.REQUEST_THROUGHPUT, 0.1, Metric.GOODPUT, 0.05));

    for (Summary summary : Arrays.asList(null, misled)) {
      Run run = Events.run(startingAt(TestRuns.DAY_ZERO), stepped, summary);

      assertOnly(run, Validity.VALID, "clock_stepped", "jump by");
      assertThat(run.time()).isEqualTo(TestRuns.DAY_ZERO);
      assertThat(run.value(Metric.REQUEST_THROUGHPUT, Stat.AVG))
          .isCloseTo(400 / 203.5, within(1e-6));
      assertThat(run.value(Metric.OUTPUT_TOKEN_THROUGHPUT, Stat.AVG))
          .isCloseTo(32 * 400 / 203.5, within(1e-6));
    }
  }

  @Test
  void soDoesOneRequestStampedZero() {
    Run run =
        Events.run(
            Events.describe(8),
            requests(400, i -> i == 7 ? looped(i, 0, 0).span(0, Events.START) : looped(i, 0, 0)),
            null);

    assertOnly(run, Validity.VALID, "clock_stepped", "1 request is 0");
    assertThat(run.time()).isEqualTo(TestRuns.DAY_ZERO);
    assertThat(run.value(Metric.REQUEST_THROUGHPUT, Stat.AVG)).isCloseTo(400 / 203.5, within(1e-6));
  }

  @Test
  void aServerThatStallsIsNoStepOfTheClock() {
    List<Request> stalled =
        requests(
            100,
            i -> Events.request(i, 1000.0 * i + (i > 50 ? 600_000 : 0), i == 50 ? 601_000 : 1000));
    Run run = Events.run(Events.describe(1), stalled, null);

    assertThat(run.findings()).isEmpty();
    assertThat(run.value(Metric.BENCHMARK_DURATION, Stat.AVG)).isEqualTo(700);
  }

  @Test
  void aDateMustBeOneOnWhichTheRunCanHaveHappened() {
    Function<Instant, Run> dated =
        time -> Events.run(startingAt(time), List.of(), served(400, 20, 90));

    assertOnly(
        dated.apply(Instant.parse("2062-01-01T00:00:00Z")),
        Validity.VALID,
        "implausible_time",
        "after it arrived");
    assertOnly(
        dated.apply(Instant.parse("1970-01-02T00:00:00Z")),
        Validity.VALID,
        "implausible_time",
        "1970-01-02");
    assertThat(dated.apply(Events.CLOCK.instant().plus(Duration.ofHours(14))).findings()).isEmpty();
  }

  @Test
  void aCancelledRunIsNotAlsoSaidToDisagree() {
    Summary whole = served(390, 200, 800);
    Summary cancelled = new Summary("f", whole.metrics(), whole.requests(), Map.of(), true, false);

    assertOnly(
        Events.run(Events.describe(8), requests(400, i -> looped(i, 0, 0)), cancelled),
        Validity.INCOMPLETE,
        "cancelled",
        "stopped");
  }

  @Test
  void streamsThatEndInAnErrorFailEvenWhereTheSummaryCountsThem() {
    Run run =
        Events.run(
            Events.describe("genai-perf", 8, Plan.UNKNOWN, Map.of()),
            requests(400, i -> i % 10 == 0 ? looped(i, 0, 0).failed("unknown") : looped(i, 0, 0)),
            Events.summary(400L, null, Map.of(Metric.REQUEST_LATENCY, 3700.0)));

    assertOnly(run, Validity.VALID, "failed_requests", "40 requests failed, 10.0%");
  }

  @Test
  void aSettingGuessedAtTheStartGivesWayToTheSummary() {
    Description start =
        new Description(
            "east",
            Map.of("workload.images", "count=1", "workload.users", "4"),
            "aiperf",
            null,
            Workload.UNKNOWN,
            Plan.UNKNOWN,
            null,
            Map.of(
                "label.workload.images",
                new Source(Source.Kind.COMMAND, "-b"),
                "label.workload.users",
                new Source(Source.Kind.FLAG, "--label")),
            false);
    Description finish =
        new Description(
            "east",
            Map.of(),
            "aiperf",
            null,
            TestRuns.workload("m", 8),
            Plan.UNKNOWN,
            null,
            Map.of("load", new Source(Source.Kind.FILE, "phases")),
            false);

    assertThat(Descriptions.join(start, finish).labels()).containsOnlyKeys("workload.users");
  }
}
