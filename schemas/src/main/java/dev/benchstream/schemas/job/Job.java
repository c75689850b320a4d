package dev.benchstream.schemas.job;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.benchstream.schemas.text.Word;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Series;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs that are wanted, and how far they have come. Each change is a new version, and of two that
 * follow the same one only the first in the log counts. That is how a step gets one worker.
 *
 * @param reason how it ended; until then, why its last try failed
 * @param next what is measured next: a rerun's point, or a search's commit, by its position from 0
 * @param runs how many runs have been handed out
 * @param interruptions how often in a row a worker has gone in mid-run
 * @param refutes a rerun has shown its commit to be as good as ever
 */
public record Job(
    String id,
    int version,
    Instant opened,
    Instant updated,
    @JsonUnwrapped Order order,
    State state,
    @Nullable String reason,
    @Nullable Lease lease,
    int next,
    int runs,
    int failures,
    int interruptions,
    boolean refutes) {
  private static final int MOST_FAILURES = 2;
  private static final int MOST_INTERRUPTIONS = 3;

  /** What a job is for. Workers take them in this order. */
  public enum Kind implements Word {
    RERUN,
    BISECT
  }

  /** Where a job stands. */
  public enum State implements Word {
    WANTED,
    RUNNING,
    DONE,
    FAILED,
    CANCELLED;

    public boolean active() {
      return this == WANTED || this == RUNNING;
    }
  }

  /**
   * What is to be measured.
   *
   * @param author who asked for it; null if the server did
   * @param byHand a person makes its runs, with {@code bisect --problem}
   * @param commit the one to run again, or the bad end of a search
   * @param good the other end of a search
   * @param points the series to run again, or the one that a search watches
   * @param avoidNodes where the doubtful runs were made, the first to be doubted first
   * @param representative its points show the doubt so plainly that they can clear the others
   * @param runsBefore how far the runs topic had got: only later runs can settle the doubt
   * @param loss what is feared or known to be lost; null if a person asked for no such reason
   */
  public record Order(
      Kind kind,
      String cluster,
      @Nullable String problem,
      @Nullable String author,
      boolean byHand,
      String commit,
      @Nullable String good,
      List<Series> points,
      List<String> avoidNodes,
      boolean representative,
      long runsBefore,
      @Nullable Comparison loss) {}

  /**
   * A worker's hold on a job. It lasts between runs too, so that all of them share a node.
   *
   * @param name the worker's, for people
   */
  public record Lease(String worker, String name, boolean measuring) {}

  public static Job of(String id, Order order, Instant now) {
    return new Job(id, 1, now, now, order, State.WANTED, null, null, 0, 0, 0, 0, false);
  }

  /** With another order, as long as nobody has begun. */
  public Job reordered(Order other, Instant now) {
    return new Job(id, version + 1, opened, now, other, state, reason, null, 0, 0, 0, 0, false);
  }

  public Job claimedBy(Worker worker, Instant now) {
    Lease held = new Lease(worker.id(), worker.name(), true);
    return then(now, State.RUNNING, reason, held, next, runs + 1, failures, interruptions);
  }

  /** The run in hand has been made. */
  public Job advanced(int position, Instant now) {
    Lease kept = lease == null ? null : new Lease(lease.worker, lease.name, false);
    return then(now, State.RUNNING, null, kept, position, runs, failures, 0);
  }

  /** A person has made so many runs of it. */
  public Job measuredByHand(int count, Instant now) {
    return then(
        now, state.active() ? State.RUNNING : state, reason, null, next, count, failures, 0);
  }

  /** Its worker has gone, and another may go on, unless the run seems to end whoever makes it. */
  public Job released(Instant now) {
    int cut = interruptions + (measuring() ? 1 : 0);
    return cut < MOST_INTERRUPTIONS
        ? then(now, State.WANTED, reason, null, next, runs, failures, cut)
        : ended(State.FAILED, cut + " workers in a row went away during the same run.", now);
  }

  /** It is tried once more, by any worker. */
  public Job failed(String why, Instant now) {
    State after = failures + 1 < MOST_FAILURES ? State.WANTED : State.FAILED;
    return then(now, after, why, null, next, runs, failures + 1, 0);
  }

  public Job ended(State end, String why, Instant now) {
    return then(now, end, why, null, next, runs, failures, interruptions);
  }

  public Job refuting(String why, Instant now) {
    return new Job(
        id, version + 1, opened, now, order, State.DONE, why, null, next, runs, failures, 0, true);
  }

  private Job then(
      Instant now,
      State after,
      @Nullable String why,
      @Nullable Lease held,
      int position,
      int handedOut,
      int failed,
      int cut) {
    return new Job(
        id,
        version + 1,
        opened,
        now,
        order,
        after,
        why,
        held,
        position,
        handedOut,
        failed,
        cut,
        false);
  }

  public boolean measuring() {
    return lease != null && lease.measuring;
  }

  public boolean heldBy(Worker worker) {
    return lease != null && lease.worker.equals(worker.id());
  }

  /** Whether a worker could make a run of it now. */
  public boolean wantsRun() {
    return state.active()
        && !order.byHand
        && !measuring()
        && (order.kind == Kind.BISECT || next < order.points.size());
  }

  /** The series of the next run. */
  public Series point() {
    return order.points.get(order.kind == Kind.RERUN ? next : 0);
  }
}
