package dev.benchstream.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.text.Text;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * A history of one pool against {@code backtest}, and decisions on many of its runs; each at one
 * size, at ten times the series, and at ten times the nights.
 */
final class ImportBenchmark {
  private ImportBenchmark() {}

  static void run(Bench bench) throws Exception {
    Map<String, Double> small = measure(bench, 100, 100);
    compare(small, "1,000 series", measure(bench, 1000, 100));
    compare(small, "1,000 nights", measure(bench, 100, 1000));
  }

  private static void compare(Map<String, Double> small, String name, Map<String, Double> large) {
    large.forEach(
        (what, figure) ->
            Bench.compare(
                what,
                "10,000 rows",
                small.get(what),
                name,
                figure,
                what.contains("/") ? "x" : "s"));
  }

  private static Map<String, Double> measure(Bench bench, int series, int nights) throws Exception {
    Path file = history(bench.emptyFolder("history").resolve("history.csv"), series, nights);
    Map<String, Double> seconds = new LinkedHashMap<>();
    double backtest = Bench.seconds(() -> bench.succeed("backtest", file));
    seconds.put("backtest", backtest);
    try (Bench.Served server = bench.serve()) {
      Object url = server.api().server();
      double sent =
          Bench.seconds(() -> bench.succeed("publish", file, "--cluster", "pool", "--server", url));
      double judged = sent + Bench.seconds(server::drain);
      assertThat(server.api().get("/api/v1/runs?count=true&limit=1").get("total").asInt())
          .isEqualTo(series * nights);
      seconds.put("publish", sent);
      seconds.put("publish, until all is judged", judged);
      seconds.put("publish / backtest", sent / backtest);
      seconds.put("until all is judged / backtest", judged / backtest);

      // 500 runs and 5,000: the most that one request may exclude.
      Map<String, String> exclusion =
          Map.of(
              "kind",
              "exclude",
              "scope",
              "cluster=pool",
              "since",
              start(nights / 20).toString(),
              "reason",
              "a bad image",
              "author",
              "bench");
      List<JsonNode> recorded = new ArrayList<>();
      seconds.put(
          "exclude a twentieth, until judged",
          Bench.seconds(
              () -> {
                recorded.add(server.api().post("/api/v1/decisions", exclusion));
                server.drain();
              }));
      assertThat(recorded.get(0).get("decisions")).hasSize(series * nights / 20);
      seconds.put(
          "revoke --all, until judged",
          Bench.seconds(
              () -> {
                bench.succeed(
                    "revoke",
                    recorded.get(0).get("id").asText(),
                    "--all",
                    "--reason",
                    "it was good",
                    "--server",
                    url);
                server.drain();
              }));
    }
    return seconds;
  }

  private static Instant start(int nightsAgo) {
    return TestRuns.DAY_ZERO.minus(Duration.ofDays(nightsAgo));
  }

  /** Series by series, as a dashboard exports it. Each sweep of ten has one node a night. */
  private static Path history(Path file, int count, int nights) throws IOException {
    Random random = new Random(1);
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write(
          "time,model,concurrency,commit,node,output_token_throughput,time_to_first_token.p50,inter_token_latency.p50,request_latency.p99\n");
      for (int series = 0; series < count; series++) {
        for (int night = 0; night < nights; night++) {
          double speed =
              (series / 10 % 20 == 0 && night > 0.7 * nights ? 0.9 : 1)
                  + random.nextGaussian() / 100;
          out.write(
              Text.format(
                  "%s,model-%d,%d,%s,n%d,%.2f,%.2f,%.3f,%.1f\n",
                  start(nights - night).plusSeconds(20L * series),
                  series / 10,
                  1 << (series % 10),
                  Ids.of("" + night),
                  (series / 10 + night) % 7,
                  1000 * speed,
                  80 / speed * (1 + random.nextGaussian() / 50),
                  10 / speed,
                  2000 / speed * (1 + random.nextGaussian() / 30)));
        }
      }
    }
    return file;
  }
}
