package dev.benchstream.analyze.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.event.RequestBuilder;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Stat;
import dev.benchstream.schemas.run.Description;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Plan;
import dev.benchstream.schemas.run.RequestCounts;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Summary;
import dev.benchstream.schemas.run.Validity;
import dev.benchstream.schemas.run.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SoundnessTest {
  private static final Plan ENFORCED = new Plan(null, null, true, false);

  private static List<Request> together(int count, UnaryOperator<RequestBuilder> change) {
    return IntStream.range(0, count)
        .mapToObj(i -> change.apply(Events.request(i, 0, 1000)).build())
        .toList();
  }

  private static void assertFinding(Run run, Validity validity, String code, String words) {
    assertThat(run.validity()).as("%s", run.findings()).isEqualTo(validity);
    assertThat(run.findings())
        .filteredOn(finding -> finding.code().equals(code))
        .singleElement()
        .extracting(Finding::message)
        .asString()
        .contains(words);
  }

  @Test
  void aHealthyRunHasNoFindings() {
    assertThat(Events.run(Events.describe(100), together(100, request -> request), null).findings())
        .isEmpty();
  }

  @Test
  void tenRequestsCannotReachConcurrency256() {
    Run run = Events.run(Events.describe(256), together(10, request -> request), null);

    assertFinding(run, Validity.INVALID, "load_not_reached", "peak 10 of 256");
    assertFinding(run, Validity.INVALID, "too_few_for_p99", "10 requests");
    assertFinding(
        Events.run(
            Events.describe(256),
            List.of(),
            Events.summary(10L, 0L, Map.of(Metric.REQUEST_LATENCY, 1000.0))),
        Validity.INVALID,
        "load_not_reached",
        "10 requests cannot reach concurrency 256");
  }

  @Test
  void manyRequestsOneAfterAnotherDoNotReachItEitherUnlessTheyIdleByDesign() {
    IntFunction<List<Request>> inTurn =
        turn ->
            IntStream.range(0, 200)
                .mapToObj(i -> Events.request(i, i * 100, 100).prompt(null, turn).build())
                .toList();

    assertFinding(
        Events.run(Events.describe(8), inTurn.apply(0), null),
        Validity.INVALID,
        "load_not_reached",
        "peak 1 of 8");
    assertFinding(
        Events.run(Events.describe(8), inTurn.apply(1), null),
        Validity.VALID,
        "load_idles",
        "peak 1 of 8");
  }

  @Test
  void requestsCancelledAtOnceDoNotCountAgainstTheLoad() {
    List<Request> requests = new ArrayList<>(together(80, request -> request));
    for (int id = 1000; id < 1020; id++) {
      requests.add(Events.request(id, -1, 0).outcome(Request.Outcome.CANCELLED).build());
    }

    assertFinding(
        Events.run(Events.describe(100), requests, null),
        Validity.VALID,
        "load_idles",
        "peak 80 of 100");
  }

  @Test
  void moreLoadThanConfiguredWarns() {
    assertFinding(
        Events.run(Events.describe(8), together(64, request -> request), null),
        Validity.VALID,
        "load_exceeded",
        "peak 64 of 8");
  }

  @Test
  void shortRepliesAreInvalidOnlyWhenTheLengthWasEnforced() {
    Function<Plan, Run> asking1024 =
        plan ->
            Events.run(
                new Description(
                    "east",
                    Map.of(),
                    "aiperf",
                    null,
                    new Workload(
                        "m",
                        "chat",
                        true,
                        Workload.Load.CONCURRENCY,
                        4,
                        null,
                        512.0,
                        1024.0,
                        null,
                        null),
                    plan,
                    null,
                    Map.of(),
                    false),
                together(4, request -> request.set(Metric.OUTPUT_SEQUENCE_LENGTH, 300)),
                null);

    assertFinding(asking1024.apply(ENFORCED), Validity.INVALID, "short_outputs", "29% of the 1024");
    assertFinding(
        asking1024.apply(Plan.UNKNOWN), Validity.VALID, "output_shortfall", "not enforced");
    assertThat(asking1024.apply(ENFORCED).workload().outputTokens())
        .as("the series keeps its identity")
        .isEqualTo(1024);
  }

  private static Run warmedUp(String cache, boolean countsCachedTokens) {
    List<Request> requests = new ArrayList<>();
    for (int i = 0; i < 12; i++) {
      long prompt = i < 4 ? i : i - 4;
      RequestBuilder request =
          Events.request(i, i < 4 ? -2000 : 0, 1000).warmup(i < 4).prompt(prompt, 0);
      requests.add(
          (countsCachedTokens
                  ? request.set(
                      Metric.USAGE_PROMPT_CACHE_READ_TOKENS, i >= 4 && prompt < 4 ? 1000 : 0)
                  : request)
              .build());
    }
    return Events.run(
        Events.describe("aiperf", 8, Plan.UNKNOWN, Map.of("cache", cache)), requests, null);
  }

  @Test
  void cacheHitsSpoilAColdRunButOnlyCountsCanProveThem() {
    assertThat(warmedUp("cold", true).requests().ok()).isEqualTo(8);
    assertFinding(warmedUp("cold", true), Validity.INVALID, "cache_reuse", "50.0%");
    assertFinding(warmedUp("cold", false), Validity.VALID, "warmup_overlap", "4 warm-up prompts");
    assertFinding(
        warmedUp("cold", false), Validity.VALID, "cache_unknown", "no cached-token counts");
    assertThat(warmedUp("warm", true).validity()).isEqualTo(Validity.VALID);
  }

  @Test
  void aRunInWhichEverythingFailedHasNoSpeed() {
    Run run = Events.run(Events.describe(8), together(8, request -> request.failed("503")), null);

    assertFinding(run, Validity.INVALID, "all_failed", "None of 8 requests succeeded (8 x 503)");
    assertThat(run.metrics()).containsOnlyKeys("request_error_rate");
  }

  @Test
  void successesWithoutContentOrWithImpossibleTimingsAreInvalid() {
    assertFinding(
        Events.run(
            Events.describe(8),
            together(8, request -> request.set(Metric.OUTPUT_SEQUENCE_LENGTH, 0)),
            null),
        Validity.INVALID,
        "empty_responses",
        "8 of 8");
    assertFinding(
        Events.run(
            Events.describe(8),
            together(8, request -> request.set(Metric.TIME_TO_FIRST_TOKEN, 2000)),
            null),
        Validity.INVALID,
        "empty_responses",
        "8 of 8");
    assertFinding(
        Events.run(
            Events.describe(8),
            List.of(),
            Events.summary(8L, 0L, Map.of(Metric.REQUEST_LATENCY, 0.0))),
        Validity.INVALID,
        "empty_responses",
        "latency of 0 ms");
  }

  @Test
  void intendedCancellationsAreNotFailures() {
    List<Request> requests = new ArrayList<>(together(8, request -> request));
    requests.add(Events.request(9, 1000, 1).outcome(Request.Outcome.CANCELLED).build());

    Run run = Events.run(Events.describe(8), requests, null);

    assertThat(run.requests()).isEqualTo(new RequestCounts(8L, 0L, 1L, null));
    assertThat(run.value(Metric.REQUEST_ERROR_RATE, Stat.AVG)).isZero();
  }

  @Test
  void genaiPerfHasNoErrorRateAndItsDroppedRepliesCountAsLoad() {
    Run run =
        Events.run(
            Events.describe("genai-perf", 250, ENFORCED, Map.of()),
            List.of(),
            Events.summary(
                100L,
                null,
                Map.of(
                    Metric.REQUEST_THROUGHPUT,
                    10.0,
                    Metric.OUTPUT_TOKEN_THROUGHPUT,
                    20.0,
                    Metric.OUTPUT_SEQUENCE_LENGTH,
                    10.0)));

    assertFinding(run, Validity.VALID, "empty_replies_dropped", "80.0%");
    assertThat(run.requests().failed()).isNull();
    assertThat(run.metrics()).doesNotContainKey("request_error_rate");
  }

  @Test
  void aSummaryThatIsNotTheRecordsLendsThemNoFigures() {
    Run fewer =
        Events.run(
            Events.describe(8),
            together(8, request -> request),
            Events.summary(9L, 0L, Map.of(Metric.OUTPUT_TOKEN_THROUGHPUT, 1.0)));
    Run slower =
        Events.run(
            Events.describe(8),
            together(8, request -> request),
            Events.summary(8L, 0L, Map.of(Metric.REQUEST_LATENCY, 900.0)));

    assertFinding(fewer, Validity.INCOMPLETE, "records_disagree", "8 successes, the summary 9");
    assertThat(fewer.value(Metric.OUTPUT_TOKEN_THROUGHPUT, Stat.AVG)).isEqualTo(256);
    assertFinding(slower, Validity.INCOMPLETE, "records_disagree", "1000 ms, the summary's 900 ms");
  }

  @Test
  void aStoppedRunIsIncompleteRatherThanShortOfLoad() {
    Summary stopped =
        new Summary("f", Map.of(), new RequestCounts(3L, 0L, 0L, null), Map.of(), true, false);

    assertFinding(
        Events.run(Events.describe(8), together(3, request -> request), stopped),
        Validity.INCOMPLETE,
        "cancelled",
        "stopped before its end");
    assertFinding(
        Events.run(
            Events.describe("aiperf", 8, new Plan(200L, null, false, false), Map.of()),
            together(8, request -> request),
            null),
        Validity.INCOMPLETE,
        "truncated",
        "8 of 200 planned");
  }
}
