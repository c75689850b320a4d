package dev.benchstream.analyze.capacity;

import dev.benchstream.analyze.policy.Slo;
import dev.benchstream.schemas.event.LongSet;
import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.event.RunEvent;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.run.Run;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Counts the requests that meet every limit, as runs' events pass on one thread at a time. */
public final class GoodRequests {
  private final RequestLimits limits;
  private final Map<String, Tally> tallies = new HashMap<>();
  private LongSet seen = new LongSet();

  private static final class Tally {
    final Set<Metric> measured = EnumSet.noneOf(Metric.class);
    long ok;
    long good;
  }

  public GoodRequests(RequestLimits limits) {
    this.limits = limits;
  }

  /** Takes one run's events after another's. */
  public void accept(RunEvent event) {
    if (event instanceof RunEvent.Finished) {
      seen = new LongSet();
    } else if (event instanceof RunEvent.Requests batch && !limits.limits().isEmpty()) {
      Tally tally = tallies.computeIfAbsent(batch.runId(), id -> new Tally());
      for (Request request : batch.requests()) {
        if (seen.add(request.id())
            && !request.warmup()
            && request.outcome() == Request.Outcome.OK) {
          count(request, tally);
        }
      }
    }
  }

  private void count(Request request, Tally tally) {
    boolean good = true;
    for (Slo limit : limits.limits()) {
      Metric metric = RequestLimits.metricOf(limit);
      Double value = request.value(metric);
      good &= value != null && limit.isMetBy(value);
      if (value != null) {
        tally.measured.add(metric);
      }
    }
    tally.ok++;
    tally.good += good ? 1 : 0;
  }

  /** The share of the run's successes that were good: counted if its requests have the metrics. */
  public @Nullable Bounds shareOf(Run run) {
    Tally tally = tallies.get(run.id());
    if (tally == null
        || !limits.limits().stream()
            .map(RequestLimits::metricOf)
            .allMatch(tally.measured::contains)) {
      return limits.shareByQuantiles(run);
    }
    double share = (double) tally.good / tally.ok;
    return new Bounds(share, share);
  }
}
