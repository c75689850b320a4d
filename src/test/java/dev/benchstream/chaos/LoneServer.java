package dev.benchstream.chaos;

import static org.awaitility.Awaitility.await;

import dev.benchstream.alert.StubReceiver;
import dev.benchstream.cli.Main;
import dev.benchstream.client.ApiClient;
import dev.benchstream.kafka.KafkaSettings;
import dev.benchstream.server.Drain;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;

/** {@code serve} on its embedded broker, as a process, with a webhook. */
final class LoneServer implements AutoCloseable {
  final StubReceiver hook = new StubReceiver();
  final String bootstrap;
  final ApiClient api;
  private final Path scratch;
  private final Child process;

  LoneServer(Path scratch, Path data) {
    this.scratch = scratch;
    int port = Child.freePort();
    int kafkaPort = Child.freePort();
    bootstrap = "127.0.0.1:" + kafkaPort;
    api = new ApiClient(URI.create("http://127.0.0.1:" + port), null, null);
    process =
        new Child(
            scratch.resolve("serve.log"),
            Child.java(
                Main.class,
                "serve",
                "--data",
                data,
                "--port",
                port,
                "--kafka-port",
                kafkaPort,
                "--webhook",
                hook.uri("/")));
  }

  Child process() {
    return process;
  }

  void start() throws IOException {
    process.startServing(api);
  }

  Child publisher(Path files) throws IOException {
    return new Child(
            scratch.resolve("publish.log"),
            Child.java(Main.class, "publish", files, "--cluster", "east", "--kafka", bootstrap))
        .start();
  }

  /**
   * Returns once this life of the server has counted so many requests, or has nothing more coming.
   */
  void awaitCounted(long requests, Child publisher) {
    await()
        .atMost(Duration.ofMinutes(2))
        .pollInterval(Duration.ofMillis(20))
        .until(
            () ->
                Drain.metric(api, "benchstream_records_total") >= requests
                    || (!publisher.isAlive() && Drain.metric(api, "benchstream_lag_records") == 0));
  }

  Outcome outcome() {
    Drain.await(new KafkaSettings(bootstrap), api);
    return Outcome.of(api, hook);
  }

  @Override
  public void close() {
    process.close();
    hook.close();
  }
}
