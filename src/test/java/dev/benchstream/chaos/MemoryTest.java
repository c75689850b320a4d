package dev.benchstream.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.cli.Main;
import dev.benchstream.client.ApiClient;
import dev.benchstream.kafka.KafkaSettings;
import dev.benchstream.kafka.Sender;
import dev.benchstream.kafka.TopicSettings;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.server.Drain;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A server with 512 MB, given the most that its limits allow. It may refuse, but not run out. */
@Tag("chaos")
class MemoryTest {
  @TempDir Path folder;
  private final int port = Child.freePort();
  private final int kafkaPort = Child.freePort();
  private final ApiClient api = new ApiClient(URI.create("http://127.0.0.1:" + port), null, null);
  private final KafkaSettings kafka =
      new KafkaSettings(
          "127.0.0.1:" + kafkaPort, Map.of("compression.type", "zstd"), TopicSettings.DEFAULTS);
  private final ExecutorService callers = Executors.newCachedThreadPool();
  private Child server;

  @BeforeEach
  void start() throws IOException {
    server =
        new Child(
                folder.resolve("log"),
                Child.java(
                    Main.class,
                    "serve",
                    "--data",
                    folder.resolve("data"),
                    "--port",
                    port,
                    "--kafka-port",
                    kafkaPort))
            .startServing(api);
  }

  @AfterEach
  void itIsStillWell() throws IOException {
    try (Child running = server) {
      assertThat(running.output()).doesNotContain("OutOfMemoryError");
      Drain.await(kafka, api);
      assertThat(running.output()).doesNotContain("OutOfMemoryError");
    } finally {
      callers.shutdownNow();
    }
  }

  private int post(String path, byte[] body) {
    try {
      api.post("/api/v1/" + path, "application/json", HttpRequest.BodyPublishers.ofByteArray(body));
      return 200;
    } catch (ApiClient.Refused refused) {
      return refused.status();
    }
  }

  private List<Integer> atOnce(int count, String path, String body) {
    return atOnce(count, path, body.getBytes(UTF_8));
  }

  private List<Integer> atOnce(int count, String path, byte[] bytes) {
    return Stream.generate(() -> CompletableFuture.supplyAsync(() -> post(path, bytes), callers))
        .limit(count)
        .toList()
        .stream()
        .map(CompletableFuture::join)
        .toList();
  }

  private static String shortLines(int from, int count) {
    return IntStream.range(from, from + count)
        .mapToObj(
            n ->
                "{\"metadata\":{\"x_request_id\":\""
                    + n
                    + "\"},\"metrics\":{\"request_latency\":{\"value\":"
                    + (1 + n % 97)
                    + ",\"unit\":\"ms\"}}}\n")
        .collect(Collectors.joining());
  }

  private void sendRaw(Sender sender, String key, String value) {
    sender.send(Topic.RAW, key, value.getBytes(UTF_8), Map.of("cluster", "east")).join();
  }

  @Test
  void largeUploadsTakeTurnsAndAnOpenRunGivesWayToThem() {
    String gaps = "[" + "1,".repeat(998) + "1]";
    String result =
        "{\"backend\":\"vllm\",\"model_id\":\"m\",\"max_concurrency\":8,\"completed\":14000,\"duration\":9,\"mean_ttft_ms\":80,\"ttfts\":["
            + "0.08,".repeat(13_999)
            + "0.08],\"itls\":["
            + (gaps + ",").repeat(13_999)
            + gaps
            + "]}";
    try (Sender sender = new Sender(kafka)) {
      for (int from = 0; from < 1_500_000; from += 100_000) {
        sendRaw(sender, "long", shortLines(from, 100_000));
      }
      Drain.await(kafka, api);

      assertThat(atOnce(4, "uploads?cluster=west", result)).contains(200).isSubsetOf(200, 503);
      sendRaw(sender, "long", "{\"benchstream\":\"finish\"}");
    }

    Drain.await(kafka, api);
    assertThat(api.get("/api/v1/runs?cluster=east").at("/runs/0/requests/ok").asInt())
        .isEqualTo(1_500_000);
  }

