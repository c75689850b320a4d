package dev.benchstream.analyze.job;

import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.schemas.job.Job;
import dev.benchstream.schemas.job.Worker;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.verdict.Comparison;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which of a cluster's jobs a worker gets next. */
public final class Dispatch {
  static final Comparator<@Nullable Comparison> LARGEST_FIRST =
      Comparator.comparingDouble(loss -> loss == null ? 0 : -Wording.sizePercent(loss));

  public static final Comparator<Job> IN_TURN =
      Comparator.comparing((Job job) -> job.order().kind())
          .thenComparing(job -> job.order().loss(), LARGEST_FIRST)
          .thenComparing(Job::opened)
          .thenComparing(Job::id);

  /**
   * A cluster's runs of the last 24 hours.
   *
   * @param runs how many it may make
   */
  public record Budget(String cluster, int runs, int used) {
    /** Searches leave a fifth, since a rerun keeps people from being woken. */
    public boolean allows(Job.Kind kind) {
      return used < (kind == Job.Kind.RERUN ? runs : runs - runs / 5);
    }
  }

  private final List<Job> active;
  private final List<Worker> alive;
  private final Set<String> slowNodes;
  private final Budget budget;

  public Dispatch(List<Job> active, List<Worker> alive, Set<String> slowNodes, Budget budget) {
    this.active = active;
    this.alive = alive;
    this.slowNodes = slowNodes;
    this.budget = budget;
  }

  public Optional<Job> nextFor(Worker worker) {
    return active.stream()
        .filter(job -> job.wantsRun() && worker.canRun(job) && obstacle(job).isEmpty())
        .filter(job -> job.lease() == null || job.heldBy(worker) || isNeglected(job))
        .filter(
            job ->
                job.heldBy(worker)
                    || alive.stream()
                        .noneMatch(
                            other -> other.canRun(job) && trust(other, job) > trust(worker, job)))
        .min(IN_TURN);
  }

  /** A sentence on why no worker can take it now. */
  public Optional<String> obstacle(Job job) {
    if (!budget.allows(job.order().kind())) {
      return Optional.of(
          "It waits for the budget: "
              + budget.used
              + " of "
              + Text.count(budget.runs, "run")
              + " were made in the last 24 hours.");
    }
    if (job.order().kind() == Job.Kind.BISECT
        && active.stream()
            .anyMatch(
                other ->
                    other.order().byHand()
                        && Objects.equals(other.order().problem(), job.order().problem()))) {
      return Optional.of("Someone is searching by hand.");
    }
    return alive.stream().anyMatch(worker -> worker.canRun(job))
        ? Optional.empty()
        : Optional.of("No worker can run it.");
  }

  /** Lowest for a slow node, and then for the one that was doubted first. */
  private int trust(Worker worker, Job job) {
    String node = Objects.requireNonNullElse(worker.node(), "");
    int doubted = job.order().avoidNodes().indexOf(node);
    return slowNodes.contains(node) ? -1 : doubted >= 0 ? doubted : Integer.MAX_VALUE;
  }

  /** Its worker has turned to another search, which will take long. */
  private boolean isNeglected(Job job) {
    return alive.stream()
        .filter(job::heldBy)
        .anyMatch(
            holder ->
                active.stream()
                    .anyMatch(
                        other ->
                            other.order().kind() == Job.Kind.BISECT
                                && other.measuring()
                                && other.heldBy(holder)));
  }
}
