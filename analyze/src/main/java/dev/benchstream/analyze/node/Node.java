package dev.benchstream.analyze.node;

import static dev.benchstream.analyze.detect.Tuning.NODES;

import dev.benchstream.analyze.detect.Offset;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * What is known of one node.
 *
 * @param usual its offset while nothing is wrong with it
 * @param known whether enough jobs have shown that
 * @param jobs oldest first, and at least one
 */
public record Node(String name, Offset usual, boolean known, List<Showing> jobs) {
  /**
   * A node is gone after this many of its usual intervals without a job, and some days at least.
   */
  private static final int MISSED_JOBS = 5;

  /**
   * One job.
   *
   * @param loss how much slower it was than its sweep on the pool's average node; NaN if unknown
   * @param offset the node's at that time
   * @param moved the node was not at its usual offset then
   */
  public record Showing(NodeJob job, double loss, double offset, boolean moved) {}

  public Showing latest() {
    return jobs.get(jobs.size() - 1);
  }

  /** Whether it has become, and stayed, slower than it usually is. */
  public boolean isSlow() {
    return isSlow(latest());
  }

  public boolean isSlow(Showing then) {
    return then.moved && then.offset - usual.cost() > NODES.leastSlow();
  }

  /** The jobs of its present slowness; none if it is well. */
  public List<NodeJob> slowJobs() {
    int first = jobs.size();
    while (first > 0 && isSlow(jobs.get(first - 1))) {
      first--;
    }
    return jobs.stream().skip(first).map(Showing::job).toList();
  }

  /** Whether it seems to have left the pool. */
  public boolean isGoneAt(Instant time) {
    Instant last = latest().job.end();
    Duration usualGap = Duration.between(jobs.get(0).job.end(), last).dividedBy(jobs.size());
    Duration absent = Duration.between(last, time);
    return absent.toDays() >= NODES.nearDays()
        && absent.compareTo(usualGap.multipliedBy(MISSED_JOBS)) > 0;
  }
}
