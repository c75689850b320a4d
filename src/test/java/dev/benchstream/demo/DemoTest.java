package dev.benchstream.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.client.ApiClient;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.server.Histories;
import dev.benchstream.server.TestServer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoTest {
  @TempDir Path folder;

  private static List<String> summaries(JsonNode incidents) {
    return incidents
        .get("incidents")
        .valueStream()
        .filter(incident -> !incident.get("state").asText().equals("superseded"))
        .map(
            incident ->
                String.join(
                        " ",
                        incident.get("model").asText(),
                        incident.get("cluster").asText(),
                        incident.get("state").asText())
                    + (incident.hasNonNull("waiver") ? " waived" : ""))
        .sorted()
        .toList();
  }

  private static JsonNode awaitJson(Demo demo, String path, Predicate<JsonNode> condition) {
    ApiClient client = new ApiClient(demo.server().url(), null, null);
    return await(path)
        .atMost(TestServer.PATIENCE)
        .until(() -> client.get("/api/v1/" + path), condition);
  }

  @Test
  void theAlertComesOutOfThePipelineAndEveryViewHasSomethingToShow() throws Exception {
    List<String> broker = TestServer.freshTopics();
    try (Demo demo = Demos.start(folder, broker)) {
      assertThat(Demos.play(demo))
          .contains(
              "SAMPLE DATA",
              "series of acme/Demo-8B on east and west, at loads 24 to 64",
              "Points to code",
              "cuda_graph_max_batch: 128 -> 16",
              "Clue: GPU utilisation went from",
              "Slower: prompts over 2,000 tokens: TTFT",
              "the others unchanged",
              "Culprit found",
              "(Capture CUDA graphs only for small batches), by benchstream demo",
              demo.server().url() + "/#/problems/");

      int history =
          new Story(Instant.EPOCH, Collections.nCopies(Story.NIGHTS, "c")).history().size();
      JsonNode runs =
          awaitJson(
              demo,
              "runs?limit=1000",
              page ->
                  page.get("runs").valueStream().filter(run -> run.hasNonNull("verdict")).count()
                      >= history);
      assertThat(runs.findValues("labels"))
          .allMatch(labels -> labels.path("sample").asText().equals("true"));
      assertThat(runs.get("runs"))
          .extracting(run -> run.get("tool").asText())
          .containsOnly("aiperf", "genai-perf");
      assertThat(runs.findValuesAsText("excluded")).containsOnlyOnce("true");
      assertThat(runs.findValuesAsText("code")).containsOnly("load_not_reached", "too_few_for_p99");
      awaitJson(
          demo,
          "incidents",
          page ->
              summaries(page)
                  .equals(
                      Stream.of(
                              List.of("acme/Demo-70B east resolved"),
                              Collections.nCopies(4, "acme/Demo-8B east open"),
                              Collections.nCopies(4, "acme/Demo-8B west open"),
                              List.of("acme/Demo-Coder-3B west open waived"))
                          .flatMap(List::stream)
                          .toList()));
      awaitJson(
          demo,
          "problems?model=acme/Demo-8B&state=open",
          page -> page.get("problems").size() == 1 && page.at("/problems/0/incidents").size() == 8);
      awaitJson(
          demo,
          "jobs?kind=rerun&state=done",
          page -> page.findValuesAsText("refutes").equals(List.of("true")));
      awaitJson(demo, "fleet?health=silent", fleet -> fleet.get("total").asInt() == 1);
      awaitJson(
          demo,
          "sweep?model=acme/Demo-8B",
          sweep -> sweep.findValuesAsText("frontier").equals(Collections.nCopies(14, "true")));

      String live =
          awaitJson(demo, "live", reply -> reply.at("/windows/0/concurrency").asInt() == 16)
              .at("/windows/0/run")
              .asText();
      awaitJson(demo, "live/" + live, reply -> reply.get("trail").size() >= 2);
    }
    try (Demo again = Demos.start(folder, broker)) {
      assertThat(Demos.play(again)).contains("an earlier demo");
    }
  }

  @Test
  void samplesAreNeverMixedWithRealRuns() {
    List<String> broker;
    try (TestServer real = TestServer.start(folder)) {
      real.store(Histories.stepDown("east", 0));
      broker = real.kafkaFlags();
    }
    try (Demo demo = Demos.start(folder, broker)) {
      assertThatThrownBy(() -> Demos.play(demo))
          .isInstanceOf(UserError.class)
          .hasMessageContaining("holds real runs");
    }
  }
}
