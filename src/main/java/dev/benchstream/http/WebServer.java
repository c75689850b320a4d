package dev.benchstream.http;

import dev.benchstream.access.Grant;
import dev.benchstream.limit.MemoryBudget;
import dev.benchstream.limit.Unavailable;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.UserError;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.ssl.SslContext;
import io.netty.util.concurrent.GlobalEventExecutor;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.Exceptions;
import reactor.core.publisher.Mono;
import reactor.netty.ChannelBindException;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;

/** Reactor Netty, with the routing, access checks and error replies that every route shares. */
public final class WebServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WebServer.class);
  private static final Map<String, String> COMMON_HEADERS =
      Map.of(
          "Content-Security-Policy",
              "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
          "X-Content-Type-Options", "nosniff",
          "Referrer-Policy", "no-referrer",
          "Cache-Control", "no-store");

  static final int MOST_CONNECTIONS = 2_048;
  private static final int SMALL_REPLY_BYTES = 32 << 10;
  private static final Duration LONGEST_REPLY = Duration.ofMinutes(2);

  private final MemoryBudget memory;
  private final List<Route> routes;
  private final Authorizer authorizer;
  private final DisposableServer server;
  private final URI url;
  private final ChannelGroup connections =
      new DefaultChannelGroup(GlobalEventExecutor.INSTANCE, true);

  public WebServer(Listener listener, List<Route> routes) {
    this(listener, routes, MemoryBudget.ofHeap());
  }

  public WebServer(Listener listener, List<Route> routes, MemoryBudget memory) {
    this.memory = memory;
    this.routes = routes;
    authorizer = new Authorizer(listener.tokens());
    HttpServer http =
        HttpServer.create()
            .bindAddress(() -> new InetSocketAddress(listener.address(), listener.port()))
            .doOnChannelInit((observer, channel, address) -> connections.add(channel))
            .maxConnections(MOST_CONNECTIONS)
            .idleTimeout(Duration.ofMinutes(2))
            .readTimeout(Duration.ofMinutes(2))
            // A run's labels travel in the query string.
            .httpRequestDecoder(limits -> limits.maxInitialLineLength(64 << 10))
            .handle(
                (request, response) ->
                    Mono.defer(() -> answer(request))
                        .onErrorResume(fault -> Mono.just(refusal(fault)))
                        .flatMap(reply -> sendWithinBudget(reply, response)));
    SslContext tls = listener.tls();
    try {
      server = (tls == null ? http : http.secure(spec -> spec.sslContext(tls))).bindNow();
    } catch (ChannelBindException e) {
      throw listener.busy(e);
    }
    url = listener.url(server.port());
  }

  public List<Route> routes() {
    return routes;
  }

  public URI url() {
    return url;
  }

  private Mono<Reply> answer(HttpServerRequest request) {
    List<String> segments = segments(request.uri());
    String method = request.method().name();
    SortedSet<String> allowed = new TreeSet<>();
    for (Route route : routes) {
      Optional<Map<String, String>> values = route.match(segments);
      if (values.isPresent() && route.method().equals(method.equals("HEAD") ? "GET" : method)) {
        Grant grant = authorizer.admit(request.requestHeaders(), route.need());
        return route.handler().apply(new Call(request, values.get(), grant, memory));
      }
      values.ifPresent(unused -> allowed.add(route.method()));
    }
    return Mono.just(
        allowed.isEmpty()
            ? Reply.error(404, "there is no such route; see /api/v1/openapi.yaml")
            : Reply.error(405, "this route takes " + String.join(" or ", allowed))
                .withHeader("Allow", String.join(", ", allowed)));
  }

  private static List<String> segments(String uri) {
    try {
      return Arrays.stream(new QueryStringDecoder(uri).rawPath().split("/", -1))
          .map(segment -> new QueryStringDecoder(segment).path())
          .toList();
    } catch (IllegalArgumentException e) {
      throw new UserError("the path is not properly percent-encoded", e);
    }
  }

  private static Reply refusal(Throwable fault) {
    if (fault instanceof Unavailable) {
      return Reply.error(503, Faults.describe(fault)).withHeader("Retry-After", "1");
    }
    if (Exceptions.unwrap(fault) instanceof InterruptedException) {
      return Reply.error(503, "the server is stopping").withHeader("Retry-After", "1");
    }

    if (fault instanceof HttpError error) {
      Reply reply = Reply.error(error.status(), Faults.describe(error));
      return switch (error.status()) {
        case 401 -> reply.withHeader("WWW-Authenticate", "Bearer");
        case 408 -> reply.withHeader("Connection", "close");
        case 503 -> reply.withHeader("Retry-After", "1");
        default -> reply;
      };
    }
    if (fault instanceof UserError) {
      return Reply.error(400, Faults.describe(fault));
    }
    LOG.error("a request failed: {}", Faults.describe(fault));
    LOG.debug("the failure in full", fault);
    return Reply.error(500, "the server failed; its log has the cause");
  }

  // A caller who does not read keeps its whole reply in memory.
  private Mono<Void> sendWithinBudget(Reply reply, HttpServerResponse response) {
    if (!(reply.body() instanceof Reply.Whole whole) || whole.bytes().length <= SMALL_REPLY_BYTES) {
      return send(reply, response);
    }
    return Mono.using(
            () -> memory.inTransit(whole.bytes().length),
            room ->
                send(reply, response)
                    .timeout(
                        LONGEST_REPLY,
                        Mono.fromRunnable(
                            () ->
                                response.withConnection(
                                    connection ->
                                        connection.channel().close().addListener(closed -> {})))),
            MemoryBudget.Lease::close)
        .onErrorResume(MemoryBudget.Exhausted.class, fault -> send(refusal(fault), response));
  }

  private static Mono<Void> send(Reply reply, HttpServerResponse response) {
    response.status(reply.status());
    COMMON_HEADERS.forEach(response::header);
    reply.headers().forEach(response::header);
    if (reply.body() instanceof Reply.Streamed streamed) {
      return response.sendByteArray(streamed.chunks()).then();
    }
    return response.sendByteArray(Mono.just(((Reply.Whole) reply.body()).bytes())).then();
  }

  @Override
  public void close() {
    server.disposeNow(Duration.ofSeconds(2));
    // An event stream never ends by itself, and its heartbeats would pass for a live server.
    connections.close().awaitUninterruptibly(2, TimeUnit.SECONDS);
  }
}
