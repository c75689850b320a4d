package dev.benchstream.schemas.upgrade;

import dev.benchstream.schemas.event.RunEvent;
import dev.benchstream.schemas.metric.Distribution;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Slice;
import dev.benchstream.schemas.run.Description;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Source;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Moves what formats 1 and 2 kept in other places to the fields that hold it today. */
public final class Upgrades {
  private static final String SLICE = "slice.";
  private static final String START = "start";
  private static final Duration LATEST_PLAUSIBLE = Duration.ofDays(1);

  private Upgrades() {}

  /** Slices were among the metrics, as {@code slice.BY.OVER.METRIC}. */
  public static Run run(Run stored) {
    Map<String, Distribution> metrics = new TreeMap<>(stored.metrics());
    List<Slice> slices = new ArrayList<>(stored.slices());
    for (Slice.By by : Slice.By.values()) {
      for (int over : by.starts()) {
        for (Metric metric : Slice.METRICS) {
          Distribution old = metrics.remove(SLICE + by.word() + "." + over + "." + metric.word());
          if (old != null && old.count() != null && old.avg() != null && old.std() != null) {
            Integer upTo = by.endOf(by.starts().indexOf(over));
            slices.add(new Slice(by, over, upTo, metric, old.count(), old.avg(), old.std()));
          }
        }
      }
    }
    return stored.edit().metrics(metrics).slices(slices).build();
  }

  /** Format 1 had no finding for a run that is dated long after its arrival. */
  public static Run dated(Run run, Instant arrived) {
    if (!run.time().isAfter(arrived.plus(LATEST_PLAUSIBLE))
        || run.findings().stream().anyMatch(one -> one.code().equals(Finding.IMPLAUSIBLE_TIME))) {
      return run;
    }
    List<Finding> findings = new ArrayList<>(run.findings());
    findings.add(new Finding(Finding.IMPLAUSIBLE_TIME, "The run is dated after its arrival."));
    return run.edit().findings(findings).build();
  }

  /** A start record was marked by an entry among its description's sources. */
  public static RunEvent event(RunEvent stored) {
    if (!(stored instanceof RunEvent.Started start)
        || !start.description().sources().containsKey(START)) {
      return stored;
    }
    Description said = start.description();
    Map<String, Source> sources = new TreeMap<>(said.sources());
    sources.remove(START);
    return new RunEvent.Started(
        start.runId(),
        new Description(
            said.cluster(),
            said.labels(),
            said.tool(),
            said.toolVersion(),
            said.workload(),
            said.plan(),
            said.time(),
            sources,
            said.backfill()),
        true);
  }
}
