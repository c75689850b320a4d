package dev.benchstream.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.kafka.EmbeddedBroker;
import dev.benchstream.kafka.Sender;
import dev.benchstream.server.Drain;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A server that holds 10 {@link Nights} and then 100, each run with its timeline. */
final class HistoryBenchmark {
  private static final int FEW = 10;
  private static final int MANY = 100;

  private final Bench bench;
  private final Bench.Served server;
  private final Sender sender;
  private final Nights nights;
  private int stored;

  private HistoryBenchmark(Bench bench, Bench.Served server, Sender sender) throws Exception {
    this.bench = bench;
    this.server = server;
    this.sender = sender;
    nights = new Nights(Nights.model(bench, server), MANY + 2);
  }

  static void run(Bench bench) throws Exception {
    // Apart from the servers, so that it stays when one of them stops.
    try (EmbeddedBroker broker = EmbeddedBroker.start(bench.emptyFolder("broker"), 0);
        Bench.Served server = bench.serve("data", broker.bootstrap());
        Sender sender = new Sender(server.kafka())) {
      new HistoryBenchmark(bench, server, sender).measure();
    } finally {
      bench.emptyFolder("broker");
    }
  }

  private void measure() throws Exception {
    double storing = Bench.seconds(() -> storeUntil(FEW));
    Map<String, Double> few = outages();
    storing += Bench.seconds(() -> storeUntil(MANY));
    Bench.report("storing and judging 100,000 runs", storing, "s");
    Bench.report("catalog", Files.size(server.data().resolve("catalog.db")) / 1e6, "MB");
    outages()
        .forEach(
            (what, many) ->
                Bench.compare(what, "10,000 runs", few.get(what), "100,000", many, "s"));
    Bench.report("a new build of every series", Bench.seconds(() -> storeUntil(stored + 1)), "s");
    Bench.report(
        "another, of which a twentieth is 20% slower",
        Bench.seconds(() -> storeUntil(stored + 1)), "s");
    queries();
    exports();
  }

  private void storeUntil(int night) {
    for (; stored < night; stored++) {
      Nights.send(sender, nights.night(stored));
    }
    server.drain();
  }

  /** Each lasts until the judge has nothing left to do. The last adds a night. */
  private Map<String, Double> outages() throws Exception {
    Map<String, Double> seconds = new LinkedHashMap<>();
    server.stop();
    seconds.put("restart with nothing new", Bench.seconds(server::start));
    long starting = System.nanoTime();
    try (Bench.Served other = bench.serve("other", server.kafka().bootstrap(), server)) {
      seconds.put("a new server builds its catalog", (System.nanoTime() - starting) / 1e9);
      seconds.put(
          "it takes over, with nothing new",
          Bench.seconds(
              () -> {
                server.stop();
                other.drain();
              }));
      Bench.report(
          "runs read by a judge that takes over, of " + stored * Nights.SERIES,
          Drain.metric(other.api(), "benchstream_judged_runs_total"),
          "");
      other.stop();
    }
    Nights.send(sender, nights.night(stored++));
    seconds.put("restart with a new build of every series", Bench.seconds(server::start));
    return seconds;
  }

  private void queries() throws Exception {
    String series =
        server.api().get("/api/v1/runs?cluster=c7&limit=1").at("/runs/0/series").asText();
    for (String query :
        List.of(
            "runs",
            "runs?limit=1000",
            "runs?count=true",
            "series?limit=1000",
            "series/ID",
            "series/ID/history?limit=1000",
            "incidents",
            "problems",
            "fleet",
            "/metrics")) {
      String path = (query.startsWith("/") ? "" : "/api/v1/") + query.replace("ID", series);
      Bench.report("GET " + query, Bench.medians(11, () -> linesOf(path))[0] * 1e3, "ms");
    }
  }

  /** A tenth of the runs, and all of them. */
  private void exports() throws Exception {
    for (List<String> pair :
        List.of(
            List.of("cluster=c7", "label=rack=r7"),
            List.of("model=model-7", "label=image=v1&model=model-7"))) {
      List<String> paths = pair.stream().map(filter -> "/api/v1/runs.jsonl?" + filter).toList();
      assertThat(linesOf(paths.get(1))).isEqualTo(linesOf(paths.get(0))).isGreaterThan(10_000);
      double[] seconds = Bench.medians(3, () -> linesOf(paths.get(0)), () -> linesOf(paths.get(1)));
      Bench.compare("export", pair.get(0), seconds[0], pair.get(1), seconds[1], "s");
    }
  }

  private long linesOf(String path) throws IOException {
    try (BufferedReader body =
        new BufferedReader(new InputStreamReader(server.api().stream(path, Map.of()), UTF_8))) {
      return body.lines().count();
    }
  }
}
