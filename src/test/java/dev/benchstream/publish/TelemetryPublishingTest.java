package dev.benchstream.publish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.cli.Cli;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.server.RunFiles;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The telemetry of a run's files reaches the API by each way of publishing. */
class TelemetryPublishingTest {
  private static final String EXPORT = "server_metrics_export.json";
  private static final String GPUS =
      "{\"telemetry_data\": {\"endpoints\": {\"node7:9400\": {\"gpus\": {\"gpu_0\":"
          + " {\"gpu_name\": \"H100\", \"metrics\": {\"nvidia_power_usage\": {\"avg\": 600.5}}}}}}},";
  private static final String METRICS =
      "{\"summary\": {}, \"metrics\": {\"sglang:cached_tokens\": {\"series\": [{\"stats\": {\"total\": 40}}]},"
          + " \"sglang:prompt_tokens\": {\"series\": [{\"stats\": {\"total\": 100}}]}}}";

  @TempDir static Path data;
  @TempDir static Path folder;
  private static TestServer server;

  @BeforeAll
  static void start() throws IOException {
    server = TestServer.start(data);
    Path summary = RunFiles.nightly(1, 200, 1).write(folder).resolve(RunFiles.SUMMARY);
    Files.writeString(summary, GPUS + Files.readString(summary).substring(1));
    Files.writeString(folder.resolve(EXPORT), METRICS);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private static void assertTelemetry(JsonNode run) {
    assertThat(run.at("/telemetry").toString())
        .isEqualTo(
            "{\"gpu_power\":{\"unit\":\"W\",\"avg\":600.5},\"prefix_cache_hit_rate\":{\"unit\":\"ratio\",\"avg\":0.4}}");
    assertThat(run.at("/labels/gpu_name").asText()).isEqualTo("H100");
    assertThat(run.at("/metrics").toString())
        .contains("request_latency")
        .doesNotContain("telemetry");
  }

  private static JsonNode stored(String cluster) {
    return server
        .awaitJson("/api/v1/runs?cluster=" + cluster, page -> page.path("runs").size() == 1)
        .at("/runs/0");
  }

  @Test
  void throughKafka() {
    server.publish(folder, "kafka");

    assertTelemetry(stored("kafka"));
    assertThat(server.read(Topic.RAW))
        .noneMatch(message -> new String(message.value(), UTF_8).contains("node7"));
  }

  @Test
  void throughHttpWhileFollowing() {
    server.command("publish", folder, "--cluster", "live", "--follow", "--linger", "1s");

    assertTelemetry(stored("live"));
  }

  @Test
  void inAnUpload() throws IOException {
    byte[] archive =
        Results.tarGz(
            Map.of(
                RunFiles.SUMMARY,
                Files.readString(folder.resolve(RunFiles.SUMMARY)),
                EXPORT,
                METRICS));
    server.send("POST", "/api/v1/uploads?cluster=upload", archive);

    assertTelemetry(stored("upload"));
  }

  @Test
  void theServersHitRateShowsThatAColdRunWasNot() {
    JsonNode run = Cli.run("check", folder, "--label", "cache=cold", "--json").json().at("/runs/0");

    assertTelemetry(run);
    assertThat(run.at("/validity").asText()).isEqualTo("invalid");
    assertThat(run.at("/findings/0/message").asText()).contains("40.0% of its input tokens");
  }
}
