import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.message.BinaryMessageEncoder;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * A load generator in miniature, which publishes each request as an Avro event. It needs kafka-clients and avro:
 *
 * <pre>java -cp 'lib/*' Producer.java event.avsc BROKERS [TOPIC]</pre>
 */
public class Producer {
  static final int CONCURRENCY = 8;
  static final int REQUESTS = 120;
  static final String RUN = UUID.randomUUID().toString();
  static final Map<String, String> HEADERS =
      Map.of("cluster", "lab", "tool", "java-example", "model", "acme/Demo-8B", "concurrency", "" + CONCURRENCY);

  public static void main(String[] args) throws Exception {
    Schema schema = new Schema.Parser().parse(new File(args[0]));
    String topic = args.length > 2 ? args[2] : "benchstream.raw";
    var avro = new BinaryMessageEncoder<GenericRecord>(GenericData.get(), schema);
    var users = Executors.newFixedThreadPool(CONCURRENCY);
    Queue<Future<?>> sent = new ConcurrentLinkedQueue<>();
    try (var kafka =
        new KafkaProducer<>(Map.of("bootstrap.servers", args[1]), new StringSerializer(), new ByteArraySerializer())) {
      // Before the first request, so that no user waits for the connection or for classes to load.
      kafka.send(record(topic, "{\"benchstream\": \"start\"}".getBytes(UTF_8))).get();
      avro.encode(request(schema, 0));
      List<Callable<Boolean>> requests = IntStream.range(0, REQUESTS)
          .<Callable<Boolean>>mapToObj(n -> () -> sent.add(kafka.send(record(topic, avro.encode(request(schema, n)).array()))))
          .toList();
      for (Future<?> request : users.invokeAll(requests)) {
        request.get();
      }
      sent.add(kafka.send(record(topic, ("{\"benchstream\": \"finish\", \"records\": " + REQUESTS + "}").getBytes(UTF_8))));
      for (Future<?> acknowledgement : sent) {
        acknowledgement.get();
      }
    } finally {
      users.shutdown();
    }
  }

  static GenericRecord request(Schema schema, int number) throws InterruptedException {
    long startNanos = ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now());
    long clock = System.nanoTime();
    Thread.sleep(20); // Call your server here, and note when its first token comes...
    long firstToken = System.nanoTime() - clock;
    Thread.sleep(60 + new Random(number).nextInt(20)); // ...and its last.
    return new GenericRecordBuilder(schema)
        .set("id", "" + number)
        .set("start_ns", startNanos)
        .set("request_latency_ms", (System.nanoTime() - clock) / 1e6)
        .set("time_to_first_token_ms", firstToken / 1e6)
        .set("input_tokens", 512)
        .set("output_tokens", 32)
        .build();
  }

  static ProducerRecord<String, byte[]> record(String topic, byte[] value) {
    var record = new ProducerRecord<>(topic, RUN, value);
    HEADERS.forEach((name, text) -> record.headers().add(name, text.getBytes(UTF_8)));
    return record;
  }
}
