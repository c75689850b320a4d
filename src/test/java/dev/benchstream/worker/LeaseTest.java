package dev.benchstream.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchstream.schemas.job.Worker;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.server.MovableClock;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.OptionalInt;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

class LeaseTest {
  private final MovableClock clock = new MovableClock(Instant.EPOCH);

  private OptionalInt sleepWhile(BooleanSupplier heartbeat, Duration timeout)
      throws IOException, InterruptedException {
    try (Lease lease =
        new Lease(heartbeat, Duration.ofMillis(20), timeout, new CountDownLatch(1), clock)) {
      return lease.run(new ProcessBuilder("sh", "-c", "sleep 600 & wait"));
    }
  }

  @Test
  void aWorkerThatCannotReachItsServerStopsBeforeAnotherMayStart() throws Exception {
    AtomicInteger calls = new AtomicInteger();

    OptionalInt exit =
        sleepWhile(
            () -> {
              if (calls.incrementAndGet() == 5) {
                clock.skip(Worker.LEASE.minusSeconds(20));
              }
              throw new UserError("no connection");
            },
            Duration.ofDays(1));

    assertThat(exit).isEmpty();
    assertThat(
            ProcessHandle.current()
                .descendants()
                .flatMap(left -> left.info().commandLine().stream()))
        .noneMatch(line -> line.contains("sleep 600"));
  }

  @Test
  void aRunThatHangsFails() {
    assertThatThrownBy(() -> sleepWhile(() -> true, Duration.ofMillis(50)))
        .hasMessageContaining("--timeout");
  }
}
