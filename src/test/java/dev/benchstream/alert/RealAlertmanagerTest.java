package dev.benchstream.alert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.alert.channel.ChannelType;
import dev.benchstream.cli.Cli;
import dev.benchstream.deploy.Program;
import dev.benchstream.schemas.text.Json;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Against Debian's prometheus-alertmanager, on loopback and without clustering. */
@Tag("external")
class RealAlertmanagerTest {
  @AutoClose private final StubReceiver people = new StubReceiver();
  @AutoClose private Program alertmanager;
  private final Rig rig = new Rig();
  private Path folder;
  private URI url;
  private Notifier notifier;

  @BeforeEach
  void start(@TempDir Path scratch) throws IOException {
    folder = scratch;
    Files.writeString(
        folder.resolve("settings.yaml"),
        """
        route: {receiver: people, group_wait: 0s, group_interval: 200ms}
        receivers:
          - name: people
            webhook_configs: [{url: '%s', send_resolved: true}]
        """
            .formatted(people.uri("/")));
    alertmanager =
        Program.start(
            folder,
            "prometheus-alertmanager",
            "--config.file=settings.yaml",
            "--storage.path=data",
            "--web.listen-address=127.0.0.1:0",
            "--cluster.listen-address=");
    url = alertmanager.awaitUrl();
    // Alertmanager goes by the system's clock.
    rig.now = Instant.now();
    notifier = rig.notifier(ChannelType.ALERTMANAGER, url, null);
  }

  private JsonNode firing() throws Exception {
    return Json.MAPPER.readTree(
        Program.run(
            folder,
            "amtool",
            "alert",
            "query",
            "--no-version-check",
            "--output=json",
            "--alertmanager.url=" + url));
  }

  private void awaitPeopleHear(String status) {
    await()
        .atMost(Rig.PATIENCE)
        .until(
            () ->
                people.requests().stream()
                    .anyMatch(request -> request.json().path("status").asText().equals(status)));
  }

  @Test
  void anIncidentIsOneAlertFromOpeningToEnd() throws Exception {
    TestIncident incident =
        new TestIncident("a").at(rig.now.minusSeconds(3)).named("通义千问 \"8B\" {{ .x }}");
    rig.deliver(notifier, incident.opened(), incident.loss(30).worsened());

    assertThat(firing())
        .singleElement()
        .satisfies(
            alert -> {
              assertThat(alert.at("/labels/gpu_type").asText()).isEqualTo("H100");
              assertThat(alert.at("/annotations/summary").asText())
                  .contains("通义千问 \"8B\" {{ .x }} on east", "30.0% worse");
            });
    awaitPeopleHear("firing");

    rig.deliver(notifier, incident.resolved());

    assertThat(firing()).isEmpty();
    awaitPeopleHear("resolved");
  }

  @Test
  void repeatsRestoreWhatAlertmanagerHasForgotten() throws Exception {
    Instant announced = rig.now.minus(Duration.ofDays(2)).truncatedTo(ChronoUnit.SECONDS);
    rig.log.add(new TestIncident("a").at(announced).opened());
    rig.inherited = true;
    rig.takeOver(notifier);
    rig.tendAfter(Duration.ZERO);

    assertThat(firing())
        .extracting(alert -> Instant.parse(alert.path("startsAt").asText()))
        .containsExactly(announced);
  }

  @Test
  void anEventFromAServerWhoseClockIsAheadIsAccepted() {
    TestIncident incident = new TestIncident("a").at(rig.now.plusSeconds(600));
    rig.deliver(notifier, incident.opened(), incident.resolved());

    assertThat(rig.count("delivered")).isEqualTo(2);
  }

  @Test
  void theTestCommandLeavesNothingFiring() throws Exception {
    Path config =
        Files.writeString(
            folder.resolve("config.yaml"),
            "alerts: {channels: [{name: am, type: alertmanager, url: '" + url + "'}]}");

    assertThat(Cli.run("alerts", "test", "--config", config).exit()).isZero();
    assertThat(firing()).isEmpty();
  }
}
