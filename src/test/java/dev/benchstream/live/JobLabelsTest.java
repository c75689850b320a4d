package dev.benchstream.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.schemas.run.Labels;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JobLabelsTest {
  @Test
  void aJobIsNamedOnlyByItsOwnSchedulersVariables() {
    assertThat(
            JobLabels.of(Map.of("HOSTNAME", "laptop", "JOB_NAME", "jenkins", "SLURM_JOB_ID", "")))
        .isEmpty();
    assertThat(JobLabels.of(Map.of("KUBERNETES_SERVICE_HOST", "x", "HOSTNAME", "pod-1")))
        .isEqualTo(Map.of("k8s_pod", "pod-1"));
    assertThat(JobLabels.of(Map.of("SLURM_JOB_NODELIST", "n".repeat(999))).get("slurm_nodes"))
        .hasSize(Labels.MAX_VALUE_LENGTH);
  }
}
