package dev.benchstream.cli.publish;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.cli.Benchstream;
import dev.benchstream.cli.Cli;
import dev.benchstream.cli.check.CheckCommandTest;
import dev.benchstream.cli.command.Terminal;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PublishCommandTest {
  private static final Path RUN = CheckCommandTest.EXAMPLES.resolve("multi-turn");
  private static final String SECRET = "FAKE-KEY";

  @TempDir Path folder;

  /**
   * The example run with keys in its settings, and one with prompts in its errors and a bad line.
   */
  private Path withSecrets() throws IOException {
    Path files = Files.createDirectory(folder.resolve("files"));
    ObjectNode summary =
        (ObjectNode) Json.MAPPER.readTree(RUN.resolve("profile_export_aiperf.json").toFile());
    summary
        .withObject("/input_config/endpoint")
        .put("api_key", SECRET)
        .putObject("headers")
        .put("X-Auth", SECRET);
    summary.withObject("/run_info").put("cli_command", SECRET);
    Files.writeString(files.resolve("a.json"), summary.toString());
    Files.copy(RUN.resolve("profile_export.jsonl"), files.resolve("a.jsonl"));
    Files.writeString(
        files.resolve("b.jsonl"),
        SECRET
            + "\n{\"metadata\":{\"x_request_id\":\"1\"},\"metrics\":{},\"error\":{\"code\":400,\"message\":\""
            + SECRET
            + "\"}}\n");
    return files;
  }

  @Test
  void theServerGetsWhatCheckReportsAndNoSecret() throws IOException {
    Path files = withSecrets();
    try (TestServer server = TestServer.start(folder.resolve("data"))) {
      Cli publish = server.publish(files, "local", "--label", "commit=abc");

      assertThat(publish.exit()).isEqualTo(2);
      assertThat(publish.out()).contains("Sent 2 runs (37 requests", "rejected 1.");
      assertThat(publish.err()).contains("b.jsonl:1: not valid JSON").doesNotContain(SECRET);
      JsonNode checked = Cli.run("check", RUN, "--json").json().at("/runs/0");
      assertThat(server.judged(2).findParents("provenance"))
          .anySatisfy(
              run -> {
                assertThat(run.at("/labels/commit").asText()).isEqualTo("abc");
                Stream.of("id", "metrics", "requests", "findings", "time")
                    .forEach(field -> assertThat(run.get(field)).isEqualTo(checked.get(field)));
              });
      assertThat(
              Stream.of(Topic.RAW, Topic.REQUESTS, Topic.RUNS, Topic.REJECTED)
                  .flatMap(topic -> server.read(topic).stream()))
          .isNotEmpty()
          .noneMatch(
              message -> new String(message.value(), StandardCharsets.ISO_8859_1).contains(SECRET));
    }
  }

  @Test
  void aDryRunNeedsNoBroker() {
    Cli dry =
        Cli.run(
            "publish",
            CheckCommandTest.EXAMPLES,
            "--cluster",
            "lab",
            "--dry-run",
            "--json",
            "--path-labels",
            "{variant}/**");

    assertThat(dry.exit()).isZero();
    assertThat(dry.json().get("runs")).hasSize(6);
    assertThat(dry.json().findValuesAsText("variant"))
        .containsOnly("baseline", "slow", "multi-turn", "all-failed");
    assertThat(dry.json().at("/skipped/0/file").asText()).endsWith("README.md");
  }

  @Test
  void progressIsDrawnOnlyOnATerminalAndThenErased() {
    StringWriter err = new StringWriter();
    Terminal terminal =
        new Terminal(
            new PrintWriter(new StringWriter()),
            new PrintWriter(err),
            true,
            Map.of(),
            Clock.fixed(TestRuns.DAY_ZERO, ZoneOffset.UTC));
    Benchstream.execute(terminal, "publish", RUN.toString(), "--cluster", "lab", "--dry-run");

    assertThat(err.toString()).contains("run 1 of 1").endsWith("\r\033[K");
    assertThat(Cli.run("publish", RUN, "--cluster", "lab", "--dry-run").err()).isEmpty();
  }
}
