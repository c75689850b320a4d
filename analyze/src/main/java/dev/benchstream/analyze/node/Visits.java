package dev.benchstream.analyze.node;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The visits to each cluster's nodes, without those of excluded runs. */
public interface Visits {
  /** From the first time on, and before the second; in benchmark order. */
  List<Visit> visits(String cluster, Instant from, Instant to);

  Optional<Instant> lastVisit(String cluster);
}
