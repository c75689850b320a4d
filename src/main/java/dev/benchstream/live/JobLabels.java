package dev.benchstream.live;

import dev.benchstream.schemas.run.Labels;
import dev.benchstream.schemas.run.Source;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** The labels that say which Slurm job or Kubernetes pod a benchmark runs in. */
public final class JobLabels {
  public static final Source SOURCE = new Source(Source.Kind.COMMAND, "the job's environment");

  private static final Map<String, List<String>> SLURM =
      Map.of(
          "slurm_job", List.of("SLURM_JOB_ID"),
          "slurm_job_name", List.of("SLURM_JOB_NAME"),
          "slurm_array_task", List.of("SLURM_ARRAY_TASK_ID"),
          "slurm_partition", List.of("SLURM_JOB_PARTITION"),
          "slurm_nodes", List.of("SLURM_JOB_NODELIST"));
  private static final Map<String, List<String>> KUBERNETES =
      Map.of(
          "k8s_pod", List.of("POD_NAME", "HOSTNAME"),
          "k8s_namespace", List.of("POD_NAMESPACE"),
          "k8s_node", List.of("NODE_NAME"),
          "k8s_job", List.of("JOB_NAME"),
          "k8s_job_index", List.of("JOB_COMPLETION_INDEX"));

  private JobLabels() {}

  /**
   * The label {@code node}, if this is a Slurm job with one node; else nothing. A pod's node is
   * only the client's: the model is served by another pod.
   */
  public static Map<String, String> node(Map<String, String> environment) {
    // Several nodes are written a,b or a[1-2]. A heterogeneous job lists only its first part.
    String nodes = environment.getOrDefault("SLURM_JOB_NODELIST", "");
    return nodes.matches("[\\w.-]{1,255}")
            && environment.getOrDefault("SLURM_JOB_NUM_NODES", "1").equals("1")
            && !environment.containsKey("SLURM_HET_SIZE")
        ? Map.of("node", nodes)
        : Map.of();
  }

  public static SortedMap<String, String> of(Map<String, String> environment) {
    SortedMap<String, String> labels = new TreeMap<>();
    BiConsumer<String, List<String>> take =
        (label, variables) ->
            variables.stream()
                .map(name -> environment.getOrDefault(name, ""))
                .filter(value -> !value.isBlank())
                .findFirst()
                .ifPresent(
                    value ->
                        labels.put(
                            label,
                            value.substring(0, Math.min(value.length(), Labels.MAX_VALUE_LENGTH))));
    SLURM.forEach(take);
    // Elsewhere these names mean other things: Jenkins sets JOB_NAME and NODE_NAME too.
    if (environment.containsKey("KUBERNETES_SERVICE_HOST")) {
      KUBERNETES.forEach(take);
    }
    return labels;
  }
}
