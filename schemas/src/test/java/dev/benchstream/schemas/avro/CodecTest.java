package dev.benchstream.schemas.avro;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.event.RunEvent;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Selector;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.apache.avro.SchemaFormatter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.message.BinaryMessageDecoder;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CodecTest {
  private static final RunEvent BATCH =
      new RunEvent.Requests(
          "r",
          List.of(
              Request.builder(-7)
                  .span(1_798_173_065_727_229_787L, 1_798_173_066_094_724_888L)
                  .set(Metric.REQUEST_LATENCY, 358.532917)
                  .gaps(new float[] {9.5f, 6.25f})
                  .build(),
              Request.builder(8).failed("503").build()),
          List.of(3L));

  static List<Codec<?>> codecs() {
    return Codec.ALL;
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
    List<Schema> released = ReleasedSchemas.of(Topic.REQUESTS);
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
    List<Schema> released = ReleasedSchemas.of(codec.topic());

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

  record Old(String name, int dropped) {}

  record Grown(@Nullable Double added, String name, List<String> more) {}

  @Test
  void anOlderFormatIsReadWithDefaultsForWhatWasAdded() {
    Schema older =
        new Schema.Parser()
            .parse(new Bindings().of(Old.class).schema().toString().replace("Old", "Grown"));
    byte[] written = new Codec<>(Topic.RUNS, Old.class, List.of()).encode(new Old("kept", 1));
    ByteBuffer.wrap(written)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putLong(2, org.apache.avro.SchemaNormalization.parsingFingerprint64(older));

    assertThat(new Codec<>(Topic.RUNS, Grown.class, List.of(older)).decode(written))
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
