package dev.benchstream.schemas.verdict;

import dev.benchstream.schemas.run.Selector;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Runs that may be compared with each other: one workload, within one baseline scope.
 *
 * @param workloadId the same for this workload on every cluster, branch and tool
 * @param name short text for people, such as "Qwen3-8B, concurrency 64, 512/128 tokens"
 * @param identity the workload's fields and the identity labels
 */
public record Series(
    String id,
    String workloadId,
    String name,
    String cluster,
    @Nullable String branch,
    String tool,
    Map<String, String> identity) {

  /** What a {@link Selector} can ask about: identity, cluster, branch, tool and series id. */
  public Map<String, String> fields() {
    Map<String, String> fields = new TreeMap<>(identity);
    fields.put("series", id);
    fields.put("cluster", cluster);
    fields.put("tool", tool);
    if (branch != null) {
      fields.put("branch", branch);
    }
    return fields;
  }
}
