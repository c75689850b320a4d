package dev.benchstream.publish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import dev.benchstream.cli.Cli;
import dev.benchstream.deploy.Program;
import dev.benchstream.schemas.avro.AvroEvents;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.server.RunFiles;
import dev.benchstream.server.TestServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.message.BinaryMessageEncoder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The same requests give the same run, in each form and by each way in. */
class PlainEventsTest {
  private static final long START = 1_767_225_600_000_000_000L;
  private static final int COUNT = 200;
  private static final String WORKLOAD = "&model=m&concurrency=8";

  private static TestServer server;
  private static Schema avro;
  private static JsonSchema schema;
  @TempDir Path folder;

  @BeforeAll
  static void start(@TempDir Path data) {
    server = TestServer.start(data);
    avro = new Schema.Parser().parse(server.get("/api/v1/schemas/event.avsc").toString());
    schema =
        JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V202012)
            .getSchema(server.get("/api/v1/schemas/event.schema.json"));
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private static GenericRecord event(int n) {
    return new GenericRecordBuilder(avro)
        .set("id", "r" + n)
        .set("start_ns", START + n / 8 * 400_000_000L)
        .set("request_latency_ms", 390.0)
        .set("time_to_first_token_ms", 80.0)
        .set("input_tokens", 512)
        .set("output_tokens", 32)
        .set("error", n == 7 ? (Object) 503 : n == 9 ? RunFiles.PROMPT : null)
        .set("warmup", n < 4)
        .set("cancelled", n == 11)
        .build();
  }

  private static byte[] json(int n) {
    return (event(n) + "\n").getBytes(UTF_8);
  }

