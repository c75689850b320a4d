package dev.benchstream.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchstream.schemas.job.Worker;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.server.MovableClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.OptionalInt;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TaskLeaseTest {
  @TempDir Path folder;
  private final MovableClock clock = new MovableClock(Instant.EPOCH);

  private OptionalInt sleepWhile(BooleanSupplier heartbeat, Duration timeout)
      throws IOException, InterruptedException {
    try (TaskLease lease =
        new TaskLease(heartbeat, Duration.ofMillis(20), timeout, new CountDownLatch(1), clock)) {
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
  void whatAScriptLeavesBehindIsEnded() throws Exception {
    Path file = folder.resolve("pid");
    try (TaskLease lease =
        new TaskLease(
            () -> true, Duration.ofSeconds(1), Duration.ofDays(1), new CountDownLatch(1), clock)) {
      assertThat(
              lease.run(
                  new ProcessBuilder(
                      "sh", "-c", "sleep 600 & echo $! >$0; sleep 2; exit 3", file.toString())))
          .hasValue(3);
    }
    // An orphan stays listed until something reaps it, but has no command any more.
    assertThat(
            ProcessHandle.of(Long.parseLong(Files.readString(file).strip()))
                .flatMap(left -> left.info().command()))
        .isEmpty();
  }

  @Test
  void aRunThatHangsFails() {
    assertThatThrownBy(() -> sleepWhile(() -> true, Duration.ofMillis(50)))
        .hasMessageContaining("--timeout");
  }
}
