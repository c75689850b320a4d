package dev.benchstream.ingest.read.aiperf;

import static dev.benchstream.ingest.Published.write;
import static dev.benchstream.ingest.Samples.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.ingest.Published;
import dev.benchstream.ingest.Samples;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AiperfExportsTest {
  @TempDir Path root;

  private Published.Outcome only(String text) {
    return Published.of(write(root, "result.json", text)).only();
  }

  @Test
  void aCheckpointCountsOnlyIfItsRunLeftNothingElse() {
    String summary = Samples.aiperf(Samples.PHASES);
    write(
        root,
        "checkpoints/partial.json",
        summary.replace("101.0", "90.0").replaceFirst("\\{", json("{'checkpoint':true,")));

    assertThat(Published.of(root).only().summary().cancelled()).isTrue();
    write(root, "profile_export_aiperf.json", summary);
    assertThat(Published.of(root).only().summary().cancelled()).isFalse();
  }

  @Test
  void aiperfsOwnVerdictOnAScenarioIsPassedOn() {
    String metadata =
        json("{'metadata':{'submission_valid':false,'submission_invalid_reasons':['too_short']},");

    assertThat(
            only(Samples.aiperf(Samples.PHASES).replaceFirst("\\{", metadata))
                .finished()
                .findings())
        .singleElement()
        .satisfies(
            finding ->
                assertThat(finding.code() + finding.message())
                    .contains("submission_invalid", "too_short"));
  }
}
