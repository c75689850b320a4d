package dev.benchstream.analyze.watch;

import static dev.benchstream.analyze.detect.Tuning.HISTORY;
import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.detect.Gauge;
import dev.benchstream.analyze.detect.Level;
import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.analyze.loss.Assessment;
import dev.benchstream.analyze.series.AcrossTools;
import dev.benchstream.analyze.series.RunLabels;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Ruling;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Holds a series against the one that another tool measured before it, so that a loss at the switch
 * does not become the new baseline. Nights on which both ran give the offset between the tools.
 */
public final class ToolBridge implements Serializable {
  private static final long serialVersionUID = 1;
  private static final Duration SAME_NIGHT = Duration.ofHours(12);

  private final SpeedWatch former;
  private final SpeedWatch present;
  private final Run first;
  private final String formerTool;
  private final Map<Gauge, List<Double>> differences = new HashMap<>();
  private @Nullable String lastPaired;

  /** {@code present} has yet to weigh {@code first}, and {@code former} has a level. */
  public ToolBridge(SpeedWatch former, SpeedWatch present, Run first) {
    this.former = former;
    this.present = present;
    this.first = SlimRuns.of(first);
    Run before = requireNonNull(former.latest());
    formerTool = before.tool();
    present
        .tracks()
        .inherit(former.tracks(), new AcrossTools(List.of(before, first))::meansTheSame);
  }

  /**
   * Before a build is weighed: learns the offset, if both tools have now measured the same night.
   */
  public void learnOffset(Map<SpeedWatch, Observation> build) {
    Observation old = build.get(former);
    Observation own = build.get(present);
    Run before = old == null ? former.latest() : old.last();
    Run after = own == null ? present.latest() : own.last();
    if (before == null
        || after == null
        || after.id().equals(lastPaired)
        || present.builds() >= HISTORY.warmUp()
        || !((old != null && own != null) || areOfOneNight(before, after))) {
      return;
    }
    lastPaired = after.id();
    for (Level level : present.tracks().levelsFor(after)) {
      Gauge gauge = level.gauge();
      double difference = gauge.cost(after) - gauge.cost(before);
      if (!Double.isNaN(difference)) {
        List<Double> seen = differences.computeIfAbsent(gauge, unused -> new ArrayList<>());
        double applied = seen.isEmpty() ? 0 : Robust.median(seen);
        seen.add(difference);
        present.tracks().shiftInherited(gauge, first, Robust.median(seen) - applied);
      }
    }
  }

  // The old tool's last run, shortly before the new one's first, may have measured other code.
  private static boolean areOfOneNight(Run old, Run own) {
    String commit = RunLabels.commit(own);
    return Duration.between(old.time(), own.time()).abs().compareTo(SAME_NIGHT) < 0
        && (commit == null ? old.time().isAfter(own.time()) : RunLabels.isCommit(commit, old));
  }

  /** Names the other tool, while the baseline is mostly its runs. */
  public Assessment explain(Assessment found) {
    long inherited = found.baseline().stream().filter(run -> run.tool().equals(formerTool)).count();
    if (2 * inherited <= found.baseline().size()) {
      return found;
    }
    boolean moved = found.ruling() != Ruling.PASS;
    return found.remarking(
        "The baseline was measured by "
            + formerTool
            + (differences.isEmpty()
                ? ""
                : ", and moved by the offset on nights when both tools ran")
            + (moved && differences.isEmpty() ? ", so the change of tool may be the cause." : "."));
  }
}
