package dev.benchstream.cli.publish;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.cli.Cli;
import dev.benchstream.deploy.Program;
import dev.benchstream.publish.Results;
import dev.benchstream.server.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A later, bare publish of a job's folder must give what {@code run} sent, or would have. */
@Tag("external")
class JobRecordTest {
  private static final String SGLANG =
      "{\"backend\":\"sglang\",\"max_concurrency\":8,\"server_info\":{\"model_path\":\"m\"},\"duration\":%d,\"completed\":9,\"mean_e2e_latency_ms\":70,\"mean_ttft_ms\":8}";

  private static TestServer live;
  @TempDir Path folder;

  @BeforeAll
  static void start(@TempDir Path data) {
    live = TestServer.start(data);
  }

  @AfterAll
  static void stop() {
    live.close();
  }

  private Path out() {
    return folder.resolve("node/out");
  }

  private void run(String cluster, String commit, String script) throws Exception {
    Path tool =
        Files.writeString(
            folder.resolve("aiperf"),
            "GOOD='"
                + Results.WHOLE
                + "' OUT='"
                + out()
                + "'\nenter() { mkdir -p \"$OUT\"; cd \"$OUT\"; }\n"
                + script);
    Cli.runWith(
        Map.of("SLURM_JOB_ID", "job-" + commit),
        "run",
        "--cluster",
        cluster,
        "--server",
        live.url(),
        "--label",
        "commit=" + commit,
        "--dir",
        out(),
        "--",
        "sh",
        tool,
        "profile",
        "-m",
        "m",
        "--concurrency",
        "2,4",
        "--api-key",
        "PRIVATE");
  }

  /** With new file times, and without the folders above it. */
  private Path copy() throws Exception {
    Program.run(folder, "cp", "-R", out().toString(), "copy");
    return folder.resolve("copy");
  }

  private static List<String> stored(String cluster) {
    live.drain();
    return live.get("/api/v1/runs?cluster=" + cluster)
        .get("runs")
        .valueStream()
        .map(
            run ->
                Stream.of("validity", "labels", "id", "series", "time")
                    .map(field -> run.get(field).toString())
                    .collect(Collectors.joining(" ")))
        .sorted()
        .toList();
  }

  private Cli publish(Path path) {
    return Cli.runWith(
        Map.of("GITHUB_RUN_ID", "of-the-publisher"),
        "publish",
        path,
        "--server",
        live.url(),
        "--json");
  }

