package dev.benchstream.api.publish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.api.OpenApi;
import dev.benchstream.publish.Results;
import dev.benchstream.server.TestServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UploadTest {
  private static final String ROUTE = "/api/v1/uploads";

  @TempDir static Path data;
  private static TestServer server;
  private static OpenApi api;

  @BeforeAll
  static void start() throws IOException {
    Files.writeString(
        Files.createDirectories(data.resolve("uploads")).resolve("body-1.part"),
        "left by a killed server");
    server = TestServer.start(data, "--upload-limit", 1, "--uploads-at-once", 1);
    api = new OpenApi(server);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @AfterEach
  void leavesNoFile() {
    assertThat(data.resolve("uploads")).isEmptyDirectory();
  }

  private static HttpResponse<String> upload(String query, byte[] body) {
    return server.send(
        "POST", ROUTE + "?" + query, body, "Content-Type", "application/x-www-form-urlencoded");
  }

  private static JsonNode stored(JsonNode reply) {
    return server.awaitJson(
        "/api/v1/runs/" + reply.at("/runs/0/id").asText(), run -> run.has("requests"));
  }

  @Test
  void anArchiveBecomesTheRunThatPublishWouldMake() throws IOException {
    HttpResponse<String> response =
        upload(
            "cluster=east&label=commit=3f9c2ab&concurrency=9&backfill=true",
            Results.tarGz(
                Map.of(
                    "a/" + Results.JSONL,
                    Results.lines(),
                    "a/" + Results.SUMMARY,
                    Results.summary(),
                    "a/notes.txt",
                    "hello")));

    JsonNode reply = api.check(ROUTE, response);
    assertThat(response.statusCode()).isEqualTo(200);
    assertThat(reply.at("/runs/0/id").asText()).isEqualTo(Results.idOf(Results.WHOLE, "east"));
    assertThat(reply.at("/skipped/0/file").asText()).isEqualTo("upload!/a/notes.txt");
    JsonNode run = stored(reply);
    assertThat(run.at("/labels/commit").asText()).isEqualTo("3f9c2ab");
    assertThat(run.at("/concurrency").asInt()).isEqualTo(9);
    assertThat(run.at("/requests/ok").asInt()).isEqualTo(Results.REQUESTS);
  }

  @Test
  void takesAZipAndASingleFile() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      zip.putNextEntry(new ZipEntry("vllm/" + Results.SUMMARY));
      zip.write(Results.summary().getBytes(UTF_8));
    }

    JsonNode zipped =
        api.check(ROUTE, upload("cluster=zip&path_labels=%7Bbackend%7D/**", bytes.toByteArray()));
    JsonNode single =
        api.check(ROUTE, upload("cluster=single&model=m", Results.lines().getBytes(UTF_8)));

    assertThat(stored(zipped).at("/labels/backend").asText()).isEqualTo("vllm");
    assertThat(stored(single).at("/model").asText()).isEqualTo("m");
  }

  @Test
  void aRejectedFileIsNoSuccessButTheGoodRunsAreKept() throws IOException {
    HttpResponse<String> response =
        upload(
            "cluster=mixed",
            Results.tarGz(
                Map.of(
                    "../../good/" + Results.JSONL,
                    Results.lines() + Results.failure("a private prompt"),
                    "bad/" + Results.SUMMARY,
                    Results.summary().substring(0, 900),
                    "claim/benchstream.yaml",
                    "cluster: west\n",
                    "claim/" + Results.JSONL,
                    Results.rerun(Results.lines()))));

    JsonNode reply = api.check(ROUTE, response);
    assertThat(response.statusCode()).isEqualTo(422);
    assertThat(reply.get("rejected").findValuesAsText("file"))
        .contains("upload!/bad/" + Results.SUMMARY);
    assertThat(reply.get("runs")).hasSize(2);
    assertThat(reply.findValuesAsText("message"))
        .anyMatch(message -> message.contains("cluster west, but it is filed under mixed"));
    assertThat(stored(reply).at("/cluster").asText()).isEqualTo("mixed");
    assertThat(response.body()).doesNotContain(data.toString());
    assertThat(Results.rawTopic(server)).doesNotContain("a private prompt");
  }

  @Test
  void aBodyWithoutARunIsNoSuccess() throws IOException {
    byte[] archive = Results.tarGz(Map.of(Results.JSONL, Results.lines()));
    for (byte[] body : List.of(new byte[0], "hello".getBytes(UTF_8), Arrays.copyOf(archive, 40))) {
      HttpResponse<String> response = upload("cluster=east", body);

      assertThat(response.statusCode()).isEqualTo(422);
      assertThat(api.check(ROUTE, response).get("runs")).isEmpty();
      assertThat(response.body()).doesNotContain(data.toString());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "label=a=b, cluster is required",
    "cluster=a/b, cluster name",
    "cluster=a&lable=x, unknown parameter",
    "cluster=a&concurrency=0, parameter concurrency",
    "cluster=a&backfill=yes, true or false"
  })
  void aBadParameterIsNamed(String query, String message) {
    HttpResponse<String> response = upload(query, new byte[0]);

    assertThat(response.statusCode()).isEqualTo(400);
    assertThat(response.body()).contains(message);
  }

  @Test
  void aBodyOfUnstatedLengthIsCutOffAtTheLimit() throws IOException {
    try (Socket socket = begin("Transfer-Encoding: chunked")) {
      socket
          .getOutputStream()
          .write(("100001\r\n" + "x".repeat(0x100001) + "\r\n").getBytes(UTF_8));

      assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8))
          .isEqualTo("HTTP/1.1 413");
    }
  }

  @Test
  void anUploadHoldsItsPlaceUntilItsCallerHangsUpAndThenLeavesNothing() throws IOException {
    try (Socket socket = begin("Content-Length: 999999")) {
      socket.getOutputStream().write(Results.lines().getBytes(UTF_8));
      TestServer.until(
          "the upload has begun", () -> data.resolve("uploads").toFile().list().length == 1);

      HttpResponse<String> second = upload("cluster=east", new byte[0]);
      assertThat(second.statusCode()).isEqualTo(503);
      assertThat(second.headers().firstValue("Retry-After")).isPresent();
    }

    TestServer.until(
        "the place is free", () -> upload("cluster=east", new byte[0]).statusCode() == 422);
    assertThat(Results.rawTopic(server)).doesNotContain("unfinished");
  }

  private static Socket begin(String header) throws IOException {
    Socket socket = new Socket(server.url().getHost(), server.url().getPort());
    socket.setSoTimeout((int) TestServer.PATIENCE.toMillis());
    socket
        .getOutputStream()
        .write(
            ("POST "
                    + ROUTE
                    + "?cluster=unfinished HTTP/1.1\r\nHost: localhost\r\n"
                    + header
                    + "\r\n\r\n")
                .getBytes(UTF_8));
    return socket;
  }
}
