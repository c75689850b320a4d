package dev.benchstream.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchstream.alert.StubReceiver;
import dev.benchstream.cli.Cli;
import dev.benchstream.kafka.Cluster;
import dev.benchstream.kafka.KafkaSettings;
import dev.benchstream.kafka.Message;
import dev.benchstream.kafka.Sender;
import dev.benchstream.kafka.TopicSettings;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.server.Histories;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One backup, of a server with an open problem, is restored in several ways. */
class BackupTest {
  @TempDir static Path folder;
  private static TestServer old;
  private static StubReceiver hook;
  private static Path file;
  private static final Map<Topic, List<String>> HISTORY = new EnumMap<>(Topic.class);

  @BeforeAll
  static void backUp() throws IOException {
    hook = new StubReceiver();
    old = TestServer.start(folder.resolve("old"), "--config", settings("kept", "cluster=east"));
    old.store(Histories.stepDown("west", 4));
    old.drain();
    // A message that is owed when the backup is made.
    hook.answerAlways(StubReceiver.Answer.status(400));
    old.store(Histories.stepDown("east", 4));
    old.drain();
    file = folder.resolve("backups/one");
    assertThat(old.command("backup", file).exit()).isZero();
    Manifest.history().forEach(topic -> HISTORY.put(topic, records(old, topic)));
  }

  @AfterAll
  static void stop() {
    old.close();
    hook.close();
  }

  private static Path settings(String name, String match) throws IOException {
    return settings(name, match, hook);
  }

  private static Path settings(String name, String match, StubReceiver receiver)
      throws IOException {
    return Files.writeString(
        Files.createTempFile(folder, name, ".yaml"),
        "alerts: {settle: 50ms, channels: [{name: %s, type: webhook, url: '%s', match: '%s'}]}"
            .formatted(name, receiver.uri("/" + name), match));
  }

  private static List<String> records(TestServer server, Topic topic) {
    return server.read(topic).stream()
        .map(
            one ->
                List.of(
                        one.offset(),
                        one.time(),
                        "" + one.key(),
                        new TreeMap<>(one.headers()),
                        Arrays.hashCode(one.value()))
                    .toString())
        .toList();
  }

  private static Cli restore(Path backup, List<String> place) {
    return Cli.run(Stream.concat(Stream.of("restore", backup), place.stream()).toArray());
  }

  private static TestServer serve(List<String> place, Object... flags) throws IOException {
    return TestServer.start(
        Files.createTempDirectory(folder, "new"),
        Stream.concat(place.stream(), Stream.of(flags)).toArray());
  }

  private static KafkaSettings kafka(List<String> place) {
    return new KafkaSettings(
        place.get(1), Map.of(), TopicSettings.DEFAULTS.withPrefix(place.get(3)));
  }

  @Test
  void everyRecordIsAsItWasAndNobodyIsToldOfThePast() throws IOException {
    List<String> place = TestServer.freshTopics();
    assertThat(restore(file, place).exit()).isZero();

    try (StubReceiver told = new StubReceiver();
        TestServer restored =
            serve(
                place,
                "--config",
                settings("kept", "cluster=*", told),
                "--webhook",
                told.uri("/new"))) {
      restored.drain();
      HISTORY.forEach(
          (topic, records) ->
              assertThat(records(restored, topic).subList(0, records.size())).isEqualTo(records));
      assertThat(records(restored, Topic.INCIDENTS)).isEqualTo(HISTORY.get(Topic.INCIDENTS));
      assertThat(told.requests()).isEmpty();
      assertThat(restore(file, place).err()).contains("holds history already");

      restored.store(
          IntStream.range(16, 20).mapToObj(day -> Histories.day("west", day, 1).build()).toList());
      restored.drain();
      assertThat(told.requests())
          .extracting(call -> call.path() + " " + call.json().get("type").asText())
          .containsExactlyInAnyOrder("/kept incident.resolved", "/new incident.resolved");
    }
  }

  @Test
  void aDamagedOrCutOffFileIsRefusedBeforeAnythingIsWritten() throws IOException {
    byte[] whole = Files.readAllBytes(file);
    Path bad = folder.resolve("bad");
    Path data = folder.resolve("untouched");
    Random random = new Random(1);
    for (int i = 0; i < 60; i++) {
      byte[] bytes =
          Arrays.copyOf(
              whole,
              i < 10
                  ? whole.length - 1 - i
                  : i < 20 ? random.nextInt(whole.length) : i == 20 ? 0 : whole.length);
      if (i > 20) {
        bytes[10 + random.nextInt(bytes.length - 10)] ^= (byte) (1 + random.nextInt(255));
      }
      Files.write(bad, bytes);
      assertThat(Cli.run("restore", bad, "--data", data).err())
          .as("case %d", i)
          .containsPattern("^benchstream: .*bad is .*damaged");
    }
    assertThat(data).doesNotExist();
  }

