package dev.benchstream.alert;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.benchstream.schemas.text.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/**
 * An alert receiver on loopback. It records every request, and answers 200 unless told otherwise.
 */
public final class StubReceiver implements AutoCloseable {
  /** A request as it arrived. Header names are in lower case. */
  public record Received(String method, String path, Map<String, String> headers, String body) {
    public JsonNode json() {
      try {
        return Json.MAPPER.readTree(body);
      } catch (JsonProcessingException e) {
        throw new AssertionError("not JSON: " + body, e);
      }
    }
  }

  /** What the receiver does with a request. */
  public record Answer(int status, Map<String, String> headers, String body) {
    public static final Answer OK = status(200);

    /** No answer until the receiver closes. */
    public static final Answer HANG = status(0);

    /** The connection is closed without an answer. */
    public static final Answer HANG_UP = status(-1);

    public static Answer status(int status) {
      return new Answer(status, Map.of(), "");
    }

    public Answer with(String header, String value) {
      return new Answer(status, Map.of(header, value), body);
    }

    public Answer saying(String words) {
      return new Answer(status, headers, words);
    }
  }

  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Queue<Answer> script = new ConcurrentLinkedQueue<>();
  private final List<Received> requests = new CopyOnWriteArrayList<>();
  private final List<Received> accepted = new CopyOnWriteArrayList<>();
  private volatile Function<Received, Answer> usual = request -> Answer.OK;

  public StubReceiver() {
    try {
      server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/", this::handle);
    server.setExecutor(threads);
    server.start();
  }

  public URI uri(String path) {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + path);
  }

  /** Answers for the next requests, one each. */
  public void answerNext(Answer... answers) {
    script.addAll(List.of(answers));
  }

  /** The answer from now on, once those of {@link #answerNext} are used up. */
  public void answerAlways(Answer answer) {
    answerAlways(request -> answer);
  }

  public void answerAlways(Function<Received, Answer> service) {
    usual = service;
  }

  /** Every request so far, whatever its answer. */
  public List<Received> requests() {
    return List.copyOf(requests);
  }

  /** The requests that were answered with a 2xx status. */
  public List<Received> accepted() {
    return List.copyOf(accepted);
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Map<String, String> headers = new HashMap<>();
      exchange
          .getRequestHeaders()
          .forEach((name, values) -> headers.put(name.toLowerCase(Locale.ROOT), values.get(0)));
      Received request =
          new Received(
              exchange.getRequestMethod(),
              exchange.getRequestURI().toString(),
              headers,
              new String(exchange.getRequestBody().readAllBytes(), UTF_8));
      Answer answer = Objects.requireNonNullElseGet(script.poll(), () -> usual.apply(request));
      requests.add(request);
      if (answer.status() / 100 == 2) {
        accepted.add(request);
      }
      if (answer.equals(Answer.HANG)) {
        closed.await();
      } else if (!answer.equals(Answer.HANG_UP)) {
        answer.headers().forEach(exchange.getResponseHeaders()::set);
        byte[] body = answer.body().getBytes(UTF_8);
        exchange.sendResponseHeaders(answer.status(), body.length == 0 ? -1 : body.length);
        exchange.getResponseBody().write(body);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    closed.countDown();
    server.stop(0);
    threads.shutdown();
  }
}
