package dev.benchstream.alert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.WebhookVerificationException;
import dev.benchstream.alert.StubReceiver.Answer;
import dev.benchstream.alert.StubReceiver.Received;
import dev.benchstream.alert.channel.ChannelType;
import dev.benchstream.alert.channel.WebhookSigner;
import dev.benchstream.schemas.problem.IncidentEvent;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.net.URI;
import java.time.Clock;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WebhookChannelTest extends ChannelContract {
  /** The bytes 0x00 to 0x1f. */
  private static final String SECRET = "whsec_AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8=";

  WebhookChannelTest() {
    super(ChannelType.WEBHOOK, SECRET);
  }

  @Override
  void assertCloses(JsonNode body) {
    assertThat(body.path("type").asText()).isEqualTo("incident.resolved");
  }

  private static String secretOf(String text) {
    return "whsec_" + Base64.getEncoder().encodeToString(text.repeat(32).getBytes(UTF_8));
  }

  @Test
  void matchesTheTestVector() {
    assertThat(
            new WebhookSigner(SECRET)
                .sign("msg_1", 1_700_000_000, "{\"type\":\"regression.opened\"}"))
        .isEqualTo("v1,dWywmDqRsSknjUGfI+7rH3HrJkXRkXY/pEdlB9vaSEQ=");
  }

  @Test
  void theReferenceLibraryVerifiesWithEitherKeyOfARotation() throws Exception {
    // The library holds the timestamp against the system's clock.
    Notifier notifier =
        Notifier.forChannels(
                AlertSettings.DEFAULTS.withWebhook(stub.uri("/hook")),
                Map.of("BENCHSTREAM_WEBHOOK_SECRET", SECRET + "\n" + secretOf("n")),
                Rig.DASHBOARD,
                rig.log,
                Clock.systemUTC(),
                new SimpleMeterRegistry())
            .get(0);
    rig.deliver(notifier, incident.named("通义千问 \"8B\" 🚀").opened());

    Received request = stub.requests().get(0);
    Map<String, List<String>> headers = new HashMap<>();
    request.headers().forEach((name, value) -> headers.put(name, List.of(value)));
    new Webhook(SECRET).verify(request.body(), headers);
    new Webhook(secretOf("n")).verify(request.body(), headers);
    assertThatThrownBy(() -> new Webhook(secretOf("x")).verify(request.body(), headers))
        .isInstanceOf(WebhookVerificationException.class);
    assertThat(request.json().at("/data/series_name").asText()).isEqualTo("通义千问 \"8B\" 🚀");
  }

  @Test
  void aRetryKeepsItsIdAndBodyButIsSignedAnew() {
    stub.answerNext(Answer.status(503));
    IncidentEvent opened = incident.opened();
    deliver(opened);

    assertThat(stub.requests())
        .extracting(request -> request.headers().get("webhook-id"))
        .containsExactly(opened.id(), opened.id());
    assertThat(body(1)).isEqualTo(body(0));
    assertThat(stub.requests())
        .extracting(request -> request.headers().get("webhook-timestamp"))
        .doesNotHaveDuplicates();
    assertThat(stub.requests())
        .extracting(request -> request.headers().get("webhook-signature"))
        .doesNotHaveDuplicates();
  }

  @Test
  void makesOneCallForEachChange() {
    deliver(incident.opened(), incident.worsened(), incident.acknowledged(), incident.resolved());

    assertThat(stub.requests())
        .extracting(request -> request.json().path("type").asText())
        .containsExactly("incident.opened", "incident.worsened", "incident.resolved");
    assertThat(body(2).at("/data/closed_by/commit").asText()).isEqualTo("fix3333");
  }

  @Test
  void isUnsignedWithoutASecretAndTakesAPasswordFromTheUrl() {
    URI url = URI.create(stub.uri("/hook?key=1").toString().replace("//", "//ci:p%40ss@"));
    rig.deliver(rig.notifier(ChannelType.WEBHOOK, url, null), incident.opened());

    assertThat(stub.requests().get(0).path()).isEqualTo("/hook?key=1");
    assertThat(stub.requests().get(0).headers())
        .doesNotContainKey("webhook-signature")
        .containsEntry("authorization", "Basic Y2k6cEBzcw==");
  }

  @Test
  void anIncidentNamesItsShapeAndWhatMovedWithIt() {
    deliver(new TestIncident("other").on("west").opened(), incident.opened());

    assertThat(body(0).at("/data/text").asText())
        .contains(
            "Last good: commit good111",
            "First bad: commit bad2222",
            "Shape: decode",
            "Moved with it: Qwen3-8B, concurrency 64 on west");
    assertThat(body(0).at("/data/moved_with/0/id").asText()).isEqualTo("other");
  }
}
