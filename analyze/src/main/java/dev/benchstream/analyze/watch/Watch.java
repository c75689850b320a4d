package dev.benchstream.analyze.watch;

import dev.benchstream.analyze.loss.Breach;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Comparison;
import java.io.Serializable;
import java.util.List;
import java.util.function.Predicate;

/** A limit that one run can break, with no confirmation. It sees runs in benchmark order. */
interface Watch extends Serializable {
  /** Judges the series' next run, and learns from it. */
  List<Comparison> observe(Run run);

  /** Judges repeats of a proposed change against the present state, and learns nothing. */
  List<Comparison> trial(List<Run> repeats);

  /** What stands against the series after the runs observed so far. */
  List<Breach> breaches();

  /** Makes these of its breaches normal. */
  void accept(Predicate<Breach> accepted);
}
