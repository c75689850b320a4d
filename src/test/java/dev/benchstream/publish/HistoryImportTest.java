package dev.benchstream.publish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.api.OpenApi;
import dev.benchstream.cli.Cli;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.server.RunFiles;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryImportTest {
  private static final String HEADER =
      "model,concurrency,input_tokens,output_tokens,when,commit,tok_s\n";
  private static final List<String> COLUMNS =
      List.of("--column", "when=time", "--column", "tok_s=output_token_throughput");

  private static TestServer server;
  @TempDir Path folder;

  @BeforeAll
  static void start(@TempDir Path data) {
    server = TestServer.start(data);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  /**
   * Twelve nights of two loads, at a speed of which the lower load loses a fifth from night 8 on.
   */
  private static String nights(double speed) {
    return IntStream.range(0, 24)
        .mapToObj(
            row ->
                Text.format(
                    "acme/Demo-8B,%d,512,32,2026-01-%02d,c%d,%.1f\n",
                    row % 2 == 0 ? 8 : 4,
                    1 + row / 2,
                    row / 2,
                    speed * (row % 2 == 1 && row > 15 ? 0.8 : 1) + row % 3))
        .collect(Collectors.joining("", HEADER, ""));
  }

  private Path file(String text) throws IOException {
    return Files.writeString(folder.resolve("history.csv"), text);
  }

  private static Object[] with(List<String> flags, Object... more) {
    return Stream.concat(Stream.of(more), flags.stream()).toArray();
  }

  private static JsonNode stored(String cluster, int count) {
    server.drain();
    JsonNode runs = server.get("/api/v1/runs?cluster=" + cluster).get("runs");
    assertThat(runs).hasSize(count);
    return runs;
  }

  @Test
  void everyWayOfImportingGivesTheSameRunsWithTheBacktestsVerdicts() throws IOException {
    Path history = file(nights(1000));
    assertThat(server.publish(history, "east", with(COLUMNS)).out())
        .contains("Imported 24 runs in 2 series", "labels: commit.", "--like");
    JsonNode first = stored("east", 24);
    assertThat(server.command(with(COLUMNS, "publish", history, "--cluster", "east")).exit())
        .isZero();
    JsonNode upload =
        new OpenApi(server)
            .check(
                "/api/v1/uploads",
                server.send(
                    "POST",
                    "/api/v1/uploads?cluster=east&column=when=time&column=tok_s=output_token_throughput",
                    Files.readAllBytes(history)));
    assertThat(upload.at("/histories/0/runs").asInt()).isEqualTo(24);
    assertThat(stored("east", 24)).isEqualTo(first);
    assertThat(first.findValuesAsText("backfill")).containsOnly("true");

    Map<String, Integer> expected = new HashMap<>();
    Cli.run(with(COLUMNS, "backtest", history, "--json"))
        .json()
        .findValues("verdicts")
        .forEach(
            counts ->
                counts.forEachEntry(
                    (verdict, count) -> expected.merge(verdict, count.asInt(), Integer::sum)));
    assertThat(
            first.findValuesAsText("verdict").stream()
                .collect(Collectors.toMap(verdict -> verdict, verdict -> 1, Integer::sum)))
        .isEqualTo(expected)
        .containsKey("regression");
  }

  @Test
  void importingAgainLikeARealRunMovesTheRowsIntoItsSeries() throws IOException {
    Path real = RunFiles.nightly(12, 200, 1).write(folder.resolve("real"));
    Path history =
        file(
            nights(
                Cli.run("check", real, "--json")
                    .json()
                    .at("/runs/0/metrics/output_token_throughput/avg")
                    .asDouble()));
    server.publish(history, "west", with(COLUMNS));
    server.publish(real, "west");
    assertThat(stored("west", 25).at("/0/verdict").asText()).isEqualTo("no_baseline");
    assertThat(server.publish(history, "west", with(COLUMNS, "--like", real)).out())
        .doesNotContain("--like");
    JsonNode runs = stored("west", 25);
    assertThat(runs.at("/0/verdict").asText()).isEqualTo("pass");
    assertThat(Set.copyOf(runs.findValuesAsText("series"))).hasSize(2);
  }

  @Test
  void theReadmesExampleJudgesItsFirstRealRun() {
    server.publish(
        Results.EXAMPLES.resolve("history.csv"),
        "lab",
        "--like",
        Results.EXAMPLES.resolve("baseline"));
    server.publish(Results.EXAMPLES.resolve("slow"), "lab");
    assertThat(stored("lab", 15).at("/0/verdict").asText()).isEqualTo("suspect");
  }

  @Test
  void noRowIsLostOrMixedWithAnothersSeries() throws IOException {
    Cli done =
        server.publish(
            file(
                """
        series;model;cluster;time;Größe (GB);goodput;custom.score (%)
        fp8;m;north;13.01.2026 09:00;70;2,5;80
        fp8;m;north;13.01.2026 09:00;70;2,5;80
        bf16;m;north;13.01.2026 09:00;140;1,5;81
        bf16;m;south;13.01.2026 09:00;140;1,5;81
        bf16;m;north;soon;140;1,5;81
        """),
            "north",
            "--timezone",
            "Asia/Tokyo");
    assertThat(done.exit()).isEqualTo(2);
    assertThat(done.err()).contains("history.csv:6", "'soon' is not a time");
    assertThat(done.out())
        .contains("3 runs in 2 series", "Left out 1 row of other clusters, such as 'south'");
    JsonNode runs = stored("north", 3);
    assertThat(runs.findValuesAsText("variant")).containsExactlyInAnyOrder("fp8", "fp8", "bf16");
    assertThat(runs.findValuesAsText("validity")).containsOnly("valid");
    assertThat(runs.at("/0/time").asText()).isEqualTo("2026-01-13T00:00:00Z");
    assertThat(runs.toString()).contains("does not declare score (81 %)");
    assertThat(server.publish(folder.resolve("history.csv"), "typo").err())
        .contains("several clusters");
  }

  @Test
  void aFileThatIsNotImportedSaysWhy() throws IOException {
    Path history = file(nights(1000));
    assertThat(Cli.run("publish", history, "--cluster", "x", "--dry-run").err())
        .contains("history.csv:1", "--column HEADING=time");
    file(nights(1000).replace("when", "time"));
    assertThat(Cli.run("publish", folder, "--cluster", "x", "--dry-run").err())
        .contains("only if given the file itself");
    assertThat(Cli.run("publish", history, Results.WHOLE, "--cluster", "x", "--dry-run").exit())
        .isZero();
  }

  @Test
  void aRefusedBatchFailsTheImport() throws IOException {
    Cli done =
        Cli.run(
            with(
                COLUMNS,
                "publish",
                file(nights(1000)),
                "--cluster",
                "x",
                "--server",
                server.url() + "/elsewhere"));
    assertThat(done.exit()).isEqualTo(2);
    assertThat(done.out()).doesNotContain("Imported");
    assertThat(done.err()).doesNotContain("Exception");
  }

  @Test
  void aBatchCannotNameAnotherCluster() {
    byte[] record =
        "{\"benchstream\":\"finish\",\"cluster\":\"b\",\"summary\":{\"history_row\":{\"id\":\"1\"}}}"
            .getBytes(UTF_8);
    assertThat(server.send("POST", "/api/v1/live/summaries?cluster=a", record).statusCode())
        .isEqualTo(403);
  }

  @Test
  void aCorrectedRowReplacesTheOldOneButRepeatsOfOneTimeAllStay() throws IOException {
    String rows = HEADER + "m,8,512,32,2026-01-01,c1,%s\nm,8,512,32,2026-01-02,c2,1002\n%s";
    server.publish(file(rows.formatted(100, "")), "mended", with(COLUMNS));
    String id = stored("mended", 2).at("/1/id").asText();

    server.publish(file(rows.formatted(1001, "")), "mended", with(COLUMNS));
    JsonNode corrected = stored("mended", 2).get(1);
    assertThat(corrected.get("id").asText()).isEqualTo(id);
    assertThat(corrected.at("/metrics/output_token_throughput/avg").asInt()).isEqualTo(1001);

    server.publish(
        file(rows.formatted(1001, "m,8,512,32,2026-01-02,c2,1003\n")), "mended", with(COLUMNS));
    stored("mended", 3);
  }

  @Test
  void publishingAgainKeepsWhatWasGivenBefore() {
    server.publish(
        Results.WHOLE,
        "again",
        "--label",
        "commit=3f9c2ab",
        "--label",
        "gpu=H100",
        "--label",
        "node=n1",
        "--model",
        "named");
    stored("again", 1);
    server.publish(Results.WHOLE, "again");
    JsonNode run = stored("again", 1).get(0);
    assertThat(
            Stream.of("/labels/commit", "/labels/gpu", "/labels/node", "/model")
                .map(field -> run.at(field).asText()))
        .containsExactly("3f9c2ab", "H100", "n1", "named");

    server.publish(Results.WHOLE, "again", "--label", "commit=77d01e4", "--label", "gpu=");
    JsonNode mended = stored("again", 1).get(0);
    assertThat(
            Stream.of("/labels/commit", "/labels/gpu", "/labels/node")
                .map(field -> mended.at(field).asText()))
        .containsExactly("77d01e4", "", "n1");
  }

  @Test
  void repeatsOfOneTimeMayBeCorrectedAndSortedInAnyWay() throws IOException {
    Set<String> ids = new HashSet<>();
    for (List<Integer> speeds :
        List.of(
            List.of(10, 20, 30), List.of(10, 21, 30), List.of(11, 22, 22), List.of(30, 10, 21))) {
      String rows =
          speeds.stream()
              .map(speed -> "m,8,512,32,2026-01-01,c1," + speed + "\n")
              .collect(Collectors.joining("", HEADER, ""));
      server.publish(file(rows), "repeats", with(COLUMNS));

      JsonNode runs = stored("repeats", 3);
      assertThat(runs)
          .extracting(run -> run.at("/metrics/output_token_throughput/avg").asInt())
          .containsExactlyInAnyOrderElementsOf(speeds);
      runs.forEach(run -> ids.add(run.get("id").asText()));
    }
    assertThat(ids).hasSize(3);
  }

  @Test
  void tonightsRunContinuesADashboardsSeries() throws IOException {
    Path real = RunFiles.nightly(12, 200, 1).write(folder.resolve("real"));
    double speed =
        Cli.run("check", real, "--json")
            .json()
            .at("/runs/0/metrics/output_token_throughput/avg")
            .asDouble();
    String entry =
        """
        {"commit": {"id": "c%d", "author": {"name": "PRIVATE"}}, "date": %d, "tool": "customBiggerIsBetter", "benches": [
          {"name": "acme/Demo-8B 512/32 c=8 throughput", "unit": "tok/s", "value": %s}, {"name": "gsm8k", "unit": "%%", "value": %s}]}""";
    Path data =
        Files.writeString(
            folder.resolve("data.js"),
            IntStream.range(0, 12)
                .mapToObj(
                    night ->
                        Text.format(
                            entry,
                            night,
                            1_767_225_600_000L + night * 86_400_000L,
                            speed + night % 3,
                            (night < 8 ? 80 : 60) + night % 2 / 10.0))
                .collect(
                    Collectors.joining(
                        ",", "window.BENCHMARK_DATA = {\"entries\": {\"Nightly\": [", "]}}")));

    server.send(
        "POST",
        "/api/v1/uploads?cluster=board&series_names=%7Bmodel%7D+*",
        Files.readAllBytes(data));
    assertThat(stored("board", 24).findValuesAsText("model")).contains("acme/Demo-8B");
    Cli done =
        server.publish(
            data,
            "board",
            "--like",
            real,
            "--series-names",
            "{model} {input_tokens}/{output_tokens} c={concurrency}");
    server.publish(real, "board");

    assertThat(stored("board", 25).at("/0/verdict").asText()).isEqualTo("pass");
    assertThat(done.out()).contains("figures: {score_percent: {unit: \"%\", worse: lower}}");
    assertThat(Results.rawTopic(server)).doesNotContain("PRIVATE");
    assertThat(Cli.run("backtest", data, "--json").json().at("/notifications/0/metric").asText())
        .isEqualTo("custom.score_percent");
  }
}
