package dev.benchstream.worker;

import dev.benchstream.schemas.job.Worker;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import reactor.core.Disposable;
import reactor.core.scheduler.Schedulers;

/**
 * A worker's hold on its task, renewed from a thread of its own. It counts as lost some time before
 * the server would give the task to another, so that two never measure the same step.
 */
final class TaskLease implements Script.Launcher, AutoCloseable {
  private static final Duration UNRENEWED = Worker.LEASE.minusSeconds(25);
  private static final Duration TO_END = Duration.ofSeconds(5);

  /** The exit codes after HUP, INT and TERM. */
  private static final Set<Integer> SIGNALLED = Set.of(129, 130, 143);

  private final Duration timeout;
  private final CountDownLatch stop;
  private final Clock clock;
  private final Disposable renewing;
  private volatile Instant renewed;
  private volatile boolean revoked;

  /** {@code heartbeat} says whether to go on, and throws if there is no answer. */
  TaskLease(
      BooleanSupplier heartbeat,
      Duration interval,
      Duration timeout,
      CountDownLatch stop,
      Clock clock) {
    this.timeout = timeout;
    this.stop = stop;
    this.clock = clock;
    renewed = clock.instant();
    renewing =
        Schedulers.boundedElastic()
            .schedulePeriodically(
                () -> renew(heartbeat),
                interval.toMillis(),
                interval.toMillis(),
                TimeUnit.MILLISECONDS);
  }

  private void renew(BooleanSupplier heartbeat) {
    Instant asked = clock.instant();
    try {
      revoked |= !heartbeat.getAsBoolean();
      renewed = asked;
    } catch (UserError away) {
      // The next one may get through.
    }
  }

  private boolean isLost() {
    return revoked || stop.getCount() == 0 || clock.instant().isAfter(renewed.plus(UNRENEWED));
  }

  /** Throws {@link UserError} if the process takes too long. */
  @Override
  public OptionalInt run(ProcessBuilder builder) throws IOException, InterruptedException {
    if (isLost()) {
      return OptionalInt.empty();
    }
    Instant deadline = clock.instant().plus(timeout);
    Process process = builder.start();
    // Noted as it goes: once the script has ended, what it started is no longer its descendant.
    Set<ProcessHandle> started = new HashSet<>();
    try {
      process.getOutputStream().close();
      for (int tick = 0; !process.waitFor(100, TimeUnit.MILLISECONDS); tick++) {
        if (tick % 10 == 0) {
          started.removeIf(one -> !one.isAlive());
          process.descendants().forEach(started::add);
        }
        if (isLost()) {
          return OptionalInt.empty();
        }
        if (clock.instant().isAfter(deadline)) {
          throw new UserError("the command took longer than --timeout");
        }
      }
      // A signal to the whole group, as from Slurm, may end the command before it is noticed here.
      return SIGNALLED.contains(process.exitValue()) && stop.await(1, TimeUnit.SECONDS)
          ? OptionalInt.empty()
          : OptionalInt.of(process.exitValue());
    } finally {
      end(process, started);
    }
  }

  // With what it has started: a model server that is left behind would keep the GPUs.
  private static void end(Process process, Set<ProcessHandle> started) {
    List<ProcessHandle> all =
        Stream.concat(Stream.of(process.toHandle()), started.stream())
            .flatMap(one -> Stream.concat(Stream.of(one), one.descendants()))
            .toList();
    all.forEach(ProcessHandle::destroy);
    CompletableFuture.allOf(
            all.stream().map(ProcessHandle::onExit).toArray(CompletableFuture<?>[]::new))
        .completeOnTimeout(null, TO_END.toMillis(), TimeUnit.MILLISECONDS)
        .join();
    all.forEach(ProcessHandle::destroyForcibly);
  }

  @Override
  public void close() {
    renewing.dispose();
  }
}
