package dev.benchstream.cli.publish;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.cli.Cli;
import dev.benchstream.cli.command.LocalRuns;
import dev.benchstream.ingest.find.FailedAttempt;
import dev.benchstream.ingest.find.FindOptions;
import dev.benchstream.publish.Results;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A benchmark that leaves no summary must still reach the series that it was meant for. */
@Tag("external")
class FailedBenchmarkTest {
  private static final String NAME = "acme_Demo-8B_v1.5-FP8-openai-chat-concurrency";
  private static final Path DEAD = Results.EXAMPLES.resolve("all-failed").resolve(NAME + 8);
  private static final Path GOOD = Results.EXAMPLES.resolve("baseline/1");
  private static final String FLAGS = "--endpoint-type chat --streaming --isl 64 --osl 32";
  private static final String GENAI_PERF_SUMMARY =
      """
      {"request_latency": {"unit": "ms", "avg": 400}, "request_throughput": {"unit": "requests/sec", "avg": %d},
       "input_config": {"model_names": ["%s"], "endpoint": {"type": "chat", "streaming": true},
         "perf_analyzer": {"stimulus": {"concurrency": %1$d}},
         "input": {"synthetic_tokens": {"mean": 64}, "output_tokens": {"mean": 32}}}}
      """;
  private static final String GENAI_PERF_PROMPTS =
      """
      {"data": [{"payload": [{"model": "%s", "messages": [], "stream": true, "max_tokens": 32}]}]}
      """
          .formatted(Results.MODEL);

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

  private Path write(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  private Path genaiPerfRun(String parent, int concurrency) throws IOException {
    return write(
        parent + "/" + NAME + concurrency + "/profile_export_genai_perf.json",
        GENAI_PERF_SUMMARY.formatted(concurrency, Results.MODEL));
  }

  private static void goodNight(Path results, String cluster) {
    assertThat(server.publish(results, cluster, "--time", "2020-01-01").exit()).isZero();
  }

  private Cli run(String cluster, String tool, String script, String load) throws IOException {
    Path out = folder.resolve("out");
    Path file = write(tool, "mkdir -p '" + out + "'; cd '" + out + "'\n" + script);
    String command = "profile -m " + Results.MODEL + " " + FLAGS + " --concurrency " + load;
    return Cli.run(
        Stream.of(
                List.of("run", "--cluster", cluster, "--server", server.url(), "--", "sh", file),
                List.of(command.split(" ")),
                List.of("--artifact-dir", out))
            .flatMap(List::stream)
            .toArray());
  }

  /** The run that opened the cluster's one incident. */
  private static JsonNode failedRun(String cluster) {
    String series =
        server
            .awaitJson(
                "/api/v1/incidents?cluster=" + cluster, page -> page.path("incidents").size() == 1)
            .at("/incidents/0/series")
            .asText();
    JsonNode runs = server.get("/api/v1/runs?series=" + series).path("runs");
    assertThat(runs.findValuesAsText("validity")).containsExactly("invalid", "valid");
    return runs.get(0);
  }

  @Test
  void aDeadServersRunJoinsItsSeriesUnderRun() throws IOException {
    goodNight(GOOD, "run");
    run("run", "aiperf", "cp '" + DEAD + "'/*.jsonl .; exit 1", "8");

    assertThat(failedRun("run").at("/requests/failed").asInt()).isEqualTo(20);
  }

  @ParameterizedTest
  @CsvSource({"plain, --backfill=false", "follow, --follow --idle-timeout=2s"})
  void aDeadServersRunJoinsItsSeriesFromItsFolderAlone(String cluster, String flags) {
    goodNight(GOOD, cluster);
    server.publish(DEAD, cluster, (Object[]) flags.split(" "));

    assertThat(failedRun(cluster).at("/sources/input_tokens/place").asText()).contains("guessed");
  }

  @ParameterizedTest
  @CsvSource({
    "nothing, aiperf, true",
    "log, aiperf, mkdir logs; echo oops >logs/aiperf.log; : >profile_export.jsonl",
    "genai, genai-perf, true"
  })
  void aJobThatDiesBeforeItsFirstRequestOpensAnIncident(String cluster, String tool, String script)
      throws IOException {
    goodNight(tool.equals("aiperf") ? GOOD : genaiPerfRun("good", 8), cluster);

    assertThat(run(cluster, tool, script + "; exit 3", "8").exit()).isEqualTo(3);
    JsonNode run = failedRun(cluster);
    assertThat(run.at("/findings/0/message").asText()).contains("exited with code 3");
    assertThat(run.at("/requests/failed").isNumber()).as("no request is made up").isFalse();
  }

  @Test
  void aSweepThatDiesFailsEveryPointUnlessItWasStopped() throws IOException {
    assertThat(run("sweep", "aiperf", "exit 1", "2,4,8").err()).contains("Sent 3 runs");
    assertThat(run("sweep", "aiperf", "kill -TERM $$", "2,4,8").err()).doesNotContain("Sent");
    assertThat(run("sweep", "aiperf", "exit 0", "2,4,8").err()).doesNotContain("Sent");
  }

  @Test
  void aPointThatLeftOnlyItsPromptsTakesItsLengthsFromItsSweep() throws IOException {
    goodNight(genaiPerfRun("good", 8), "prompts");
    genaiPerfRun("tonight", 4);
    write("tonight/" + NAME + "8/inputs.json", GENAI_PERF_PROMPTS);
    server.publish(folder.resolve("tonight"), "prompts");

    assertThat(failedRun("prompts").get("tool").asText()).isEqualTo("genai-perf");
  }

  @Test
  void anAttemptOfUnknownLengthsIsPublishedOnlyOnceAFlagGivesThem() throws IOException {
    goodNight(genaiPerfRun("good", 8), "vague");
    Path prompts = write("tonight/" + NAME + "8/inputs.json", GENAI_PERF_PROMPTS);
    Cli vague = server.publish(prompts.getParent(), "vague");
    server.publish(prompts.getParent(), "vague", "--input-tokens", 64);

    assertThat(vague.exit()).isEqualTo(2);
    assertThat(vague.err()).contains("a benchmark failed in " + prompts.getParent());
    assertThat(failedRun("vague").get("input_tokens").asInt()).isEqualTo(64);
  }

  @Test
  void onlyFoldersWithoutAResultInOrBelowThemAreAttempts() throws IOException {
    write("sweep/logs/aiperf.log", "the sweep's own");
    write("sweep/concurrency_2/logs/aiperf.log", "refused");
    write("sweep/concurrency_4/profile_export.jsonl", "");
    write("sweep/concurrency_8/logs/aiperf.log", "fine");
    write("sweep/concurrency_8/other-name.jsonl", Results.lines());
    write("damaged/inputs.json", GENAI_PERF_PROMPTS);
    write("damaged/profile_export_genai_perf.json", "{\"request_la");

    List<FailedAttempt> attempts =
        LocalRuns.read(List.of(folder), FindOptions.forCluster("x"), Clock.systemUTC()).attempts();

    assertThat(attempts)
        .extracting(attempt -> attempt.folder() + " " + attempt.workload().concurrency())
        .containsExactly(folder + "/sweep/concurrency_2 2", folder + "/sweep/concurrency_4 4");
  }
}
