package dev.benchstream.compat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.benchstream.alert.StubReceiver;
import dev.benchstream.cli.Cli;
import dev.benchstream.client.ApiClient;
import dev.benchstream.kafka.KafkaSettings;
import dev.benchstream.kafka.Message;
import dev.benchstream.kafka.TopicEnds;
import dev.benchstream.pipeline.Delivered;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.server.Histories;
import dev.benchstream.server.RunFiles;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.message.BinaryMessageDecoder;
import org.apache.avro.message.SchemaStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What any release stored opens whole today. The dumps under {@code resources/formats} never
 * change.
 */
class ReleasedFormatsTest {
  private static final Clock THEN =
      Clock.fixed(TestRuns.DAY_ZERO.plus(Duration.ofDays(16)), ZoneOffset.UTC);

  @TempDir Path folder;

  static List<Path> released() throws IOException {
    try (Stream<Path> dumps = Files.list(Path.of("test/resources/formats"))) {
      return dumps.sorted().toList();
    }
  }

  private static TopicDump read(Path file) throws IOException {
    return Json.MAPPER.readValue(file.toFile(), TopicDump.class);
  }

  /** Its channel "old" has had all the events, and only its group's offsets say so. */
  private TestServer restored(TopicDump dump, Predicate<Topic> topics, Object... flags) {
    TestServer server = TestServer.start(folder.resolve("restored"), THEN);
    KafkaSettings kafka = server.kafka();
    server.close();
    dump.restore(kafka, topics);
    try (TopicEnds ends = new TopicEnds(kafka)) {
      ends.commit("notify.old", Delivered.TOPICS);
    }
    server.restart(flags);
    server.drain();
    return server;
  }

  private Path withOldChannel(String type, StubReceiver receiver) throws IOException {
    return Files.writeString(
        folder.resolve("config.yaml"),
        "alerts: {settle: 100ms, channels: [{name: old, type: %s, url: '%s'}]}"
            .formatted(type, receiver.uri("/")));
  }

  /**
   * Later versions may add fields, and may word things, estimate noise or settle a doubt better.
   */
  private static void assertHolds(JsonNode today, JsonNode then, String place) {
    if (then.isObject()) {
      then.properties()
          .forEach(
              field ->
                  assertHolds(
                      today.path(field.getKey()), field.getValue(), place + "/" + field.getKey()));
    } else if (then.isArray()) {
      assertThat(today).as(place).hasSameSizeAs(then);
      IntStream.range(0, then.size())
          .forEach(i -> assertHolds(today.get(i), then.get(i), place + "/" + i));
    } else if (then.asText().equals("suspect")) {
      assertThat(today.asText()).as(place).isIn("suspect", "regression", "waived");
    } else if (place.matches(
        ".*/(summary|noise_percent|detectable_percent|confirmed_by/.*)|.*runs.*/reason")) {
      assertThat(today.getNodeType()).as(place).isEqualTo(then.getNodeType());
    } else {
      assertThat(today).as(place).isEqualTo(then);
    }
  }

  /**
   * Format 2 listed no merge or split among its decisions. Today each must be there. A dump's
   * decisions are all of one instant, so their order says nothing.
   */
  private static JsonNode asListedThen(JsonNode today, JsonNode then, TopicDump dump) {
    if (today.get("decisions") instanceof ArrayNode listed && today.has("next")) {
      List<String> regroupings =
          dump.records().stream()
              .filter(entry -> entry.topic() == Topic.REGROUPINGS)
              .map(entry -> Codec.REGROUPINGS.decode(entry.bytes()).id())
              .toList();
      assertThat(listed.findValuesAsText("id")).containsAll(regroupings);
      listed.removeIf(one -> regroupings.contains(one.get("id").asText()));
      List<String> order = then.findValuesAsText("id");
      List<JsonNode> sorted =
          listed
              .valueStream()
              .sorted(Comparator.comparingInt(one -> order.indexOf(one.get("id").asText())))
              .toList();
      listed.removeAll().addAll(sorted);
    }
    return today;
  }

  private void assertOpensWhole(TopicDump dump) throws IOException {
    try (StubReceiver hook = new StubReceiver();
        TestServer server =
            restored(dump, Topic::isHistory, "--config", withOldChannel("webhook", hook))) {
      dump.answers()
          .forEach(
              (path, answer) ->
                  assertHolds(asListedThen(server.get(path), answer, dump), answer, path));
      assertThat(server.get("/api/v1/rejections").get("rejections")).isEmpty();
      // Calls are made in order, so this one shows that none came before.
      server.store(Histories.stepDown("later", 4));
      server.drain();
      assertThat(hook.requests())
          .extracting(call -> call.json().at("/data/cluster").asText())
          .as("an upgrade tells nobody about the past")
          .containsExactly("later");
    }
  }

