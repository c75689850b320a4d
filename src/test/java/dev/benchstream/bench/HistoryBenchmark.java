package dev.benchstream.bench;

import static org.awaitility.Awaitility.await;

import dev.benchstream.client.ApiClient;
import dev.benchstream.kafka.Sender;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.metric.Distribution;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.run.Provenance;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Validity;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.server.Drain;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;

/**
 * A server that holds 100 nights of 1,000 series in sweeps of ten, each run with its timeline. The
 * property {@code bench.nights} asks for more nights, whose runs then have no timeline.
 */
final class HistoryBenchmark {
  private static final int SERIES = 1_000;
  private static final int NIGHTS = Integer.getInteger("bench.nights", 100);

  private HistoryBenchmark() {}

  static void run(Bench bench) throws Exception {
    try (Bench.Served server = bench.serve()) {
      ApiClient api = server.api();
      Run model = model(bench, server);
      Bench.report(
          "storing and judging them", Bench.seconds(() -> fill(server, model, 0, NIGHTS)), "s");
      Bench.report(
          "a new build of every series",
          Bench.seconds(() -> fill(server, model, NIGHTS, NIGHTS + 1)),
          "s");
      Bench.report(
          "another, of which a twentieth is 20% slower",
          Bench.seconds(() -> fill(server, model, NIGHTS + 1, NIGHTS + 2)), "s");
      Bench.report("catalog", Files.size(server.data().resolve("catalog.db")) / 1e6, "MB");
      queries(api);

      server.process().signal("TERM");
      server.process().awaitExit();
      Bench.report(
          "restart to ready", Bench.seconds(() -> server.process().startServing(api)), "s");
      Bench.report(
          "then reviewing every series, in the background",
          Bench.seconds(() -> drain(server)),
          "s");

      server.process().kill();
      Bench.report(
          "restart to ready after SIGKILL",
          Bench.seconds(() -> server.process().startServing(api)),
          "s");
      // Rebuilding a larger one outlasts the wait for a server to start.
      if (NIGHTS > 100) {
        return;
      }
      server.process().kill();
      Files.delete(server.data().resolve("catalog.db"));
      Bench.report(
          "restart to ready with the catalog deleted",
          Bench.seconds(() -> server.process().startServing(api)),
          "s");
    }
  }

  /** A real run, as the server stored it. */
  static Run model(Bench bench, Bench.Served server) throws Exception {
    new PublishBenchmark(bench, server).toVerdict(bench.run(1_000), 1_000);
    String id = server.api().get("/api/v1/runs").at("/runs/0/id").asText();
    return Json.MAPPER.convertValue(server.api().get("/api/v1/runs/" + id), Run.class);
  }

  private static void queries(ApiClient api) throws Exception {
    String series = api.get("/api/v1/runs?cluster=c7&limit=1").at("/runs/0/series").asText();
    for (String query :
        List.of(
            "runs",
            "runs?limit=1000",
            "runs?cluster=c7&verdict=suspect",
            "runs?label=commit=none",
            "runs?label=image=v1",
            "runs?verdict=waived",
            "series?limit=1000",
            "series/ID",
            "series/ID/history?limit=1000",
            "incidents",
            "problems",
            "fleet",
            "/metrics")) {
      double[] seconds =
          Bench.medians(
              11,
              () -> {
                try (InputStream body =
                    api.stream(
                        (query.startsWith("/") ? "" : "/api/v1/") + query.replace("ID", series),
                        Map.of())) {
                  body.transferTo(OutputStream.nullOutputStream());
                }
              });
      Bench.report("GET " + query, seconds[0] * 1e3, "ms");
    }
  }

  private static void fill(Bench.Served server, Run model, int from, int until) {
    Random random = new Random(from);
    Run shape = NIGHTS > 100 ? model.withProfile(null) : model;
    try (Sender sender = new Sender(server.kafka())) {
      for (int night = from; night < until; night++) {
        List<CompletableFuture<Long>> sent = new ArrayList<>();
        for (int series = 0; series < SERIES; series++) {
          double level =
              series / 10 % 20 == 0 && night > 70
                  ? 0.9
                  : series / 10 % 20 == 1 && night > NIGHTS ? 0.8 : 1;
          Run run = variant(shape, series, night, level + random.nextGaussian() / 100);
          sent.add(sender.send(Codec.RUNS, run.id(), run, Map.of()));
        }
        sent.forEach(CompletableFuture::join);
      }
    }
    String last = "/api/v1/runs/" + variant(shape, SERIES - 1, until - 1, 1).id();
    await()
        .atMost(Duration.ofHours(1))
        .ignoreExceptions()
        .until(() -> server.api().get(last).get("verdict").isTextual());
    drain(server);
  }

  private static void drain(Bench.Served server) {
    await()
        .atMost(Duration.ofHours(1))
        .pollInterval(Duration.ofMillis(500))
        .ignoreExceptions()
        .until(
            () ->
                Drain.metric(server.api(), "benchstream_judge_in_charge") == 1
                    && Drain.metric(server.api(), "benchstream_judge_backlog_series") == 0);
    Drain.await(server.kafka(), server.api());
  }

  private static Run variant(Run model, int series, int night, double speed) {
    return variant(model, series, night, NIGHTS + 2 - night, Duration.ofDays(1), speed);
  }

  static Run variant(
      Run model, int series, int night, int nightsAgo, Duration spacing, double speed) {
    String id = Ids.of(series + "/" + night);
    Map<String, Distribution> metrics = new HashMap<>(model.metrics());
    metrics.put(
        Metric.OUTPUT_TOKEN_THROUGHPUT.word(),
        Distribution.scalar(Metric.OUTPUT_TOKEN_THROUGHPUT, 1000 * speed));
    return new Run(
        id,
        "c" + series / 100,
        Map.of("commit", Ids.of("" + night), "image", "v1", "node", "n" + (series + night) % 7),
        model.tool(),
        null,
        model.time().minus(spacing.multipliedBy(nightsAgo)).plusSeconds(series),
        TestRuns.workload("model-" + series / 10 % 10, 1 << (series % 10)),
        model.requests(),
        Map.of(),
        Validity.VALID,
        List.of(),
        metrics,
        List.of(),
        model.sources(),
        false,
        new Provenance(1_000, true, id + "r", id + "s", id + "f"),
        model.profile());
  }
}
