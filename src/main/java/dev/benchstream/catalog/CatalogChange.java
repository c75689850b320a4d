package dev.benchstream.catalog;

import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.job.Job;
import dev.benchstream.schemas.job.Worker;
import dev.benchstream.schemas.problem.IncidentEvent;
import dev.benchstream.schemas.problem.ProblemEvent;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Verdict;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Something that the catalog has taken in. */
public sealed interface CatalogChange {
  /** A change that subscribers are told of, with its offset in its topic. */
  sealed interface News extends CatalogChange {
    Topic topic();

    long position();
  }

  /** A new or changed run, with the series that it is in and any that it has left. */
  record RunStored(long position, Run run, String series, Set<String> affected) implements News {
    @Override
    public Topic topic() {
      return Topic.RUNS;
    }
  }

  /** Cluster and model are null while the run itself has not been folded. */
  record Judged(long position, Verdict verdict, @Nullable String cluster, @Nullable String model)
      implements News {
    @Override
    public Topic topic() {
      return Topic.VERDICTS;
    }
  }

  /** An incident has opened or changed. */
  record IncidentChanged(long position, IncidentEvent event) implements News {
    @Override
    public Topic topic() {
      return Topic.INCIDENTS;
    }
  }

  /** News of a problem, of reruns that are wanted, or of a silence. */
  record Announced(long position, ProblemEvent problemEvent) implements News {
    @Override
    public Topic topic() {
      return Topic.PROBLEMS;
    }
  }

  /** These losses have changed. */
  record LossesChanged(List<String> losses) implements CatalogChange {}

  /** Runs have left or joined these series, by a withdrawal, a relabelling or its revocation. */
  record Corrected(Set<String> affected) implements CatalogChange {}

  /** A job has a new version. */
  record JobChanged(Job job) implements CatalogChange {}

  /** A worker has called. */
  record WorkerSeen(Worker worker) implements CatalogChange {}

  /** Someone has decided something. */
  record Decided(Decision decision) implements CatalogChange {}

  /** The catalog has become ready; nobody was told of what it took in before. */
  record CaughtUp() implements CatalogChange {}
}
