package dev.benchstream.cli.judge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.api.OpenApi;
import dev.benchstream.cli.Cli;
import dev.benchstream.publish.Results;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GateCommandTest {
  private static final Path BASELINE = CompareCommandTest.EXAMPLES.resolve("baseline");
  private static final Path SLOW = CompareCommandTest.EXAMPLES.resolve("slow");
  private static final String ROUTE = "/api/v1/gate";

  private static TestServer server;
  private static ObjectNode run;

  /** Twelve nightlies on main, with the figures of the three example repeats in turn. */
  @BeforeAll
  static void storeHistory(@TempDir Path data) {
    server = TestServer.start(data);
    JsonNode repeats = Cli.run("check", BASELINE, "--json").json().get("runs");
    run = ((ObjectNode) repeats.get(0)).put("cluster", "east");
    server.store(
        IntStream.range(0, 12)
            .mapToObj(day -> nightly(repeats.get(day % 3).deepCopy(), day))
            .toList());
  }

  private static Run nightly(ObjectNode json, int day) {
    json.put("id", "n" + day)
        .put("cluster", "east")
        .put("time", TestRuns.DAY_ZERO.plus(Duration.ofDays(day)).toString());
    json.putObject("labels").put("branch", "main").put("commit", "c" + day);
    json.putObject("provenance").put("summary", "n" + day);
    return Json.MAPPER.convertValue(json, Run.class);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void filesAreJudgedAgainstTheBranchAndNotStored() {
    assertThat(server.command("gate", BASELINE.resolve("2"), "--cluster", "east").exit()).isZero();
    Cli slow = server.command("gate", SLOW, "--cluster", "east", "--label", "commit=abc");
    assertThat(slow.exit()).isEqualTo(4);
    assertThat(slow.out())
        .contains(
            "suspect: acme/Demo-8B",
            "like this would settle it",
            "commit: c11 -> abc",
            "The baseline ends with commit c11.");
    assertThat(server.get("/api/v1/runs").get("runs")).hasSize(12);
  }

  @Test
  void theTargetCanBeChosen() throws IOException {
    assertThat(
            server
                .command("gate", SLOW, "--cluster", "east", "--base", "c6", "--json")
                .json()
                .at("/points/0/baseline_runs"))
        .hasSize(7);
    assertThat(server.command("gate", SLOW, "--cluster", "east", "--branch", "next").out())
        .contains("no_baseline", "branch: main -> next");
    Cli stray = server.command("gate", SLOW, "--cluster", "east", "--label", "gpu=H100");
    assertThat(stray.exit()).isEqualTo(2);
    assertThat(stray.err()).contains("only with no gpu label in place of gpu=H100");
    assertThat(
            gateFiles(
                    "&label=gpu=H100&format=markdown",
                    Files.readAllBytes(SLOW.resolve(Results.SUMMARY)))
                .headers()
                .firstValue("Benchstream-Exit-Code"))
        .hasValue("2");
    assertThat(server.command("gate", SLOW, "--cluster", "west").out())
        .contains("no_baseline", "cluster: east -> west");
  }

  @Test
  void theRouteAnswersAsDescribed() throws IOException {
    JsonNode report =
        new OpenApi(server)
            .check(
                ROUTE,
                server.send(
                    "POST",
                    ROUTE,
                    Json.write(Map.of("runs", List.of(run))).getBytes(UTF_8),
                    "Content-Type",
                    "application/json"));
    assertThat(report.get("verdict").asText()).isEqualTo("pass");
  }

  private static HttpResponse<String> gateFiles(String query, byte[] body, String... headers) {
    return server.send("POST", ROUTE + "/files?cluster=east" + query, body, headers);
  }

  @Test
  void anUploadGetsTheCommandsAnswerInEachForm(@TempDir Path out) throws IOException {
    Cli command =
        server.command(
            "gate",
            SLOW,
            "--cluster",
            "east",
            "--base",
            "c9",
            "--label",
            "commit=abc",
            "--json",
            "--markdown",
            out.resolve("md"),
            "--junit",
            out.resolve("xml"));
    byte[] archive =
        Results.tarGz(
            Map.of("slow/" + Results.SUMMARY, Files.readString(SLOW.resolve(Results.SUMMARY))));
    String query = "&base=c9&label=commit=abc";
    ObjectNode report =
        (ObjectNode) new OpenApi(server).check(ROUTE + "/files", gateFiles(query, archive));
    assertThat(report.remove("exit_code").asInt()).isEqualTo(command.exit()).isEqualTo(4);
    assertThat(report).isEqualTo(command.json());
    HttpResponse<String> markdown = gateFiles(query + "&format=markdown", archive);
    assertThat(markdown.body()).isEqualTo(Files.readString(out.resolve("md")));
    assertThat(markdown.headers().firstValue("Benchstream-Exit-Code")).hasValue("4");
    assertThat(gateFiles(query, archive, "Accept", "application/xml").body())
        .isEqualTo(Files.readString(out.resolve("xml")));
    assertThat(server.read(Topic.RAW)).isEmpty();
  }

  @Test
  void anUploadThatCannotBeReadNeverPasses() throws IOException {
    String good = Files.readString(BASELINE.resolve("2").resolve(Results.SUMMARY));
    assertThat(gateFiles("", good.getBytes(UTF_8)).body()).contains("\"exit_code\":0");
    assertThat(
            gateFiles(
                    "",
                    Results.tarGz(
                        Map.of(
                            "a/" + Results.SUMMARY,
                            good,
                            "b/" + Results.SUMMARY,
                            good.substring(0, 900))))
                .body())
        .contains("\"exit_code\":2", "b/" + Results.SUMMARY);
    assertThat(gateFiles("&format=junit", "hello".getBytes(UTF_8)).body())
        .contains("errors=\"1\"", "no runs found");
    assertThat(gateFiles("&format=pdf", new byte[0]).statusCode()).isEqualTo(400);
  }

  @Test
  void aBadBodyIsRefusedWithItsCause() {
    Map.of(
            "{",
            "not JSON",
            "[]",
            "1 to 1000 runs",
            Json.write(Map.of("runs", List.of(run), "brnach", "x")),
            "unknown field 'brnach'",
            Json.write(Map.of("runs", List.of(run.deepCopy().putNull("metrics")))),
            "field metrics is missing",
            Json.write(Map.of("runs", List.of(run.deepCopy().put("time", "soon")))),
            "runs.0.time")
        .forEach(
            (body, cause) -> {
              HttpResponse<String> response =
                  server.send(
                      "POST", ROUTE, body.getBytes(UTF_8), "Content-Type", "application/json");
              assertThat(response.statusCode()).isEqualTo(400);
              assertThat(response.body()).contains(cause);
            });
  }
}
