package dev.benchstream.api.publish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.api.OpenApi;
import dev.benchstream.cli.Cli;
import dev.benchstream.ingest.raw.RequestPacker;
import dev.benchstream.publish.Results;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.event.RawRequests;
import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.event.RequestBuilder;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LiveRunApiTest {
  private static final String SECRET = "a-secret-of-the-east-runners";
  private static final String ADMIN = "a-secret-of-the-administrator";

  @TempDir static Path folder;
  private static TestServer server;
  private static OpenApi api;

  @BeforeAll
  static void start() throws IOException {
    Files.writeString(
        folder.resolve("tokens"),
        "east " + SECRET + " publish:east*\nadmin " + ADMIN + " read publish:*\n");
    server = TestServer.start(folder.resolve("data"), "--tokens", folder.resolve("tokens"));
    api = new OpenApi(server);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private static HttpResponse<String> post(String secret, String route, String query, String body) {
    return server.send(
        "POST",
        "/api/v1/" + route + "?" + query,
        body.getBytes(UTF_8),
        "Authorization",
        "Bearer " + secret);
  }

  private static JsonNode call(String step, String query, String body) throws IOException {
    return api.check("/api/v1/live/" + step, post(SECRET, "live/" + step, query, body));
  }

  private static String begin(String query) throws IOException {
    return query + "&key=" + call("start", query, Results.lines(0, 1)).get("key").asText();
  }

  private static JsonNode read(String path) throws IOException {
    return Json.MAPPER.readTree(
        server.send("GET", "/api/v1/" + path, null, "Authorization", "Bearer " + ADMIN).body());
  }

  private static JsonNode stored(String id) throws IOException {
    TestServer.until("the run is stored", () -> read("runs/" + id).has("requests"));
    return read("runs/" + id);
  }

  @Test
  void aRunSurvivesCutChunksRepeatsAndARestart() throws IOException {
    String key =
        call("start", "cluster=east1&model=early", Results.lines(0, 1)).get("key").asText();
    String query = "cluster=east1&key=" + key;

    JsonNode cut =
        call(
            "records",
            query + "&line=1",
            Results.lines(0, 10) + Results.lines(10, 11).substring(0, 99));
    assertThat(
            List.of(
                cut.get("records").asInt(),
                cut.get("next_line").asInt(),
                cut.get("unfinished_bytes").asInt()))
        .containsExactly(10, 11, 99);
    TestServer.until("the run is live", () -> read("live").findValuesAsText("ok").contains("10"));
    assertThat(read("live").findValuesAsText("model")).contains("early");

    server.restart("--tokens", folder.resolve("tokens"));
    call("records", query + "&line=6", Results.lines(5, Results.REQUESTS));
    call("finish", query + "&records=36", Results.summary());
    String id = call("finish", query + "&records=36", Results.summary()).get("run").asText();

    assertThat(id).isEqualTo(Results.idOf(Results.WHOLE, "east1"));
    assertThat(stored(id).at("/requests/ok").asInt()).isEqualTo(Results.REQUESTS);
    assertThat(stored(id).get("validity").asText()).isEqualTo("valid");
  }

  @Test
  void badLinesAreNamedAndNoSecretReachesTheTopic() throws IOException {
    String query = begin("cluster=east2");

    HttpResponse<String> response =
        post(
            SECRET,
            "live/records",
            query + "&line=7",
            "PRIVATE end of a line}\n" + Results.failure("PRIVATE"));
    call(
        "finish",
        query,
        Results.summary().replace("\"cli_command\": \"", "\"cli_command\": \"PRIVATE"));
    call("start", query, "{\"benchstream\":\"start\",\"prompt\":\"PRIVATE\"}");

    JsonNode reply = api.check("/api/v1/live/records", response);
    assertThat(response.statusCode()).isEqualTo(422);
    assertThat(
            List.of(
                reply.at("/rejected/0/line").asInt(),
                reply.get("records").asInt(),
                reply.get("next_line").asInt()))
        .containsExactly(7, 1, 9);
    assertThat(response.body() + Results.rawTopic(server))
        .contains("east2")
        .doesNotContain("PRIVATE");
    assertThat(server.read(Topic.RAW))
        .filteredOn(message -> RequestPacker.isPacked(message.value()))
        .flatExtracting(message -> RequestPacker.unpack(message.value()).requests())
        .anyMatch(request -> request.outcome() == Request.Outcome.FAILED);
  }

  @Test
  void packedRequestsAreCheckedBeforeTheyReachTheTopic() throws IOException {
    String path = "/api/v1/live/requests?" + begin("cluster=east9");
    Function<String, HttpResponse<String>> failedWith =
        error ->
            server.send(
                "POST",
                path,
                Codec.RAW.encode(
                    new RawRequests(List.of(new RequestBuilder(1).failed(error).build()), false)),
                "Authorization",
                "Bearer " + SECRET);

    JsonNode taken = api.check("/api/v1/live/requests", failedWith.apply("TimeoutError"));
    HttpResponse<String> refused = failedWith.apply("a PRIVATE prompt");

    assertThat(taken.get("records").asInt()).isEqualTo(1);
    assertThat(refused.statusCode()).isEqualTo(400);
    assertThat(refused.body()).contains("the error of request 1");
    assertThat(refused.body() + Results.rawTopic(server))
        .contains("TimeoutError")
        .doesNotContain("PRIVATE");
  }

  @Test
  void packedRequestsAreNotTakenForLines() throws IOException {
    byte[] packed =
        Codec.RAW.encode(new RawRequests(List.of(new RequestBuilder(1).build()), false));

    HttpResponse<String> refused =
        server.send(
            "POST",
            "/api/v1/live/records?line=1&" + begin("cluster=east10"),
            packed,
            "Authorization",
            "Bearer " + SECRET);

    assertThat(refused.statusCode()).isEqualTo(400);
    assertThat(refused.body()).contains("event.avsc");
  }

  @Test
  void aHalfWrittenSummaryIsRefusedAndNoSummaryMakesTheRunIncomplete() throws IOException {
    String query = begin("cluster=east3");
    call("records", query + "&line=1", Results.lines(0, 20));

    assertThat(post(SECRET, "live/finish", query, Results.summary().substring(0, 900)).statusCode())
        .isEqualTo(400);
    assertThat(stored(call("finish", query, "").get("run").asText()).get("validity").asText())
        .isEqualTo("incomplete");
  }

  @Test
  void aTokenCannotTouchAnotherClustersRun() throws IOException {
    JsonNode west =
        Json.MAPPER.readTree(post(ADMIN, "live/start", "cluster=west", Results.lines(0, 1)).body());
    String key = "&key=" + west.get("key").asText();

    for (String route : List.of("uploads", "live/start", "live/records", "live/finish")) {
      assertThat(post(SECRET, route, "cluster=west" + key, "").statusCode())
          .as(route)
          .isEqualTo(403);
    }
    for (String step : List.of("start", "finish")) {
      assertThat(
              post(
                      SECRET,
                      "live/" + step,
                      "cluster=east4" + key,
                      "{\"cluster\":\"west\",\"benchstream\":\"" + step + "\"}")
                  .statusCode())
          .isEqualTo(403);
    }
    assertThat(call("records", "cluster=east4&line=1" + key, Results.lines()).get("run"))
        .isNotEqualTo(west.get("run"));
    assertThat(call("finish", "cluster=east4&key=" + west.get("run").asText(), "").get("run"))
        .isNotEqualTo(west.get("run"));
    // Never started, yet its own cluster's.
    TestServer.until(
        "the run is live", () -> read("live").findValuesAsText("cluster").contains("east4"));
  }

  @ParameterizedTest
  @CsvSource({
    "start, '', first line",
    "records, &line=1, key is required",
    "records, &key=YWJj, line is required",
    "records, &key=a&line=1, key must be",
    "finish, '', key is required",
    "finish, &records=-1, whole number"
  })
  void whatIsMissingIsNamed(String step, String query, String message) {
    HttpResponse<String> response = post(SECRET, "live/" + step, "cluster=east" + query, "");

    assertThat(response.statusCode()).isEqualTo(400);
    assertThat(response.body()).contains(message);
  }

  private static Cli publish(Path files, String cluster) {
    return Cli.runWith(
        Map.of("BENCHSTREAM_TOKEN", SECRET, "BENCHSTREAM_SERVER", server.url().toString()),
        "publish",
        files,
        "--cluster",
        cluster,
        "--label",
        "gpu=H100",
        "--json");
  }

  @Test
  void publishSendsThroughTheServerWhatItWouldThroughKafka() {
    Cli overHttp = publish(Results.EXAMPLES, "east5");
    Set<String> first = recordsOf(overHttp.json());
    Cli overKafka = server.publish(Results.EXAMPLES, "east5", "--label", "gpu=H100", "--json");

    assertThat(overHttp.exit()).as(overHttp.err()).isZero();
    assertThat(overHttp.json()).isEqualTo(overKafka.json());
    assertThat(first).isNotEmpty().isEqualTo(recordsOf(overKafka.json()));
  }

  private static Set<String> recordsOf(JsonNode report) {
    List<String> ids = report.findValuesAsText("id");
    return server.read(Topic.RAW).stream()
        .filter(message -> ids.contains(message.key()))
        .flatMap(
            message -> new String(message.value(), UTF_8).lines().map(line -> message.key() + line))
        .collect(Collectors.toSet());
  }

  @Test
  void publishSaysWhyItWasRefused() {
    Cli refused = publish(Results.WHOLE, "west");

    assertThat(refused.exit()).isEqualTo(2);
    assertThat(refused.err()).contains("403", "cluster west").doesNotContain(SECRET);
    assertThat(server.publish(Results.WHOLE, "east", "--server", server.url()).err())
        .contains("not both");
  }

  @Test
  void whatACallRejectsIsListedWithItsRunAndCluster() throws IOException {
    String query = begin("cluster=east-listed");
    String run =
        call("records", query + "&line=1", Results.lines(0, 1) + "x\n").get("run").asText();
    assertThat(post(SECRET, "live/finish", query, "{\"private\": 1}").statusCode()).isEqualTo(400);
    post(SECRET, "uploads", "cluster=east-listed", Results.lines(0, 2) + "x\n");

    TestServer.until(
        "all are listed",
        () -> read("rejections?cluster=east-listed").get("rejections").size() == 3);
    assertThat(read("rejections?run=" + run).findValuesAsText("file"))
        .contains("records", "finish");
  }
}