  @Test
  void aDownloadThatIsNotWholeLeavesTheEarlierBackupAlone() throws IOException {
    Path earlier =
        Files.copy(file, Files.createDirectory(folder.resolve("nightly")).resolve("backup"));
    try (StubReceiver proxy = new StubReceiver()) {
      proxy.answerAlways(StubReceiver.Answer.OK.saying("<html>Sign in</html>"));
      assertThat(Cli.run("backup", earlier, "--server", proxy.uri("")).exit()).isEqualTo(2);
    }
    assertThat(earlier).hasSameBinaryContentAs(file);
    assertThat(earlier.getParent().toFile().list()).containsExactly("backup");
  }

  @Test
  void aLaterReleasesBackupIsRefused() throws IOException {
    BackupFile.Encoder later =
        new BackupFile.Encoder(new Manifest(Instant.EPOCH, Map.of(), List.of(42L)));

    assertThat(
            Cli.run("restore", Files.write(folder.resolve("later"), later.finish()), "--dry-run")
                .err())
        .contains("a later release");
  }

  @Test
  void anInterruptedRestoreServesNobodyAndGoesOn() throws IOException {
    List<String> place = TestServer.freshTopics();
    try (Cluster cluster = new Cluster(kafka(place));
        Sender sender = new Sender(kafka(place))) {
      cluster.prepareTopics(List.of(Topic.RESTORES, Topic.RUNS));
      RestoreLog.mark(sender, Ids.of(Json.write(BackupFile.check(file))), false);
      old.read(Topic.RUNS).stream().limit(5).forEach(record -> sender.copy(record).join());
    }
    assertThatThrownBy(() -> serve(place)).hasMessageContaining("was interrupted");
    Path other = folder.resolve("other");
    old.command("backup", other);
    assertThat(restore(other, place).err()).contains("part of another backup");

    assertThat(restore(file, place).exit()).isZero();

    try (TestServer restored = serve(place)) {
      assertThat(records(restored, Topic.RUNS)).isEqualTo(HISTORY.get(Topic.RUNS));
    }
  }

  @Test
  void offsetsWithoutARecordAreKeptAndARunningServerIsLeftAlone() throws IOException {
    Message run = old.read(Topic.RUNS).get(7);
    BackupFile.Encoder gaps =
        new BackupFile.Encoder(Manifest.of(Instant.EPOCH, Map.of(Topic.RUNS, 8L)));
    Path sparse = Files.write(folder.resolve("sparse"), gaps.add(List.of(run)));
    Files.write(sparse, gaps.finish(), StandardOpenOption.APPEND);
    List<String> place = TestServer.freshTopics();
    try (TestServer running = serve(place)) {
      running.drain();
      assertThat(restore(sparse, place).err()).contains("a server is running");
    }

    TestServer.until("the server has left", () -> restore(sparse, place).exit() == 0);

    try (TestServer restored = serve(place)) {
      assertThat(restored.judged(1).at("/0/id").asText()).isEqualTo(run.key());
      assertThat(restored.read(Topic.RUNS)).hasSize(8);
      assertThat(restored.get("/api/v1/rejections").get("rejections")).isEmpty();
    }
  }

  @Test
  void backupsNeedTheirScopeAndHoldNothingThatRestsOnWhatTheyLack() throws IOException {
    Path tokens =
        Files.writeString(
            folder.resolve("tokens"),
            "wall 0123456789abcdef read,decide\ncron fedcba9876543210 backup\n");
    Path busy = folder.resolve("busy");
    try (TestServer server = serve(TestServer.freshTopics(), "--tokens", tokens)) {
      Function<String, Cli> backUp =
          token ->
              Cli.runWith(
                  Map.of("BENCHSTREAM_TOKEN", token), "backup", busy, "--server", server.url());
      assertThat(backUp.apply("0123456789abcdef").err()).contains("lacks the scope backup");
      assertThat(busy).doesNotExist();

      CompletableFuture<Void> arriving =
          CompletableFuture.runAsync(
              () ->
                  IntStream.range(0, 4).forEach(n -> server.store(Histories.stepDown("c" + n, 4))));
      do {
        assertThat(backUp.apply("fedcba9876543210").err()).isEmpty();
        List<Message> records = new ArrayList<>();
        long runs = BackupFile.read(busy, records::add).endOf(Topic.RUNS);
        assertThat(records)
            .allMatch(
                one -> Long.parseLong(one.headers().getOrDefault("benchstream.runs", "0")) <= runs);
      } while (!arriving.isDone());
      arriving.join();
    }
  }
}
