package dev.benchstream.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.server.TestServer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What other people's producers can put on {@code raw}. */
class ForeignProducersTest {
  @AutoClose private TestServer server;

  @BeforeEach
  void start(@TempDir Path folder) {
    server = TestServer.start(folder);
  }

  private static KafkaProducer<byte[], byte[]> producer(Map<String, Object> settings) {
    Map<String, Object> all = new HashMap<>(settings);
    all.put("bootstrap.servers", TestServer.bootstrap());
    return new KafkaProducer<>(all, new ByteArraySerializer(), new ByteArraySerializer());
  }

  private ProducerRecord<byte[], byte[]> record(byte[] value) {
    ProducerRecord<byte[], byte[]> record =
        new ProducerRecord<>(
            server.kafka().topics().name(Topic.RAW), 0, "run".getBytes(UTF_8), value);
    record.headers().add("cluster", "east".getBytes(UTF_8));
    return record;
  }

  private ProducerRecord<byte[], byte[]> event(String id) {
    return record(
        "{\"id\": \"%s\", \"start_ns\": 1767225600000000000, \"request_latency_ms\": 10}\n"
            .formatted(id)
            .getBytes(UTF_8));
  }

  @ParameterizedTest
  @ValueSource(strings = {"zstd", "gzip", "lz4", "snappy"})
  void aRecordThatUnpacksToTooMuchIsListedAndItsNeighboursCount(String codec) throws Exception {
    ProducerRecord<byte[], byte[]> crowded = event("crowded");
    IntStream.range(0, 1000).forEach(i -> crowded.headers().add("", null));
    int room = 40 << 20;
    try (KafkaProducer<byte[], byte[]> producer =
        producer(
            Map.of(
                "compression.type", codec,
                "max.request.size", room,
                "batch.size", room,
                "buffer.memory", room,
                "linger.ms", 60_000))) {
      List<? extends Future<?>> sent =
          List.of(event("a"), record(new byte[20 << 20]), crowded, event("b")).stream()
              .map(producer::send)
              .toList();
      producer.flush();
      for (Future<?> one : sent) {
        one.get();
      }
    }
    server.drain();

    JsonNode rejections = server.get("/api/v1/rejections").get("rejections");
    assertThat(rejections.findValuesAsText("file")).containsExactlyInAnyOrder("raw-0@1", "raw-0@2");
    assertThat(rejections.findValuesAsText("reason")).containsOnly(Message.TOO_LARGE);
    assertThat(server.metric("benchstream_records_total")).isEqualTo(2);
  }

  @Test
  void onlyWhatATransactionCommitsCounts() throws Exception {
    try (KafkaProducer<byte[], byte[]> producer = producer(Map.of("transactional.id", "runner"))) {
      producer.initTransactions();
      for (String id : List.of("aborted", "committed", "aborted too")) {
        producer.beginTransaction();
        producer.send(event(id)).get();
        if (id.equals("committed")) {
          producer.commitTransaction();
        } else {
          producer.abortTransaction();
        }
      }
    }
    server.drain();

    assertThat(server.metric("benchstream_records_total")).isEqualTo(1);
    assertThat(server.get("/api/v1/rejections").get("rejections")).isEmpty();
  }
}