  private static byte[] single(int n) {
    try {
      return new BinaryMessageEncoder<GenericRecord>(GenericData.get(), avro)
          .encode(event(n))
          .array();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static byte[] all(IntFunction<byte[]> form) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    IntStream.range(0, COUNT).mapToObj(form).forEach(bytes::writeBytes);
    return bytes.toByteArray();
  }

  private static byte[] container() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataFileWriter<GenericRecord> out =
        new DataFileWriter<GenericRecord>(new GenericDatumWriter<>(avro))
            .setCodec(CodecFactory.deflateCodec(6))
            .setSyncInterval(1000)
            .create(avro, bytes, new byte[16])) {
      for (int n = 0; n < COUNT; n++) {
        out.append(event(n));
      }
    }
    return bytes.toByteArray();
  }

  private static JsonNode stored(String cluster) {
    return server
        .awaitJson(
            "/api/v1/runs?cluster=" + cluster, page -> page.at("/runs/0/verdict").isTextual())
        .at("/runs/0");
  }

  private static void assertWhole(JsonNode run, String tool) {
    assertThat(run.get("requests"))
        .hasToString("{\"ok\":193,\"failed\":2,\"cancelled\":1,\"warmup\":4}");
    assertThat(run.get("errors")).hasToString("{\"503\":1,\"unknown\":1}");
    assertThat(run.get("tool").asText()).isEqualTo(tool);
    assertThat(run.get("validity").asText()).isEqualTo("valid");
    assertThat(run.at("/metrics/inter_token_latency/p50").asDouble()).isEqualTo(10);
    assertThat(run.at("/metrics/output_token_throughput/avg").asDouble())
        .isCloseTo(193 * 32 / 9.99, within(0.01));
  }

  private static void raw(String cluster, byte[] value, String... tool) {
    Map<String, String> headers =
        new HashMap<>(Map.of("cluster", cluster, "model", "m", "concurrency", "8"));
    Stream.of(tool).forEach(name -> headers.put("tool", name));
    server.sender().send(Topic.RAW, "nightly", value, headers).join();
  }

  private static byte[] finish(int records) {
    return ("{\"benchstream\":\"finish\",\"records\":" + records + "}").getBytes(UTF_8);
  }

  @Test
  void onTheRawTopicWithABadEventRejectedAlone() {
    raw("raw", all(n -> n < 100 ? json(n) : new byte[0]), "loadgen");
    raw("raw", "{\"id\":\"x\",\"request_latency_ms\":1}".getBytes(UTF_8), "loadgen");
    raw("raw", all(n -> n >= 90 ? single(n) : new byte[0]), "loadgen");
    raw("raw", finish(COUNT + 1));
    assertWhole(stored("raw"), "loadgen");
    assertThat(
            server
                .awaitJson(
                    "/api/v1/rejections?cluster=raw", page -> page.get("rejections").size() == 1)
                .toString())
        .contains("the event has no start_ns");
    assertThat(server.read(Topic.WINDOWS))
        .anyMatch(window -> stored("raw").get("id").asText().equals(window.key()));
  }

  @Test
  void onTheLiveRoutes() throws IOException {
    for (Map.Entry<String, IntFunction<byte[]>> form :
        Map.<String, IntFunction<byte[]>>of(
                "json", PlainEventsTest::json, "avro", PlainEventsTest::single)
            .entrySet()) {
      String run = "?cluster=live-" + form.getKey();
      String key =
          "&key="
              + Json.MAPPER
                  .readTree(
                      server
                          .send(
                              "POST",
                              "/api/v1/live/start" + run + WORKLOAD,
                              form.getValue().apply(0))
                          .body())
                  .get("key")
                  .asText();
      assertThat(
              server
                  .send(
                      "POST", "/api/v1/live/records" + run + key + "&line=1", all(form.getValue()))
                  .body())
          .contains("\"next_line\":201");
      server.send("POST", "/api/v1/live/finish" + run + key, finish(COUNT));
      assertWhole(stored("live-" + form.getKey()), "events");
    }
  }

  @Test
  void inFilesWhoseFormsAreOneRun() throws IOException {
    Files.write(folder.resolve("a.jsonl"), all(PlainEventsTest::json));
    Files.write(folder.resolve("b.avro"), container());
    Files.write(folder.resolve("c.bin"), all(PlainEventsTest::single));
    JsonNode runs = Cli.run("check", folder, "--json").json().get("runs");
    assertThat(runs).hasSize(1);
    assertThat(runs.at("/0/files")).hasSize(3);
    assertWhole(runs.get(0), "events");
    server.publish(folder, "files", "--tool", "k6", "--model", "m", "--concurrency", 8);
    assertWhole(stored("files"), "k6");
    server.send("POST", "/api/v1/uploads?cluster=upload" + WORKLOAD, container());
    assertWhole(stored("upload"), "events");
    assertThat(Cli.run("check", folder, "--concurrency", 64).out()).contains("load_not_reached");
  }

  @Test
  void aWrappedGeneratorNeedsNoSummaryUnlessItFails() throws IOException {
    Path events = Files.write(folder.resolve("events"), all(PlainEventsTest::json));
    for (int exit : List.of(0, 1)) {
      Path dir = Files.createDirectory(folder.resolve("out" + exit));
      Cli.run(
          "run",
          "--server",
          server.url(),
          "--cluster",
          "run" + exit,
          "--model",
          "m",
          "--concurrency",
          8,
          "--dir",
          dir,
          "--",
          "sh",
          "-c",
          "cp \"$0\" \"$1\"; exit " + exit,
          events,
          dir.resolve("e.jsonl"));
    }
    assertWhole(stored("run0"), "events");
    assertThat(stored("run1").get("validity").asText()).isEqualTo("incomplete");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "id|null|has no id",
        "id|[1]|id is not a single value",
        "start_ns|1767225600000|start_ns is too small",
        "start_ns|\"SECRET\"|start_ns is not a number",
        "request_latency_ms|-1|request_latency_ms is not a number",
        "time_to_first_token_ms|true|time_to_first_token_ms is not a number",
        "output_tokens|1.5|output_tokens is not a whole number",
        "warmup|\"SECRET\"|warmup is not true or false",
        "inter_chunk_latency_ms|[1,{\"a\":[]},2]|inter_chunk_latency_ms is not a list",
        "inter_chunk_latency_ms|{\"a\":1}|inter_chunk_latency_ms is not a list"
      })
  void whatTheSchemaForbidsIsRejectedByItsField(String field, String value, String cause)
      throws IOException {
    ObjectNode event = (ObjectNode) Json.MAPPER.readTree(json(20));
    assertThat(schema.validate(event)).isEmpty();
    event.set(field, Json.MAPPER.readTree(value));
    assertThat(schema.validate(event)).isNotEmpty();
    JsonNode read =
        Cli.run(
                "check",
                Files.writeString(folder.resolve("e.jsonl"), event + "\n" + event(21) + "\n"),
                "--json")
            .json();
    assertThat(read.at("/runs/0/requests/ok").asInt()).isEqualTo(1);
    assertThat(read.get("rejected").toString())
        .contains(cause, "\"line\":1")
        .doesNotContain("SECRET");
  }

  @Test
  void aFileOfBadEventsIsRejectedAndATraceIsNot() throws IOException {
    Files.writeString(
        folder.resolve("trace.jsonl"), "{\"id\": 1, \"start_ns\": 5, \"metadata\": {}}\n");
    Files.writeString(
        folder.resolve("events.jsonl"),
        "{\"id\": 1, \"start_ns\": 5, \"request_latency_ms\": 3}\n");
    Files.writeString(folder.resolve("list.json"), "[" + event(1) + "]");
    JsonNode rejected = Cli.run("check", folder, "--json").json().get("rejected");
    assertThat(rejected).hasSize(2);
    assertThat(rejected.toString())
        .contains("events.jsonl", "start_ns is too small", "list.json", "must be one line");
  }

  @Test
  void damagedAvroIsAUsersErrorAndKeepsTheEventsBeforeIt() throws IOException {
    byte[] whole = container();
    JsonNode cut =
        Cli.run(
                "check",
                Files.write(folder.resolve("e.avro"), Arrays.copyOf(whole, whole.length - 40)),
                "--json")
            .json();
    assertThat(cut.at("/runs/0/validity").asText()).isEqualTo("incomplete");
    assertThat(cut.at("/rejected/0/reason").asText()).contains("cut short");
    Random random = new Random(1);
    int refused = 0;
    for (int trial = 0; trial < 4000; trial++) {
      byte[] bytes = trial % 2 == 0 ? whole.clone() : single(7);
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
      try {
        AvroEvents.toJsonLines(bytes, 1 << 20);
      } catch (UserError e) {
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(1000);
  }

  @Test
  @Tag("external")
  void theExampleProducersWork() throws Exception {
    Path examples = Results.EXAMPLES.resolve("producers");
    String topic = server.kafka().topics().name(Topic.RAW);
    Path published = Files.writeString(folder.resolve("event.avsc"), avro.toString());
    Program.run(examples, "/usr/bin/python3", "producer.py", TestServer.bootstrap(), topic);
    Program.run(
        examples,
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-cp",
        System.getProperty("java.class.path"),
        "Producer.java",
        published.toString(),
        TestServer.bootstrap(),
        topic);
    JsonNode runs =
        server
            .awaitJson("/api/v1/runs?cluster=lab", page -> page.get("runs").size() == 2)
            .get("runs");
    assertThat(
            runs.valueStream().map(run -> run.get("tool").asText() + " " + run.at("/requests/ok")))
        .containsExactly("java-example 120", "python-example 120");
    assertThat(runs.findValuesAsText("validity")).containsOnly("valid");
  }
}
