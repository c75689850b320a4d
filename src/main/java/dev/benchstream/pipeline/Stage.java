package dev.benchstream.pipeline;

import dev.benchstream.catalog.Catalog;
import dev.benchstream.schemas.text.Faults;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.util.retry.Retry;

/**
 * One loop of the pipeline, on a thread of its own. After a failure it starts again from what is
 * committed, so the work must be safe to repeat.
 */
final class Stage {
  private static final Logger LOG = LoggerFactory.getLogger(Stage.class);
  private static final Duration FIRST_RETRY = Duration.ofMillis(200);
  private static final Duration LONGEST_RETRY = Duration.ofSeconds(5);

  /** One life of a stage, from a start to a failure or the end. */
  interface Life<B> extends AutoCloseable {
    /** Blocks briefly for the next batch. It is asked for only when the last one is done with. */
    B next();

    /** Completes when all that the batch gave is acknowledged. */
    Mono<Void> process(B batch);

    @Override
    void close();
  }

  private final String name;
  private final Scheduler thread;
  private final CompletableFuture<?> ended;
  private volatile boolean stopping;
  private volatile String lastFault = "";

  <B> Stage(String name, Supplier<Life<B>> lives) {
    this.name = name;
    thread =
        Schedulers.fromExecutorService(
            Executors.newSingleThreadExecutor(
                task -> {
                  Thread worker = new Thread(task, "benchstream-" + name);
                  worker.setDaemon(true);
                  return worker;
                }));
    ended =
        Mono.using(lives::get, this::live, Life::close)
            .subscribeOn(thread)
            .doOnError(this::report)
            .onErrorComplete(fault -> stopping)
            .retryWhen(Retry.backoff(Long.MAX_VALUE, FIRST_RETRY).maxBackoff(LONGEST_RETRY))
            .toFuture();
  }

  private <B> Mono<Void> live(Life<B> life) {
    // Acknowledgements come on other threads; Kafka's consumers must stay on this one.
    return Mono.fromSupplier(life::next)
        .flatMap(life::process)
        .publishOn(thread)
        .doOnSuccess(done -> lastFault = "")
        .repeat(() -> !stopping)
        .then();
  }

  private void report(Throwable fault) {
    String cause = Faults.describe(fault);
    if (!stopping && !cause.equals(lastFault) && !(fault instanceof Catalog.NotReady)) {
      LOG.warn("{} starts again: {}", name, cause);
      LOG.debug("the failure in full", fault);
    }
    lastFault = cause;
  }

  /** Asks the stage to end after the batch in hand. */
  void stop() {
    stopping = true;
  }

  /** Gives up on a stage that is stuck on an absent broker: nothing uncommitted is lost. */
  void awaitEnd(Duration patience) {
    try {
      ended.get(patience.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException | TimeoutException e) {
      LOG.debug("{} did not end by itself", name, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    thread.dispose();
  }
}
