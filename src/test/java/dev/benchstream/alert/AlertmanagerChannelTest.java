package dev.benchstream.alert;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.alert.channel.ChannelType;
import dev.benchstream.schemas.problem.Delivery;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class AlertmanagerChannelTest extends ChannelContract {
  AlertmanagerChannelTest() {
    super(ChannelType.ALERTMANAGER, "a-bearer-token");
  }

  @Override
  void assertCloses(JsonNode body) {
    assertThat(body.at("/0/endsAt").asText()).isEqualTo(rig.now.toString());
    assertThat(body.at("/0/labels")).isEqualTo(body(0).at("/0/labels"));
  }

  @Test
  void repeatsEveryMinuteWithTheFirstStartAndANewEnd() {
    deliver(incident.opened());
    deliver(incident.at(rig.now.plusSeconds(30)).loss(25).updated());
    rig.tendAfter(Duration.ofMinutes(1));
    rig.tendAfter(Duration.ofSeconds(59));
    rig.tendAfter(Duration.ofSeconds(1));

    assertThat(stub.requests())
        .extracting(request -> request.json().at("/0/endsAt").asText())
        .containsExactly("2026-03-02T08:04:00Z", "2026-03-02T08:05:00Z", "2026-03-02T08:06:00Z");
    assertThat(stub.requests())
        .allSatisfy(
            request -> {
              assertThat(request.path()).isEqualTo("/s3cret/api/v2/alerts");
              assertThat(request.headers()).containsEntry("authorization", "Bearer a-bearer-token");
              assertThat(request.json().at("/0/startsAt").asText())
                  .isEqualTo("2026-03-02T08:00:00Z");
              assertThat(request.json().at("/0/labels")).isEqualTo(body(0).at("/0/labels"));
            });
    assertThat(body(2).at("/0/annotations/summary").asText()).contains("25.0% worse");
  }

  @Test
  void repeatsOnlyWhatWasAnnouncedAndIsNeitherWaivedNorOver() {
    TestIncident waived = new TestIncident("waived");
    TestIncident over = new TestIncident("over");
    TestIncident back = new TestIncident("back");
    rig.log.add(
        incident.opened(),
        incident.acknowledged(),
        waived.opened(),
        waived.waiver("w").updated(),
        over.opened(),
        over.resolved(),
        back.opened(),
        back.superseded(),
        back.quietly().opened(),
        new TestIncident("backfilled").quietly().opened(),
        new TestIncident("far").on("west").opened());
    rig.inherited = true;
    rig.takeOver(notifier());
    rig.tendAfter(Duration.ZERO);

    assertThat(stub.requests())
        .extracting(request -> request.json().at("/0/labels/incident").asText())
        .containsExactly("first");
  }

  @Test
  void aFailedRepeatWaitsForTheNextRound() {
    deliver(incident.opened());
    stub.answerNext(StubReceiver.Answer.status(500));
    rig.tendAfter(Duration.ofMinutes(1));
    rig.tendAfter(Duration.ofSeconds(1));
    assertThat(rig.steps).last().extracting(Delivery::outage).isNotNull();

    rig.tendAfter(Duration.ofMinutes(1));
    assertThat(rig.steps).last().extracting(Delivery::outage).isNull();
    assertThat(List.of(rig.count("failed"), rig.count("delivered"))).containsExactly(1L, 2L);
  }
}
