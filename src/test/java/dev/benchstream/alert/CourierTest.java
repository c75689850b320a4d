package dev.benchstream.alert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.benchstream.alert.StubReceiver.Answer;
import dev.benchstream.alert.channel.ChannelType;
import dev.benchstream.schemas.problem.Delivery;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.problem.IncidentEvent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.Disposable;

/** What a channel is told, given what it has heard. */
class CourierTest {
  @AutoClose private final StubReceiver stub = new StubReceiver();
  private final Rig rig = new Rig();
  private final Notifier hook = rig.notifier(ChannelType.WEBHOOK, stub.uri("/"), null);
  private final TestIncident a = new TestIncident("a");
  private final TestIncident b = new TestIncident("b");

  private List<String> told() {
    return stub.accepted().stream()
        .map(
            call ->
                call.json().at("/data/id").asText()
                    + " "
                    + call.json().get("type").asText().replace("incident.", ""))
        .toList();
  }

  private void deliver(IncidentEvent... events) {
    rig.deliver(hook, events);
  }

  @Test
  void whatIsWithdrawnBeforeItsTurnIsNeverMentioned() {
    deliver(a.opened(), a.worsened(), a.acknowledged(), a.superseded());
    assertThat(told()).isEmpty();
    deliver(a.opened());
    assertThat(told()).containsExactly("a opened");
  }

  @Test
  void aRealRegressionThatEndsWithinItsBatchIsTold() {
    deliver(a.opened(), a.resolved());
    assertThat(told()).containsExactly("a opened", "a resolved");
  }

  @Test
  void aWithdrawalFollowsAnOpeningThatWentOut() {
    deliver(a.opened());
    deliver(a.worsened(), a.superseded());
    assertThat(told()).containsExactly("a opened", "a resolved");
  }

  @Test
  void aQuietEndStillClosesWhatWasAnnounced() {
    deliver(a.quietly().opened(), a.worsened(), a.quietly().resolved());
    assertThat(told()).containsExactly("a worsened", "a resolved");
  }

  @Test
  void aBackfilledIncidentStaysSilentFromStartToEnd() {
    deliver(a.quietly().opened(), a.quietly().worsened(), a.acknowledged());
    rig.takeOver(hook);
    deliver(a.quietly().resolved());
    assertThat(stub.requests()).isEmpty();
  }

  @Test
  void anEventThatWasPublishedTwiceIsToldOnce() {
    IncidentEvent opened = a.opened();
    deliver(opened, opened);
    assertThat(told()).containsExactly("a opened");
  }

  @Test
  void aNewChannelHearsOnceOfWhatIsOpenAndOfNoOtherEnd() {
    TestIncident waived = new TestIncident("waived");
    rig.log.add(
        a.opened(),
        a.loss(40).worsened(),
        b.opened(),
        b.resolved(),
        waived.opened(),
        waived.waiver("w").updated(),
        new TestIncident("past").quietly().opened(),
        new TestIncident("far").on("west").opened());
    rig.takeOver(hook);
    rig.takeOver(hook);
    deliver(a.updated(), waived.updated(), waived.resolved(), a.resolved());

    assertThat(told()).containsExactly("a opened", "a resolved");
    assertThat(stub.accepted().get(0).body()).contains("40.0% worse");
  }

  @Test
  void aChannelFromBeforeDeliveriesWereRecordedHearsOnlyWhatIsNew() {
    rig.log.add(a.opened(), b.opened());
    rig.joinsAt = rig.log.end();
    rig.inherited = true;
    rig.log.add(b.resolved());
    rig.takeOver(hook);
    deliver(a.updated());
    assertThat(told()).containsExactly("b resolved");

    deliver(a.resolved());
    assertThat(told()).containsExactly("b resolved", "a resolved");
  }

  @Test
  void aNewOwnerRepeatsOnlyTheMessageInFlight() {
    Courier first = rig.takeOver(hook);
    stub.answerNext(Answer.OK, Answer.OK, Answer.HANG);
    IntStream.range(0, 4).forEach(i -> rig.log.add(new TestIncident("i" + i).opened()));
    Disposable delivery = first.deliver(rig.log.from(rig.place()), rig.log.end()).subscribe();
    await().until(() -> stub.requests().size() == 3);
    delivery.dispose();

    rig.takeOver(hook);
    deliver();
    assertThat(stub.requests())
        .extracting(call -> call.json().at("/data/id").asText())
        .containsExactly("i0", "i1", "i2", "i2", "i3");
  }