  private static List<String> sent(JsonNode publication) {
    return publication.get("runs").valueStream().map(run -> run.get("id").asText()).toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      whole | 1 | valid | enter; cp "$GOOD"/* .
      cut | 1 | incomplete | enter; cp "$GOOD"/*.jsonl .; exit 1
      nothing | 2 | invalid | exit 3
      traces | 2 | invalid | enter; echo refused >aiperf.log; exit 1
      log | 1 | invalid | enter; echo "Namespace(model='m', num_prompts=9, max_concurrency=2)" >job.log; exit 1
      """)
  void aCopyGivesTheSameRuns(String cluster, int count, String validity, String script)
      throws Exception {
    Files.writeString(
        Files.createDirectories(folder.resolve("node")).resolve("benchstream.yaml"),
        "labels: {gpu: H100}");
    run(cluster, "c1", script);
    List<String> before = stored(cluster);
    assertThat(before)
        .hasSize(count)
        .allSatisfy(run -> assertThat(run).startsWith('"' + validity).contains("H100", "job-c1"));

    JsonNode later = publish(copy()).json();

    assertThat(later.get("rejected")).isEmpty();
    assertThat(sent(later)).hasSize(count);
    assertThat(later.findValuesAsText("gpu")).hasSize(count).containsOnly("H100");
    assertThat(stored(cluster)).isEqualTo(before);
    try (Stream<Path> files = Files.list(out())) {
      assertThat(files)
          .allSatisfy(file -> assertThat(file).content().doesNotContain("--api-key", "profile -m"));
    }
  }

  @Test
  void eachJobOfAReusedFolderKeepsItsOwnLabelsAndTheUsersFileStays() throws Exception {
    Path own =
        Files.writeString(
            Files.createDirectories(out()).resolve("benchstream.yaml"),
            "labels: {gpu: H100} # mine");
    run("reused", "c1", "enter; echo '" + SGLANG.formatted(10) + "' >>sglang.jsonl");
    run("reused", "c2", "exit 1");
    run("reused", "c3", "enter; echo '" + SGLANG.formatted(11) + "' >>sglang.jsonl");
    List<String> before = stored("reused");

    assertThat(publish(copy()).json().findValuesAsText("commit"))
        .containsExactly("c1", "c3", "c2", "c2");
    assertThat(stored("reused")).isEqualTo(before).hasSize(4);
    assertThat(own).hasContent("labels: {gpu: H100} # mine");
  }

  @Test
  void anArchiveKeepsTheRecordButCannotChooseAnUploadsCluster() throws Exception {
    run("packed", "c1", "exit 1");
    List<String> before = stored("packed");
    Program.run(folder, "tar", "czf", "out.tgz", "node");

    assertThat(sent(publish(folder.resolve("out.tgz")).json())).hasSize(2);
    live.send(
        "POST", "/api/v1/uploads?cluster=uploaded", Files.readAllBytes(folder.resolve("out.tgz")));

    assertThat(stored("packed")).isEqualTo(before);
    assertThat(stored("uploaded")).hasSize(2).allMatch(run -> run.contains("job-c1"));
  }

  @Test
  void whatAStoppedJobLeftIsNoFailureLater() throws Exception {
    run(
        "stopped",
        "c1",
        "enter; mkdir a; echo started >a/aiperf.log; echo 'Namespace(num_prompts=9, max_concurrency=2)' >job.log; kill -TERM $$");

    Cli later = publish(copy());

    assertThat(sent(later.json())).isEmpty();
    assertThat(later.err()).doesNotContain("a benchmark failed");
  }

  @Test
  void aJobThatWasKilledHasLeftItsLabels() throws Exception {
    // The copy is what the folder holds if the node dies at that moment.
    run(
        "killed",
        "c1",
        "enter; echo '"
            + SGLANG.formatted(10)
            + "' >a.jsonl; until ls benchstream.job-*.yaml; do sleep 0.1; done >/dev/null 2>&1; cp -R . ../early");
    Files.copy(
        Results.WHOLE.resolve("profile_export.jsonl"), folder.resolve("node/early/older.jsonl"));

    JsonNode later = publish(folder.resolve("node/early")).json();

    assertThat(later.findValuesAsText("commit")).containsExactly("c1");
    assertThat(later.get("rejected").toString()).contains("older.jsonl", "give --cluster");
  }

  @Test
  void aDamagedRecordHoldsBackTheRunsBelowIt() throws Exception {
    run("damaged", "c1", "enter; cp \"$GOOD\"/* .");
    Files.writeString(out().resolve("benchstream.job-cut.yaml"), "began: \"2026-01-01\"\n");

    Cli later = publish(out());

    assertThat(sent(later.json())).isEmpty();
    assertThat(later.err()).contains("benchstream.job-cut.yaml:1", "left out");
  }

  @Test
  void aCopyOfAFailedAttemptIsTheSameRunUnlessItsLabelsDiffer() throws Exception {
    Files.writeString(Files.createDirectories(out()).resolve("aiperf.log"), "refused");
    Files.setLastModifiedTime(out().resolve("aiperf.log"), FileTime.fromMillis(1_700_000_000_000L));
    Path copy = copy();
    BiConsumer<Path, String> night =
        (path, commit) ->
            live.publish(
                path,
                "attempts",
                "--model",
                "m",
                "--concurrency",
                2,
                "--dataset",
                "d",
                "--label",
                "commit=" + commit);

    night.accept(out(), "c1");
    night.accept(copy, "c1");
    assertThat(stored("attempts")).hasSize(1);
    night.accept(copy, "c2");
    assertThat(stored("attempts")).hasSize(2);
  }

  @Test
  void aResultThatTheNextJobWroteOverIsNamed() throws Exception {
    run("over", "c1", "enter; echo '" + SGLANG.formatted(10) + "' >a.json");
    run("over", "c2", "enter; echo '" + SGLANG.formatted(200) + "' >a.json");

    Cli later = publish(copy());

    assertThat(later.json().findValuesAsText("commit")).containsExactly("c2");
    assertThat(later.err()).contains("copy/a.json of 2").containsOnlyOnce("written over");
  }
}
