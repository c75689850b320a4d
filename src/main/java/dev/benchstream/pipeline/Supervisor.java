package dev.benchstream.pipeline;

import dev.benchstream.catalog.Catalog;
import dev.benchstream.schemas.text.Faults;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.util.retry.Retry;

/**
 * Keeps the chains running. After a failure a chain starts again from what is committed, so its
 * work must be safe to repeat.
 */
final class Supervisor implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);
  private static final Retry RETRY =
      Retry.backoff(Long.MAX_VALUE, Duration.ofMillis(200)).maxBackoff(Duration.ofSeconds(5));
  private static final Duration PATIENCE = Duration.ofSeconds(3);
  private static final Duration SAME_WARNING = Duration.ofMinutes(1);

  /** Reactor's key for what to do with a failure that comes after its chain was cancelled. */
  private static final String LATE_FAILURE = "reactor.onErrorDropped.local";

  private final Health health;
  private final Disposable.Composite chains = Disposables.composite();
  private final List<Scheduler> threads = new ArrayList<>();

  Supervisor(Health health) {
    this.health = health;
  }

  void run(String name, Function<Stage, Flux<?>> chain) {
    Scheduler thread =
        Schedulers.newBoundedElastic(
            1, Integer.MAX_VALUE, "benchstream-" + name, Integer.MAX_VALUE, true);
    threads.add(thread);
    Stage stage = new Stage(name, thread, health.of(name));
    AtomicReference<String> lastWarning = new AtomicReference<>();
    Consumer<Throwable> late = fault -> LOG.debug("{} failed as it was stopped", name, fault);
    chains.add(
        Flux.defer(() -> chain.apply(stage))
            .doOnError(fault -> report(stage, fault, lastWarning))
            .retryWhen(RETRY)
            .contextWrite(context -> context.put(LATE_FAILURE, late))
            .subscribe());
  }

  private static void report(Stage stage, Throwable fault, AtomicReference<String> lastWarning) {
    // The catalog says so itself when it is rebuilt.
    if (fault instanceof Catalog.NotReady) {
      return;
    }
    stage.health().failed();
    String cause = Faults.describe(fault);
    String warning = cause + System.nanoTime() / SAME_WARNING.toNanos();
    if (!warning.equals(lastWarning.getAndSet(warning))) {
      LOG.warn("{} starts again: {}", stage.name(), cause);
      LOG.debug("the failure in full", fault);
    }
  }

  @Override
  public void close() {
    chains.dispose();
    // A stage that is stuck on an absent broker is given up on: nothing uncommitted is lost.
    Flux.fromIterable(threads)
        .flatMap(Scheduler::disposeGracefully)
        .then()
        .timeout(PATIENCE)
        .onErrorComplete()
        .block();
    threads.forEach(Scheduler::dispose);
  }
}