  @Test
  void uploadsOfTheLongestLinesAreNotReadFarAhead() throws IOException {
    // Varied enough to stay within the limit on how far an upload may unpack.
    String words =
        IntStream.range(10_000, 15_000).mapToObj(n -> n + " ").collect(Collectors.joining());
    String prompt = ",\"prompt\":\"" + words.repeat(260) + "\"}\n";
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (GZIPOutputStream file = new GZIPOutputStream(packed)) {
      file.write(shortLines(0, 1).getBytes(UTF_8));
      for (int line = 1; line < 30; line++) {
        file.write(shortLines(line, 1).replace("}\n", prompt).getBytes(UTF_8));
      }
    }

    assertThat(atOnce(4, "uploads?cluster=west", packed.toByteArray()))
        .contains(200)
        .isSubsetOf(200, 503);
  }

  @Test
  void recordsThatGrowWhenUnpackedAndParsedAreReadInParts() {
    try (Sender sender = new Sender(kafka)) {
      for (int i = 0; i < 6; i++) {
        sendRaw(sender, "bad" + i, shortLines(0, 1) + "x\n".repeat(8_000_000));
        sendRaw(sender, "short" + i, shortLines(0, 150_000));
      }
    }

    Drain.await(kafka, api);
    assertThat(Drain.metric(api, "benchstream_records_total")).isEqualTo(6 * 150_001);
  }

  @Test
  void liveCallsFullOfBadLinesTakeTurns() {
    String key = "&key=YW55";

    assertThat(atOnce(8, "live/records?cluster=east&line=1" + key, "x\n".repeat(5_000_000)))
        .contains(422)
        .isSubsetOf(422, 503);
  }

  @Test
  void summariesAreNotAllHeldWithTheLabelsOfTheirCall() {
    String labels =
        IntStream.range(0, 60)
            .mapToObj(n -> "&label=l" + n + "=" + "x".repeat(500))
            .collect(Collectors.joining());
    String row =
        "{\"benchstream\":\"finish\",\"records\":0,\"summary\":{\"history_row\":{\"id\":\"1\"}}}\n";

    assertThat(post("live/summaries?cluster=east" + labels, row.repeat(20_000).getBytes(UTF_8)))
        .isEqualTo(200);
  }

  @Test
  void anArchiveOfVeryManyResultsIsRefused() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (int file = 0; file < 50; file++) {
        zip.putNextEntry(new ZipEntry(file + "/results.json"));
        for (int n = 0; n < 9_000; n++) {
          zip.write(
              ("{\"backend\":\"vllm\",\"model_id\":\"m"
                      + n
                      + "\",\"completed\":9,\"duration\":"
                      + (file + 1)
                      + ",\"mean_ttft_ms\":80}\n")
                  .getBytes(UTF_8));
        }
      }
    }

    assertThat(post("uploads?cluster=east", bytes.toByteArray())).isEqualTo(413);
  }

  @Test
  void slowBodiesAreRefusedAndEndedWhileSmallOnesPass() throws IOException {
    byte[] unfinished =
        ("POST /api/v1/gate HTTP/1.1\r\nHost: localhost\r\nContent-Length: 8000000\r\n\r\n{"
                + " ".repeat(7_500_000))
            .getBytes(UTF_8);
    List<Socket> sockets = new ArrayList<>();
    for (int i = 0; i < 70; i++) {
      sockets.add(new Socket("127.0.0.1", port));
      sockets.get(i).getOutputStream().write(unfinished);
    }

    assertThat(post("gate", "{".getBytes(UTF_8))).isEqualTo(400);
    Set<String> answers = new HashSet<>();
    for (Socket socket : sockets) {
      try (socket) {
        socket.setSoTimeout(120_000);
        answers.add(new String(socket.getInputStream().readNBytes(12), UTF_8));
      }
    }
    assertThat(answers).containsExactlyInAnyOrder("HTTP/1.1 503", "HTTP/1.1 408");
  }
}
