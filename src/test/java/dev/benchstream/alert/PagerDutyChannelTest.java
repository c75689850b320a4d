package dev.benchstream.alert;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.alert.channel.ChannelType;
import java.time.Duration;
import java.util.List;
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
  void oneAlertFollowsTheProblem() {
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
              assertThat(request.json().path("dedup_key").asText())
                  .isEqualTo("benchstream-p-first");
              assertThat(request.json().path("routing_key").asText()).isEqualTo(KEY);
            });
  }

  private List<String> actions() {
    return stub.accepted().stream().map(call -> call.json().path("event_action").asText()).toList();
  }

  @Test
  void whatIsWaivedFromItsStartPagesOnlyWhenTheWaiverEnds() {
    TestIncident mended = new TestIncident("mended").waiver("w");
    deliver(incident.waiver("w").opened(), incident.worsened(), mended.opened(), mended.resolved());
    assertThat(stub.requests()).isEmpty();

    deliver(incident.waiver(null).opened(), incident.waiver("w").updated(), incident.resolved());
    assertThat(actions()).containsExactly("trigger", "resolve");
  }

  @Test
  void aNewChannelPagesForWhatIsAcknowledgedOnlyOnceItNoLongerIs() {
    rig.log.add(incident.opened(), incident.acknowledged());
    deliver();
    assertThat(actions()).containsExactly("acknowledge");

    deliver(incident.updated(), incident.updated());
    assertThat(actions()).containsExactly("acknowledge", "trigger");
  }

  @Test
  void aRefusedAcknowledgementIsDroppedWhenItIsRevoked() {
    stub.answerNext(StubReceiver.Answer.OK, StubReceiver.Answer.status(400));
    deliver(incident.opened(), incident.acknowledged(), incident.updated());
    rig.tendAfter(Duration.ofHours(1));
    assertThat(actions()).containsExactly("trigger");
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
