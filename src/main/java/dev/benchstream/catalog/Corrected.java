package dev.benchstream.catalog;

import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.run.Run;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the standing corrections make of a run and of its copies under other clusters. Whoever
 * mistyped a cluster often publishes the files again as well as moving them. A copy that is moved
 * to where another is becomes that one, and so do all later decisions on it.
 */
final class Corrected {
  private final Map<String, Run> listed = new LinkedHashMap<>();
  private final Map<String, String> successors = new HashMap<>();

  /** A correction, as far as it names one run. */
  record Entry(String run, Decision.Correction correction) {}

  /** The copies are as they were published; both lists are in the order of their logs. */
  Corrected(List<Run> copies, List<Entry> corrections) {
    copies.forEach(copy -> listed.put(copy.id(), copy));
    for (Entry entry : corrections) {
      String id = presentId(entry.run);
      Run after =
          Optional.ofNullable(listed.remove(id)).flatMap(entry.correction::applyTo).orElse(null);
      if (after != null) {
        listed.values().stream()
            .filter(other -> other.cluster().equals(after.cluster()))
            .findFirst()
            .ifPresentOrElse(other -> successors.put(id, other.id()), () -> listed.put(id, after));
      }
    }
  }

  /** Empty if it is withdrawn, or has become another copy. */
  Optional<Run> listed(String id) {
    return Optional.ofNullable(listed.get(id));
  }

  String presentId(String id) {
    String next = successors.get(id);
    return next == null ? id : presentId(next);
  }
}
