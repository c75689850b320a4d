package dev.benchstream.publish;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.deploy.Program;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.server.RunFiles;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the manual's own commands, with the real kcat, tar and curl. */
@Tag("external")
class ManualRecipesTest {
  @TempDir Path folder;
  private TestServer server;

  @BeforeEach
  void start() {
    server = TestServer.start(folder.resolve("data"));
  }

  @AfterEach
  void stop() {
    server.close();
  }

  /** The first shell block below a heading. */
  private static String recipe(String page, String heading) throws IOException {
    Matcher block =
        Pattern.compile("## " + heading + "\n.*?```sh\n(.*?)```", Pattern.DOTALL)
            .matcher(Files.readString(Path.of("..", "docs", page)));
    assertThat(block.find()).as(heading).isTrue();
    return block.group(1);
  }

  private JsonNode wholeRunOf(Path directory, String script) throws Exception {
    Program.run(
        directory,
        "env",
        "no_proxy=*",
        "BENCHSTREAM_TOKEN=unused",
        "BENCHSTREAM_SERVER=" + server.url(),
        "sh",
        "-c",
        script);
    JsonNode run = server.judged(1).get(0);
    assertThat(
            Stream.of("/cluster", "/labels/commit", "/model", "/requests/ok", "/validity")
                .map(field -> run.at(field).asText()))
        .containsExactly("east", "3f9c2ab", Results.MODEL, "36", "valid");
    return run;
  }

  @Test
  void kcatPublishesAPlainJsonlFile() throws Exception {
    String recipe = recipe("reference/raw-topic.md", "From any Kafka client");
    assertThat(recipe).contains("-b 127.0.0.1:9092 -t benchstream.raw");

    wholeRunOf(
        Results.WHOLE,
        recipe
            .replace("127.0.0.1:9092", server.kafka().bootstrap())
            .replace("benchstream.raw", server.kafka().topics().name(Topic.RAW)));
  }

  @Test
  void tarAndCurlUpload() throws Exception {
    JsonNode run =
        wholeRunOf(
            folder,
            "cp -R '"
                + Results.WHOLE
                + "' artifacts\n"
                + recipe("guides/publishing.md", "Uploads"));

    assertThat(run.get("id").asText()).isEqualTo(Results.idOf(Results.WHOLE, "east"));
  }

  @Test
  void curlFeedsALiveRun() throws Exception {
    // The benchmark stops in the middle of a line until the server shows its run.
    String benchmark =
        """
        dir=. from='%s'
        ( head -c 30000 "$from/profile_export.jsonl" >profile_export.jsonl
          until curl -fsS "$BENCHSTREAM_SERVER/api/v1/live" >live || exit; grep -q east live; do sleep 0.2; done
          tail -c +30001 "$from/profile_export.jsonl" >>profile_export.jsonl
          cp "$from/profile_export_aiperf.json" . ) &
        pid=$!
        """
            .formatted(Results.WHOLE);

    JsonNode run =
        wholeRunOf(folder, benchmark + recipe("guides/publishing.md", "Live runs with curl"));

    assertThat(run.get("id").asText()).isEqualTo(Results.idOf(Results.WHOLE, "east"));
  }

  /** Eight nights of two loads, with the labels that a real job has. */
  private void nightlies(Instant tonight) throws IOException {
    for (int ago = 8; ago > 0; ago--) {
      publishSweep("c" + ago, tonight.minus(Duration.ofDays(ago)), 1);
    }
  }

  private void publishSweep(String commit, Instant time, double slow) throws IOException {
    assertThat(
            server
                .publish(
                    sweep(commit, time, slow),
                    "east",
                    "--label",
                    "commit=" + commit,
                    "--label",
                    "gpu=H100",
                    "--label",
                    "branch=main")
                .exit())
        .isZero();
    server.drain();
  }

  private Path sweep(String name, Instant time, double slow) throws IOException {
    for (int load : List.of(2, 8)) {
      new RunFiles(name.hashCode() + load, time.plusSeconds(60L * load), 48, 16, load, slow, 0)
          .write(folder.resolve(name).resolve("" + load));
    }
    return folder.resolve(name);
  }

  /**
   * Runs a recipe in bash. Its benchmark gives the folder {@code ready} of the load that it is
   * asked for.
   */
  private String runLoop(String recipe, String benchmark) throws Exception {
    Path script = Files.writeString(folder.resolve("run-benchmark.sh"), "#!/bin/sh\n" + benchmark);
    assertThat(script.toFile().setExecutable(true)).isTrue();
    String prelude =
"""
benchstream() { "$JAVA" -XX:TieredStopAtLevel=1 dev.benchstream.cli.Main "$@"; }
sleep() { until curl -fsS "$BENCHSTREAM_SERVER/api/v1/runs" | jq -e --argjson n "$((16 + 2 * attempt))" '[.runs[].verdict | strings] | length == $n'; do command sleep 0.2; done; }
""";
    return Program.run(
        folder,
        "env",
        "no_proxy=*",
        "COMMIT=c0",
        "JOB=7",
        "BENCHSTREAM_SERVER=" + server.url(),
        "JAVA=" + Path.of(System.getProperty("java.home"), "bin", "java"),
        "CLASSPATH=" + System.getProperty("java.class.path"),
        "bash",
        "-c",
        prelude + recipe + "\necho \"exit $?\"");
  }

  @ParameterizedTest
  @CsvSource({"1, H100, exit 0", "2, H100, exit 1", "2, h100, exit 1"})
  void theGatesLoopLetsOnlyAGoodChangeThrough(double slow, String gpu, String end)
      throws Exception {
    nightlies(Instant.now());
    sweep("ready", Instant.now().minusSeconds(3600), slow);
    String recipe =
        recipe("guides/gate.md", "In CI")
            .replace("1 4 16 64 256", "2 8")
            .replace("gpu=H100", "gpu=" + gpu);

    assertThat(runLoop(recipe, "mkdir -p \"$2\" && cp ready/$1/* \"$2\"")).endsWith(end + "\n");
    assertThat(folder.resolve("comment.md"))
        .content()
        .contains(gpu.equals("H100") ? "The baseline ends with commit c1" : "Not judged");
  }
}
