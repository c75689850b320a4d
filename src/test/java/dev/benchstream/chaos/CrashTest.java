package dev.benchstream.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.alert.StubReceiver;
import dev.benchstream.cli.Cli;
import dev.benchstream.deploy.Program;
import dev.benchstream.kafka.KafkaSettings;
import dev.benchstream.kafka.RawPublisher;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.event.RawRecord;
import dev.benchstream.server.RunFiles;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The delivery promise on one embedded broker, with real processes and SIGKILL. */
class CrashTest {
  @TempDir Path folder;

  @Test
  void aServerKilledUnderLoadAndAgainOwingAnAlertEndsAsAnUndisturbedOne() throws IOException {
    Path files = RunFiles.writeStepDown(folder.resolve("runs"), 3_000);
    Outcome expected = Outcome.undisturbed(folder.resolve("calm"), Map.of("east", files));
    try (LoneServer server = new LoneServer(folder, folder.resolve("data"))) {
      server.hook.answerAlways(StubReceiver.Answer.status(500));
      server.start();
      killUnderLoad(server, files, 5_000);
      TestServer.until("an alert is owed", () -> !server.hook.requests().isEmpty());
      server.process().kill();
      server.hook.answerAlways(StubReceiver.Answer.OK);
      server.start();

      server.outcome().assertSameAs(expected);

      Cli second =
          Cli.run("serve", "--data", folder.resolve("data"), "--port", 0, "--kafka-port", 0);
      assertThat(second.exit()).isEqualTo(2);
      assertThat(second.err()).contains("locked by another benchstream").hasLineCount(1);
      server.process().signal("TERM");
      assertThat(server.process().awaitExit()).isZero();
    }
  }

  /** Only a publisher that exits with 0 has been promised anything; one that fails is run again. */
  private static void killUnderLoad(LoneServer server, Path files, long afterRequests)
      throws IOException {
    try (Child publisher = server.publisher(files)) {
      server.awaitCounted(afterRequests, publisher);
      server.process().kill();
      server.start();
      if (publisher.awaitExit() != 0) {
        assertThat(server.publisher(files).awaitExit()).isZero();
      }
    }
  }

  @Tag("chaos")
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void serverAndPublisherKilledAgainAndAgain(long seed) throws IOException {
    Path files = RunFiles.writeStepDown(folder.resolve("runs"), 20_000);
    Outcome expected = Outcome.undisturbed(folder.resolve("calm"), Map.of("east", files));
    Random random = new Random(seed);
    try (LoneServer server = new LoneServer(folder, folder.resolve("data"))) {
      server.start();
      for (int round = 0; round < 4; round++) {
        try (Child publisher = server.publisher(files)) {
          server.awaitCounted(1 + random.nextInt(60_000), publisher);
        }
        server.process().kill();
        server.start();
      }
      killUnderLoad(server, files, 1 + random.nextInt(200_000));

      server.outcome().assertSameAs(expected);
    }
  }

  /** Needs root, to mount a small file system. */
  @Tag("chaos")
  @Test
  void aFullDiskStopsTheServerClearlyAndLosesNothingAcknowledged() throws Exception {
    Path files = RunFiles.writeStepDown(folder.resolve("runs"), 20_000);
    Outcome expected = Outcome.undisturbed(folder.resolve("calm"), Map.of("east", files));
    Path disk = Files.createDirectory(folder.resolve("disk"));
    Program.run(folder, "mount", "-t", "tmpfs", "-o", "size=40m", "tmpfs", disk.toString());
    try (LoneServer server = new LoneServer(folder, disk)) {
      server.start();
      assertThat(server.publisher(files.resolve("night-0")).awaitExit()).isZero();
      try (Child publisher = server.publisher(files)) {
        assertThat(server.process().awaitExit()).isEqualTo(2);
        assertThat(server.process().output()).contains("If the disk is full");
        assertThat(publisher.awaitExit()).isEqualTo(2);
      }

      Program.run(folder, "mount", "-o", "remount,size=1g", disk.toString());
      server.start();
      assertThat(server.outcome().runs().values())
          .anyMatch(
              run ->
                  run.get("time").asText().startsWith("2026-01-01")
                      && run.at("/requests/ok").asInt() == 20_000);
      assertThat(server.publisher(files).awaitExit()).isZero();

      server.outcome().assertSameAs(expected);
    } finally {
      Program.run(folder, "umount", disk.toString());
    }
  }

  @Tag("chaos")
  @Test
  void moreOpenRunsThanMemoryHoldsAreAllCountedExactly() throws IOException {
    int runs = 400;
    List<String> lines =
        Files.readAllLines(
            new RunFiles(1, TestRuns.DAY_ZERO, 1_500, 100, 8, 1, 0)
                .write(folder.resolve("run"))
                .resolve(RunFiles.RECORDS));
    try (LoneServer server = new LoneServer(folder, folder.resolve("data"))) {
      server.start();
      // Each holds about 2 MB of chunk gaps: together, more than the server's whole heap.
      try (RawPublisher raw = RawPublisher.connect(new KafkaSettings(server.bootstrap))) {
        for (int from = 0; from <= lines.size(); from += 500) {
          String value =
              from == lines.size()
                  ? "{\"benchstream\":\"finish\",\"records\":1500}"
                  : String.join("\n", lines.subList(from, from + 500));
          for (int run = 0; run < runs; run++) {
            raw.send(
                new RawRecord(
                    "run", Map.of("cluster", "c" + run), value.getBytes(UTF_8), Instant.EPOCH));
          }
        }
        raw.flush();
      }

      assertThat(server.outcome().runs().values())
          .hasSize(runs)
          .allMatch(
              run ->
                  run.at("/requests/ok").asInt() == 1_500
                      && run.get("validity").asText().equals("valid"));
    }
  }
}
