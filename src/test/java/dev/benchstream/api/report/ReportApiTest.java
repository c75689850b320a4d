package dev.benchstream.api.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.api.OpenApi;
import dev.benchstream.cli.Cli;
import dev.benchstream.schemas.ManualClock;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.server.Histories;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Thirty nights of one fleet, seen on the morning after the last. */
class ReportApiTest {
  private static final String SINCE = "2026-01-24";
  private static final String CULPRIT = "1e34567890abcdef";

  private static TestServer server;

  private static List<Run> nights(String cluster, String model, int from, int until, double speed) {
    return Histories.sweep(cluster, model, from, until, speed).stream()
        .map(
            run -> {
              // Each cluster has commits of its own, so that no loss is another's witness.
              Map<String, String> labels = new HashMap<>(run.labels());
              labels.computeIfPresent(
                  "commit",
                  (key, day) ->
                      cluster.equals("new") && day.equals("c26") ? CULPRIT : cluster + day);
              return run.edit().labels(labels).build();
            })
        .toList();
  }

  @BeforeAll
  static void start(@TempDir Path data) {
    List<Run> runs = new ArrayList<>();
    Map.of("new", 26, "old", 14, "accepted", 15)
        .forEach(
            (cluster, onset) -> {
              runs.addAll(nights(cluster, "A", 0, onset, 1));
              runs.addAll(nights(cluster, "A", onset, 30, 0.8));
            });
    Map.of("mended", 25, "long-ago", 16)
        .forEach(
            (cluster, end) -> {
              runs.addAll(nights(cluster, "A", 0, 12, 1));
              runs.addAll(nights(cluster, "A", 12, end, 0.8));
              runs.addAll(nights(cluster, "A", end, 30, 1));
            });
    runs.addAll(nights("faster", "A", 0, 25, 1));
    runs.addAll(nights("faster", "A", 25, 30, 1.2));
    runs.addAll(nights("quiet", "A", 0, 20, 1));
    Random random = new Random(5);
    for (int day = 0; day < 30; day++) {
      runs.add(Histories.day("noisy", day, 1 + 0.09 * random.nextGaussian()).build());
    }
    runs.add(
        Histories.day("broken", 28, 1)
            .finding(Finding.TRUNCATED)
            .label("note", "=\"é\"\n")
            .build());
    runs.add(Histories.day("broken", 29, 1).finding(Finding.TRUNCATED).label("pr", "7").build());
    server =
        TestServer.start(
            data, new ManualClock(TestRuns.DAY_ZERO.plus(Duration.ofDays(29)).plusSeconds(3600)));
    server.store(runs);
    server.drain();
    for (String words :
        List.of(
            "accept --scope cluster=accepted",
            "waive --problem "
                + problems("cluster=old").get(0)
                + " --bound 25 --ticket PERF-7 --expires 3d",
            "waive --scope cluster=new --bound 1 --ticket PERF-8 --expires 30d")) {
      assertThat(server.command((Object[]) (words + " --reason known").split(" ")).exit()).isZero();
    }
    server.drain();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private static List<String> problems(String query) {
    return server.get("/api/v1/problems?" + query).get("problems").findValuesAsText("id");
  }

  private static List<String> clusters(JsonNode section) {
    return section
        .get("items")
        .valueStream()
        .map(line -> line.at("/problem/clusters/0").asText())
        .toList();
  }

  @Test
  void theWeekHasWhatChangedInItAndWhatNeedsSomeone() throws IOException {
    JsonNode week = server.command("report", "--since", SINCE, "--json").json();

    new OpenApi(server).check("Review", week);
    assertThat(clusters(week.get("opened"))).containsExactly("new");
    assertThat(clusters(week.get("closed"))).containsExactlyInAnyOrder("mended", "accepted");
    assertThat(clusters(week.get("still_open"))).containsExactlyInAnyOrder("new", "old");
    Map.of("gains", "faster", "silent", "quiet", "noisy", "noisy", "unsound", "broken")
        .forEach(
            (section, cluster) ->
                assertThat(week.get(section).findValuesAsText("scope"))
                    .as(section)
                    .singleElement()
                    .asString()
                    .contains(cluster));
    assertThat(week.at("/gains/items/0/series")).hasSize(3);
    assertThat(week.at("/unsound/items/0/run").asText()).isEqualTo("broken-28");
    assertThat(week.get("waivers").findValuesAsText("ticket")).containsExactly("PERF-7");
    assertThat(week.at("/waivers/items/0/decisions")).hasSize(3);
  }

  @Test
  void itIsWrittenAsTextAndMarkdownForOneCluster(@TempDir Path folder) throws IOException {
    Cli done =
        server.command(
            "report",
            "--since",
            SINCE,
            "--cluster",
            "new",
            "--markdown",
            folder.resolve("week.md"));

    assertThat(done.out())
        .contains(
            "21 runs in 3 series. Problems: 1 opened, 0 closed, 1 still open.",
            CULPRIT,
            "Waivers about to expire: none.");
    assertThat(Files.readString(folder.resolve("week.md")))
        .contains("### Opened (1)\n\n| Problem | State |");
    assertThat(server.command("report", "--since", "soon").err()).contains("--since", "not a date");
  }

  @Test
  void problemsAndIncidentsAreFoundByTimeAndCommit() {
    List<String> only = problems("cluster=new");

    assertThat(only).hasSize(1);
    for (String query :
        List.of(
            "since=" + SINCE,
            "commit=" + CULPRIT,
            "commit=1E34567",
            "commit=" + CULPRIT + "0123")) {
      assertThat(problems(query)).as(query).isEqualTo(only);
      assertThat(server.get("/api/v1/incidents?" + query).get("incidents")).as(query).hasSize(3);
    }
    assertThat(problems("commit=1e3")).isEmpty();
    assertThat(problems("since=2026-01-15&until=2026-01-16")).isEqualTo(problems("cluster=old"));
    assertThat(server.command("problems", "--commit", "1e34567", "--since", SINCE).out())
        .contains(only.get(0));
    assertThat(server.command("incidents", "--commit", "1e34567", "--until", SINCE).out())
        .contains("No active incidents");
  }

  private static List<JsonNode> exported(Object... flags) throws IOException {
    Cli done = server.command(Stream.concat(Stream.of("export"), Stream.of(flags)).toArray());
    assertThat(done.exit()).as(done.err()).isZero();
    return Json.MAPPER.readerFor(JsonNode.class).<JsonNode>readValues(done.out()).readAll();
  }

  @Test
  void theExportHasEveryRunWithTheSameColumnsAndItsValuesUnchanged() throws IOException {
    List<JsonNode> rows = exported();

    assertThat(rows.stream().map(row -> row.get("run").asText()).distinct())
        .hasSize(6 * 90 + 60 + 30 + 2);
    assertThat(
            rows.stream()
                .map(row -> row.propertyStream().map(Map.Entry::getKey).toList())
                .distinct())
        .singleElement()
        .asString()
        .contains("label.commit", "label.note", "time_to_first_token,", "request_latency.p99");
    assertThat(rows).extracting(row -> row.get("label.commit").asText()).contains(CULPRIT);
    assertThat(rows).extracting(row -> row.get("label.note").textValue()).contains("=\"é\"\n");
  }

  @Test
  void theExportTakesFiltersAndFigures() throws IOException {
    List<JsonNode> rows =
        exported(
            "--cluster",
            "faster",
            "--since",
            "2026-01-30",
            "--figure",
            "time_to_first_token.p50,goodput");

    assertThat(rows)
        .hasSize(3)
        .allSatisfy(
            row -> {
              assertThat(row.get("time_to_first_token.p50").doubleValue()).isEqualTo(80 / 1.2);
              assertThat(row.get("goodput").isNull()).isTrue();
              assertThat(row.has("label.note") || row.has("output_token_throughput")).isFalse();
            });
    assertThat(exported("--cluster", "nowhere")).isEmpty();
    assertThat(server.command("export", "--figure", "speed").err()).contains("unknown metric");
  }
}
