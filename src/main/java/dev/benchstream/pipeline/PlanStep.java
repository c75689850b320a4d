package dev.benchstream.pipeline;

import dev.benchstream.analyze.loss.Hold;
import dev.benchstream.catalog.CatalogChange;
import dev.benchstream.catalog.ReaderPool;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.job.JobBoard;
import dev.benchstream.job.JobPlanner;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.job.JobEvent;
import dev.benchstream.schemas.problem.Loss;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Keeps the jobs in line with the catalog, for one time as the judge. Only {@link #note} is called
 * from another thread.
 */
final class PlanStep {
  /** Leases and holds end by the clock. */
  private static final long LONGEST_REST = Duration.ofSeconds(3).toNanos();

  private final Wiring wiring;
  private final Consumer<String> judgeAgain;
  private final Function<Snapshot, JobBoard> boards;
  private final Debouncer changes =
      new Debouncer(Duration.ofMillis(100), Duration.ofSeconds(1), System::nanoTime);
  private volatile boolean changed = true;
  private boolean waiting;
  private long last;
  private Map<String, Hold> holds = Map.of();

  /** {@code judgeAgain} is given a sweep whose losses may no longer have to wait. */
  PlanStep(Wiring wiring, Function<Snapshot, JobBoard> boards, Consumer<String> judgeAgain) {
    this.wiring = wiring;
    this.judgeAgain = judgeAgain;
    this.boards = boards;
  }

  void note(CatalogChange change) {
    changes.touch();
    changed = true;
  }

  boolean isDue() {
    return changed ? changes.hasSettled() : waiting && System.nanoTime() - last > LONGEST_REST;
  }

  boolean isIdle() {
    return !changed;
  }

  /** The catalog has all that was sent before. */
  List<Outgoing> next() {
    changed = false;
    changes.restart();
    last = System.nanoTime();
    return wiring.catalog().read(ReaderPool.JUDGE, catalog -> next(boards.apply(catalog)));
  }

  private List<Outgoing> next(JobBoard board) {
    Map<String, Hold> present = new HashMap<>();
    for (Loss loss : board.catalog().problems().heldLosses()) {
      Hold hold = board.of(loss.series(), loss.firstBad());
      present.put(loss.id(), hold);
      if (hold != holds.get(loss.id())) {
        judgeAgain.accept(loss.sweep());
      }
    }
    holds = present;
    JobPlanner planner = new JobPlanner(board);
    waiting = !holds.isEmpty() || planner.isWaiting();
    return planner.changes().stream()
        .map(job -> Outgoing.of(Codec.JOBS, job.id(), new JobEvent(job, null), Map.of()))
        .toList();
  }
}
