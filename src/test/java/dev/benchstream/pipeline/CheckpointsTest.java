package dev.benchstream.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.analyze.judge.Checkpoint;
import dev.benchstream.analyze.judge.Rejudged;
import dev.benchstream.schemas.TestRuns;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CheckpointsTest {
  @ParameterizedTest
  @ValueSource(strings = {"", "a sta", "a stale"})
  void aDamagedOneIsDroppedAndThenSavedAnew(String damaged, @TempDir Path folder)
      throws IOException {
    Checkpoints checkpoints = new Checkpoints(folder);
    Checkpoint saved =
        new Checkpoint(TestRuns.run("r").build(), "a state".getBytes(UTF_8), List.of());
    Rejudged pass = new Rejudged(List.of(), List.of(), List.of(), List.of(), false, null, saved);
    checkpoints.keep("sweep", pass);
    Files.writeString(folder.resolve("sweep"), damaged);

    assertThat(checkpoints.of("sweep")).isNull();
    checkpoints.keep("sweep", pass);
    assertThat(checkpoints.of("sweep").state()).isEqualTo(saved.state());
  }
}
