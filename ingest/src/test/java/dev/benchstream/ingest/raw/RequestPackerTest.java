package dev.benchstream.ingest.raw;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.ingest.Mutations;
import dev.benchstream.ingest.Samples;
import dev.benchstream.ingest.normalize.Normalizer;
import dev.benchstream.ingest.record.RecordBatch;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.event.Normalized;
import dev.benchstream.schemas.event.RawRecord;
import dev.benchstream.schemas.event.RawRequests;
import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.event.RequestBuilder;
import dev.benchstream.schemas.event.RunEvent;
import dev.benchstream.schemas.metric.Metric;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class RequestPackerTest {
  private static final String EVENT =
      Samples.json(
          "{'id':'a','start_ns':1772366400000000000,'request_latency_ms':12.5,'error':'503'}\n");

  private static List<byte[]> pack(List<Request> requests, boolean plainEvents) {
    RequestPacker packer = new RequestPacker();
    List<byte[]> values = new ArrayList<>(packer.add(requests, plainEvents));
    packer.flush().ifPresent(values::add);
    return values;
  }

  private static byte[] packLines(String lines) {
    byte[] bytes = lines.getBytes(UTF_8);
    RecordBatch batch = RecordBatch.read(bytes, bytes.length);
    return pack(batch.requests(batch.ids(0L)), batch.hasPlainEvents()).get(0);
  }

  private static List<Normalized> normalize(byte[] value) {
    return Normalizer.normalize(
        new RawRecord("run", Map.of("cluster", "east", "first-index", "0"), value, Instant.EPOCH),
        "raw");
  }

  @Property(seed = "3", tries = 2000)
  void packedLinesMeanWhatTheLinesDo(@ForAll Random random) {
    String whole = List.of(Samples.line(1), Samples.failure(1), EVENT).get(random.nextInt(3));
    String lines = Mutations.of(whole, random) + "\n" + whole;

    List<Normalized> packed = normalize(packLines(lines));
    List<Normalized> direct = normalize(lines.getBytes(UTF_8));

    assertThat(packed).hasSize(2).first().isEqualTo(direct.get(0));
    assertThat(((RunEvent.Requests) packed.get(1)).requests())
        .isEqualTo(((RunEvent.Requests) direct.get(1)).requests());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "'turn_index':0|'turn_index':0,'note':'SECRET'",
        "'turn_index':0|'turn_index':0,'SECRET':1",
        "'c0'|'SECRET'",
        "'id-0'|'SECRET'",
        "'KB'|'SECRET'",
        "'metrics':|'error':{'message':'SECRET','type':'a SECRET'},'metrics':",
        "'metrics':|'payload':'SECRET','metrics':"
      })
  void noTextOfALineIsSent(String from, String to) {
    String line = Samples.line(0).replace(Samples.json(from), Samples.json(to));
    assertThat(line).contains(Samples.SECRET);

    byte[] value = packLines(line);

    assertThat(RequestPacker.unpack(value).requests()).hasSize(1);
    assertThat(new String(value, ISO_8859_1)).doesNotContain(Samples.SECRET);
  }

  @Test
  void theLargestRequestsStillFitTheirRecords() {
    RequestBuilder largest =
        new RequestBuilder(Long.MIN_VALUE)
            .span(7_000_000_000_000_000_000L, Long.MIN_VALUE)
            .prompt(Long.MIN_VALUE, Integer.MAX_VALUE)
            .failed("E".repeat(64))
            .gaps(new float[9]);
    Request.METRICS.forEach(metric -> largest.set(metric, 1));
    List<Request> requests = new ArrayList<>(Collections.nCopies(10_000, largest.build()));
    requests.add(largest.gaps(new float[200_000]).build());

    assertThat(
            pack(requests, false).stream()
                .flatMap(value -> RequestPacker.unpack(value).requests().stream())
                .toList())
        .isEqualTo(requests);
  }

  static Stream<Arguments> badValues() {
    Request good = new RequestBuilder(1).set(Metric.REQUEST_LATENCY, 1).build();
    byte[] whole = valueOf(List.of(good));
    return Stream.of(
        Arguments.of(
            valueOf(List.of(good, new RequestBuilder(2).failed("the SECRET prompt").build())),
            "the error of request 2"),
        Arguments.of(valueOf(List.of(new RequestBuilder(1).span(-5, 5).build())), "stamps"),
        Arguments.of(valueOf(List.of(new RequestBuilder(1).prompt(null, -1).build())), "turn"),
        Arguments.of(valueOf(Collections.nCopies(50_000, good)), "900 kB"),
        Arguments.of(Arrays.copyOf(whole, whole.length - 3), "damaged"));
  }

  private static byte[] valueOf(List<Request> requests) {
    return Codec.RAW.encode(new RawRequests(requests, false));
  }

  @ParameterizedTest
  @MethodSource("badValues")
  void whatNoLineCouldSayIsRejected(byte[] value, String cause) {
    assertThat(normalize(value))
        .singleElement()
        .isInstanceOfSatisfying(
            Rejection.class,
            rejection ->
                assertThat(rejection.reason()).contains(cause).doesNotContain(Samples.SECRET));
  }
}
