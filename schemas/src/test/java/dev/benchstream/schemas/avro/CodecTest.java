package dev.benchstream.schemas.avro;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.event.RawRequests;
import dev.benchstream.schemas.event.RequestBuilder;
import dev.benchstream.schemas.event.RunEvent;
import dev.benchstream.schemas.metric.Distribution;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Slice;
import dev.benchstream.schemas.metric.Stat;
import dev.benchstream.schemas.run.Description;
import dev.benchstream.schemas.run.Plan;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Selector;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.run.Workload;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.apache.avro.SchemaFormatter;
import org.apache.avro.SchemaNormalization;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.message.BinaryMessageDecoder;
import org.apache.avro.message.BinaryMessageEncoder;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CodecTest {
  private static final RunEvent BATCH =
      new RunEvent.Requests(
          "r",
          List.of(
              new RequestBuilder(-7)
                  .span(1_798_173_065_727_229_787L, 1_798_173_066_094_724_888L)
                  .set(Metric.REQUEST_LATENCY, 358.532917)
                  .gaps(new float[] {9.5f, 6.25f})
                  .build(),
              new RequestBuilder(8).failed("503").build()),
          List.of(3L));

  private static List<Schema> schemasOf(Topic topic) {
    return Schemas.of(topic).stream().map(Schemas.Released::schema).toList();
  }

  static List<Codec<?>> codecs() {
    return Codec.ALL;
  }

  @Test
  void gapsMayComeInSeveralBlocks() throws IOException {
    float[] gaps = new float[1000];
    for (int i = 0; i < gaps.length; i++) {
      gaps[i] = i;
    }
    RawRequests requests =
        new RawRequests(List.of(new RequestBuilder(1).gaps(gaps).build()), false);
    byte[] oneBlock = Codec.RAW.encode(requests);
    Schema schema = Codec.RAW.schema();
    ByteArrayOutputStream blocks = new ByteArrayOutputStream();
    blocks.write(oneBlock, 0, 10);
    Encoder out = new EncoderFactory().configureBlockSize(64).blockingBinaryEncoder(blocks, null);
    new GenericDatumWriter<GenericRecord>(schema)
        .write(
            new BinaryMessageDecoder<GenericRecord>(GenericData.get(), schema).decode(oneBlock),
            out);
    out.flush();

    assertThat(blocks.size()).isGreaterThan(oneBlock.length + 100);
    assertThat(Codec.RAW.decode(blocks.toByteArray())).isEqualTo(requests);
  }

  @Test
  void valuesReadBackEqual() {
    Run run =
        TestRuns.run("a")
            .model("Modèle ✓")
            .at(Instant.ofEpochSecond(1_798_173_065, 727_229_787))
            .label("k", "v")
            .throughput(591.7)
            .build();
    Decision waiver =
        new Decision(
            "d",
            "oncall",
            run.time(),
            "known",
            new Decision.Waive(
                Selector.parse("cluster=east"),
                List.of(Figure.parse("request_latency.p99")),
                12,
                "PERF-1",
                run.time()));

    assertThat(Codec.RUNS.decode(Codec.RUNS.encode(run))).isEqualTo(run);
    assertThat(Codec.DECISIONS.decode(Codec.DECISIONS.encode(waiver))).isEqualTo(waiver);
    assertThat(Codec.REQUESTS.decode(Codec.REQUESTS.encode(BATCH))).isEqualTo(BATCH);
  }

  @Test
  void avrosOwnDecoderReadsWhatWeWriteWithThePublishedSchema() throws IOException {
    List<Schema> released = schemasOf(Topic.REQUESTS);
    GenericRecord batch =
        new BinaryMessageDecoder<GenericRecord>(
                GenericData.get(), released.get(released.size() - 1))
            .decode(Codec.REQUESTS.encode(BATCH));

    GenericRecord first = (GenericRecord) ((List<?>) batch.get("requests")).get(0);
    assertThat(first.get("start_nanos")).isEqualTo(1_798_173_065_727_229_787L);
    assertThat(first.get("inter_chunk_latency")).hasToString("[9.5, 6.25]");
    assertThat(first.get("time_to_first_token")).isNull();
  }

  @ParameterizedTest
  @MethodSource("codecs")
  void todaysSchemaIsTheLatestFormatAndReadsEveryEarlierOne(Codec<?> codec) throws IOException {
    Path derived =
        Files.createDirectories(Path.of("target", "next-format"))
            .resolve(codec.topic().word() + ".avsc");
    Files.writeString(derived, SchemaFormatter.format("json/pretty", codec.schema()) + "\n");
    List<Schema> released = schemasOf(codec.topic());

    assertThat(released)
        .as(
            "a record has changed: copy all of %s to the next src/main/resources/avro/format-N",
            derived.getParent())
        .isNotEmpty()
        .last()
        .isEqualTo(codec.schema());
    assertThat(released)
        .allSatisfy(
            older ->
                assertThat(
                        SchemaCompatibility.checkReaderWriterCompatibility(codec.schema(), older)
                            .getResult()
                            .getIncompatibilities())
                    .isEmpty());
  }

  @Test
  void whatFormat2KeptAmongMetricsAndSourcesBecomesFields() {
    Run plain = TestRuns.run("a").throughput(100).build();
    Map<String, Distribution> metrics = new HashMap<>(plain.metrics());
    metrics.put(
        "slice.input_tokens.4000.time_to_first_token",
        Distribution.of(Metric.TIME_TO_FIRST_TOKEN, 30L, Map.of(Stat.AVG, 120.0, Stat.STD, 0.2)));
    Function<Map<String, Source>, Description> described =
        sources ->
            new Description(
                "east",
                Map.of(),
                "aiperf",
                null,
                Workload.UNKNOWN,
                Plan.UNKNOWN,
                null,
                sources,
                false);
    RunEvent marked =
        new RunEvent.Started(
            "r",
            described.apply(Map.of("start", new Source(Source.Kind.FLAG, "a start record"))),
            false);

    assertThat(Codec.RUNS.decode(inFormat1(Codec.RUNS, plain.edit().metrics(metrics).build())))
        .isEqualTo(
            plain
                .edit()
                .slices(
                    List.of(
                        new Slice(
                            Slice.By.INPUT_TOKENS,
                            4000,
                            8000,
                            Metric.TIME_TO_FIRST_TOKEN,
                            30,
                            120,
                            0.2)))
                .build());
    assertThat(Codec.REQUESTS.decode(inFormat1(Codec.REQUESTS, marked)))
        .isEqualTo(new RunEvent.Started("r", described.apply(Map.of()), true));
  }

  /** Format 2 had the same schemas for runs and requests. */
  private static <T> byte[] inFormat1(Codec<T> codec, T value) {
    Schema old = schemasOf(codec.topic()).get(0);
    try {
      var decoder = new BinaryMessageDecoder<GenericRecord>(GenericData.get(), old);
      decoder.addSchema(codec.schema());
      return new BinaryMessageEncoder<GenericRecord>(GenericData.get(), old)
          .encode(decoder.decode(codec.encode(value)))
          .array();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  record Old(String name, int dropped) {}

  record Grown(@Nullable Double added, String name, List<String> more) {}

  @Test
  void anOlderFormatIsReadWithDefaultsForWhatWasAdded() {
    Schema older =
        new Schema.Parser()
            .parse(new Bindings().of(Old.class).schema().toString().replace("Old", "Grown"));
    long fingerprint = SchemaNormalization.parsingFingerprint64(older);
    byte[] written =
        new Codec<>(Topic.RUNS, Old.class, List::of, same -> same).encode(new Old("kept", 1));
    ByteBuffer.wrap(written).order(ByteOrder.LITTLE_ENDIAN).putLong(2, fingerprint);

    assertThat(
            new Codec<>(
                    Topic.RUNS,
                    Grown.class,
                    () -> List.of(new Schemas.Released(Topic.RUNS, 1, fingerprint, older)),
                    same -> same)
                .decode(written))
        .isEqualTo(new Grown(null, "kept", List.of()));
  }

  @Test
  void foreignValuesAreNamedButNotQuoted() {
    assertThatThrownBy(() -> Codec.RUNS.decode(null)).hasMessage("the value is null");
    assertThatThrownBy(() -> Codec.RUNS.decode(new byte[20])).hasMessageContaining("Confluent");
    assertThatThrownBy(() -> Codec.RUNS.decode("{\"key\": \"s3cret\"}".getBytes(UTF_8)))
        .hasMessage("the value is not in Avro single-object encoding");
    assertThatThrownBy(() -> Codec.RUNS.decode(Codec.REQUESTS.encode(BATCH)))
        .hasMessageContaining("unknown schema");
  }

  @Property(seed = "1", tries = 3000)
  void aDamagedValueIsRefusedOrReadButNeverCrashes(@ForAll long seed) {
    Random random = new Random(seed);
    byte[] whole = Codec.REQUESTS.encode(BATCH);
    byte[] damaged = whole.clone();
    int at = 10 + random.nextInt(whole.length - 15);
    Arrays.fill(damaged, at, at + 1 + random.nextInt(5), (byte) random.nextInt());

    assertThatCode(() -> Codec.REQUESTS.decodeIfReadable(damaged)).doesNotThrowAnyException();
    assertThat(Codec.REQUESTS.decodeIfReadable(Arrays.copyOf(whole, at))).isEmpty();
  }
}
