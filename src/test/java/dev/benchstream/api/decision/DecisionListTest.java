package dev.benchstream.api.decision;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.api.OpenApi;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.server.Histories;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What the dashboard asks about decisions: their reach beforehand, and their subjects afterwards.
 */
class DecisionListTest {
  @TempDir Path folder;

  private static JsonNode plan(TestServer server, Map<String, String> request) throws IOException {
    String path = "/api/v1/decisions/plan";
    return new OpenApi(server)
        .check(path, server.send("POST", path, Json.write(request).getBytes(UTF_8)));
  }

  @Test
  void aPlanRecordsNothingAndAListGroupsPagesAndNames() throws IOException {
    try (TestServer server = TestServer.start(folder)) {
      server.store(Histories.sweep("east", "A", 0, 12, 1));
      server.store(Histories.sweep("east", "A", 12, 15, 0.8));
      server.drain();
      String problem = server.get("/api/v1/problems").at("/problems/0/id").asText();

      JsonNode withdrawal = plan(server, Map.of("kind", "withdraw", "scope", "cluster=east"));
      JsonNode acceptance = plan(server, Map.of("kind", "accept", "problem", problem));
      JsonNode misspelt = plan(server, Map.of("kind", "withdraw", "scope", "cluster=eats"));

      assertThat(withdrawal.get("runs").asInt()).isEqualTo(45);
      assertThat(withdrawal.get("series").asInt()).isEqualTo(3);
      assertThat(acceptance.at("/problems/0/id").asText()).isEqualTo(problem);
      assertThat(acceptance.at("/figures/0/percent").asDouble()).isCloseTo(25, within(1.0));
      assertThat(misspelt.get("refusal").asText()).contains("matches no run");
      assertThat(server.get("/api/v1/decisions").get("decisions")).isEmpty();

      server.command(
          "waive",
          "--problem",
          problem,
          "--bound",
          30,
          "--ticket",
          "T-1",
          "--expires",
          "2d",
          "--reason",
          "soon");
      server.command("withdraw", "east-A-0-2", "--reason", "a typo");

      JsonNode first = server.get("/api/v1/decisions?grouped=true&limit=1");
      JsonNode second =
          server.get("/api/v1/decisions?grouped=true&limit=1&cursor=" + first.get("next").asText());
      new OpenApi(server).check("DecisionPage", first);
      assertThat(first.at("/decisions/0/subject/name").asText()).startsWith("A, concurrency 2,");
      assertThat(second.at("/decisions/0/alongside").asInt()).isEqualTo(2);
      assertThat(second.get("next").isNull()).isTrue();
      for (String filter : List.of("problem=" + problem, "expiring=true")) {
        assertThat(server.get("/api/v1/decisions?" + filter).findValuesAsText("kind"))
            .containsExactly("waive", "waive", "waive");
      }
      assertThat(server.get("/api/v1/decisions?run=east-A-0-2").findValuesAsText("kind"))
          .containsExactly("withdraw");
      assertThat(server.get("/api/v1/runs?count=true&limit=1").get("total").asInt()).isEqualTo(44);
    }
  }
}
