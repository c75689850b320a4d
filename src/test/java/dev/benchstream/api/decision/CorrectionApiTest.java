package dev.benchstream.api.decision;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.api.OpenApi;
import dev.benchstream.cli.Cli;
import dev.benchstream.publish.Results;
import dev.benchstream.server.Histories;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each test has clusters of its own on one server. */
class CorrectionApiTest {
  private static TestServer server;

  @BeforeAll
  static void start(@TempDir Path data) {
    server = TestServer.start(data);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private static Cli attempt(String words) {
    return server.command((Object[]) (words + " --reason typo --author oncall --json").split(" "));
  }

  private static JsonNode decide(String words) throws IOException {
    Cli decided = attempt(words);
    assertThat(decided.exit()).as(decided.err()).isZero();
    new OpenApi(server).check("Recorded", decided.json());
    return decided.json();
  }

  private static void awaitIncidents(String cluster, String... states) {
    server.awaitJson(
        "/api/v1/incidents?cluster=" + cluster,
        page ->
            page.get("incidents")
                .valueStream()
                .map(one -> one.get("state").asText())
                .toList()
                .equals(List.of(states)));
  }

  @Test
  void withdrawnRunsLeaveEveryListUntilTheDecisionIsRevoked() throws IOException {
    server.store(Histories.stepDown("eats", 4));
    awaitIncidents("eats", "open");

    JsonNode decision = decide("withdraw --scope cluster=eats");
    String id = decision.get("id").asText();

    assertThat(decision.at("/action/run_count").asInt()).isEqualTo(16);
    for (String list : List.of("runs", "series", "fleet")) {
      assertThat(server.get("/api/v1/" + list).toString()).as(list).doesNotContain("eats");
    }
    assertThat(server.get("/api/v1/runs/eats-3").get("error").asText())
        .contains("withdrawn by oncall", id, "typo");
    assertThat(server.command("decisions").out()).contains(id, "withdraw", "run_count=16");
    awaitIncidents("eats", "superseded");

    decide("revoke " + id);

    assertThat(server.get("/api/v1/runs?cluster=eats").get("runs")).hasSize(16);
    awaitIncidents("eats", "open");
    assertThat(attempt("revoke " + id).err()).contains("409", "revoked already");
    new OpenApi(server).check("DecisionPage", server.get("/api/v1/decisions"));
  }

  @Test
  void relabelledRunsAreJudgedInTheSeriesThatTheyJoin() throws IOException {
    server.store(Histories.stepDown("west", 0));
    server.store(
        IntStream.range(12, 16).mapToObj(day -> Histories.day("wets", day, 0.85).build()).toList());

    String id =
        decide("relabel --scope cluster=wets --cluster west --label node=n1 --remove-label commit")
            .get("id")
            .asText();

    awaitIncidents("west", "open");
    JsonNode run =
        server.awaitJson(
            "/api/v1/runs/wets-15", one -> one.path("verdict").asText().equals("regression"));
    new OpenApi(server).check("RunDetail", run);
    assertThat(run.get("labels")).hasToString("{\"node\":\"n1\"}");
    assertThat(run.at("/corrections/0/id").asText()).isEqualTo(id);

    decide("revoke " + id);

    awaitIncidents("west", "superseded");
    run =
        server.awaitJson(
            "/api/v1/runs/wets-15", one -> one.path("verdict").asText().equals("no_baseline"));
    assertThat(run.get("cluster").asText() + " " + run.at("/labels/commit").asText())
        .isEqualTo("wets c15");
  }

  @Test
  void aScopeKeepsToItsDatesAndBadRequestsChangeNothing() throws IOException {
    server.store(Histories.stepDown("north", 0));

    assertThat(
            decide(
                    "relabel --scope cluster=north,commit=c* --since 2026-01-03 --before 2026-01-05 --label driver=570")
                .at("/action/runs"))
        .hasToString("[\"north-3\",\"north-2\"]");

    assertThat(attempt("relabel north-2 --label driver=570").err()).contains("would change no run");
    assertThat(attempt("relabel north-2").err()).contains("needs a cluster");
    assertThat(attempt("relabel north-2 --label model=other").err())
        .contains("model is not a label");
    assertThat(attempt("relabel north-2 --cluster a/b").err()).contains("cluster name");
    assertThat(attempt("withdraw north-2 --since 2026-01-03").err())
        .contains("since goes with a scope");
    assertThat(attempt("withdraw --scope cluster=north,commit=c?").err())
        .contains("matches no run");
    assertThat(server.get("/api/v1/runs?cluster=north").get("runs")).hasSize(12);
  }

  private static Cli publish(String cluster, Object... flags) {
    Cli sent =
        server.command(
            Stream.concat(
                    Stream.of("publish", Results.WHOLE, "--cluster", cluster), Stream.of(flags))
                .toArray());
    server.drain();
    return sent;
  }

  private static JsonNode runsOn(String cluster) {
    return server.get("/api/v1/runs?cluster=" + cluster).get("runs");
  }

  @Test
  void aDecisionFollowsARunThatWasPublishedUnderTwoClusters() throws IOException {
    publish("nroth");
    decide("relabel --scope cluster=nroth --cluster north");
    String moved =
        server
            .awaitJson("/api/v1/runs?cluster=north", page -> page.get("runs").size() == 1)
            .at("/runs/0/id")
            .asText();
    decide("exclude " + moved);
    publish("north");
    server.awaitJson(
        "/api/v1/runs/" + moved,
        run -> !run.get("id").asText().equals(moved) && run.path("excluded").asBoolean());
    assertThat(runsOn("north")).hasSize(1);

    String withdrawal =
        decide("withdraw " + runsOn("north").at("/0/id").asText()).get("id").asText();
    assertThat(runsOn("north")).isEmpty();
    for (String cluster : List.of("north", "nroth")) {
      assertThat(publish(cluster).err()).contains("stays withdrawn by decision " + withdrawal);
      assertThat(runsOn(cluster)).isEmpty();
    }
  }

  @Test
  void aPublisherIsWarnedOfALabelThatStartsNewSeries(@TempDir Path folder) throws IOException {
    BiFunction<Integer, String, String> rows =
        (day, gpu) ->
            "model,concurrency,time,gpu,output_token_throughput\nm,8,2026-01-0%d,%s,100\n"
                .formatted(day, gpu);
    List<String> warned = new ArrayList<>();
    for (String text :
        List.of(rows.apply(1, "H100"), rows.apply(2, "H100"), rows.apply(3, "h100"))) {
      warned.add(
          server
              .command(
                  "publish",
                  Files.writeString(folder.resolve("history.csv"), text),
                  "--cluster",
                  "stray")
              .err());
      server.drain();
    }
    assertThat(warned.subList(0, 2)).allMatch(String::isEmpty);
    assertThat(warned.get(2)).contains("starts new series", "gpu=H100 in place of gpu=h100");
    assertThat(
            server
                .send("POST", "/api/v1/uploads?cluster=stray", rows.apply(4, "").getBytes(UTF_8))
                .body())
        .contains("in place of no gpu label");
    assertThat(
            server
                .send(
                    "POST",
                    "/api/v1/live/warnings?cluster=stray",
                    "{\"runs\": [{}]}".getBytes(UTF_8))
                .statusCode())
        .isEqualTo(400);
  }
}
