package dev.benchstream.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.benchstream.kafka.Cluster;
import dev.benchstream.kafka.KafkaSettings;
import dev.benchstream.kafka.LogReader;
import dev.benchstream.kafka.Sender;
import dev.benchstream.kafka.TopicSettings;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.server.RunFiles;
import dev.benchstream.server.Subscriber;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * From the start of {@code publish} to the verdict, against {@code check} and against Kafka alone.
 */
final class PublishBenchmark {
  private static final int BARE_RECORD_BYTES = 900_000;

  private final Bench bench;
  private final Bench.Served server;
  private int round;

  PublishBenchmark(Bench bench, Bench.Served server) {
    this.bench = bench;
    this.server = server;
  }

  static void run(Bench bench) throws Exception {
    Path run = bench.run(Bench.REQUESTS);
    try (Bench.Served server = bench.serve()) {
      PublishBenchmark publisher = new PublishBenchmark(bench, server);
      double cold = Bench.seconds(() -> publisher.toVerdict(run, Bench.REQUESTS));
      double[] seconds =
          Bench.medians(
              Bench.ROUNDS,
              () -> publisher.toVerdict(run, Bench.REQUESTS),
              () -> bench.succeed("check", run),
              () -> publisher.bare(run.resolve(RunFiles.RECORDS)));

      Bench.report("publish to verdict", seconds[0], "s");
      Bench.report("publish to verdict, a new server's first run", cold, "s");
      Bench.report("check", seconds[1], "s");
      Bench.report("bare produce and consume of the same bytes", seconds[2], "s");
      Bench.report("publish / check", seconds[0] / seconds[1], "x");
      Bench.report("publish / check, a new server's first run", cold / seconds[1], "x");
      Bench.report("publish / bare", seconds[0] / seconds[2], "x");
      Path real = bench.realRun(Bench.REAL_REQUESTS);
      seconds =
          Bench.medians(
              Bench.ROUNDS,
              () -> publisher.toVerdict(real, Bench.REAL_REQUESTS),
              () -> publisher.bare(real.resolve(RunFiles.RECORDS)));
      Bench.compare("real lines", "bare", seconds[1], "publish to verdict", seconds[0], "s");
    }
  }

  /** Under a new cluster name each time, so that it is a new run. */
  void toVerdict(Path run, int requests) throws IOException {
    String cluster = "round" + ++round;
    try (Subscriber verdicts = new Subscriber(server.api().server(), "?cluster=" + cluster, "")) {
      bench.succeed("publish", run, "--cluster", cluster, "--kafka", server.kafka().bootstrap());
      await()
          .atMost(Duration.ofMinutes(5))
          .pollDelay(Duration.ZERO)
          .pollInterval(Duration.ofMillis(10))
          .until(() -> !verdicts.named("verdict").isEmpty());
    }
    assertThat(
            server.api().get("/api/v1/runs?cluster=" + cluster).at("/runs/0/requests/ok").asInt())
        .isEqualTo(requests);
  }

  /**
   * The file's bytes, with the same broker and client settings, from this already running JVM, on
   * topics that nobody serves.
   */
  private void bare(Path file) throws IOException {
    KafkaSettings kafka =
        new KafkaSettings(
            server.kafka().bootstrap(), Map.of(), TopicSettings.DEFAULTS.withPrefix("bare."));
    long records = (Files.size(file) + BARE_RECORD_BYTES - 1) / BARE_RECORD_BYTES;
    try (Cluster cluster = new Cluster(kafka);
        Sender sender = new Sender(kafka);
        LogReader reader = new LogReader(kafka);
        InputStream in = Files.newInputStream(file)) {
      cluster.prepareTopics();
      long first = cluster.ends(List.of(Topic.WINDOWS)).get(Topic.WINDOWS);
      CompletableFuture<Void> consumed =
          CompletableFuture.runAsync(
              () -> reader.read(Topic.WINDOWS, 0, first, first + records - 1, message -> {}));
      List<CompletableFuture<Long>> sent = new ArrayList<>();
      for (int i = 0; i < records; i++) {
        byte[] bytes = new byte[BARE_RECORD_BYTES];
        int length = in.readNBytes(bytes, 0, bytes.length);
        sent.add(
            sender.send(
                Topic.WINDOWS,
                "bare",
                length == bytes.length ? bytes : Arrays.copyOf(bytes, length),
                Map.of()));
      }
      sent.forEach(CompletableFuture::join);
      consumed.join();
    }
  }
}
