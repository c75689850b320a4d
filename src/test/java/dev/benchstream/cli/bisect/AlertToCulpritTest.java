package dev.benchstream.cli.bisect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.alert.StubReceiver;
import dev.benchstream.api.OpenApi;
import dev.benchstream.cli.Cli;
import dev.benchstream.cli.Repository;
import dev.benchstream.publish.Results;
import dev.benchstream.schemas.metric.Distribution;
import dev.benchstream.schemas.metric.Telemetry;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Validity;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.server.Histories;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One loss, from its message to the commit that is recorded on its problem. */
@Tag("external")
class AlertToCulpritTest {
  private static final String SETTINGS =
      """
      links:
        commit: https://git.example.com/commit/{commit}
        range: https://git.example.com/compare/{good}...{bad}
        ticket: https://bugs.example.com/{ticket}
      alerts:
        settle: 100ms
        channels: [{name: hook, type: webhook, url: "%s", events: [problem, incident]}]
      """;
  private static final String BENCHMARK =
      """
      echo "$BENCHSTREAM_SERIES_MODEL at $BENCHSTREAM_SERIES_CONCURRENCY" >>"$1/measured"
      cp "$0/$(cat state)"/* "$BENCHSTREAM_RESULTS"
      """;

  @TempDir Path folder;

  /** The example runs, night after night. From the twelfth they preempt, on another GPU. */
  private static Run night(Run example, int night, String commit, int preemptions) {
    boolean bad = night >= 12;
    Map<String, Distribution> metrics = new HashMap<>(example.metrics());
    metrics.put(
        Telemetry.PREEMPTIONS.key(),
        Distribution.outsideCatalogue("count", bad ? preemptions : 0, null));
    Run plain = Histories.day("east", night, 1).build();
    return new Run(
        plain.id(),
        "east",
        Map.of(
            "commit",
            commit,
            "gpu_name",
            bad ? "H100 PCIe" : "H100 SXM",
            "ci_url",
            "https://ci.example.com/" + night),
        example.tool(),
        null,
        plain.time(),
        example.workload(),
        example.requests(),
        Map.of(),
        Validity.VALID,
        List.of(),
        metrics,
        example.slices(),
        Map.of(),
        false,
        plain.provenance(),
        null);
  }

  private static Run example(String name) {
    return Json.MAPPER.convertValue(
        Cli.run("check", Results.EXAMPLES.resolve(name), "--json").json().at("/runs/0"), Run.class);
  }

