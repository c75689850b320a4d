package dev.benchstream.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.schemas.text.UserError;
import dev.benchstream.server.TestServer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;

class SupervisorTest {
  private final SimpleMeterRegistry meters = new SimpleMeterRegistry();
  private final AtomicLong nanos = new AtomicLong();
  private final Health health = new Health(meters, nanos::get);

  @Test
  void aChainThatKeepsFailingIsStuckUntilItGetsOn() {
    AtomicBoolean broken = new AtomicBoolean(true);
    try (Supervisor supervisor = new Supervisor(health)) {
      supervisor.run(
          "work",
          stage ->
              broken.get()
                  ? Flux.error(new UserError("broken on purpose"))
                  : stage.run(stage::idle).flux());

      TestServer.until("it is stuck", () -> health.stuck().equals(List.of("work")));
      assertThat(meters.get("benchstream.stage.restarts").counter().count())
          .isGreaterThanOrEqualTo(3);
      broken.set(false);
      TestServer.until("it is well", () -> health.stuck().isEmpty());
    }
  }

  @Test
  void aMinuteWithoutProgressIsStuckUnlessTheCatalogIsAwaited() {
    health.of("silent");
    health.of("waiting").waiting(true);

    nanos.set(Duration.ofMinutes(1).toNanos());
    assertThat(health.stuck()).isEmpty();
    nanos.incrementAndGet();
    assertThat(health.stuck()).containsExactly("silent");

    health.of("waiting").waiting(false);
    assertThat(health.stuck()).containsExactly("silent");
  }
}
