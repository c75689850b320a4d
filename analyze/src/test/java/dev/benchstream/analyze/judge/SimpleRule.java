package dev.benchstream.analyze.judge;

import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.run.Run;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Fixed thresholds on throughput, as teams write them: the yardsticks for the detector. */
enum SimpleRule {
  DOWN_ONCE(1),
  DOWN_TWICE(2);

  private static final double LOSS = 0.05;
  private static final int BASELINE = 5;
  private static final int QUIET_BEFORE_ALERT = 3;

  private final int inARow;

  SimpleRule(int inARow) {
    this.inARow = inARow;
  }

  /** Whether each run ends a stretch that is 5% under the median of the runs before. */
  boolean[] flags(List<Run> runs) {
    Figure figure = Figure.parse("output_token_throughput");
    double[] values = runs.stream().mapToDouble(run -> run.value(figure)).toArray();
    boolean[] flags = new boolean[values.length];
    int slow = 0;
    for (int at = BASELINE; at < values.length; at++) {
      slow = values[at] < (1 - LOSS) * Robust.median(Arrays.copyOf(values, at)) ? slow + 1 : 0;
      flags[at] = slow >= inARow;
    }
    return flags;
  }

  /** Flags that closely follow another are the same alert. */
  long alerts(List<Run> runs) {
    boolean[] flags = flags(runs);
    return IntStream.range(BASELINE, flags.length)
        .filter(at -> flags[at])
        .filter(at -> IntStream.range(at - QUIET_BEFORE_ALERT, at).noneMatch(near -> flags[near]))
        .count();
  }

  boolean flagsFrom(List<Run> runs, int first) {
    boolean[] flags = flags(runs);
    return IntStream.range(first, flags.length).anyMatch(at -> flags[at]);
  }
}