  @Test
  void aRefusedMessageBacksOffOutlivesItsOwnerAndWritesOneRecord() {
    stub.answerAlways(Answer.status(400));
    deliver(a.opened());
    int records = rig.steps.size();
    for (int seconds : new int[] {5, 10, 20, 40, 80, 160, 300, 300}) {
      int before = stub.requests().size();
      rig.tendAfter(Duration.ofSeconds(seconds).minusMillis(1));
      assertThat(stub.requests()).hasSize(before);
      rig.tendAfter(Duration.ofMillis(1));
      assertThat(stub.requests()).hasSize(before + 1);
    }
    assertThat(rig.steps).hasSize(records);

    stub.answerAlways(Answer.OK);
    rig.takeOver(hook);
    rig.tendAfter(Duration.ZERO);
    rig.tendAfter(Duration.ofHours(1));
    assertThat(told()).containsExactly("a opened");
    assertThat(stub.requests())
        .extracting(call -> call.headers().get("webhook-id"))
        .containsOnly("a-1");
  }

  @Test
  void laterNewsTakesTheRefusedMessagesPlace() {
    TestIncident waived = new TestIncident("waived");
    stub.answerAlways(Answer.status(400));
    deliver(a.opened(), b.opened(), waived.opened());
    stub.answerAlways(Answer.OK);
    deliver(a.worsened(), b.resolved(), waived.waiver("w").updated());
    rig.tendAfter(Duration.ofHours(1));

    assertThat(told()).containsExactly("a opened");
    assertThat(rig.refused()).isEmpty();
  }

  @Test
  void aRefusedWorseningOutlivesAnUpdateThatIsNoNews() {
    stub.answerNext(Answer.OK, Answer.status(400));
    deliver(a.opened(), a.worsened(), a.updated());
    rig.tendAfter(Duration.ofMinutes(1));
    assertThat(told()).containsExactly("a opened", "a worsened");
  }

  @Test
  void anEndIsGivenUpAfterAWeekButWhatIsOpenNever() {
    deliver(a.opened());
    stub.answerAlways(Answer.status(422));
    deliver(a.resolved(), b.opened());
    rig.tendAfter(Duration.ofDays(7));
    rig.tendAfter(Duration.ZERO);
    assertThat(rig.refused()).containsExactlyInAnyOrder("a", "b");

    rig.tendAfter(Duration.ofDays(1));
    rig.tendAfter(Duration.ZERO);
    assertThat(rig.refused()).containsExactly("b");
  }

  @Test
  void manyRefusedMessagesAreTriedOneAtATimeUntilOneArrives() {
    stub.answerAlways(Answer.status(400));
    deliver(
        IntStream.range(0, 20)
            .mapToObj(i -> new TestIncident("i" + i).opened())
            .toArray(IncidentEvent[]::new));
    rig.tendAfter(Duration.ofHours(1));
    assertThat(stub.requests()).hasSize(21);

    stub.answerAlways(Answer.OK);
    rig.tendAfter(Duration.ofHours(1));
    assertThat(told()).hasSize(20).doesNotHaveDuplicates();
  }

  @Test
  void anOutageIsOnRecordWhileItLasts() {
    stub.answerNext(Answer.status(503), Answer.status(503), Answer.status(401));
    deliver(a.opened());

    assertThat(rig.steps)
        .extracting(Delivery::outage)
        .containsExactly(
            null,
            new Delivery.Failure(TestIncident.NOW, "HTTP 503"),
            new Delivery.Failure(TestIncident.NOW, "HTTP 401; check the URL and the secret"),
            null);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5})
  void whateverFailsTheReceiverEndsUpKnowingExactlyWhatIsOpen(long seed) {
    Random random = new Random(seed);
    rig.pausesAllowed = Integer.MAX_VALUE;
    Map<String, TestIncident> open = new HashMap<>();
    Map<String, TestIncident> all = new HashMap<>();
    for (int step = 0; step < 80; step++) {
      stub.answerAlways(random.nextInt(3) == 0 ? Answer.status(400) : Answer.OK);
      String id = "i" + random.nextInt(6);
      TestIncident one = all.computeIfAbsent(id, TestIncident::new);
      if (open.putIfAbsent(id, one) == null) {
        deliver(one.opened());
      } else if (random.nextBoolean()) {
        deliver(random.nextBoolean() ? one.worsened() : one.updated());
      } else {
        open.remove(id);
        deliver(random.nextBoolean() ? one.resolved() : one.superseded());
      }
      if (random.nextInt(5) == 0) {
        rig.takeOver(hook);
      }
      rig.tendAfter(Duration.ofSeconds(random.nextInt(10)));
    }
    stub.answerAlways(Answer.OK);
    rig.tendAfter(Duration.ofHours(1));

    List<String> known = new ArrayList<>();
    for (String message : told()) {
      String id = message.substring(0, 2);
      assertThat(known.remove(id) || message.endsWith("opened")).as(message).isTrue();
      if (!message.endsWith("resolved")) {
        known.add(id);
      }
    }
    assertThat(known).containsExactlyInAnyOrderElementsOf(open.keySet());
    assertThat(rig.refused()).isEmpty();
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
    Incident first = a.commit(one).onset(TestIncident.NOW).opened().incident();
    Incident second =
        b.commit(other).onset(TestIncident.NOW.plusSeconds(60 * minutesApart)).opened().incident();

    assertThat(List.of(first.beganWith(second), second.beganWith(first))).containsOnly(shared);
  }
}
