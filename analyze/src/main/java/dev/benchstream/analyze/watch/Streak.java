package dev.benchstream.analyze.watch;

import dev.benchstream.analyze.loss.Breach;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Comparison;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The runs that broke a fixed limit, from the first until the limit is kept again. */
final class Streak implements Serializable {
  private static final long serialVersionUID = 1;

  private static final int RELAPSE_WITHIN_RUNS = 10;
  private static final int RUNS_TO_END_A_RELAPSE = 3;

  private @Nullable Breach breach;
  private int keptSince = RELAPSE_WITHIN_RUNS;
  private int keptToEnd = 1;

  void broken(Run run, Comparison comparison) {
    if (breach == null) {
      // A figure that hovers at its limit makes one long incident, not one every other run.
      keptToEnd = keptSince < RELAPSE_WITHIN_RUNS ? RUNS_TO_END_A_RELAPSE : 1;
    }
    breach = new Breach(breach == null ? run : breach.onset(), List.of(comparison), null);
    keptSince = 0;
  }

  void kept() {
    if (++keptSince >= keptToEnd) {
      breach = null;
    }
  }

  void end() {
    breach = null;
  }

  @Nullable Breach breach() {
    return breach;
  }
}
