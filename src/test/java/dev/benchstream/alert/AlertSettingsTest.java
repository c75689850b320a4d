package dev.benchstream.alert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchstream.alert.channel.ChannelSettings;
import dev.benchstream.config.Config;
import dev.benchstream.schemas.text.UserError;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AlertSettingsTest {
  private final Rig rig = new Rig();
  @TempDir Path folder;

  private AlertSettings load(String alerts) throws IOException {
    return Config.load(
            Files.writeString(folder.resolve("config.yaml"), "alerts:\n" + alerts.indent(2)))
        .alerts();
  }

  private List<Notifier> notifiers(AlertSettings settings) {
    return Notifier.forChannels(
        settings,
        Map.of("WRONG", "s3cret !"),
        Rig.DASHBOARD,
        rig.log,
        rig,
        new SimpleMeterRegistry());
  }

  @Test
  void readsAUrlFromAFileAndLinksToThePublicDashboard() throws IOException {
    try (StubReceiver stub = new StubReceiver()) {
      Path urlFile =
          Files.writeString(folder.resolve("url"), "\uFEFF" + stub.uri("/s3cret") + "\r\n");
      Notifier notifier =
          notifiers(
                  load(
                      """
          dashboard_url: https://perf.example.com
          settle: 10s
          channels:
            - {name: team, type: slack, url_file: '%s', match: {model: Qwen*}}
          """
                          .formatted(urlFile)))
              .get(0);
      rig.deliver(notifier, new TestIncident("a").opened());

      assertThat(notifier.name()).isEqualTo("team");
      assertThat(notifier.settle()).hasSeconds(10);
      assertThat(stub.requests().get(0).body()).contains("https://perf.example.com/#/problems/p-a");
    }
  }

  @Test
  void theWebhookFlagGetsAStableNameThatHidesItsUrl() {
    URI url = URI.create("http://127.0.0.1:9/s3cret");
    AlertSettings settings =
        AlertSettings.DEFAULTS.withWebhook(url).withWebhook(url).withWebhook(url.resolve("other"));

    assertThat(settings.channels())
        .hasSize(2)
        .first()
        .extracting(ChannelSettings::name)
        .isEqualTo("webhook-59368616");
    assertThat(settings + " " + notifiers(settings)).doesNotContain("s3cret");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "{type: slack}|config.yaml:3: alerts.channels.0: a channel needs a name",
        "{name: a}|needs a type: webhook, slack, pagerduty, alertmanager",
        "{name: a, type: teams}|expected one of webhook, slack",
        "null|an entry of channels is empty",
        "{name: a, type: slack}, {name: a, type: webhook}|two channels are named a",
        "{name: a, type: webhook, secret: s3cret}|unknown key alerts.channels.0.secret",
        "{name: a, type: slack, url: 'http://127.0.0.1/s3cret x'}|url must be an http",
        "{name: a, type: slack, url: 'file:///s3cret'}|url must be an http",
        "{name: a, type: slack, url_env: 'http://127.0.0.1/s3cret'}|not its value",
        "{name: a, type: slack, url_env: A, url_file: b}|only one of url, url_file and url_env",
        "{name: a, type: slack}|alert channel a: it needs one of url",
        "{name: a, type: slack, url_env: UNSET}|the environment variable UNSET is not set",
        "{name: a, type: slack, url_env: WRONG}|its URL must be an http",
        "{name: a, type: slack, url_file: s3cret}|url_file cannot be read: no such file",
        "{name: a, type: slack, secret_env: WRONG}|Slack takes no secret",
        "{name: a, type: webhook, url: 'http://127.0.0.1', secret_env: WRONG}|a signing secret is whsec_",
        "{name: a, type: pagerduty, url: 'http://127.0.0.1', secret_env: WRONG}|the integration key, of 32 characters",
        "{name: a, type: alertmanager, url: 'http://127.0.0.1', secret_env: WRONG}|a bearer token is one word"
      })
  void aMistakeIsExplainedWithoutQuotingASecret(String channels, String explanation) {
    assertThatThrownBy(() -> notifiers(load("channels:\n  [" + channels + "]")))
        .isInstanceOf(UserError.class)
        .hasMessageContaining(explanation)
        .hasMessageNotContaining("s3cret");
  }

  @Test
  void aDashboardUrlWithAPasswordIsRefused() {
    assertThatThrownBy(() -> load("dashboard_url: https://me:s3cret@perf.example.com"))
        .hasMessageContaining("may hold no password")
        .hasMessageNotContaining("s3cret");
  }
}
