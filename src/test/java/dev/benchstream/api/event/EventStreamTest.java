package dev.benchstream.api.event;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.cli.Cli;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.event.Window;
import dev.benchstream.schemas.run.RequestCounts;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.server.Histories;
import dev.benchstream.server.RunFiles;
import dev.benchstream.server.Subscriber;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventStreamTest {
  @TempDir Path data;
  private TestServer server;

  @BeforeEach
  void start() {
    server = TestServer.start(data);
  }

  @AfterEach
  void stop() {
    server.close();
  }

  private void store(String cluster, int day) {
    server.store(List.of(Histories.day(cluster, day, 1).build()));
  }

  private static List<String> runsOf(List<JsonNode> verdicts) {
    return verdicts.stream().map(verdict -> verdict.get("run").asText()).toList();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"cluster=west", "run=west-0", "cluster=west&cluster=north&model=acme/Demo-8B"})
  void aFilterLetsOnlyItsOwnThrough(String filter) throws IOException {
    try (Subscriber stream = new Subscriber(server.url(), "?" + filter, "")) {
      store("east", 0);
      store("west", 0);

      assertThat(runsOf(stream.await("verdict", 1))).containsExactly("west-0");
      assertThat(stream.named("run"))
          .extracting(run -> run.get("id").asText())
          .containsExactly("west-0");
    }
  }

  @Test
  void aSubscriberResumesAcrossARestartWithNoGapAndNoRepeat() throws IOException {
    String bookmark;
    try (Subscriber stream = new Subscriber(server.url(), "", "")) {
      store("east", 0);
      stream.await("verdict", 1);
      bookmark = stream.lastId();
    }
    store("east", 1);
    server.restart();

    try (Subscriber stream = new Subscriber(server.url(), "", bookmark)) {
      store("east", 2);

      assertThat(stream.first().name()).isEqualTo("ready");
      assertThat(runsOf(stream.await("verdict", 2))).containsExactly("east-1", "east-2");
    }
  }

  @Test
  void aReplayOfManyPagesIsWholeAndInOrder() throws IOException {
    List<Run> runs =
        IntStream.range(0, 60).mapToObj(day -> Histories.day("east", day, 1).build()).toList();
    server.store(runs);

    try (Subscriber stream =
        new Subscriber(server.url(), "", server.catalog().logId() + "-0-0-0-0")) {
      assertThat(runsOf(stream.await("verdict", 60)))
          .containsAll(runs.stream().map(Run::id).toList());
      assertThat(stream.named("run"))
          .map(run -> run.get("id").asText())
          .isEqualTo(runs.stream().map(Run::id).toList());
    }
  }

  @Test
  void anIdThatCannotBeResumedFromGetsAReset() throws IOException {
    for (String id :
        List.of("nonsense", "0badc0de-0-0-0-0", server.catalog().logId() + "-99-0-0-0")) {
      try (Subscriber stream = new Subscriber(server.url(), "", id)) {
        assertThat(stream.first().name()).as(id).isEqualTo("reset");
      }
    }
  }

  @Test
  void aStalledReaderIsCutOffWhileOthersGetEverything() throws IOException {
    try (Socket stalled = new Socket();
        Subscriber healthy = new Subscriber(server.url(), "?run=wanted", "")) {
      stalled.setReceiveBufferSize(1024);
      stalled.connect(new InetSocketAddress("127.0.0.1", server.url().getPort()));
      stalled
          .getOutputStream()
          .write("GET /api/v1/events HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(UTF_8));
      TestServer.until("both are subscribed", () -> server.metric("benchstream_subscribers") == 2);

      for (int i = 0; i <= 10_000; i++) {
        Window window =
            new Window(
                i % 1000 == 0 ? "wanted" : "other",
                "east",
                "m".repeat(2000),
                8,
                null,
                Instant.EPOCH,
                RequestCounts.UNKNOWN,
                null,
                null,
                null,
                null,
                true,
                null);
        CompletableFuture<Long> unused =
            server.sender().send(Codec.WINDOWS, window.run(), window, Map.of());
      }

      assertThat(healthy.await("window", 11)).hasSize(11);
      assertThat(server.metric("benchstream_subscribers_dropped_total")).isEqualTo(1);
      stalled.setSoTimeout((int) TestServer.PATIENCE.toMillis());
      assertThat(stalled.getInputStream().transferTo(OutputStream.nullOutputStream()))
          .as("the connection ends")
          .isLessThan(20_000_000);
    }
  }

  @Test
  void tailShowsARunArrivingAndItsVerdict(@TempDir Path files) throws IOException {
    CompletableFuture<Cli> tail =
        CompletableFuture.supplyAsync(
            () -> server.command("tail", "--cluster", "east", "--verdicts", 1));
    TestServer.until("tail is subscribed", () -> server.metric("benchstream_subscribers") == 1);

    server.publish(RunFiles.nightly(0, 200, 1).write(files), "east");

    assertThat(tail.orTimeout(60, TimeUnit.SECONDS).join().out())
        .containsPattern("east acme/Demo-8B +200/200 ok, 0 failed +whole run: \\d+")
        .contains("east no_baseline");
  }
}
