package dev.benchstream.analyze.clue;

import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.run.Run;
import java.util.List;

/** What one series' runs around a loss's onset show, and what they could have shown. */
public record Onset(Symptoms symptoms, boolean hasTelemetry, boolean hasSlices) {
  public static final Onset BLANK = new Onset(Symptoms.NONE, false, false);

  /** How many runs up to the loss's confirmation are worth reading. */
  public static final int RUNS_BEFORE = 100;

  public static final int RUNS_AFTER = 25;

  /** Whether a run holds anything that a symptom could be read from. */
  public static boolean canShow(Run run) {
    return !run.telemetry().isEmpty() || !run.slices().isEmpty();
  }

  public static Onset of(Loss loss, List<Run> runs) {
    boolean telemetry = runs.stream().anyMatch(run -> !run.telemetry().isEmpty());
    boolean slices = runs.stream().anyMatch(run -> !run.slices().isEmpty());
    return telemetry || slices
        ? new Onset(Symptoms.of(Sides.around(loss, runs)), telemetry, slices)
        : BLANK;
  }
}
