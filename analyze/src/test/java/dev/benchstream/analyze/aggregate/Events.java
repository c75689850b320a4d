package dev.benchstream.analyze.aggregate;

import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.event.RequestBuilder;
import dev.benchstream.schemas.event.RunEvent;
import dev.benchstream.schemas.metric.Distribution;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.run.Description;
import dev.benchstream.schemas.run.Plan;
import dev.benchstream.schemas.run.RequestCounts;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Summary;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import reactor.core.publisher.Flux;

/** Made-up events of one run. */
final class Events {
  static final long SECOND = 1_000_000_000L;
  static final long START = TestRuns.DAY_ZERO.getEpochSecond() * SECOND;
  static final Clock CLOCK =
      Clock.fixed(TestRuns.DAY_ZERO.plus(Duration.ofDays(1)), ZoneOffset.UTC);

  private Events() {}

  static Description describe(int concurrency) {
    return describe("aiperf", concurrency, Plan.UNKNOWN, Map.of());
  }

  static Description describe(String tool, int concurrency, Plan plan, Map<String, String> labels) {
    return new Description(
        "east",
        labels,
        tool,
        null,
        TestRuns.workload("acme/Demo-8B", concurrency),
        plan,
        null,
        Map.of(),
        false);
  }

  /** A success of 32 tokens, sent this many milliseconds into the run. */
  static RequestBuilder request(long id, double sentMillis, double latencyMillis) {
    long start = START + Math.round(sentMillis * 1e6);
    return new RequestBuilder(id)
        .span(start, start + Math.round(latencyMillis * 1e6))
        .set(Metric.REQUEST_LATENCY, latencyMillis)
        .set(Metric.TIME_TO_FIRST_TOKEN, latencyMillis / 5)
        .set(Metric.INTER_TOKEN_LATENCY, latencyMillis * 0.8 / 31)
        .set(Metric.INPUT_SEQUENCE_LENGTH, 1000)
        .set(Metric.OUTPUT_SEQUENCE_LENGTH, 32);
  }

  /** Eight users in a closed loop, with uneven latencies and a failure now and then. */
  static List<Request> closedLoop(long seed, int count) {
    Random random = new Random(seed);
    double[] free = new double[8];
    List<Request> requests = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      double latency = Math.round(400e3 * Math.exp(random.nextGaussian() / 4)) / 1e3;
      RequestBuilder request =
          request(i, free[i % 8], latency).gaps(new float[] {random.nextFloat() * 20, 10});
      requests.add((i > 8 && random.nextInt(50) == 0 ? request.failed("503") : request).build());
      free[i % 8] += latency + 0.01;
    }
    return requests;
  }

  static List<RunEvent> whole(
      String id, Description description, List<Request> requests, int batchSize) {
    List<RunEvent> events = new ArrayList<>(List.of(new RunEvent.Started(id, description, false)));
    for (int from = 0; from < requests.size(); from += batchSize) {
      events.add(
          new RunEvent.Requests(
              id, requests.subList(from, Math.min(requests.size(), from + batchSize)), List.of()));
    }
    events.add(
        new RunEvent.Finished(
            id,
            description,
            null,
            requests.stream().map(Request::id).distinct().count(),
            List.of()));
    return events;
  }

  static Run run(Description description, List<Request> requests, Summary summary) {
    return run(
        List.of(
            new RunEvent.Requests("r", requests, List.of()),
            new RunEvent.Finished("r", description, summary, null, List.of())));
  }

  static Run run(List<RunEvent> events) {
    return Aggregator.aggregate(Flux.fromIterable(events), Aggregator.memoryBudget(), CLOCK)
        .single()
        .block();
  }

  static Summary summary(Long ok, Long failed, Map<Metric, Double> averages) {
    Map<String, Distribution> metrics = new HashMap<>();
    averages.forEach(
        (metric, value) -> metrics.put(metric.word(), Distribution.scalar(metric, value)));
    return new Summary(
        "fingerprint",
        metrics,
        new RequestCounts(ok, failed, failed == null ? null : 0L, null),
        Map.of(),
        false,
        false);
  }
}
