package dev.benchstream.analyze.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.event.RequestBuilder;
import dev.benchstream.schemas.event.RunEvent;
import dev.benchstream.schemas.event.Window;
import dev.benchstream.schemas.metric.Distribution;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Stat;
import dev.benchstream.schemas.run.Activity;
import dev.benchstream.schemas.run.Profile;
import dev.benchstream.schemas.run.RequestCounts;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Summary;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class StatisticsTest {
  private static double naivePercentile(double[] values, int percent) {
    double[] sorted = Arrays.stream(values).sorted().toArray();
    double rank = (sorted.length - 1) * percent / 100.0;
    return sorted[(int) rank] + (sorted[(int) Math.ceil(rank)] - sorted[(int) rank]) * (rank % 1);
  }

  private static double[] latencies(Stream<Request> requests) {
    return requests
        .filter(request -> request.outcome() == Request.Outcome.OK)
        .mapToDouble(Request::requestLatency)
        .toArray();
  }

  private static void assertEqualsNaive(
      Distribution actual, double[] values, double percentileTolerance) {
    double mean = Arrays.stream(values).sum() / values.length;
    assertThat(actual.count()).isEqualTo(values.length);
    assertThat(actual.avg()).isCloseTo(mean, within(1e-6));
    assertThat(actual.std())
        .isCloseTo(
            Math.sqrt(
                Arrays.stream(values).map(v -> (v - mean) * (v - mean)).sum() / values.length),
            within(1e-6));
    assertThat(actual.min()).isEqualTo(naivePercentile(values, 0));
    assertThat(actual.max()).isEqualTo(naivePercentile(values, 100));
    for (Stat stat : Stat.PERCENTILES) {
      assertThat(actual.get(stat))
          .isCloseTo(
              naivePercentile(values, stat.percent()), withinPercentage(percentileTolerance));
    }
  }

  @Property(seed = "1", tries = 100)
  void finalStatisticsEqualANaiveReference(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 300) int count) {
    List<Request> requests = Events.closedLoop(seed, count);

    Distribution latency =
        Events.run(Events.describe(8), requests, null).metrics().get("request_latency");

    assertEqualsNaive(latency, latencies(requests.stream()), 1e-9);
    assertThat(latency.approximate()).isNull();
  }

  @Property(seed = "2", tries = 100)
  void orderBatchesAndRepeatsChangeNothing(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 90) int batchSize) {
    List<Request> requests = Events.closedLoop(seed, 150);
    List<Request> jumbled = new ArrayList<>(requests);
    jumbled.addAll(requests.subList(20, 70));
    Collections.shuffle(jumbled, new Random(seed));

    assertThat(Events.run(Events.whole("r", Events.describe(8), jumbled, batchSize)))
        .isEqualTo(Events.run(Events.whole("r", Events.describe(8), requests, 150)));
  }

  @Test
  void pastTheLimitPercentilesAreCloseAndMarkedAndOrderStillChangesNothing() {
    Random random = new Random(3);
    List<Request> requests = new ArrayList<>();
    for (int id = 0; id < 600; id++) {
      float[] gaps = new float[1000];
      for (int i = 0; i < gaps.length; i++) {
        gaps[i] = (float) Math.exp(random.nextGaussian() + 2) - 1;
      }
      requests.add(Events.request(id, id, 100).gaps(gaps).build());
    }
    double[] all =
        requests.stream()
            .map(request -> request.interChunkLatency().millis())
            .flatMapToDouble(gaps -> IntStream.range(0, gaps.length).mapToDouble(i -> gaps[i]))
            .sorted()
            .toArray();

    Distribution gaps =
        Events.run(Events.describe(8), requests, null).metrics().get("inter_chunk_latency");
    Collections.reverse(requests);

    assertThat(gaps.approximate()).isTrue();
    assertEqualsNaive(gaps, all, 0.1);
    assertThat(Events.run(Events.describe(8), requests, null).metrics().get("inter_chunk_latency"))
        .isEqualTo(gaps);
  }

  @Property(seed = "4", tries = 20)
  void windowsAreWithinOnePercentWhateverTheOrder(
      @ForAll long seed, @ForAll @IntRange(min = 1500, max = 5000) int count) {
    List<Request> requests = Events.closedLoop(seed, count);
    Collections.shuffle(requests, new Random(seed));
    OpenRun run = new OpenRun("r", Long.MAX_VALUE);
    for (RunEvent event : Events.whole("r", Events.describe(8), requests, 700)) {
      run.accept(event);
      run.window(Events.CLOCK.instant(), false);
    }
    Window window = run.window(Events.CLOCK.instant(), true);

    long end = requests.stream().mapToLong(Request::endNanos).max().orElseThrow();
    assertActivity(window.last10s(), requests, end - 10 * Events.SECOND, end);
    assertActivity(window.last60s(), requests, end - 60 * Events.SECOND, end);
    assertActivity(window.soFar(), requests, Events.START, end);
  }

  private static void assertActivity(Activity actual, List<Request> all, long from, long to) {
    List<Request> ended = all.stream().filter(request -> request.endNanos() > from).toList();
    double[] latencies = latencies(ended.stream());
    double seconds = (to - from) / 1e9;
    assertThat(actual.requestRate()).isCloseTo(latencies.length / seconds, within(1e-9));
    // Up to eight requests made some of their tokens before the span.
    assertThat(actual.tokenRate())
        .isBetween(32 * (latencies.length - 8) / seconds, 32.001 * latencies.length / seconds);
    assertThat(actual.errorRate())
        .isCloseTo(100.0 * (ended.size() - latencies.length) / ended.size(), within(1e-9));
    assertThat(actual.inFlight())
        .isCloseTo(
            ended.stream().mapToLong(r -> r.endNanos() - Math.max(from, r.startNanos())).sum()
                / 1e9
                / seconds,
            withinPercentage(0.01));
    assertThat(actual.requestLatency().p50())
        .isCloseTo(naivePercentile(latencies, 50), withinPercentage(1));
    assertThat(actual.requestLatency().p99())
        .isCloseTo(naivePercentile(latencies, 99), withinPercentage(1));
    assertThat(actual.timeToFirstToken().p90())
        .isCloseTo(naivePercentile(latencies, 90) / 5, withinPercentage(1));
  }

  @Test
  void tokenThroughputIsUnknownWhenSomeLengthsAre() {
    Request uncounted =
        new RequestBuilder(2)
            .span(Events.START, Events.START + Events.SECOND)
            .set(Metric.REQUEST_LATENCY, 1000)
            .build();

    assertThat(
            Events.run(
                    Events.describe(2),
                    List.of(Events.request(1, 0, 1000).build(), uncounted),
                    null)
                .metrics())
        .containsKey("request_throughput")
        .doesNotContainKey("output_token_throughput");
  }

  @Test
  void absurdMeasurementsAreUnknownRatherThanInfinite() {
    List<Request> requests =
        Stream.of(1.7e308, 1.6e308, 100.0)
            .map(
                millis ->
                    new RequestBuilder(millis.hashCode())
                        .set(Metric.REQUEST_LATENCY, millis)
                        .build())
            .toList();

    assertThat(
            Events.run(Events.describe(1), requests, null).value(Metric.REQUEST_LATENCY, Stat.AVG))
        .isEqualTo(100);
  }

  @Test
  void theTimelineAccountsForEveryRequest() {
    OpenRun run = new OpenRun("r", Long.MAX_VALUE);
    Events.whole("r", Events.describe(8), Events.closedLoop(5, 2000), 500).forEach(run::accept);

    Profile profile = run.close(Events.CLOCK.instant(), true).profile();

    assertThat(profile.timeline()).hasSize(60);
    assertThat(profile.timeline().stream().mapToLong(step -> step.activity().requests()).sum())
        .isEqualTo(2000);
    assertThat(profile.timeline().get(20).activity().inFlight()).isCloseTo(8, within(0.01));
    assertThat(profile.quantiles().get("request_latency")).hasSize(101).isSorted();
  }

  @Test
  void failuresCountAsEndlessBesideTheSurvivorsFigures() {
    List<Request> requests =
        IntStream.range(0, 100)
            .mapToObj(
                i ->
                    i < 90
                        ? Events.request(i, 0, 100).build()
                        : new RequestBuilder(i).failed("503").build())
            .toList();

    Run run = Events.run(Events.describe(90), requests, null);

    assertThat(run.requests()).isEqualTo(new RequestCounts(90L, 10L, 0L, null));
    assertThat(run.value(Metric.REQUEST_ERROR_RATE, Stat.AVG)).isEqualTo(10);
    assertThat(run.value(Metric.REQUEST_LATENCY, Stat.P50)).isEqualTo(100);
    assertThat(run.value(Metric.ADJ_REQUEST_LATENCY, Stat.P90)).isEqualTo(100);
    assertThat(run.value(Metric.ADJ_REQUEST_LATENCY, Stat.P95)).isNull();
  }

  @Test
  void throughputIsTheToolsOwnWhenItGaveOneAndElseOverTheSpanOfTheRecords() {
    List<Request> requests =
        List.of(
            Events.request(1, 0, 1000).build(),
            Events.request(2, 1000, 1000).build(),
            Events.request(3, -500, 100).warmup(true).build());
    Summary summary = Events.summary(2L, 0L, Map.of(Metric.OUTPUT_TOKEN_THROUGHPUT, 31.5));

    Run alone = Events.run(Events.describe(1), requests, null);

    assertThat(alone.value(Metric.OUTPUT_TOKEN_THROUGHPUT, Stat.AVG)).isEqualTo(32);
    assertThat(alone.requests().warmup()).isEqualTo(1);
    assertThat(alone.time()).isEqualTo(TestRuns.DAY_ZERO);
    assertThat(
            Events.run(Events.describe(1), requests, summary)
                .value(Metric.OUTPUT_TOKEN_THROUGHPUT, Stat.AVG))
        .isEqualTo(31.5);
  }
}