  @Test
  void theMessageHasCluesAndLinksAndBisectRecordsItsAnswer() throws IOException {
    Repository repository = Repository.create(folder.resolve("repo"));
    List<String> commits = new ArrayList<>();
    for (String state : List.of("baseline/1", "baseline/1", "slow", "slow", "slow")) {
      commits.add(repository.commit(state));
    }
    String range = commits.get(0) + "..." + commits.get(4);
    Run fast = example("baseline/1");
    Run slow = example("slow");
    try (StubReceiver hook = new StubReceiver();
        TestServer server =
            TestServer.start(
                folder.resolve("data"),
                "--config",
                Files.writeString(
                    folder.resolve("c.yaml"), SETTINGS.replace("%s", hook.uri("/").toString())))) {
      server.store(
          IntStream.range(0, 16)
              .mapToObj(n -> night(n < 12 ? fast : slow, n, commits.get(n < 12 ? 0 : 4), 40))
              .toList());
      TestServer.until("both messages come", () -> hook.requests().size() >= 2);
      assertThat(hook.requests())
          .allSatisfy(
              call ->
                  assertThat(call.json().at("/data/text").asText())
                      .contains(
                          "Clue: preemptions went from 0 to 40 a run",
                          "gpu_name: H100 SXM -> H100 PCIe",
                          "Commits: https://git.example.com/compare/" + range,
                          "CI job: https://ci.example.com/12"));
      OpenApi api = new OpenApi(server);
      JsonNode incident =
          api.check("/api/v1/incidents", server.send("GET", "/api/v1/incidents", null))
              .at("/incidents/0");
      assertThat(incident.at("/clues/0/figure").asText()).isEqualTo("preemptions");
      assertThat(server.command("explain", incident.get("id").asText()).out())
          .contains("from 0 to 40", range);
      String id = server.get("/api/v1/problems").at("/problems/0/id").asText();

      Object[] bisect = {
        "bisect",
        "--server",
        server.url(),
        "--problem",
        id,
        "--git",
        repository.folder(),
        "--state",
        folder.resolve("state"),
        "--",
        "sh",
        "-c",
        BENCHMARK,
        Results.EXAMPLES,
        folder
      };
      Cli done = Cli.run(bisect);
      List<String> measured = Files.readAllLines(folder.resolve("measured"));
      assertThat(done.exit()).as(done.err()).isZero();
      assertThat(done.err())
          .contains("watching", "recorded on problem")
          .doesNotContain("does not measure");
      assertThat(measured)
          .containsOnly(fast.workload().model() + " at " + fast.workload().concurrency());
      assertThat(Cli.run(bisect).exit()).isZero();
      assertThat(Files.readAllLines(folder.resolve("measured"))).isEqualTo(measured);

      server.command(
          "waive",
          "--problem",
          id,
          "--bound",
          "900",
          "--ticket",
          "PERF-7",
          "--expires",
          "7d",
          "--reason",
          "known");
      server.drain();
      JsonNode problem =
          api.check("/api/v1/problems/{id}", server.send("GET", "/api/v1/problems/" + id, null));
      assertThat(problem.get("bisections").findValuesAsText("culprit"))
          .containsExactly(commits.get(2));
      assertThat(problem.get("jobs"))
          .filteredOn(job -> job.get("by_hand").asBoolean())
          .singleElement()
          .satisfies(
              job -> {
                assertThat(job.get("state").asText()).isEqualTo("done");
                assertThat(job.get("measurements"))
                    .hasSameSizeAs(measured)
                    .allMatch(one -> one.get("value").isNumber());
              });
      assertThat(hook.requests())
          .filteredOn(call -> call.json().get("type").asText().equals("problem.bisected"))
          .singleElement()
          .matches(call -> call.body().contains("(Be slow), by ci"));
      assertThat(server.command("explain", id).out())
          .contains(
              "the culprit is " + commits.get(2),
              "https://git.example.com/commit/" + commits.get(2),
              "https://bugs.example.com/PERF-7");
      Path page = folder.resolve("page.md");
      server.command("report", "--markdown", page);
      assertThat(page)
          .content()
          .contains(
              "](<https://git.example.com/compare/" + range + ">) |",
              "[PERF-7](<https://bugs.example.com/PERF-7>)");
      Cli compared =
          server.command(
              "compare",
              "--baseline",
              "commit=" + commits.get(0),
              "--candidate",
              "commit=" + commits.get(4),
              "--markdown",
              page);
      assertThat(compared.out()).contains("Commits: https://git.example.com/compare/" + range);
      assertThat(page).content().contains("preemptions went from 0 to 40", range + ">)");
      server.command(
          "gate",
          Results.EXAMPLES.resolve("slow"),
          "--cluster",
          "east",
          "--label",
          "commit=abc",
          "--markdown",
          page);
      assertThat(page).content().contains("compare/" + commits.get(4) + "...abc>)");

      // What is remembered of an onset must give way to a run that is published again.
      server.store(
          IntStream.range(12, 16).mapToObj(n -> night(slow, n, commits.get(4), 90)).toList());
      server.awaitJson(
          "/api/v1/incidents", list -> list.at("/incidents/0/clues/0/after").asInt() == 90);

      byte[] vague = "{\"outcome\": \"culprit\", \"runs\": 1, \"good\": \"main\"}".getBytes(UTF_8);
      assertThat(server.send("POST", "/api/v1/problems/" + id + "/bisections", vague).body())
          .contains("good must be a commit's id");
    }
  }
}
