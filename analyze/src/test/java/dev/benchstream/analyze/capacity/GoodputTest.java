package dev.benchstream.analyze.capacity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.analyze.policy.Slo;
import dev.benchstream.analyze.stats.RunStatistics;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.event.RequestBuilder;
import dev.benchstream.schemas.event.RunEvent;
import dev.benchstream.schemas.metric.Distribution;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.run.Run;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class GoodputTest {
  private static final RequestLimits LIMITS =
      limits("time_to_first_token.p95<500ms", "output_token_throughput_per_user.p10>=40");

  private static RequestLimits limits(String... slos) {
    return new RequestLimits(Stream.of(slos).map(Slo::parse).toList());
  }

  private static Run runOf(List<Request> requests) {
    RunStatistics statistics = new RunStatistics();
    requests.forEach(statistics::add);
    Run run = TestRuns.run("r").requests(statistics.count(Request.Outcome.OK), 0).build();
    Map<String, Distribution> metrics = new TreeMap<>();
    statistics.metrics().forEach((metric, stats) -> metrics.put(metric.word(), stats));
    return run.edit()
        .labels(Map.of())
        .findings(List.of())
        .metrics(metrics)
        .profile(statistics.profile(true))
        .build();
  }

  private static Bounds counted(RequestLimits limits, List<Request> requests) {
    GoodRequests good = new GoodRequests(limits);
    good.accept(new RunEvent.Requests("r", requests, List.of()));
    return good.shareOf(runOf(requests));
  }

  private static RequestBuilder request(int id, double firstToken, double perUser) {
    return new RequestBuilder(id)
        .set(Metric.TIME_TO_FIRST_TOKEN, firstToken)
        .set(Metric.OUTPUT_TOKEN_THROUGHPUT_PER_USER, perUser);
  }

  @Test
  void aRequestIsGoodIfItMeetsEveryLimit() {
    List<Request> requests =
        Stream.of(
                request(1, 100, 40),
                request(1, 100, 40),
                request(2, 500, 90),
                request(3, 100, 39),
                request(4, 100, Double.NaN),
                request(5, 100, 90).warmup(true),
                request(6, 100, 90).failed("503"))
            .map(RequestBuilder::build)
            .toList();

    assertThat(counted(LIMITS, requests)).isEqualTo(new Bounds(0.25, 0.25));
    assertThat(counted(limits("inter_token_latency.p99<20ms"), requests))
        .as("never measured")
        .isNull();
  }

  @Test
  void theLoosestSloOfAMetricIsItsLimit() {
    assertThat(
            limits(
                    "time_to_first_token.p50<200ms",
                    "time_to_first_token.p99<1s",
                    "request_error_rate<1",
                    "request_latency.std<5")
                .limits())
        .hasToString("[time_to_first_token<1000ms]");
  }

  @Property(seed = "1", tries = 300)
  void whatQuantilesTellHoldsWhatCountingGives(@ForAll long seed) {
    Random random = new Random(seed);
    double scale = 100 + 600 * random.nextDouble();
    List<Request> requests =
        IntStream.range(0, 1 + random.nextInt(400))
            .mapToObj(
                id ->
                    request(
                            id,
                            50 * Math.rint(scale * Math.exp(random.nextGaussian() / 2) / 50),
                            id % 50 == 9 ? Double.NaN : 50 + 8 * random.nextGaussian())
                        .build())
            .toList();
    Run run = runOf(requests);
    double truth = counted(LIMITS, requests).low();

    for (Run known : List.of(run, run.withProfile(null))) {
      Bounds share = LIMITS.shareByQuantiles(known);
      assertThat(truth).isBetween(share.low() - 1e-9, share.high() + 1e-9);
    }
    Bounds ofOneLimit = limits("time_to_first_token.p95<500ms").shareByQuantiles(run);
    assertThat(ofOneLimit.high() - ofOneLimit.low()).isLessThan(0.0101 + 1.0 / requests.size());
  }
}
