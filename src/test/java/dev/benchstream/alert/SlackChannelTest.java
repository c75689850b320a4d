package dev.benchstream.alert;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import dev.benchstream.alert.channel.ChannelType;
import dev.benchstream.analyze.link.Link;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SlackChannelTest extends ChannelContract {
  SlackChannelTest() {
    super(ChannelType.SLACK, null);
  }

  @Override
  void assertCloses(JsonNode body) {
    assertThat(body.path("text").asText()).containsPattern("^(Resolved|Withdrawn)");
  }

  private JsonNode parts() {
    assertThat(body(0).at("/blocks/0/type").asText()).isEqualTo("rich_text");
    return body(0).at("/blocks/0/elements/0/elements");
  }

  private String shown() {
    return parts().valueStream().map(part -> part.get("text").asText()).collect(joining());
  }

  @Test
  void aMessageLinksToItsProblemAndItsCommits() {
    rig.log.links = List.of(new Link(Link.Kind.RANGE, "a..b", "https://git.example.com/a...b"));
    deliver(incident.opened());

    assertThat(shown())
        .startsWith(
            """
            Regression
            Qwen3-8B, concurrency 64 on east: output throughput is 13.0% worse
            Range: commits good111..bad2222
            """);
    assertThat(parts().findValuesAsText("url"))
        .containsExactly(
            "https://bench.example.com/perf/#/problems/p-first", "https://git.example.com/a...b");
  }

  @Test
  void messagesGoOutASecondApartAlsoAcrossBatches() {
    deliver(incident.opened(), new TestIncident("second").opened());
    deliver(incident.resolved());
    assertThat(rig.pauses).containsExactly(Duration.ofSeconds(1), Duration.ofSeconds(1));
  }

  @Test
  void labelsCannotFormatMentionLinkOrForgeALine() {
    String markup = "`a` *b* _c_ ~d~ :x: <!channel> &amp;";
    deliver(incident.named(markup + "\nforged").commit("<https://x.example|here>").opened());

    assertThat(shown()).contains(markup + " forged", "<https://x.example|here>");
    assertThat(parts().findValuesAsText("type")).containsOnly("text", "link");
    assertThat(parts().findValuesAsText("url")).hasSize(1);
    assertThat(body(0).get("mrkdwn")).isEqualTo(BooleanNode.FALSE);
    assertThat(body(0).get("text").asText())
        .contains("&lt;!channel&gt; &amp;amp; forged")
        .doesNotContain("<");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "&", "🚀"})
  void longNamesStayWithinTheLimit(String letter) {
    String name = "x" + letter.repeat(5000);
    deliver(incident.named(name).commit(name).opened());

    assertThat(List.of(shown(), body(0).get("text").asText()))
        .allSatisfy(
            text ->
                assertThat(text).hasSizeLessThan(3000).contains("13.0% worse").doesNotContain("?"));
  }
}
