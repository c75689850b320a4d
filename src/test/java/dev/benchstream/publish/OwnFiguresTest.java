package dev.benchstream.publish;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.cli.Cli;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.server.RunFiles;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A team's own figures and the telemetry's, from files to verdicts. */
class OwnFiguresTest {
  private static Path night(Path root, int night, double accuracy, int watts) throws IOException {
    Path folder = RunFiles.nightly(night, 100, 1).write(root.resolve("night-" + night));
    Path summary = folder.resolve(RunFiles.SUMMARY);
    Files.writeString(
        summary,
        "{\"accuracy\": {\"unit\": \"%\", \"avg\": "
            + accuracy
            + "}, \"http_req_waiting\": {\"unit\": \"ms\", \"avg\": 3},"
            + " \"telemetry\": {\"gpu_power\": {\"avg\": "
            + watts
            + "}},"
            + Files.readString(summary).substring(1));
    return folder;
  }

  @Test
  void aFigureWarnsUntilItIsDeclaredAndThenHasItsWholeHistory(@TempDir Path temp)
      throws IOException {
    Path nights = temp.resolve("nights");
    for (int night = 0; night < 14; night++) {
      night(nights, night, (night < 10 ? 81 : 70) + night % 2 / 10.0, 600);
    }
    Path config =
        Files.writeString(
            temp.resolve("c.yaml"),
            "policy: {figures: {accuracy: {unit: '%', worse: lower}}, slos: [gpu_power < 700W]}");
    assertThat(Cli.run("check", nights.resolve("night-0")).out())
        .contains("does not declare accuracy (81 %)")
        .doesNotContain("http_req");
    assertThat(Cli.run("check", nights.resolve("night-0"), "--config", config).out())
        .contains("accuracy 81 %")
        .doesNotContain("declare");

    try (TestServer server = TestServer.start(temp.resolve("data"))) {
      server.publish(nights, "east");
      JsonNode latest = server.judged(14).get(0);
      assertThat(latest.at("/verdict").asText()).isEqualTo("pass");
      assertThat(latest.at("/findings/0/code").asText()).isEqualTo("undeclared_figure");
      assertThat(latest.get("metrics").has("custom.accuracy")).isFalse();

      server.restart("--config", config);
      JsonNode incident =
          server
              .awaitJson("/api/v1/incidents", page -> page.path("incidents").size() == 1)
              .at("/incidents/0");
      assertThat(incident.at("/summary").asText()).containsIgnoringCase("accuracy is 13.");
      assertThat(server.command("explain", latest.get("id").asText()).out())
          .contains("accuracy 70.1 %");

      int stored = server.read(Topic.RUNS).size();
      server.publish(nights, "east");
      server.drain();
      assertThat(server.read(Topic.RUNS)).hasSize(stored);

      Cli hungry = server.command("gate", night(temp, 20, 70, 800), "--cluster", "east");
      assertThat(hungry.exit()).isEqualTo(1);
      assertThat(hungry.out()).contains("GPU power is 800 W, worse than the limit of 700 W");
    }
  }
}
