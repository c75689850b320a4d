package dev.benchstream.bench;

import static org.awaitility.Awaitility.await;

import dev.benchstream.client.ApiClient;
import dev.benchstream.kafka.Sender;
import dev.benchstream.schemas.Distribution;
import dev.benchstream.schemas.Ids;
import dev.benchstream.schemas.Metric;
import dev.benchstream.schemas.Provenance;
import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.Validity;
import dev.benchstream.schemas.avro.Codec;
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

/** A server that holds 100,000 runs in 1,000 series, each run with its timeline. */
final class HistoryBenchmark {
  private static final int SERIES = 1_000;
  private static final int NIGHTS = 100;

  private HistoryBenchmark() {}

  static void run(Bench bench) throws Exception {
    try (Bench.Served server = bench.serve()) {
      ApiClient api = server.api();
      new PublishBenchmark(bench, server).toVerdict(bench.run(1_000), 1_000);
      Run model =
          Json.MAPPER.convertValue(
              api.get("/api/v1/runs/" + api.get("/api/v1/runs").at("/runs/0/id").asText()),
              Run.class);
      Bench.report("storing and judging them", Bench.seconds(() -> fill(server, model)), "s");
      Bench.report("catalog", Files.size(server.data().resolve("catalog.db")) / 1e6, "MB");

      server.process().signal("TERM");
      server.process().awaitExit();
      Bench.report(
          "restart to ready", Bench.seconds(() -> server.process().startServing(api)), "s");
      Bench.report(
          "then reviewing every series, in the background",
          Bench.seconds(() -> Drain.await(server.kafka(), api)),
          "s");
      queries(api);

      server.process().kill();
      Bench.report(
          "restart to ready after SIGKILL",
          Bench.seconds(() -> server.process().startServing(api)),
          "s");
      server.process().kill();
      Files.delete(server.data().resolve("catalog.db"));
      Bench.report(
          "restart to ready with the catalog deleted",
          Bench.seconds(() -> server.process().startServing(api)),
          "s");
    }
  }

  private static void queries(ApiClient api) throws Exception {
    String series = api.get("/api/v1/runs?limit=1").at("/runs/0/series").asText();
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
            "incidents")) {
      double[] seconds =
          Bench.medians(
              11,
              () -> {
                try (InputStream body =
                    api.stream("/api/v1/" + query.replace("ID", series), Map.of())) {
                  body.transferTo(OutputStream.nullOutputStream());
                }
              });
      Bench.report("GET " + query, seconds[0] * 1e3, "ms");
    }
  }

  private static void fill(Bench.Served server, Run model) {
    Random random = new Random(1);
    try (Sender sender = new Sender(server.kafka())) {
      for (int series = 0; series < SERIES; series++) {
        List<CompletableFuture<Long>> sent = new ArrayList<>();
        for (int night = 0; night < NIGHTS; night++) {
          Run run =
              variant(
                  model,
                  series,
                  night,
                  (series % 20 == 0 && night > 70 ? 0.9 : 1) + random.nextGaussian() / 100);
          sent.add(sender.send(Codec.RUNS, run.id(), run, Map.of()));
        }
        sent.forEach(CompletableFuture::join);
      }
    }
    await()
        .atMost(Duration.ofMinutes(10))
        .until(
            () ->
                server
                    .api()
                    .get("/api/v1/runs?cluster=c99&model=model-9")
                    .at("/runs/0/verdict")
                    .isTextual());
    Drain.await(server.kafka(), server.api());
  }

  private static Run variant(Run model, int series, int night, double speed) {
    String id = Ids.of(series + "/" + night);
    Map<String, Distribution> metrics = new HashMap<>(model.metrics());
    metrics.put(
        Metric.OUTPUT_TOKEN_THROUGHPUT.word(),
        Distribution.scalar(Metric.OUTPUT_TOKEN_THROUGHPUT, 1000 * speed));
    return new Run(
        id,
        "c" + series % 100,
        Map.of("commit", Ids.of("" + night), "image", "v1", "node", "n" + night % 7),
        model.tool(),
        null,
        model.time().plus(Duration.ofDays(night)).plusSeconds(series),
        TestRuns.workload("model-" + series / 100, 64),
        model.requests(),
        Map.of(),
        Validity.VALID,
        List.of(),
        metrics,
        model.sources(),
        false,
        new Provenance(1_000, true, id + "r", id + "s", id + "f"),
        model.profile());
  }
}