  @ParameterizedTest
  @MethodSource("released")
  void historyOpensWhole(Path file) throws IOException {
    assertOpensWhole(read(file));
  }

  @ParameterizedTest
  @CsvSource({"0,webhook,incident.resolved", "1,slack,Accepted as the new level"})
  void aChannelHearsTheEndOfWhatAnEarlierReleaseToldIt(int format, String type, String end)
      throws IOException {
    try (StubReceiver receiver = new StubReceiver();
        TestServer server =
            restored(
                read(released().get(format)),
                Topic::isHistory,
                "--config",
                withOldChannel(type, receiver))) {
      decide(server, "accept --scope cluster=east");
      server.drain();
      assertThat(receiver.requests())
          .singleElement()
          .satisfies(call -> assertThat(call.body()).contains(end));
    }
  }

  @ParameterizedTest
  @MethodSource("released")
  void everyAvroRecordIsReadable(Path file) throws IOException {
    TopicDump dump = read(file);
    // A format has no topic that a later one added.
    Topic last =
        Map.of("format-1.json", Topic.INCIDENTS, "format-2.json", Topic.BISECTIONS)
            .getOrDefault(file.getFileName().toString(), Topic.JOBS);
    // Only format 2 wrote to the first two, and the earlier ones had no workers.
    Set<Topic> unused =
        last == Topic.BISECTIONS
            ? Set.of(Topic.WORKERS)
            : last == Topic.JOBS
                ? Set.of(Topic.REGROUPINGS, Topic.CORRECTIONS)
                : Set.of(Topic.WORKERS);
    for (Codec<?> codec : Codec.ALL) {
      // Raw holds JSON too; what is on it is read by another test.
      if (codec != Codec.RAW
          && codec.topic().compareTo(last) <= 0
          && !unused.contains(codec.topic())) {
        assertThat(dump.records())
            .filteredOn(entry -> entry.topic() == codec.topic())
            .isNotEmpty()
            .allMatch(entry -> codec.decodeIfReadable(entry.bytes()).isPresent());
      }
    }
  }

  @ParameterizedTest
  @MethodSource("released")
  void whatAnOlderPublisherSentGivesTheSameRun(Path file) throws IOException {
    TopicDump dump = read(file);
    JsonNode then = dump.answers().get("/api/v1/runs?cluster=lab").at("/runs/0");
    try (TestServer server = restored(dump, topic -> topic == Topic.RAW)) {
      assertHolds(server.judged(1).get(0), then, "/runs/0");
    }
  }

  @Test
  void theDecisionsOfFormat2MoveToOneTopicOnce() throws IOException {
    TopicDump dump = read(released().get(1));
    Set<Topic> three = Set.of(Topic.DECISIONS, Topic.CORRECTIONS, Topic.REGROUPINGS);
    try (TestServer server = restored(dump, Topic::isHistory)) {
      server.restart();

      assertThat(server.read(Topic.DECISIONS))
          .extracting(Message::key)
          .containsExactlyInAnyOrderElementsOf(
              dump.records().stream()
                  .filter(entry -> three.contains(entry.topic()))
                  .map(TopicDump.Entry::key)
                  .toList());
    }
  }

  /** The consumer of docs/reference/topics.md. */
  @Test
  void aConsumerThatAsksTheServerForSchemasReadsEveryFormat() throws IOException {
    try (TestServer server = TestServer.start(folder.resolve("data"))) {
      SchemaStore schemas =
          fingerprint ->
              new Schema.Parser()
                  .parse(
                      server
                          .send("GET", "/api/v1/schemas/" + Long.toHexString(fingerprint), null)
                          .body());
      var decoder = new BinaryMessageDecoder<GenericRecord>(GenericData.get(), null, schemas);
      for (Path file : released()) {
        for (TopicDump.Entry entry : read(file).records()) {
          if (entry.topic() == Topic.RUNS) {
            assertThat(decoder.decode(entry.bytes()).get("id")).hasToString(entry.key());
          } else if (entry.topic() != Topic.RAW || Codec.RAW.hasSchemaOf(entry.bytes())) {
            assertThat(decoder.decode(entry.bytes())).isNotNull();
          }
        }
      }
      String asWritten =
          HexFormat.of().formatHex(Codec.RUNS.encode(TestRuns.run("a").build()), 2, 10);
      assertThat(server.get("/api/v1/schemas/" + asWritten).get("name").asText()).isEqualTo("Run");
      assertThat(server.send("GET", "/api/v1/schemas/0123", null).statusCode()).isEqualTo(404);
      assertThat(server.send("GET", "/api/v1/schemas/runs", null).statusCode()).isEqualTo(400);
    }
  }

