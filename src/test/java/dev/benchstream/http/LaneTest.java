package dev.benchstream.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.catalog.ReaderPool;
import dev.benchstream.server.TestServer;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One kind of call, however many and slow, holds up no other. */
class LaneTest {
  private final CompletableFuture<Boolean> released = new CompletableFuture<>();
  private final List<CompletableFuture<Boolean>> calls = new ArrayList<>();
  private TestServer server;

  @BeforeEach
  void start(@TempDir Path folder) {
    server = TestServer.start(folder);
  }

  @AfterEach
  void stop() {
    release();
    server.close();
  }

  private void release() {
    released.complete(true);
    calls.forEach(CompletableFuture::join);
  }

  /** Returns once they hold all of the pool's connections. */
  private void occupy(Lane lane, ReaderPool pool, int count) {
    AtomicInteger reading = new AtomicInteger();
    for (int i = 0; i < count; i++) {
      calls.add(
          lane.answer(
                  () ->
                      server
                          .catalog()
                          .read(pool, snapshot -> reading.incrementAndGet() > 0 && released.join()))
              .toFuture());
    }
    TestServer.until("the connections are taken", () -> reading.get() == pool.size());
  }

  @Test
  void slowWorkIsRefusedPastItsBoundAndTheRestIsAnswered() {
    occupy(Lane.SLOW, ReaderPool.SLOW, 18);

    for (String route : List.of("compare", "report", "sweep", "sweep.csv")) {
      assertThat(server.send("GET", "/api/v1/" + route, null).statusCode())
          .as(route)
          .isEqualTo(503);
    }
    HttpResponse<String> gate = server.send("POST", "/api/v1/gate", "{}".getBytes(UTF_8));
    assertThat(gate.statusCode()).isEqualTo(503);
    assertThat(gate.headers().firstValue("Retry-After")).isPresent();
    for (String path : List.of("/readyz", "/metrics", "/api/v1/runs")) {
      assertThat(server.send("GET", path, null).statusCode()).as(path).isEqualTo(200);
    }

    release();
    assertThat(server.send("GET", "/api/v1/report", null).statusCode()).isEqualTo(200);
  }

  @Test
  void readinessIsAnsweredWhileQueriesWait() {
    occupy(Lane.QUERY, ReaderPool.API, 20);
    assertThat(server.send("GET", "/readyz", null).statusCode()).isEqualTo(200);
  }
}
