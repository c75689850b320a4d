package dev.benchstream.alert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.alert.internal.EventKind;
import dev.benchstream.schemas.Incident;
import dev.benchstream.schemas.IncidentEvent;
import dev.benchstream.schemas.Selector;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TriageTest {
  private final MemoryLog log = new MemoryLog();
  private final TestIncident incident = new TestIncident("a");
  private Instant inChargeSince = TestIncident.NOW;

  private List<String> told(List<IncidentEvent> batch) {
    return new Triage(Selector.ALL, List.of(EventKind.INCIDENT), true, log, Rig.DASHBOARD)
        .notices(batch, inChargeSince).stream()
            .map(notice -> notice.event().type().word())
            .toList();
  }

  @Test
  void anIncidentWithdrawnWithinItsBatchIsNeverMentioned() {
    assertThat(
            told(
                log.add(
                    incident.opened(),
                    incident.worsened(),
                    incident.acknowledged(),
                    incident.superseded())))
        .isEmpty();
  }

  @Test
  void norIsItWhenTheLogLagsBehindTheBatch() {
    assertThat(told(List.of(incident.opened(), incident.superseded()))).isEmpty();
  }

  @Test
  void aRealRegressionThatEndsWithinItsBatchIsTold() {
    assertThat(told(log.add(incident.opened(), incident.resolved())))
        .containsExactly("opened", "resolved");
  }

  @Test
  void aWithdrawalInALaterBatchFollowsItsOpening() {
    List<IncidentEvent> first = log.add(incident.opened());
    List<IncidentEvent> second = log.add(incident.worsened(), incident.superseded());

    assertThat(told(first)).containsExactly("opened");
    assertThat(told(second)).containsExactly("resolved");
  }

  @Test
  void aWithdrawalIsToldIfTheOpeningMayHaveGoneOutBeforeACrash() {
    inChargeSince = TestIncident.NOW.plusSeconds(10);
    assertThat(told(log.add(incident.opened(), incident.at(inChargeSince).superseded())))
        .containsExactly("resolved");
  }

  @Test
  void anIncidentThatOpensAgainAfterAWithdrawalIsTold() {
    assertThat(told(log.add(incident.opened(), incident.superseded(), incident.opened())))
        .containsExactly("opened");
  }

  @Test
  void aQuietEndStillClosesWhatWasAnnounced() {
    log.add(incident.quietly().opened(), incident.worsened());
    assertThat(told(log.add(incident.quietly().resolved()))).containsExactly("resolved");
  }

  @Test
  void aQuietEndIsToldIfTheLogCannotRuleOutAnAnnouncement() {
    assertThat(told(List.of(incident.quietly().superseded()))).containsExactly("resolved");
  }

  @Test
  void aBackfilledIncidentStaysSilentFromStartToEnd() {
    assertThat(told(log.add(incident.quietly().opened(), incident.quietly().worsened()))).isEmpty();
    assertThat(told(log.add(incident.acknowledged(), incident.quietly().resolved()))).isEmpty();
  }

  @Test
  void anEventThatWasPublishedTwiceIsToldOnce() {
    IncidentEvent opened = incident.opened();
    assertThat(told(log.add(opened, opened))).containsExactly("opened");
  }

  @ParameterizedTest
  @CsvSource({
    "abc,abc,3000,true",
    "abc,def,0,false",
    ",,180,true",
    ",,-181,false",
    "abc,,10,true",
    ",abc,1440,false"
  })
  void onsetsAreSharedByCommitOrElseByTime(
      String one, String other, long minutesApart, boolean shared) {
    Incident a = incident.commit(one).onset(TestIncident.NOW).opened().incident();
    Incident b =
        new TestIncident("b")
            .commit(other)
            .onset(TestIncident.NOW.plusSeconds(60 * minutesApart))
            .opened()
            .incident();

    assertThat(List.of(Onsets.shared(a, b), Onsets.shared(b, a))).containsOnly(shared);
  }
}
