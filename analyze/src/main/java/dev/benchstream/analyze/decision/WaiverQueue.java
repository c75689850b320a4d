package dev.benchstream.analyze.decision;

import dev.benchstream.analyze.loss.JudgedRun;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Applies waivers to a series' runs, and passes them on. A waiver by scope reaches back over the
 * loss that was going on when it was granted, but no further, so a run waits until that is known.
 */
public final class WaiverQueue implements Serializable {
  private static final long serialVersionUID = 1;

  private final List<JudgedRun> waiting = new ArrayList<>();

  public void add(JudgedRun entry, SeriesDecisions decisions, Consumer<JudgedRun> next) {
    Instant time = entry.run().time();
    waiting.add(entry);
    if (entry.counted() && entry.open() == null && entry.assessment().ruling().exitCode() == 0) {
      release(time, decisions, next);
    } else if (decisions.waivers().stream().allMatch(waiver -> waiver.reaches(time))) {
      release(Instant.MAX, decisions, next);
    }
  }

  /** {@code over} is when the loss of the waiting runs ended. */
  public void release(Instant over, SeriesDecisions decisions, Consumer<JudgedRun> next) {
    for (JudgedRun entry : waiting) {
      List<Waiver> waivers =
          decisions.waiversAt(entry.run().time()).stream()
              .filter(waiver -> waiver.reaches(over))
              .map(
                  waiver ->
                      entry.counted() && entry.open() == null
                          ? waiver.inDoubtAt(entry.run().time())
                          : waiver)
              .toList();
      next.accept(
          new JudgedRun(
              entry.run(),
              new WaiverCoverage(entry.open(), waivers).apply(entry.assessment()),
              entry.counted(),
              entry.open()));
    }
    waiting.clear();
  }
}
