package dev.benchstream.cli.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.analyze.capacity.TokenCost;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.api.OpenApi;
import dev.benchstream.cli.Cli;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Capacity and cost from a server, on which the highest load broke the SLO with release 1.2. */
class StoredCapacityTest {
  @TempDir static Path folder;
  private static TestServer server;

  @BeforeAll
  static void start() throws IOException {
    Path settings =
        Files.writeString(
            folder.resolve("settings.yaml"),
            """
        policy:
          slos: ['time_to_first_token.p50<120ms']
          gpu_hour_cost: {'H*': 9, h100: 3.6}
        """);
    server = TestServer.start(folder.resolve("data"), "--config", settings);
    List<Run> runs = new ArrayList<>();
    for (int day = 0; day < 9; day++) {
      for (int load : List.of(2, 8)) {
        boolean slow = day >= 3 && load == 8;
        runs.add(
            TestRuns.run(day + "-" + load)
                .model("M")
                .day(day)
                .concurrency(load)
                .requests(200, 0)
                .label("gpu", "H100")
                .label("gpus", "2")
                .label("release", "1." + (1 + day / 3))
                .label("commit", "c" + day)
                .throughput(slow ? 1600 : 250 * load)
                .figure("time_to_first_token.p50", slow ? 160 : 80)
                .build());
      }
    }
    server.store(runs);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void eachReleaseHasItsCapacityItsCostAndItsStart() throws IOException {
    JsonNode curves =
        server
            .command("capacity", "--model", "M", "--by", "release", "--json")
            .json()
            .get("curves");

    assertThat(curves.valueStream().map(curve -> curve.get("capacity")))
        .extracting(
            one -> one.get("load").asInt(),
            one -> Text.number(one.get("cost_per_million_tokens").asDouble()),
            one -> one.at("/since/build").asText(),
            one -> one.at("/since/load_before").asText())
        .containsExactly(
            tuple(8, "1", "1.1", "null"), tuple(2, "4", "1.2", "8.0"), tuple(2, "4", "1.2", "8.0"));
    new OpenApi(server)
        .check("Sweep", server.get("/api/v1/sweep?model=M&policy_slos=true&history=true"));
  }

  @Test
  void theLatestRunsSaySinceWhichCommitAndFlagsOverrideThePolicy() {
    assertThat(server.command("capacity", "--model", "M").out())
        .contains(
            "up to concurrency 2",
            "cost 4.",
            "That holds since 2026-01-04 (commit c3); before, it was 8.");
    Cli strict =
        server.command(
            "capacity",
            "--model",
            "M",
            "--slo",
            "time_to_first_token.p50<1ms",
            "--gpu-hour-cost",
            "1.8",
            "--csv");

    assertThat(strict.exit()).isEqualTo(1);
    assertThat(strict.out().lines().map(line -> line.replaceAll(".*,", "")))
        .containsExactly("cost_per_million_tokens", "2", "0.625");
  }

  @Test
  void theReportCountsALoadThatNoLongerMeetsTheSlosAsARiseInCost() {
    assertThat(server.command("report", "--since", "2026-01-04").out())
        .containsPattern("M, concurrency 2.* 1 +4 +\\+300.0%");
  }

  @Test
  void nightsWithoutLabelsDoNotShareACurve() throws IOException {
    try (TestServer other = TestServer.start(folder.resolve("unlabelled"))) {
      // The second night's job died after two of its four loads.
      other.store(
          IntStream.range(0, 6)
              .mapToObj(
                  i ->
                      TestRuns.run("u" + i)
                          .model("U")
                          .label("gpus", "1")
                          .at(TestRuns.DAY_ZERO.plus(Duration.ofHours(24L * (i / 4) + i % 4)))
                          .concurrency(1 << i % 4)
                          .requests(200, 0)
                          .throughput(100 << i % 4)
                          .figure("inter_token_latency", 10)
                          .build())
              .toList());

      JsonNode curves =
          other
              .get("/api/v1/sweep?model=U&history=true&slo=inter_token_latency%3C20ms")
              .get("curves");

      assertThat(curves.valueStream())
          .extracting(curve -> curve.get("name").asText(), curve -> curve.get("points").size())
          .containsExactly(
              tuple("build=2026-01-01T04:00:00Z", 2), tuple("build=2026-01-02T02:00:00Z", 2));
    }
  }

  @Test
  void aComparisonGivesBothSidesCosts() throws IOException {
    assertThat(
            server
                .command(
                    "compare",
                    "--baseline",
                    "release=1.1",
                    "--candidate",
                    "release=1.3",
                    "--gpu-hour-cost",
                    "7.2")
                .out())
        .containsPattern("concurrency 8.* 2 +2.5 +\\+25.0%");
    new OpenApi(server)
        .check(
            "CompareReport",
            server.get("/api/v1/compare?baseline=release=1.1&candidate=release=1.3"));
  }

  @Test
  void whatCannotBeAnsweredIsTrouble() {
    assertThat(
            List.of(
                server.command("capacity", "--model", "typo"),
                server.command("capacity", "--model", "M", "--by", "typo"),
                server.command("capacity", "--model", "M", "--gpu-hour-cost", "$3"),
                server.command("capacity", "--model", "M", "--concurrency", "2"),
                server.command("capacity", folder),
                server.command("capacity")))
        .extracting(Cli::exit)
        .containsOnly(2);
  }

  @Test
  void aPriceIsNeverGuessedAndJudgesNothingAgain() {
    Policy priced = Policy.DEFAULT.pricedAt("3");

    assertThat(priced.fingerprint()).isEqualTo(Policy.DEFAULT.fingerprint());
    assertThat(TokenCost.of(1000.0, Map.of("gpu", "H100"), priced.gpuHourCost())).isNull();
    assertThat(
            TokenCost.of(
                1000.0,
                Map.of("gpu", "B200", "gpus", "1"),
                server.catalog().policy().gpuHourCost()))
        .isNull();
  }
}
