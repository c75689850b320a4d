package dev.benchstream.server;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.catalog.Catalog;
import dev.benchstream.catalog.StoredRun;
import dev.benchstream.cli.Cli;
import dev.benchstream.cli.command.Terminal;
import dev.benchstream.cli.serve.ServeOptions;
import dev.benchstream.client.ApiClient;
import dev.benchstream.http.Route;
import dev.benchstream.kafka.EmbeddedBroker;
import dev.benchstream.kafka.KafkaSettings;
import dev.benchstream.kafka.LogReader;
import dev.benchstream.kafka.Message;
import dev.benchstream.kafka.Sender;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.Durations;
import dev.benchstream.schemas.text.Json;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Stream;
import picocli.CommandLine;

/**
 * A whole server in this JVM. All of them share one real broker, and each has topics of its own.
 * Flags are those of {@code serve}.
 */
public final class TestServer implements AutoCloseable {
  public static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final AtomicInteger SERIAL = new AtomicInteger();
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static EmbeddedBroker broker;

  private final String prefix = "test" + SERIAL.incrementAndGet() + ".";
  private final Path data;
  private final Clock clock;
  private Server server;
  private Sender sender;

  private TestServer(Path data, Clock clock) {
    this.data = data;
    this.clock = clock;
  }

  public static TestServer start(Path data, Object... flags) {
    return start(data, Clock.systemUTC(), flags);
  }

  public static TestServer start(Path data, Clock clock, Object... flags) {
    TestServer server = new TestServer(data, clock);
    server.restart(flags);
    return server;
  }

  public static synchronized String bootstrap() {
    if (broker == null) {
      try {
        // Under target/, since it outlives every test's own folder.
        Path folder =
            Files.createTempDirectory(
                Files.createDirectories(Path.of("target", "brokers")).toAbsolutePath(), "shared");
        broker = EmbeddedBroker.start(folder, 0);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return broker.bootstrap();
  }

  /** Stops it if it runs, and starts it on the same topics and folder, on a new port. */
  public void restart(Object... flags) {
    restartWithoutWaiting(flags);
    until("the catalog is ready", () -> server.catalog().isReady());
  }

  /** The same, returning while its catalog may still be catching up. */
  public void restartWithoutWaiting(Object... flags) {
    close();
    ServeOptions options = new ServeOptions();
    new CommandLine(options)
        .registerConverter(Duration.class, Durations::parse)
        .setOverwrittenOptionsAllowed(true)
        .parseArgs(
            Stream.of(List.of("--data", data, "--port", 0), kafkaFlags(), List.of(flags))
                .flatMap(List::stream)
                .map(Object::toString)
                .toArray(String[]::new));
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    server = Server.start(options.settings(new Terminal(nowhere, nowhere, false, Map.of(), clock)));
    sender = new Sender(server.kafka());
  }

  public URI url() {
    return server.url();
  }

  public List<Route> routes() {
    return server.routes();
  }

  public KafkaSettings kafka() {
    return server.kafka();
  }

  public Catalog catalog() {
    return server.catalog();
  }

  Clock clock() {
    return clock;
  }

  public Sender sender() {
    return sender;
  }

  /** The flags with which a command reaches this server's topics. */
  public List<String> kafkaFlags() {
    return List.of("--kafka", bootstrap(), "--topic-prefix", prefix);
  }

  /** The same for topics that no server has used. */
  public static List<String> freshTopics() {
    return List.of(
        "--kafka", bootstrap(), "--topic-prefix", "test" + SERIAL.incrementAndGet() + ".");
  }

  /** Runs {@code publish} against this server's topics. */
  public Cli publish(Path files, String cluster, Object... flags) {
    return Cli.run(
        Stream.of(List.of("publish", files, "--cluster", cluster), kafkaFlags(), List.of(flags))
            .flatMap(List::stream)
            .toArray());
  }

  /** Runs a command with {@code --server}. */
  public Cli command(Object... args) {
    return Cli.run(Stream.concat(Stream.of(args), Stream.of("--server", url())).toArray());
  }

  /** Puts finished runs straight on the runs topic, and waits until each has a verdict. */
  public void store(List<Run> runs) {
    runs.stream()
        .map(run -> sender.send(Codec.RUNS, run.id(), run, Map.of()))
        .toList()
        .forEach(CompletableFuture::join);
    until(
        "the runs are judged",
        () ->
            catalog()
                .read(
                    snapshot ->
                        runs.stream()
                            .allMatch(
                                run ->
                                    snapshot
                                        .runs()
                                        .get(run.id())
                                        .map(StoredRun::verdict)
                                        .isPresent())));
  }

  /** Waits until there are exactly this many runs, each with a verdict. */
  public JsonNode judged(int count) {
    return awaitJson(
            "/api/v1/runs?limit=1000",
            reply ->
                reply.path("runs").size() == count
                    && reply.path("runs").valueStream().allMatch(run -> run.hasNonNull("verdict")))
        .get("runs");
  }

  public JsonNode awaitJson(String path, Predicate<JsonNode> condition) {
    return await(path)
        .atMost(PATIENCE)
        .pollInterval(Duration.ofMillis(50))
        .until(() -> get(path), condition);
  }

  public static void until(String what, Callable<Boolean> condition) {
    await(what).atMost(PATIENCE).pollInterval(Duration.ofMillis(50)).until(condition);
  }

  public JsonNode get(String path) {
    HttpResponse<String> response = send("GET", path, null);
    try {
      return Json.MAPPER.readTree(response.body());
    } catch (JsonProcessingException e) {
      throw new AssertionError(response.body(), e);
    }
  }

  /** Any request; headers are names and values in turn. */
  public HttpResponse<String> send(String method, String path, byte[] body, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url() + path))
            .timeout(PATIENCE)
            .method(
                method,
                body == null
                    ? HttpRequest.BodyPublishers.noBody()
                    : HttpRequest.BodyPublishers.ofByteArray(body));
    try {
      return HTTP.send(
          (headers.length == 0 ? request : request.headers(headers)).build(),
          HttpResponse.BodyHandlers.ofString());
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  /** The sum of a metric's samples; NaN while one is unknown. */
  public double metric(String name) {
    return Drain.metric(new ApiClient(url(), null, null), name);
  }

  /** Waits until all that has been sent is counted, judged and notified. */
  public void drain() {
    Drain.await(kafka(), new ApiClient(url(), null, null));
  }

  /** All that a topic holds now. */
  public List<Message> read(Topic topic) {
    List<Message> messages = new ArrayList<>();
    try (LogReader reader = new LogReader(kafka())) {
      reader.readAll(topic, messages::add);
    }
    return messages;
  }

  @Override
  public void close() {
    if (server != null) {
      sender.close();
      server.close();
      server = null;
    }
  }
}
