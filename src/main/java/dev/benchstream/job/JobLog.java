package dev.benchstream.job;

import dev.benchstream.analyze.job.SearchPlan;
import dev.benchstream.catalog.Catalog;
import dev.benchstream.kafka.Cluster;
import dev.benchstream.kafka.Sender;
import dev.benchstream.limit.Unavailable;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.job.Job;
import dev.benchstream.schemas.job.JobEvent;
import dev.benchstream.schemas.job.Measurement;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.UserError;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Changes to jobs, from the calls of workers and people. Its methods block. */
public record JobLog(
    Catalog catalog, Cluster cluster, Sender sender, JobSettings settings, Clock clock) {
  private static final Duration PATIENCE = Duration.ofSeconds(20);
  private static final int MOST_TRIES = 5;
  private static final int MOST_KEPT_BYTES = 256 << 10;

  public <T> T read(Function<JobBoard, T> questions) {
    return catalog.read(
        snapshot -> questions.apply(new JobBoard(snapshot, settings, clock.instant(), false)));
  }

  /** The same, with all that other servers have written. */
  public <T> T readLatest(Function<JobBoard, T> questions) {
    catalog.await(cluster.ends(List.of(Topic.JOBS)), PATIENCE);
    return read(questions);
  }

  /** Makes the change that {@code decide} gives, and decides again if another has come first. */
  public Optional<Job> change(Function<JobBoard, Optional<JobEvent>> decide) {
    for (int tries = 0; tries < MOST_TRIES; tries++) {
      JobEvent event = readLatest(decide).orElse(null);
      if (event == null) {
        return Optional.empty();
      }
      long position = append(Codec.JOBS, event.job().id(), event);
      if (catalog.read(snapshot -> snapshot.jobs().took(position))) {
        return Optional.of(event.job());
      }
    }
    throw new Unavailable("others keep changing the same job; try again");
  }

  /** What is stored of a search's run. */
  public Measurement kept(Job job, Measurement made) {
    Measurement kept = SearchPlan.trimmed(job.order(), made, catalog.policy());
    if (Json.write(kept).length() > MOST_KEPT_BYTES) {
      throw new UserError("the runs of one measurement are over the limit of 256 KiB");
    }
    return kept;
  }

  /** Returns the record's offset, once the catalog has it. */
  public <T> long append(Codec<T> codec, String key, T value) {
    try {
      long position =
          sender
              .send(codec, key, value, Map.of())
              .orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS)
              .join();
      catalog.await(Map.of(codec.topic(), position + 1), PATIENCE);
      return position;
    } catch (CompletionException e) {
      throw new Unavailable("Kafka has not confirmed it (" + Faults.describe(e) + "); try again");
    }
  }
}
