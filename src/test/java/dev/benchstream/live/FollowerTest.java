package dev.benchstream.live;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.client.ApiClient;
import dev.benchstream.ingest.find.FindOptions;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.raw.RequestPacker;
import dev.benchstream.ingest.raw.RunEncoder;
import dev.benchstream.ingest.read.aiperf.BenchmarkArguments;
import dev.benchstream.publish.Destination;
import dev.benchstream.publish.Publication;
import dev.benchstream.publish.Results;
import dev.benchstream.publish.SentRun;
import dev.benchstream.schemas.ManualClock;
import dev.benchstream.schemas.event.RawRecord;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Plays a benchmark's part step by step, against a real server. */
class FollowerTest {
  private static final Duration LINGER = Duration.ofSeconds(30);
  private static final Duration IDLE = Duration.ofHours(1);
  private static final AtomicInteger SERIAL = new AtomicInteger();

  @TempDir static Path data;
  private static TestServer server;

  @TempDir Path root;
  private final ManualClock clock = new ManualClock(Instant.parse("2026-03-01T00:00:00Z"));
  private final String cluster = "cluster" + SERIAL.incrementAndGet();
  private final List<RawRecord> sent = new ArrayList<>();
  private boolean losing;
  private Follower follower;

  @BeforeAll
  static void start() {
    server = TestServer.start(data);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @BeforeEach
  void followEverything() {
    follow(Artifacts.all(root), new Settings());
  }

  private void follow(Artifacts artifacts, Settings early) {
    follower =
        new Follower(artifacts, FindOptions.forCluster(cluster), early, this::connect, clock);
  }

  private Destination connect() {
    Destination real = Destination.server(new ApiClient(server.url(), null, null));
    return new Destination() {
      @Override
      public void send(RawRecord record) {
        if (!losing) {
          sent.add(record);
          real.send(record);
        }
      }

      @Override
      public void flush() {
        if (losing) {
          throw new UserError("lost");
        }
        real.flush();
      }
    };
  }

  private void append(String file, String text) throws IOException {
    Files.createDirectories(root.resolve(file).getParent());
    Files.writeString(
        root.resolve(file), text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  private void settle() {
    follower.poll();
    clock.advance(Duration.ofSeconds(2));
    follower.poll();
  }

  private long count(String kind) {
    return sent.stream()
        .filter(
            record -> new String(record.value(), UTF_8).startsWith("{\"benchstream\":\"" + kind))
        .count();
  }

  /** Waits until the server's runs are these, each as its validity and its successful requests. */
  private void assertRuns(String... expected) {
    await()
        .atMost(TestServer.PATIENCE)
        .untilAsserted(
            () ->
                assertThat(
                        server
                            .get("/api/v1/runs?cluster=" + cluster)
                            .get("runs")
                            .valueStream()
                            .map(
                                run -> run.get("validity").asText() + " " + run.at("/requests/ok")))
                    .containsExactlyInAnyOrder(expected));
  }

  private JsonNode liveWith(int requests) {
    Predicate<JsonNode> own =
        window ->
            window.get("cluster").asText().equals(cluster)
                && window.at("/requests/ok").asInt() == requests;
    return server
        .awaitJson("/api/v1/live", live -> live.findParents("cluster").stream().anyMatch(own))
        .findParents("cluster")
        .stream()
        .filter(own)
        .findFirst()
        .orElseThrow();
  }

  @Test
  void halfWrittenLinesAndALateHalfWrittenSummaryMakeTheRunThatPublishWould() throws IOException {
    follower.poll();
    int cut = Results.lines(0, 10).length() + 500;
    append("a/" + Results.JSONL, Results.lines().substring(0, cut));
    follower.poll();
    liveWith(10);

    append("a/" + Results.JSONL, Results.lines().substring(cut));
    append("a/" + Results.SUMMARY, Results.summary().substring(0, 9000));
    settle();
    clock.advance(Duration.ofMinutes(10));
    assertThat(count("finish")).isZero();
    assertThat(follower.isOver(LINGER, IDLE)).isFalse();

    append("a/" + Results.SUMMARY, Results.summary().substring(9000));
    settle();
    assertRuns("valid 36");
    Publication result = follower.conclude(true);
    assertThat(result.rejected()).isEmpty();
    assertThat(result.runs())
        .extracting(SentRun::id)
        .containsExactly(Results.idOf(Results.WHOLE, cluster));
    assertThat(count("finish")).isEqualTo(1);
    assertThat(
            sent.stream()
                .filter(record -> RequestPacker.isPacked(record.value()))
                .flatMap(record -> RequestPacker.unpack(record.value()).requests().stream()))
        .hasSize(Results.REQUESTS);
  }

  @Test
  void aQuietRunIsAnnouncedEveryMinute() throws IOException {
    append(Results.JSONL, Results.lines(0, 3));
    follower.poll();
    clock.advance(Duration.ofSeconds(59));
    follower.poll();
    assertThat(count("start")).isEqualTo(1);

    clock.advance(Duration.ofSeconds(1));
    follower.poll();
    assertThat(count("start")).isEqualTo(2);
  }

  @Test
  void aRunWhoseSummaryNeverComesIsIncompleteUntilItsFilesArePublished() throws IOException {
    append(Results.JSONL, Results.lines(0, 20) + Results.lines(20, 21).substring(0, 300));
    settle();
    clock.advance(IDLE);
    assertThat(follower.isOver(LINGER, IDLE)).isTrue();

    assertThat(follower.conclude(true).rejected()).isEmpty();
    assertRuns("incomplete 20");
    server.publish(Results.WHOLE, cluster);
    assertRuns("valid 36");
  }

  @Test
  void leavingEarlyDoesNotEndARunThatMayGoOn() throws IOException {
    append(Results.JSONL, Results.lines(0, 20));

    assertThat(follower.conclude(false).runs()).isEmpty();
    liveWith(20);
    assertThat(count("finish")).isZero();
  }

  @Test
  void aFileRecreatedLongerThanItWasIsAnotherRun() throws IOException {
    append(Results.JSONL, Results.lines(0, 5));
    follower.poll();
    Files.writeString(root.resolve(Results.JSONL), Results.rerun(Results.lines()));
    follower.poll();
    append(Results.SUMMARY, Results.rerun(Results.summary()));
    settle();

    assertRuns("incomplete 5", "valid 36");
  }

  @Test
  void anEarlierRunsSummaryDoesNotFinishTheRerun() throws IOException {
    append(Results.JSONL, Results.lines());
    append(Results.SUMMARY, Results.summary());
    settle();
    Files.writeString(root.resolve(Results.JSONL), "");
    settle();
    clock.advance(LINGER);
    assertThat(follower.isOver(LINGER, IDLE)).isFalse();

    // Of the same minute, so only its having finished another run gives the summary away.
    append(Results.JSONL, Results.lines(1, 9));
    settle();
    assertThat(count("finish")).isEqualTo(1);
    SentRun rerun = follower.conclude(true).runs().get(1);
    assertThat(rerun.records()).isEqualTo(8);
    assertThat(rerun.summary()).isNull();
    assertThat(rerun.findings()).contains(RunEncoder.NO_SUMMARY);
  }

  @Test
  void aSummaryFromBeforeTheLinesDoesNotFinishThem() throws IOException {
    append(Results.SUMMARY, Results.summary());
    Files.setLastModifiedTime(root.resolve(Results.SUMMARY), FileTime.from(Instant.EPOCH));
    append(Results.JSONL, Results.lines(0, 9));
    settle();

    liveWith(9);
    assertThat(count("finish")).isZero();
  }

  @Test
  void filesThatWereThereBeforeAreNotTheNewRun() throws IOException {
    append("old/" + Results.JSONL, Results.lines());
    append("same/" + Results.SUMMARY, Results.summary());
    follow(Artifacts.fromNowOn(root), new Settings());
    settle();
    assertThat(sent).isEmpty();

    append("same/" + Results.JSONL, Results.rerun(Results.lines(0, 7)));
    follower.conclude(true);
    assertRuns("incomplete 7");
  }

  @Test
  void linesThatComeAfterTheSummaryCompleteTheRun() throws IOException {
    append(Results.JSONL, Results.lines(0, 30));
    append(Results.SUMMARY, Results.summary());
    settle();
    append(Results.JSONL, Results.lines(30, Results.REQUESTS));
    settle();

    assertRuns("valid 36");
  }

  @Test
  void whatAnOutageLostIsSentAgain() throws IOException {
    append(Results.JSONL, Results.lines(0, 10));
    follower.poll();
    losing = true;
    append(Results.JSONL, Results.lines(10, 20));
    assertThatThrownBy(follower::poll).hasMessage("lost");
    losing = false;
    follower.poll();
    liveWith(20);

    append(Results.JSONL, Results.lines(20, Results.REQUESTS));
    append(Results.SUMMARY, Results.summary());
    follower.poll();
    clock.advance(LINGER);
    losing = true;
    assertThatThrownBy(follower::poll).hasMessage("lost");
    assertThat(follower.isOver(LINGER, IDLE)).isFalse();
    losing = false;
    follower.poll();
    assertRuns("valid 36");
  }

  @Test
  void aSweepIsSeveralRunsAndEndsAfterTheLastThoughALogGoesOn() throws IOException {
    append("concurrency_2/" + Results.JSONL, Results.lines());
    append("concurrency_2/" + Results.SUMMARY, Results.summary());
    settle();
    assertThat(follower.isOver(LINGER, IDLE)).isFalse();
    // A run that appears only as its summary.
    append(
        "concurrency_4/" + Results.SUMMARY,
        Files.readString(Results.EXAMPLES.resolve("slow").resolve(Results.SUMMARY)));
    for (int i = 0; i < 20; i++) {
      append("concurrency_4/gpu.log", "still here\n");
      settle();
    }

    assertThat(follower.isOver(LINGER, IDLE)).isTrue();
    assertRuns("valid 36", "valid 200");
  }

  @Test
  void theArgumentsDescribeARunOnlyUntilItsSummaryDoes() throws IOException {
    follow(
        Artifacts.all(root),
        new BenchmarkArguments(List.of("aiperf", "-m", "early", "--request-rate", "5")).settings());
    append(Results.JSONL, Results.lines());
    follower.poll();
    assertThat(liveWith(Results.REQUESTS).get("model").asText()).isEqualTo("early");

    append(Results.SUMMARY, Results.summary());
    follower.conclude(true);
    assertRuns("valid 36");
    JsonNode run = server.get("/api/v1/runs?cluster=" + cluster).at("/runs/0");
    assertThat(run.get("model").asText()).isEqualTo(Results.MODEL);
    assertThat(run.hasNonNull("request_rate")).isFalse();
  }

  @Test
  void aLogWithoutAResultFailsOnlyOnceItsBenchmarkHasEndedByItself() throws IOException {
    append("job.log", "Namespace(model='m', num_prompts=9, request_rate=inf, max_concurrency=8)\n");
    settle();
    follower.benchmarkEnded(new Ending(Ending.How.STOPPED, List.of()));
    assertThat(follower.conclude(true).runs()).isEmpty();
    assertThat(sent).isEmpty();

    followEverything();
    follower.conclude(true);
    assertRuns("invalid null");
  }
}
