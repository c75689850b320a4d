package dev.benchstream.pipeline;

import dev.benchstream.catalog.Catalog;
import dev.benchstream.kafka.Batch;
import dev.benchstream.kafka.PartitionLease;
import dev.benchstream.schemas.avro.Topic;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;

/** One chain's own thread for libraries that block, and its health. */
record Stage(String name, Scheduler thread, StageHealth health) {
  /** Runs work that may block. One stage's calls never overlap, even across a restart. */
  <T> Mono<T> call(Callable<T> work) {
    return Mono.fromCallable(work).subscribeOn(thread);
  }

  Mono<Void> run(Runnable work) {
    return Mono.<Void>fromRunnable(work).subscribeOn(thread);
  }

  /** Notes a batch as it is read. */
  void read(Batch batch) {
    Batch.Progress progress = batch.progress();
    health.lag(
        progress == null ? Double.NaN : (double) (progress.unread() + progress.uncommitted()));
  }

  /** Commits a batch whose output is acknowledged. */
  void commit(Output done) {
    Batch batch = done.batch();
    batch.commit(done.offsets());
    health.position(batch.progress() == null ? Double.NaN : (double) batch.progress().position());
    if (!batch.messages().isEmpty() || batch.reachesTheEnd()) {
      health.progressed();
    }
  }

  /** Notes that the stage is well and has nothing to do. */
  void idle() {
    health.position(0);
    health.lag(0);
    health.progressed();
  }

  /**
   * Keeps reporting how far an owner's offsets are behind the catalog. A receiver that is down
   * shows as lag: it is no fault of this server.
   */
  Mono<Void> watch(PartitionLease lease, Catalog catalog) {
    return Flux.interval(Duration.ZERO, Duration.ofMillis(100))
        .doOnNext(
            tick -> {
              Map<Topic, Long> offsets = lease.offsets();
              health.position((double) Settling.sum(offsets, offsets.keySet()));
              health.lag(Settling.lag(offsets, catalog.positions()));
              health.progressed();
            })
        .then();
  }
}
