package dev.benchstream.api.run;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.api.OpenApi;
import dev.benchstream.client.ApiClient;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.server.Histories;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QueryApiTest {
  private static final String FORMULA = "=HYPERLINK(\"x\",\"y\")";
  private static TestServer server;
  private static OpenApi api;

  @BeforeAll
  static void twoClustersRegressAtOneCommit(@TempDir Path data) throws IOException {
    server = TestServer.start(data);
    server.store(
        Stream.of(
                Histories.stepDown("east", 4),
                Histories.stepDown("west", 4),
                List.of(
                    Histories.day("north", 0, 1)
                        .model(FORMULA)
                        .label("commit", "1234e56")
                        .finding(Finding.SHORT_OUTPUTS)
                        .build()))
            .flatMap(List::stream)
            .toList());
    server.awaitJson(
        "/api/v1/series",
        reply ->
            reply.path("series").valueStream().allMatch(series -> series.hasNonNull("status")));
    api = new OpenApi(server);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private static JsonNode get(String described, String path) throws IOException {
    return api.check(described, server.send("GET", path, null));
  }

  private static List<String> runIds(String query) throws IOException {
    return get("/api/v1/runs", "/api/v1/runs?" + query)
        .get("runs")
        .valueStream()
        .map(run -> run.get("id").asText())
        .toList();
  }

  @Test
  void theDescriptionNamesEveryRouteWithItsScope() {
    assertThat(api.operations())
        .containsExactlyInAnyOrderElementsOf(
            server.routes().stream()
                .filter(route -> route.path().matches("/api/.*|/\\w+z|/metrics"))
                .map(route -> route.method() + " " + route.path() + " " + route.need().word())
                .toList());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/healthz",
        "/readyz",
        "/api/v1/whoami",
        "/api/v1/channels",
        "/api/v1/live",
        "/api/v1/series",
        "/api/v1/incidents",
        "/api/v1/decisions",
        "/api/v1/rejections"
      })
  void answersAreAsDescribed(String path) throws IOException {
    assertThat(get(path, path)).isNotEmpty();
  }

  @Test
  void pagesCoverEveryRunOnceWithTheLatestFirst() throws IOException {
    List<JsonNode> runs = new ArrayList<>();
    for (String cursor = ""; cursor != null; ) {
      JsonNode page = get("/api/v1/runs", "/api/v1/runs?limit=5" + cursor);
      page.get("runs").forEach(runs::add);
      cursor = page.get("next").isNull() ? null : "&cursor=" + page.get("next").asText();
    }
    assertThat(runs).hasSize(33).doesNotHaveDuplicates();
    assertThat(runs)
        .extracting(run -> Instant.parse(run.get("time").asText()))
        .isSortedAccordingTo(Comparator.reverseOrder());
  }

  @Test
  void filtersNarrowTheRuns() throws IOException {
    assertThat(runIds("label=commit=c3")).containsExactly("west-3", "east-3");
    assertThat(runIds("cluster=east&since=2026-01-15&until=2026-01-16")).containsExactly("east-14");
    assertThat(runIds("validity=invalid,incomplete")).containsExactly("north-0");
    assertThat(runIds("cluster=west&verdict=regression"))
        .contains("west-15")
        .doesNotContain("west-11", "east-15");
    assertThat(runIds("model=" + ApiClient.encode("' OR 1=1 --"))).isEmpty();
  }

  @Test
  void anIncidentLeadsToItsRunsItsSeriesAndWhatMovedWithIt() throws IOException {
    String id =
        server.get("/api/v1/incidents?cluster=east&state=open").at("/incidents/0/id").asText();
    JsonNode incident = get("/api/v1/incidents/{id}", "/api/v1/incidents/" + id);
    String seriesPath = "/api/v1/series/" + incident.get("series").asText();
    JsonNode series = get("/api/v1/series/{id}", seriesPath);

    assertThat(incident.at("/last_good/commit").asText()).isEqualTo("c11");
    assertThat(incident.at("/first_bad/commit").asText()).isEqualTo("c12");
    assertThat(incident.get("moved_with").findValuesAsText("cluster")).containsOnly("west");
    assertThat(series.get("incident").asText()).isEqualTo(id);
    assertThat(series.get("missing").asBoolean()).as("daily runs that stopped long ago").isTrue();
    assertThat(series.at("/siblings/0/differences/0/before").asText()).isEqualTo("west");
    assertThat(get("/api/v1/series/{id}/history", seriesPath + "/history").get("history"))
        .hasSize(16);
    assertThat(
            get("/api/v1/runs/{id}", "/api/v1/runs/east-15")
                .at("/judgements/0/baseline_runs")
                .toString())
        .contains("east-11")
        .doesNotContain("east-12");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "/api/v1/runs?limit=1001|400|limit must be from 1 to 1000",
        "/api/v1/runs?clutser=east|400|unknown parameter 'clutser'",
        "/api/v1/runs?verdict=slow|400|verdict must be one of",
        "/api/v1/runs?cursor=x|400|cursor 'x'",
        "/api/v1/runs?since=today|400|since: 'today'",
        "/api/v1/runs/none|404|there is no run 'none'",
        "/api/v2/runs|404|no such route"
      })
  void aBadRequestIsToldWhy(String path, int status, String message) {
    HttpResponse<String> response = server.send("GET", path, null);
    assertThat(response.statusCode()).isEqualTo(status);
    assertThat(response.body()).contains(message);
  }

  @Test
  void theExportKeepsTextAsTextAndLeavesUnknownsEmpty() {
    List<String> lines = server.send("GET", "/api/v1/runs.csv", null).body().lines().toList();

    assertThat(lines).hasSize(34);
    assertThat(lines)
        .filteredOn(line -> line.contains("north-0"))
        .singleElement()
        .asString()
        .contains(",\"'=HYPERLINK(\"\"x\"\",\"\"y\"\")\",8,,invalid,invalid,200,0,\"'1234e56\",");
  }

  @Test
  void metricsGiveTheLatestValuesInBaseUnits() {
    assertThat(server.send("GET", "/metrics", null).body())
        .contains(
            "benchstream_incidents_active{cluster=\"east\"} 1.0",
            "benchstream_series_missing{cluster=\"east\"} 1.0")
        .containsPattern(
            "benchstream_series_time_to_first_token_seconds\\{cluster=\"east\".*stat=\"p50\"} 0.094")
        .doesNotContain("benchstream_series_request_latency_seconds{");
  }

  @Test
  void theTerminalShowsTheSameState() {
    String id = server.get("/api/v1/incidents?cluster=east").at("/incidents/0/id").asText();
    String series = server.get("/api/v1/incidents/" + id).get("series").asText();

    assertThat(server.command("runs", "--cluster", "east", "--limit", 2).out())
        .containsPattern("east-15 .* regression")
        .doesNotContain("east-13");
    assertThat(server.command("series").out())
        .containsPattern(series + " +east .* 16 .*incident, missing");
    assertThat(server.command("incidents").out()).containsPattern(id + " +open +east .* c12 ");
    assertThat(server.command("explain", id).out())
        .contains("commit: c11 -> c12", "on west", "worse");
    assertThat(server.command("explain", "north-0").out())
        .contains("short_outputs", "Verdict    invalid");
    assertThat(server.command("explain", series).out())
        .contains("cluster=west", "SMALLEST LOSS SEEN");
    assertThat(server.command("explain", "nothing").exit()).isEqualTo(2);
  }
}
