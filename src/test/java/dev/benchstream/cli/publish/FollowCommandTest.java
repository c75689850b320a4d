package dev.benchstream.cli.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.cli.Cli;
import dev.benchstream.publish.Results;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FollowCommandTest {
  @TempDir Path folder;

  @Test
  void endsAfterTheLastRunOrAfterWaitingInVain() {
    try (TestServer server = TestServer.start(folder.resolve("data"))) {
      Cli done = server.publish(Results.WHOLE, "east", "--follow", "--linger", "1s", "--json");
      Cli nothing =
          server.publish(folder.resolve("never"), "east", "--follow", "--idle-timeout", "1s");

      assertThat(done.exit()).as(done.err()).isZero();
      assertThat(done.json().at("/runs/0/id")).isEqualTo(server.judged(1).at("/0/id"));
      assertThat(nothing.exit()).isEqualTo(2);
      assertThat(nothing.err()).contains("no runs found");
    }
  }

  @Test
  void aRefusalThatWaitingWillNotMendEndsItAtOnce() throws IOException {
    Path tokens =
        Files.writeString(
            folder.resolve("tokens"), "west a-secret-of-sixteen-letters publish:west");
    try (TestServer server = TestServer.start(folder.resolve("data"), "--tokens", tokens)) {
      Cli refused = server.command("publish", "--follow", Results.WHOLE, "--cluster", "east");

      assertThat(refused.exit()).isEqualTo(2);
      assertThat(refused.err()).contains("401");
    }
  }

  @Test
  void takesOneFolder() {
    Cli file =
        Cli.run(
            "publish",
            "--follow",
            Results.WHOLE.resolve(Results.JSONL),
            "--cluster",
            "east",
            "--dry-run");

    assertThat(file.exit()).isEqualTo(2);
    assertThat(file.err()).contains("one folder");
  }
}
