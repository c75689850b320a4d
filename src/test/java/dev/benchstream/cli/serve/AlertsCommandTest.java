package dev.benchstream.cli.serve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.alert.StubReceiver;
import dev.benchstream.cli.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AlertsCommandTest {
  @AutoClose private final StubReceiver good = new StubReceiver();
  @AutoClose private final StubReceiver bad = new StubReceiver();
  private Path config;

  @BeforeEach
  void configure(@TempDir Path folder) throws IOException {
    bad.answerAlways(StubReceiver.Answer.status(403));
    config =
        Files.writeString(
            folder.resolve("config.yaml"),
            """
        alerts:
          channels:
            - {name: unset, type: slack, url_env: SLACK_URL}
            - {name: bad, type: webhook, url: '%s'}
            - {name: good, type: webhook, url: '%s', match: {cluster: east}}
        """
                .formatted(bad.uri("/s3cret"), good.uri("/s3cret")));
  }

  @Test
  void triesEveryChannelThoughSomeFail() {
    Cli cli = Cli.run("alerts", "test", "--config", config);

    assertThat(cli.exit()).isEqualTo(2);
    assertThat(cli.out())
        .containsPattern("unset +slack +failed .*SLACK_URL is not set")
        .containsPattern("bad +webhook +failed +HTTP 403")
        .containsPattern("good +webhook +ok")
        .doesNotContain("s3cret");
  }

  @Test
  void triesOnlyTheNamedChannel() {
    Cli cli = Cli.run("alerts", "test", "--config", config, "--json", "good");

    assertThat(cli.exit()).isZero();
    assertThat(cli.json().at("/channels/0/ok").asBoolean()).isTrue();
    assertThat(good.requests()).hasSize(2);
    assertThat(bad.requests()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "problem, rerun|problem.opened problem.resolved",
        "incident, problem|incident.opened incident.resolved problem.opened problem.resolved",
        "rerun, silence|rerun.wanted silence.opened silence.resolved"
      })
  void aWebhookGetsTheEventsThatItAskedFor(String events, String types) throws IOException {
    Files.writeString(
        config,
        "alerts: {channels: [{name: a, type: webhook, url: '%s', events: [%s]}]}"
            .formatted(good.uri("/"), events));

    assertThat(Cli.run("alerts", "test", "--config", config).exit()).isZero();
    assertThat(good.requests())
        .extracting(call -> call.json().get("type").asText())
        .containsExactly(types.split(" "));
  }

  @Test
  void tryingNothingIsNoSuccess() {
    assertThat(Cli.run("alerts", "test", "--config", config, "typo").err())
        .contains("there are: unset, bad, good");
    assertThat(Cli.run("alerts", "test").exit()).isEqualTo(2);
    assertThat(Cli.run("alerts").exit()).isEqualTo(2);
  }
}