  /** Also leaves the dump in {@code target/next-format}, from where a new format's is taken. */
  @Test
  void whatThisVersionStoresOpensWhole() throws IOException {
    try (StubReceiver hook = new StubReceiver();
        TestServer server =
            TestServer.start(folder.resolve("data"), THEN, "--webhook", hook.uri("/"))) {
      server.publish(
          new RunFiles(1, TestRuns.DAY_ZERO, 24, 4, 4, 1, 12).write(folder.resolve("run")),
          "lab",
          "--label",
          "commit=3f9c2ab");
      server
          .sender()
          .send(Topic.RAW, "junk", "junk".getBytes(UTF_8), Map.of("cluster", "lab"))
          .join();
      server.store(Histories.stepDown("east", 4));
      server.store(Histories.stepDown("west", 4));
      decideEverything(server);
      new ApiClient(server.url(), null, null)
          .post(
              "/api/v1/workers/leave",
              Map.of(
                  "worker", Map.of("id", "a", "name", "a", "cluster", "east", "match", Map.of())));
      server.drain();
      String run = server.get("/api/v1/runs?cluster=lab").at("/runs/0/id").asText();
      TopicDump dump =
          TopicDump.of(
              server,
              Stream.of(
                      "runs",
                      "runs?cluster=lab",
                      "runs/" + run,
                      "series",
                      "incidents",
                      "problems",
                      "jobs",
                      "decisions")
                  .map(path -> "/api/v1/" + path)
                  .toList());
      Json.MAPPER
          .writerWithDefaultPrettyPrinter()
          .writeValue(
              Files.createDirectories(Path.of("target/next-format"))
                  .resolve("topics.json")
                  .toFile(),
              dump);

      assertOpensWhole(dump);
    }
  }

  private void decideEverything(TestServer server) throws IOException {
    JsonNode east = server.get("/api/v1/incidents?cluster=east").at("/incidents/0");
    JsonNode west = server.get("/api/v1/incidents?cluster=west").at("/incidents/0");
    server.drain();
    String problem = server.get("/api/v1/problems").at("/problems/0/id").asText();
    new ApiClient(server.url(), null, null)
        .post(
            "/api/v1/problems/" + problem + "/bisections",
            Map.of(
                "author", "oncall", "outcome", "culprit", "good", "3f9c2ab", "bad", "77d01e4",
                "runs", 12, "reason", "sample"));
    decide(server, "split " + problem + " " + west.get("id").asText());
    decide(server, "acknowledge " + east.get("id").asText());
    decide(server, "waive " + east.get("id").asText() + " --bound 25 --ticket PERF-1 --expires 7d");
    decide(server, "pin " + east.get("series").asText() + " --run east-1");
    decide(server, "assign --problem " + problem + " --assignee oncall --ticket PERF-2");
    Path waivers =
        Files.writeString(
            folder.resolve("waivers.yaml"),
            "{name: sample, waivers: [{scope: cluster=lab, bound_percent: 5, ticket: PERF-3, expires: '%s', reason: sample}]}"
                .formatted(THEN.instant().plus(Duration.ofDays(30))));
    assertThat(server.command("waivers", "apply", waivers, "--author", "oncall").exit()).isZero();
    decide(server, "exclude east-3");
    decide(server, "withdraw east-4");
    decide(server, "relabel east-5 --label node=n1");
    decide(server, "retire --node n1 --cluster east");
    decide(server, "accept " + west.get("id").asText());
    decide(server, "revoke " + decide(server, "retire " + west.get("series").asText()));
  }

  private static String decide(TestServer server, String words) {
    Cli decided =
        server.command((Object[]) (words + " --reason sample --author oncall --json").split(" "));
    assertThat(decided.exit()).as(decided.err()).isZero();
    return decided.json().get("id").asText();
  }
}
