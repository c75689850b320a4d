package dev.benchstream.alert;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;

class PagerDutyChannelTest extends ChannelContract {
  private static final String KEY = "0123456789abcdef0123456789abcdef";

  PagerDutyChannelTest() {
    super(ChannelType.PAGERDUTY, KEY);
  }

  @Override
  void assertCloses(JsonNode body) {
    assertThat(body.path("event_action").asText()).isEqualTo("resolve");
    assertThat(body.path("dedup_key")).isEqualTo(body(0).path("dedup_key"));
  }

  @Test
  void oneAlertFollowsTheIncident() {
    deliver(
        incident.opened(),
        incident.worsened(),
        incident.acknowledged(),
        incident.acknowledged(),
        incident.resolved());

    assertThat(stub.requests())
        .extracting(request -> request.json().path("event_action").asText())
        .containsExactly("trigger", "trigger", "acknowledge", "resolve");
    assertThat(stub.requests())
        .allSatisfy(
            request -> {
              assertThat(request.json().path("dedup_key").asText()).isEqualTo("benchstream-first");
              assertThat(request.json().path("routing_key").asText()).isEqualTo(KEY);
            });
  }

  @Test
  void aPageThatIsRefusedForItsKeyIsKept() {
    stub.answerNext(StubReceiver.Answer.status(400).saying("Invalid routing key"));
    deliver(incident.opened());
    assertThat(stub.accepted()).hasSize(1);
  }

  @Test
  void aTriggerHasTheRequiredFieldsWithinTheirLimits() {
    deliver(incident.named("m".repeat(5000)).opened());

    JsonNode payload = body(0).path("payload");
    assertThat(payload.path("summary").asText())
        .hasSizeLessThanOrEqualTo(1024)
        .endsWith("13.0% worse");
    assertThat(payload.path("source").asText()).isEqualTo("east");
    assertThat(payload.path("severity").asText()).isEqualTo("warning");
  }
}
