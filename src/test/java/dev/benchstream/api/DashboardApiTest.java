package dev.benchstream.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.server.Histories;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The routes that exist for the dashboard's sake. */
class DashboardApiTest {
  private static final String SWEEP = "/api/v1/sweep?model=acme/Swept";

  /** The day after the histories end, so that only the swept model has fallen silent. */
  private static final Instant NOW = TestRuns.DAY_ZERO.plus(Duration.ofDays(16));

  private static TestServer server;
  private static OpenApi api;

  @BeforeAll
  static void start(@TempDir Path data) throws IOException {
    server = TestServer.start(data, Clock.fixed(NOW, ZoneOffset.UTC));
    api = new OpenApi(server);
    List<Run> runs = new ArrayList<>(Histories.stepDown("east", 4));
    IntStream.range(0, 16).forEach(day -> runs.add(Histories.day("west", day, 1).build()));
    for (int day = 0; day < 5; day++) {
      runs.add(swept(day, 8).build());
      runs.add(swept(day, 64).build());
    }
    runs.add(swept(5, 8).label("pr", "7").build());
    runs.add(swept(5, 256).finding(Finding.LOAD_NOT_REACHED).build());
    server.store(runs);
    server.awaitJson("/api/v1/fleet?health=regressed", fleet -> fleet.get("total").asInt() == 1);
    server.awaitJson(
        "/api/v1/series",
        page ->
            page.findValues("status").stream().mapToInt(status -> status.path("runs").asInt()).sum()
                == runs.size());
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private static TestRuns swept(int day, int load) {
    return TestRuns.run("swept-" + day + "-" + load)
        .model("acme/Swept")
        .day(day)
        .concurrency(load)
        .label("gpus", "2")
        .label("commit", "c" + day)
        .throughput(100 * load + day)
        .figure("output_token_throughput_per_user", 800.0 / load)
        .figure("time_to_first_token.p95", 10 * load);
  }

  private static JsonNode checked(String path) throws IOException {
    return api.check(URI.create(path).getPath(), server.send("GET", path, null));
  }

  @Test
  void theFleetPutsTheWorstRowFirstWithEachCellAgainstItsOwnBaseline() throws IOException {
    JsonNode fleet = checked("/api/v1/fleet");

    assertThat(fleet.findValuesAsText("health"))
        .containsExactlyInAnyOrder("regressed", "steady", "unsound", "silent", "silent");
    assertThat(fleet.at("/rows/0/cells").valueStream())
        .extracting(
            cell -> cell.get("cluster").asText(),
            cell -> cell.get("health").asText(),
            cell -> Math.abs(cell.at("/change/change_percent").asDouble()) > 10)
        .containsExactlyInAnyOrder(
            tuple("east", "regressed", true), tuple("west", "steady", false));
    assertThat(fleet.at("/clusters/0").toString())
        .isEqualTo("{\"name\":\"east\",\"series\":4,\"regressed\":1,\"silent\":2}");
  }

  @ParameterizedTest
  @CsvSource({
    "q=SWEPT+64, 1",
    "q=nothing, 0",
    "cluster=west, 1",
    "health=silent, 2",
    "cluster=west&health=regressed, 0"
  })
  void theFleetIsFilteredOnTheServer(String query, int rows) throws IOException {
    assertThat(checked("/api/v1/fleet?" + query).get("rows")).hasSize(rows);
  }

  @Test
  void theFleetsPagesAddUpToAllOfIt() throws IOException {
    JsonNode first = checked("/api/v1/fleet?limit=3");
    JsonNode second = checked("/api/v1/fleet?limit=3&cursor=" + first.get("next").asText());

    assertThat(Stream.concat(first.get("rows").valueStream(), second.get("rows").valueStream()))
        .containsExactlyElementsOf(checked("/api/v1/fleet").get("rows"));
    assertThat(second.get("next").isNull()).isTrue();
  }

  @Test
  void aSweepTakesEachSeriesLatestRunButNoPullRequests() throws IOException {
    JsonNode sweep = checked(SWEEP + "&slo=time_to_first_token.p95%3C500ms");

    assertThat(sweep.findValues("runs"))
        .extracting(runs -> runs.get(0).asText())
        .containsExactly("swept-4-8", "swept-4-64");
    assertThat(sweep.at("/curves/0/capacity/load").asInt()).isEqualTo(8);
    assertThat(sweep.at("/unplotted/0/run").asText()).isEqualTo("swept-5-256");
    assertThat(sweep.get("labels").toString()).isEqualTo("[\"commit\"]");
  }

  @Test
  void buildsAreOverlaid() throws IOException {
    JsonNode chosen = checked(SWEEP + "&by=commit&build=c1&build=c3");

    assertThat(chosen.get("curves").findValuesAsText("name"))
        .containsExactly("commit=c1", "commit=c3");
    assertThat(chosen.at("/curves/1/points/1/tokens_per_gpu").asDouble()).isEqualTo(6403 / 2.0);
    assertThat(checked(SWEEP + "&by=commit").get("shown_builds").toString())
        .isEqualTo("[\"c5\",\"c4\"]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/api/v1/sweep",
        SWEEP + "&slo=fast",
        SWEEP + "&build=c1",
        SWEEP + "&per=gpu,decode_gpu",
        "/api/v1/fleet?cursor=-1",
        "/api/v1/fleet?health=fine"
      })
  void aSenselessQuestionIsRefused(String path) {
    assertThat(server.send("GET", path, null).statusCode()).isEqualTo(400);
  }

  @Test
  void anArrivingRunKeepsItsRecentWindowsUntilItEnds() throws IOException {
    String path = "/api/v1/live/arriving";
    Histories.arrive(server, "arriving");
    Histories.sendWindow(server, "arriving", 2, false);
    server.awaitJson(path, reply -> reply.get("trail").size() == 2);

    assertThat(
            api.check("/api/v1/live/{id}", server.send("GET", path, null))
                .get("trail")
                .findValuesAsText("token_rate"))
        .containsExactly("100.0", "200.0");
    Histories.sendWindow(server, "arriving", 3, true);
    server.awaitJson(path, reply -> reply.has("error"));
  }

  @Test
  void everyFileThatThePageNeedsIsServed() {
    Pattern reference = Pattern.compile("(?:from |src=|href=)\"([\\w./-]+)\"");
    Set<URI> seen = new HashSet<>();
    Deque<URI> waiting = new ArrayDeque<>(List.of(URI.create("/")));
    while (!waiting.isEmpty()) {
      URI file = waiting.remove();
      HttpResponse<String> response = server.send("GET", file.toString(), null);
      assertThat(response.statusCode()).as("%s", file).isEqualTo(200);
      if (!file.getPath().contains("uplot")) {
        assertThat(response.body())
            .as("%s", file)
            .doesNotContain("innerHTML", "insertAdjacentHTML");
        reference
            .matcher(response.body())
            .results()
            .map(match -> file.resolve(match.group(1)))
            .filter(seen::add)
            .forEach(waiting::add);
      }
    }

    assertThat(seen)
        .contains(URI.create("/assets/uplot/uPlot.esm.js"), URI.create("/assets/views/sweep.js"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/assets/absent.js",
        "/assets/views",
        "/assets/..%2Fdashboard%2Fapp.js",
        "/assets/..%2Fcatalog/tables.sql",
        "/api/v1/live/absent"
      })
  void nothingElseIs(String path) {
    assertThat(server.send("GET", path, null).statusCode()).isEqualTo(404);
  }
}
