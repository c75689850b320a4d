package dev.benchstream.alert;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.schemas.IncidentEvent;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SlackChannelTest extends ChannelContract {
  SlackChannelTest() {
    super(ChannelType.SLACK, null);
  }

  @Override
  void assertCloses(JsonNode body) {
    assertThat(body.path("text").asText()).containsPattern("^\\*(Resolved|Withdrawn)");
  }

  private List<String> texts() {
    return stub.requests().stream().map(request -> request.json().path("text").asText()).toList();
  }

  @Test
  void incidentsThatShareAnOnsetMakeOneMessageWorstFirst() {
    deliver(
        incident.opened(),
        new TestIncident("apart").commit("other").opened(),
        new TestIncident("worst").on("eu").loss(20).opened());

    assertThat(texts())
        .hasSize(2)
        .first()
        .isEqualTo(
            """
        *Regression in 2 series*
        <https://bench.example.com/perf/#/incidents/worst|Qwen3-8B, concurrency 64 on eu>: output throughput is 20.0% worse
        Last good: commit good111 at 2026-03-02T05:00:00Z
        First bad: commit bad2222 at 2026-03-02T06:00:00Z
        What changed: driver: 550 -&gt; 560
        Shape: decode
        • <https://bench.example.com/perf/#/incidents/first|Qwen3-8B, concurrency 64 on east>: output throughput is 13.0% worse""");
    assertThat(rig.pauses).containsExactly(Duration.ofSeconds(1));
  }

  @Test
  void groupingNeverPutsAnEndBeforeItsBeginning() {
    deliver(new TestIncident("older").resolved(), incident.opened(), incident.resolved());

    assertThat(texts())
        .extracting(text -> text.lines().findFirst().orElseThrow())
        .containsExactly("*Resolved*", "*Regression*", "*Resolved*");
  }

  @Test
  void labelsCannotMentionLinkOrForgeALine() {
    deliver(
        incident
            .named("<!channel> &amp;\nShape: forged")
            .commit("<https://x.example|here>")
            .opened());

    assertThat(texts().get(0))
        .contains("&lt;!channel&gt; &amp;amp; Shape: forged", "&lt;https://x.example|here&gt;")
        .containsOnlyOnce("<");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "&", "🚀"})
  void aWideRegressionWithLongNamesStaysWithinTheLimit(String letter) {
    deliver(
        IntStream.range(0, 300)
            .mapToObj(i -> new TestIncident("i" + i).named("x" + letter.repeat(500)).opened())
            .toArray(IncidentEvent[]::new));

    assertThat(texts())
        .singleElement()
        .asString()
        .hasSizeLessThan(3000)
        .startsWith("*Regression in 300 series*")
        .containsPattern("and 29\\d more$")
        .doesNotContain("?");
  }
}
