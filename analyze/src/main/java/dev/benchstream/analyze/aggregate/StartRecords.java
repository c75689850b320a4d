package dev.benchstream.analyze.aggregate;

import dev.benchstream.schemas.run.Description;
import dev.benchstream.schemas.run.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Pairs each of a run's finish records with the start of the same publication. A run may be
 * published again, even by two publishers at once, and one's labels must not leak into another's.
 */
final class StartRecords {
  private static final int MOST_PUBLISHERS = 8;

  /** Those that have no finish yet, the latest last. */
  private final List<Description> unfinished = new ArrayList<>();

  private @Nullable Description latest;

  /** The labels of the last finish, and the start that it was paired with. */
  private @Nullable Set<String> lastFinish;

  private @Nullable Description lastPaired;

  void add(Description said, boolean isStart) {
    boolean namesWorkload = !said.workload().equals(Workload.UNKNOWN);
    if (!isStart && !namesWorkload && said.labels().isEmpty() && !said.backfill()) {
      // Lines that name only their cluster say nothing of who sent them.
      latest = latest == null ? said : latest;
      return;
    }
    if (!isStart && !namesWorkload && !unfinished.isEmpty()) {
      // Lines with only labels in their headers add to what a start record has said.
      said = Descriptions.join(unfinished.remove(unfinished.size() - 1), said);
    }
    Set<String> labels = labelsOf(said);
    unfinished.removeIf(other -> labelsOf(other).equals(labels));
    unfinished.add(said);
    if (unfinished.size() > MOST_PUBLISHERS) {
      unfinished.remove(0);
    }
    latest = said;
    lastFinish = null;
  }

  /** What the run is until it has a finish; null if nothing has been said. */
  @Nullable Description latest() {
    return latest;
  }

  /** The finish's description, with its gaps filled from its own start. */
  Description complete(Description finish) {
    Set<String> labels = labelsOf(finish);
    if (!labels.equals(lastFinish)) {
      lastPaired = startOf(labels);
      lastFinish = labels;
    }
    return lastPaired == null ? finish : Descriptions.join(lastPaired, finish);
  }

  // A publisher repeats its labels in its finish, or else leaves them all to its start.
  private @Nullable Description startOf(Set<String> labels) {
    if (unfinished.isEmpty()) {
      return labels.isEmpty() ? latest : null;
    }
    Description start =
        unfinished.stream()
            .filter(other -> !labelsOf(other).isEmpty() && labels.containsAll(labelsOf(other)))
            .max(Comparator.comparingInt(other -> labelsOf(other).size()))
            .orElse(unfinished.get(unfinished.size() - 1));
    unfinished.remove(start);
    return start;
  }

  /** Being a backfill counts as a label here. */
  private static Set<String> labelsOf(Description description) {
    Set<String> labels = new HashSet<>();
    description.labels().forEach((key, value) -> labels.add(key + "=" + value));
    if (description.backfill()) {
      labels.add("backfill");
    }
    return labels;
  }
}
