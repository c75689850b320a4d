package dev.benchstream.schemas.text;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Selector;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class JsonTest {
  @Test
  void aRunShowsItsWorkloadAtTheTopAndReadsBack() throws IOException {
    Run run = TestRuns.run("a").throughput(1000).label("commit", "3f9c2ab").build();

    JsonNode json = Json.MAPPER.readTree(Json.write(run));

    assertThat(json.get("concurrency").asInt()).isEqualTo(8);
    assertThat(json.get("request_rate").isNull()).isTrue();
    assertThat(json.get("validity").asText()).isEqualTo("valid");
    assertThat(json.at("/metrics/output_token_throughput"))
        .hasToString("{\"unit\":\"tokens/sec\",\"avg\":1000.0}");
    assertThat(Json.MAPPER.treeToValue(json, Run.class)).isEqualTo(run);
  }

  @Test
  void aDecisionNamesItsKindAndReadsBack() throws IOException {
    Decision decision =
        new Decision(
            "d",
            "oncall",
            TestRuns.DAY_ZERO,
            "known",
            new Decision.Waive(
                Selector.parse("cluster=east"),
                List.of(Figure.parse("time_to_first_token.p99")),
                12,
                "PERF-1",
                TestRuns.DAY_ZERO));

    String json = Json.write(decision);

    assertThat(json)
        .contains(
            "\"kind\":\"waive\"",
            "\"scope\":{\"cluster\":\"east\"}",
            "[\"time_to_first_token.p99\"]");
    assertThat(Json.MAPPER.readValue(json, Decision.class)).isEqualTo(decision);
  }
}
