package dev.benchstream.bench;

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
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/**
 * A fleet's history. Each night has a run of each of 1,000 series, in sweeps of ten, on ten pools
 * of seven nodes. A twentieth of the sweeps lose 10% at night 71.
 *
 * @param model a real run, as a server stored it
 * @param last the number of the latest night, which was yesterday
 */
record Nights(Run model, int last) {
  static final int SERIES = 1_000;

  static Run model(Bench bench, Bench.Served server) throws Exception {
    new PublishBenchmark(bench, server).toVerdict(bench.run(1_000), 1_000);
    String id = server.api().get("/api/v1/runs").at("/runs/0/id").asText();
    return Json.MAPPER.convertValue(server.api().get("/api/v1/runs/" + id), Run.class);
  }

  /** Another twentieth is 20% slower in the last night. */
  List<Run> night(int night) {
    Random random = new Random(night);
    return IntStream.range(0, SERIES)
        .mapToObj(
            series -> {
              int group = series / 10 % 20;
              double level = group == 0 && night > 70 ? 0.9 : group == 1 && night == last ? 0.8 : 1;
              return run(
                  series,
                  night,
                  Duration.ofDays(last + 1L - night),
                  level + random.nextGaussian() / 100);
            })
        .toList();
  }

  Run run(int series, int night, Duration ago, double speed) {
    String id = Ids.of(series + "/" + night);
    Map<String, Distribution> metrics = new HashMap<>(model.metrics());
    metrics.put(
        Metric.OUTPUT_TOKEN_THROUGHPUT.word(),
        Distribution.scalar(Metric.OUTPUT_TOKEN_THROUGHPUT, 1000 * speed));
    return new Run(
        id,
        "c" + series / 100,
        Map.of(
            "commit",
            Ids.of("" + night),
            "image",
            "v1",
            "rack",
            "r" + series / 10 % 10,
            "node",
            "n" + (series / 10 + night) % 7),
        model.tool(),
        null,
        model.time().minus(ago).plusSeconds(series),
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

  static void send(Sender sender, List<Run> runs) {
    runs.stream()
        .map(run -> sender.send(Codec.RUNS, run.id(), run, Map.of()))
        .toList()
        .forEach(CompletableFuture::join);
  }
}
