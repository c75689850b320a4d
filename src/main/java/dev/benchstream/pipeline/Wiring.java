package dev.benchstream.pipeline;

import dev.benchstream.catalog.Catalog;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.job.JobBoard;
import dev.benchstream.job.JobLog;
import dev.benchstream.job.JobSettings;
import dev.benchstream.kafka.Cluster;
import dev.benchstream.kafka.KafkaSettings;
import dev.benchstream.kafka.Sender;
import dev.benchstream.limit.MemoryBudget;
import dev.benchstream.schemas.avro.Topic;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * What the stages share.
 *
 * @param instance the group member's name when this server is alone on its broker; else null
 */
public record Wiring(
    KafkaSettings kafka,
    Cluster cluster,
    Map<Topic, String> topicIds,
    Sender sender,
    Catalog catalog,
    @Nullable String instance,
    Clock clock,
    MeterRegistry meters,
    Health health,
    MemoryBudget memory,
    JobSettings jobs) {
  static final List<Topic> HISTORY = Catalog.TOPICS.stream().filter(Topic::isHistory).toList();

  private static final Duration WORKERS_RETURN = Duration.ofSeconds(15);
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  public JobLog jobLog() {
    return new JobLog(catalog, cluster, sender, jobs, clock);
  }

  /** For one time as the judge, which may follow an outage. */
  Function<Snapshot, JobBoard> jobBoards() {
    Instant settled = clock.instant().plus(WORKERS_RETURN);
    return snapshot ->
        new JobBoard(snapshot, jobs, clock.instant(), clock.instant().isBefore(settled));
  }

  /** Completes once the catalog has all that these topics hold now. */
  Mono<Void> whenCaughtUp(List<Topic> topics) {
    return cluster.whenEnds(topics).flatMap(catalog::whenReached);
  }

  /** Blocks until the catalog has all that these topics hold now. */
  public void catchUp(Topic... topics) {
    catalog.await(cluster.ends(List.of(topics)), PATIENCE);
  }

  /** Blocks until the catalog has the record at this offset. */
  public void catchUpTo(Topic topic, long offset) {
    catalog.await(Map.of(topic, offset + 1), PATIENCE);
  }
}
