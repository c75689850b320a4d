package dev.benchstream.api.problem;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.access.Grant;
import dev.benchstream.alert.StubReceiver;
import dev.benchstream.api.OpenApi;
import dev.benchstream.api.decision.DecisionRequest;
import dev.benchstream.api.decision.Recording;
import dev.benchstream.cli.Cli;
import dev.benchstream.client.ApiClient;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.server.Histories;
import dev.benchstream.server.TestServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProblemApiTest {
  @TempDir Path folder;
  @AutoClose private TestServer server;

  @BeforeEach
  void start() {
    server = TestServer.start(folder.resolve("data"));
  }

  private void loses(String cluster, String model, int night) {
    server.store(Histories.sweep(cluster, model, 0, night, 1));
    server.store(Histories.sweep(cluster, model, night, 15, 0.7));
    server.drain();
  }

  private JsonNode problems() {
    return server.get("/api/v1/problems").get("problems");
  }

  private Cli decide(String words) {
    Cli decided =
        server.command((Object[]) (words + " --reason test --author oncall --json").split(" "));
    server.drain();
    return decided;
  }

  @Test
  void aProblemIsListedExplainedStreamedAndCounted() throws IOException {
    loses("east", "A", 12);
    loses("west", "A", 12);
    OpenApi api = new OpenApi(server);
    JsonNode page =
        api.check("/api/v1/problems", server.send("GET", "/api/v1/problems?cluster=west", null));
    String id = page.at("/problems/0/id").asText();
    assertThat(page.get("problems")).hasSize(1);
    JsonNode detail =
        api.check("/api/v1/problems/{id}", server.send("GET", "/api/v1/problems/" + id, null));
    assertThat(detail.get("members")).hasSize(6);
    assertThat(detail.at("/common/model").asText()).isEqualTo("A");
    api.check("/api/v1/reruns", server.send("GET", "/api/v1/reruns", null));
    assertThat(server.get("/api/v1/problems?cluster=north").get("problems")).isEmpty();
    assertThat(server.metric("benchstream_problems_active")).isEqualTo(1);

    assertThat(server.command("problems").out())
        .contains(id, "commits c11..c12", "6 series of A on east and west");
    assertThat(server.command("explain", id).out())
        .contains("Points to code: it came with a new commit on 2 clusters", "west-32");
    assertThat(server.command("explain", detail.at("/incidents/0").asText()).out())
        .containsPattern("Problem +" + id);

    String first = server.catalog().logId() + "-0-0-0-0";
    try (InputStream stream =
        new ApiClient(server.url(), null, null)
            .stream("/api/v1/events?cluster=west", Map.of("Last-Event-ID", first))) {
      assertThat(
              new BufferedReader(new InputStreamReader(stream, UTF_8))
                  .lines()
                  .dropWhile(line -> !line.equals("event: problem"))
                  .skip(1)
                  .findFirst())
          .hasValueSatisfying(data -> assertThat(data).contains(id, "\"change\":"));
    }
  }

  @Test
  void peopleMergeSplitAndTakeThatBack() {
    loses("east", "A", 12);
    loses("east", "B", 13);
    JsonNode before = problems();
    String later = before.at("/0/id").asText();
    String earlier = before.at("/1/id").asText();

    String merge = decide("merge " + later + " --into " + earlier).json().get("id").asText();
    assertThat(problems())
        .singleElement()
        .satisfies(one -> assertThat(one.get("incidents")).hasSize(6));
    assertThat(server.get("/api/v1/problems/" + later).get("merged_into").asText())
        .isEqualTo(earlier);
    assertThat(decide("acknowledge --problem " + later).err())
        .contains("has been merged into " + earlier);
    decide("revoke " + merge);
    assertThat(problems()).isEqualTo(before);
    JsonNode listed = server.get("/api/v1/decisions").at("/decisions/1");
    assertThat(List.of(listed.get("id"), listed.at("/action/kind"), listed.get("revoked")))
        .map(JsonNode::asText)
        .containsExactly(merge, "merge", "true");
    assertThat(server.command("decisions").out()).contains("merge (revoked)", "problem=" + earlier);

    decide("split " + earlier + " " + before.at("/1/incidents/0").asText());
    assertThat(problems().valueStream().map(one -> one.get("incidents").size()))
        .containsExactlyInAnyOrder(3, 2, 1);
    assertThat(decide("split " + earlier + " absent").err()).contains("is not in problem");
  }

  @Test
  void oneCommandDecidesForAProblemOrASelector() {
    loses("east", "A", 8);
    loses("east", "B", 12);
    Cli waived = decide("waive --scope model=B --bound 10 --ticket P-1 --expires 7d");
    assertThat(waived.err()).contains("does not cover incident", "past its bound of 10.0%");

    assertThat(decide("accept --scope series=* --before 2026-01-11").json().get("decisions"))
        .hasSize(3);
    assertThat(problems().findValuesAsText("state")).containsExactly("open", "accepted");

    String excluded =
        decide("exclude --problem " + problems().at("/0/id").asText()).json().get("id").asText();
    assertThat(problems().findValuesAsText("state")).containsExactly("superseded", "accepted");
    assertThat(decide("revoke --all " + excluded).json().get("decisions")).hasSize(9);
    assertThat(problems().findValuesAsText("state")).containsExactly("open", "accepted");
    assertThat(decide("accept --scope model=C").err())
        .contains("no incident of this scope is active");
  }

  @Test
  void aLateRunOfAnotherClusterConfirmsADoubtFromLongAgo() {
    IntFunction<Double> speed = day -> day == 12 ? 0.7 : 1;
    server.store(
        IntStream.range(0, 30)
            .mapToObj(day -> Histories.day("east", day, speed.apply(day)).build())
            .toList());
    server.drain();
    assertThat(problems()).isEmpty();
    server.store(
        IntStream.range(0, 13)
            .mapToObj(day -> Histories.day("west", day, speed.apply(day)).build())
            .toList());
    server.drain();
    assertThat(problems().at("/0/clusters")).hasSize(2);
    assertThat(server.get("/api/v1/runs/east-12").get("verdict").asText()).isEqualTo("regression");
  }

  @Test
  void aNewIdentityLabelKeepsIncidentsAndDecisions() throws IOException {
    for (String cluster : List.of("open", "accepted", "waived")) {
      server.store(
          IntStream.range(0, 16)
              .mapToObj(
                  day -> Histories.day(cluster, day, day < 12 ? 1 : 0.85).label("tp", "2").build())
              .toList());
    }
    server.drain();
    decide("accept --scope cluster=accepted");
    decide(
        "waive "
            + server.get("/api/v1/incidents?cluster=waived").at("/incidents/0/id").asText()
            + " --bound 30 --ticket P-1 --expires 7d");
    Supplier<List<String>> incidents =
        () ->
            server
                .get("/api/v1/incidents")
                .get("incidents")
                .valueStream()
                .map(one -> one.get("id") + " " + one.get("state") + " " + one.get("waiver"))
                .toList();
    List<String> before = incidents.get();
    String series = server.get("/api/v1/runs/open-0").get("series").asText();

    try (StubReceiver hook = new StubReceiver()) {
      server.restart("--webhook", hook.uri("/"));
      TestServer.until("the new channel hears of what is open", () -> hook.requests().size() == 1);
      server.drain();
      server.restart(
          "--config",
          Files.writeString(folder.resolve("c.yaml"), "policy: {identity_labels: [tp]}"),
          "--webhook",
          hook.uri("/"));
      server.store(
          Stream.of("open", "accepted", "waived")
              .map(cluster -> Histories.day(cluster, 16, 0.85).label("tp", "2").build())
              .toList());
      server.drain();
      assertThat(server.get("/api/v1/runs/open-0").get("series").asText()).isNotEqualTo(series);
      assertThat(incidents.get()).isEqualTo(before);
      assertThat(hook.requests()).hasSize(1);
    }
  }

  /** Three series lose 30% from night 8, and half of what is left from night 12. */
  private List<String> twoProblemsOfTheSameSeries() {
    server.store(Histories.sweep("east", "A", 0, 8, 1));
    server.store(Histories.sweep("east", "A", 8, 12, 0.7));
    server.store(Histories.sweep("east", "A", 12, 16, 0.35));
    server.drain();
    return List.of(problems().at("/1/id").asText(), problems().at("/0/id").asText());
  }

  @Test
  void aDecisionOnAProblemLeavesAnotherOfItsSeries() {
    List<String> ids = twoProblemsOfTheSameSeries();
    String first = ids.get(0);
    Cli waived = decide("waive --problem " + first + " --bound 45 --ticket P-1 --expires 7d");
    assertThat(waived.err()).isEmpty();
    assertThat(problems().findValuesAsText("waived")).containsExactly("false", "true");
    assertThat(server.get("/api/v1/problems/" + first).get("largest_percent").asDouble())
        .isCloseTo(43, within(1.0));

    String accepted = decide("accept --problem " + first).json().get("id").asText();
    assertThat(problems().findValuesAsText("state")).containsExactly("open", "accepted");
    assertThat(decide("revoke " + accepted).err()).contains("leaves 2 decisions", "--all");
    assertThat(decide("revoke --all " + accepted).json().get("decisions")).hasSize(2);

    decide("exclude --problem " + first);
    assertThat(server.get("/api/v1/problems?state=open").findValuesAsText("id"))
        .containsExactly(ids.get(1));
  }

  @Test
  void aMergedProblemBeginsWithItsFirstPartAndCountsEachSeriesOnce() {
    List<String> ids = twoProblemsOfTheSameSeries();
    decide("merge " + ids.get(0) + " --into " + ids.get(1));
    decide("accept --problem " + ids.get(1));
    JsonNode merged = server.get("/api/v1/problems/" + ids.get(1));
    assertThat(merged.at("/first_bad/commit").asText()).isEqualTo("c8");
    assertThat(merged.get("members")).hasSize(6);
    assertThat(merged.get("messages").findValuesAsText("series")).hasSize(2).containsOnly("3");
  }

  @Test
  void aRequestThatKafkaTookInPartIsCompletedWhenItIsSentAgain() {
    loses("east", "A", 12);
    String problem = problems().at("/0/id").asText();
    DecisionRequest request =
        Json.MAPPER.convertValue(
            Map.of("kind", "accept", "problem", problem, "author", "oncall", "reason", "test"),
            DecisionRequest.class);
    Decision first =
        server
            .catalog()
            .read(
                catalog -> Recording.of(request, "k", Grant.EVERYTHING, catalog, TestRuns.DAY_ZERO))
            .unsent()
            .get(0);
    server.sender().send(Codec.DECISIONS, first.id(), first, Map.of()).join();
    server.drain();

    assertThat(
            decide("accept --problem " + problem + " --idempotency-key k").json().get("decisions"))
        .hasSize(3);
    assertThat(server.read(Topic.DECISIONS)).hasSize(3);
    assertThat(problems().findValuesAsText("state")).containsExactly("accepted");
  }

  @Test
  void aShortAndAFullIdAreOneCommit() {
    IntFunction<String> hash = day -> Ids.of("commit", "" + day);
    for (int length : List.of(7, 20)) {
      server.store(
          IntStream.range(0, 16)
              .mapToObj(
                  day ->
                      Histories.day("digits" + length, day, day < 12 ? 1 : 0.85)
                          .model("hashed")
                          .label("commit", hash.apply(day).substring(0, length))
                          .build())
              .toList());
    }
    server.drain();
    String commit = hash.apply(12).substring(0, 10).toUpperCase(Locale.ROOT);

    assertThat(server.get("/api/v1/problems?state=open&commit=" + commit).get("problems"))
        .singleElement()
        .satisfies(problem -> assertThat(problem.get("incidents")).hasSize(2));
    assertThat(server.get("/api/v1/incidents?commit=" + commit).get("incidents")).hasSize(2);
    assertThat(server.get("/api/v1/runs?label=commit=" + commit).get("runs")).hasSize(2);
  }
}
