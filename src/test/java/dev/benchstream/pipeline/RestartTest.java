package dev.benchstream.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.catalog.RecordHeaders;
import dev.benchstream.kafka.KafkaSettings;
import dev.benchstream.kafka.Sender;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Ruling;
import dev.benchstream.schemas.verdict.Verdict;
import dev.benchstream.server.Histories;
import dev.benchstream.server.MovableClock;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a judge keeps from the one before, and that keeping it changes no result. */
class RestartTest {
  private static final String RUNS_READ = "benchstream_judged_runs_total";

  @TempDir Path data;

  private static List<Run> nights(int from, int until) {
    return Stream.of("a", "b")
        .flatMap(
            model ->
                IntStream.range(from, until)
                    .mapToObj(
                        day -> Histories.sweep("east", model, day, day + 1, day < 30 ? 1 : 0.85)))
        .flatMap(List::stream)
        .toList();
  }

  private static void send(TestServer server, List<Run> runs) {
    try (Sender sender = new Sender(server.kafka())) {
      runs.forEach(run -> sender.send(Codec.RUNS, run.id(), run, Map.of()).join());
    }
  }

  private TestServer judged(Clock clock) {
    TestServer server = TestServer.start(data.resolve("first"), clock);
    server.store(nights(0, 40));
    server.drain();
    return server;
  }

  private static double runsReadAfterRestart(TestServer server, Object... flags) {
    server.restart(flags);
    server.drain();
    return server.metric(RUNS_READ);
  }

  private static List<JsonNode> verdicts(TestServer server) {
    return server
        .get("/api/v1/runs?limit=1000")
        .get("runs")
        .valueStream()
        .<JsonNode>map(run -> ((ObjectNode) run).retain("id", "verdict", "reason", "comparisons"))
        .toList();
  }

  @Test
  void withNothingNewNoRunIsReadOnThisServerOrAnother() {
    try (TestServer server = judged(Clock.systemUTC())) {
      assertThat(runsReadAfterRestart(server)).isZero();
      assertThat(runsReadAfterRestart(server, "--data", data.resolve("second"))).isZero();
    }
  }

  @Test
  void aNewNightIsJudgedFromTheCheckpoints() {
    try (TestServer server = judged(Clock.systemUTC())) {
      server.restart();
      server.store(nights(40, 41));
      server.drain();

      // Those of the last day and a bit are read again, once or a few times.
      assertThat(server.metric(RUNS_READ)).isBetween(6.0, 100.0);
    }
  }

  @Test
  void aNewPolicyReadsEveryRunAgain() throws IOException {
    Path config =
        Files.writeString(data.resolve("strict.yaml"), "policy: {error_budget_percent: 0.1}");
    try (TestServer server = judged(Clock.systemUTC())) {
      assertThat(runsReadAfterRestart(server, "--config", config)).isGreaterThanOrEqualTo(240);
    }
  }

  @Test
  void whatAnotherServerTookInReachesIntoTheCheckpoints() {
    try (TestServer server = judged(Clock.systemUTC());
        TestServer fresh = TestServer.start(data.resolve("fresh"))) {
      server.restart("--data", data.resolve("second"));
      List<Run> late =
          IntStream.range(20, 30)
              .mapToObj(day -> Histories.sweep("east", "a", day, day + 1, 0.85))
              .flatMap(List::stream)
              .toList();
      send(server, late);
      server.drain();
      server.restart();
      server.store(nights(40, 42));
      server.drain();

      send(fresh, Stream.concat(nights(0, 42).stream(), late.stream()).toList());
      fresh.drain();
      assertThat(verdicts(server)).hasSize(252).isEqualTo(verdicts(fresh));
    }
  }

  @Test
  void aWrongVerdictThatCameWhileNobodyJudgedIsCorrected() {
    try (TestServer server = judged(Clock.systemUTC())) {
      List<JsonNode> before = verdicts(server);
      String run = "east-a-15-8";
      String series = server.get("/api/v1/runs/" + run).get("series").asText();
      KafkaSettings kafka = server.kafka();
      server.close();
      try (Sender sender = new Sender(kafka)) {
        Verdict wrong =
            new Verdict(run, series, Ruling.SUSPECT, "", List.of(), List.of(), false, null);
        sender.send(Codec.VERDICTS, run, wrong, RecordHeaders.judgement(240, 0)).join();
      }

      assertThat(runsReadAfterRestart(server))
          .as("one sweep from its start")
          .isBetween(120.0, 200.0);
      assertThat(verdicts(server)).isEqualTo(before);
    }
  }

  @Test
  void aWaiverStillExpiresUnderAJudgeThatReviewedNothing() {
    MovableClock clock = new MovableClock(TestRuns.DAY_ZERO.plus(Duration.ofDays(40)));
    try (TestServer server = judged(clock)) {
      String expires = clock.instant().plus(Duration.ofDays(2)).toString();
      assertThat(
              server
                  .command(
                      "waive",
                      "--scope",
                      "cluster=east",
                      "--bound",
                      50,
                      "--ticket",
                      "T-1",
                      "--expires",
                      expires,
                      "--reason",
                      "known")
                  .exit())
          .isZero();
      server.drain();
      assertThat(waived(server.get("/api/v1/incidents"))).isEqualTo(6);
      assertThat(runsReadAfterRestart(server, "--data", data.resolve("second"))).isZero();

      clock.skip(Duration.ofDays(3));

      server.awaitJson("/api/v1/incidents", reply -> waived(reply) == 0);
    }
  }

  private static long waived(JsonNode reply) {
    return reply.get("incidents").valueStream().filter(one -> one.hasNonNull("waiver")).count();
  }
}
