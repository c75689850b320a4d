package dev.benchstream.cli.publish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.cli.Cli;
import dev.benchstream.cli.Main;
import dev.benchstream.deploy.Program;
import dev.benchstream.publish.Results;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A shell script plays the benchmark. */
@Tag("external")
class RunCommandTest {
  private static final String COPY = "cp \"$SOURCE\"/* \"$OUT\"\n";

  @TempDir static Path data;
  private static TestServer server;
  @TempDir Path folder;

  @BeforeAll
  static void start() {
    server = TestServer.start(data);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private List<String> aiperf(Path source, String script) throws IOException {
    Path out = folder.resolve("out put");
    Path file =
        Files.writeString(
            folder.resolve("aiperf"),
            "SOURCE='" + source + "' OUT='" + out + "'\nmkdir -p \"$OUT\"\n" + script);
    return List.of(
        "sh",
        file.toString(),
        "profile",
        "--model",
        "early",
        "--api-key",
        "PRIVATE",
        "--artifact-dir",
        out.toString());
  }

  private static Cli run(List<String> command, Object... flags) {
    return Cli.runWith(
        Map.of("SLURM_JOB_ID", "4711"),
        Stream.of(List.of("run"), List.of(flags), command).flatMap(List::stream).toArray());
  }

  private static JsonNode stored(String cluster) {
    return server
        .awaitJson("/api/v1/runs?cluster=" + cluster, page -> page.path("runs").size() == 1)
        .at("/runs/0");
  }

  @Test
  void keepsTheExitCodeAndLabelsTheJob() throws IOException {
    Cli done =
        run(aiperf(Results.WHOLE, COPY + "exit 7"), "--cluster", "whole", "--server", server.url());

    assertThat(done.exit()).as(done.err()).isEqualTo(7);
    assertThat(done.out()).isEmpty();
    assertThat(stored("whole").at("/labels/slurm_job").asText()).isEqualTo("4711");
    assertThat(stored("whole").get("model").asText()).isEqualTo(Results.MODEL);
    assertThat(Results.rawTopic(server) + done.err()).doesNotContain("PRIVATE");
  }

  @Test
  void aKilledBenchmarksRunIsPublishedUnderItsArguments() throws IOException {
    Cli done =
        run(
            aiperf(Results.WHOLE, "cp \"$SOURCE\"/*.jsonl \"$OUT\"; kill -9 $$"),
            "--cluster",
            "killed",
            "--kafka",
            server.kafka().bootstrap(),
            "--topic-prefix",
            server.kafkaFlags().get(3),
            "--");

    assertThat(done.exit()).isEqualTo(128 + 9);
    assertThat(
            stored("killed").get("validity").asText()
                + " "
                + stored("killed").get("model").asText())
        .isEqualTo("incomplete early");
  }

  @Test
  void aRunWhoseRequestsAllFailedIsInvalid() throws IOException {
    Cli done =
        run(
            aiperf(Results.EXAMPLES.resolve("all-failed"), "cp -R \"$SOURCE\"/* \"$OUT\"; exit 1"),
            "--cluster",
            "failed",
            "--server",
            server.url());

    assertThat(done.exit()).isEqualTo(1);
    assertThat(stored("failed").get("validity").asText()).isEqualTo("invalid");
  }

  @Test
  void aServerThatHangsNeitherStallsNorFailsTheBenchmark() throws IOException {
    try (ServerSocket mute = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String url = "http://127.0.0.1:" + mute.getLocalPort();
      Cli done =
          run(
              aiperf(Results.WHOLE, COPY),
              "--cluster",
              "away",
              "--label",
              "note=it's",
              "--backfill",
              "--server",
              url,
              "--wait",
              "1s");

      assertThat(done.exit()).isZero();
      assertThat(done.err())
          .contains("benchstream publish '" + folder + "/out put' --server=" + url + "\n");
    }
  }

  @Test
  void aMissingCommandOrResultIsNamed() {
    Cli missing =
        run(
            List.of("no-such-benchmark"),
            "--cluster",
            "x",
            "--server",
            server.url(),
            "--dir",
            folder);
    Cli idle = run(List.of("true"), "--cluster", "x", "--server", server.url(), "--dir", folder);

    assertThat(List.of(missing.exit(), idle.exit())).containsExactly(127, 0);
    assertThat(run(List.of("--"), "--cluster", "x").err()).contains("COMMAND");
    assertThat(missing.err()).contains("cannot start", "no-such-benchmark");
    assertThat(idle.err()).contains("no new run in " + folder);
  }

  @ParameterizedTest
  @CsvSource({"INT, -, group", "INT, '', alone", "TERM, '', term"})
  void aSignalReachesTheBenchmarkOnceAndItsSummaryIsPublished(
      String signal, String group, String cluster) throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(
                "setsid",
                "env",
                "--default-signal",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "run",
                "--cluster",
                cluster,
                "--server",
                server.url().toString(),
                "--"));
    command.addAll(
        aiperf(
            Results.WHOLE,
            """
        trap 'echo signal; stopped=1' INT TERM
        read -r word; echo "$word"
        cp "$SOURCE"/*.jsonl "$OUT"
        until [ "$stopped" ]; do sleep 0.1; done
        sleep 1
        cp "$SOURCE"/*.json "$OUT"
        """));
    Path in = Files.writeString(folder.resolve("in"), "hello\n");
    Process process =
        new ProcessBuilder(command)
            .redirectInput(in.toFile())
            .redirectError(folder.resolve("err").toFile())
            .start();
    try {
      server.awaitJson("/api/v1/live", live -> live.findValuesAsText("cluster").contains(cluster));
      Program.run(folder, "sh", "-c", "kill -s " + signal + " -- " + group + process.pid());

      assertThat(process.waitFor(TestServer.PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();
      assertThat(process.exitValue()).isZero();
      assertThat(new String(process.getInputStream().readAllBytes(), UTF_8))
          .isEqualTo("hello\nsignal\n");
      assertThat(stored(cluster).get("validity").asText()).isEqualTo("valid");
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
  }
}
