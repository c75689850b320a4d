package dev.benchstream.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.analyze.judge.Checkpoint;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.avro.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CheckpointsTest {
  private static final Checkpoint SAVED =
      new Checkpoint(TestRuns.run("r").day(5).build(), "a state".getBytes(UTF_8));
  private static final Map<Topic, Long> POSITIONS = Map.of(Topic.RUNS, 7L);

  @TempDir Path folder;

  private Checkpoints saved() {
    Checkpoints checkpoints = new Checkpoints(folder, "stamp");
    checkpoints.holdThrough(POSITIONS);
    checkpoints.keep("sweep", SAVED);
    return checkpoints;
  }

  @Test
  void oneOutlivesItsProcessUntilAChangeReachesIntoIt() {
    saved();
    Checkpoints next = new Checkpoints(folder, "stamp");
    next.dropFrom("sweep", SAVED.after().time().plusMillis(1));

    assertThat(next.heldThrough()).isEqualTo(POSITIONS);
    assertThat(next.of("sweep").state()).isEqualTo(SAVED.state());
    assertThat(next.of("sweep").after()).isEqualTo(SAVED.after());

    new Checkpoints(folder, "stamp").dropFrom("sweep", SAVED.after().time());
    assertThat(new Checkpoints(folder, "stamp").of("sweep")).isNull();
  }

  @Test
  void anotherStampEmptiesTheFolderForGood() {
    saved();

    assertThat(new Checkpoints(folder, "other").of("sweep")).isNull();
    assertThat(new Checkpoints(folder, "stamp").of("sweep")).isNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "null", "{\"stamp\":\"stamp\"}", "{\"sta"})
  void noneIsKeptWithoutItsPlaceInTheLog(String index) throws IOException {
    saved();
    Files.writeString(folder.resolve("index.json"), index);

    assertThat(new Checkpoints(folder, "stamp").of("sweep")).isNull();
  }

  @Test
  void aDamagedOneIsDroppedAndThenSavedAnew() throws IOException {
    Checkpoints checkpoints = saved();
    byte[] whole = Files.readAllBytes(folder.resolve("sweep"));
    // The first ten bytes are gzip's header, of which some mean nothing.
    for (int at = 11; at < whole.length; at += 7) {
      byte[] flipped = whole.clone();
      flipped[at] ^= 1;
      for (byte[] damaged : List.of(flipped, Arrays.copyOf(whole, at))) {
        Files.write(folder.resolve("sweep"), damaged);
        assertThat(checkpoints.of("sweep")).as("byte " + at).isNull();
        checkpoints.keep("sweep", SAVED);
      }
    }
    assertThat(checkpoints.of("sweep").state()).isEqualTo(SAVED.state());
  }
}
