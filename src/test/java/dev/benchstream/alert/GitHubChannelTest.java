package dev.benchstream.alert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.alert.StubReceiver.Answer;
import dev.benchstream.alert.StubReceiver.Received;
import dev.benchstream.alert.channel.ChannelSettings;
import dev.benchstream.alert.channel.ChannelType;
import dev.benchstream.analyze.link.Link;
import dev.benchstream.schemas.problem.IncidentEvent;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.Disposable;

class GitHubChannelTest {
  private final Rig rig = new Rig();
  @AutoClose private final StubGitHub github = new StubGitHub(rig);
  @AutoClose private final StubReceiver elsewhere = new StubReceiver();
  private final TestIncident first = new TestIncident("first");
  private final TestIncident second = new TestIncident("second").commit("other");

  private ChannelSettings settings(String repository) {
    return new ChannelSettings(
        "team",
        ChannelType.GITHUB,
        null,
        github.url().toString(),
        null,
        null,
        null,
        "TOKEN",
        null,
        null,
        repository,
        List.of("perf"));
  }

  private Notifier notifier() {
    return new Notifier(
        settings("acme/engine"),
        Map.of("TOKEN", StubGitHub.TOKEN),
        new Notifier.Context(Duration.ZERO, Rig.DASHBOARD, rig.log, rig, rig.meters, rig.pacing()));
  }

  private void deliver(IncidentEvent... events) {
    rig.deliver(notifier(), events);
  }

  /** The state of each issue, and how many comments it has. */
  private List<String> issues() {
    return github.issues().stream()
        .map(issue -> issue.get("state").asText() + " " + issue.get("thread").size())
        .toList();
  }

  @Test
  void oneIssueFollowsAProblemFromItsStartToItsEndAndBack() {
    rig.log.links = List.of(new Link(Link.Kind.JOB, "7", "https://ci.example.com/7"));
    deliver(first.opened(), first.acknowledged(), first.worsened());
    assertThat(issues()).containsExactly("open 1");
    JsonNode issue = github.issues().get(0);
    assertThat(issue.get("title").asText())
        .startsWith("Regression: Qwen3-8B, concurrency 64 on east");
    assertThat(issue.get("body").asText())
        .contains(
            "good111..bad2222",
            "[7](<https://ci.example.com/7>)",
            "(<https://bench.example.com/perf/#/problems/p-first>)");
    assertThat(issue.at("/labels/0").asText()).isEqualTo("perf");
    assertThat(issue.at("/thread/0/body").asText()).contains("Regression has grown");

    deliver(first.resolved());
    assertThat(issues()).containsExactly("closed 2");
    assertThat(github.issues().get(0).get("state_reason").asText()).isEqualTo("completed");

    rig.now = rig.now.plus(Duration.ofDays(90));
    rig.takeOver(notifier());
    deliver(first.at(rig.now).opened());
    assertThat(issues()).containsExactly("open 3");
    assertThat(rig.steps.toString()).contains("acme/engine/issues/1").doesNotContain("s3cret");
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 502})
  void aWriteWhoseAnswerIsLostIsNotMadeTwice(int status) {
    for (IncidentEvent event : List.of(first.opened(), first.worsened(), first.resolved())) {
      github.afterNextWrite = Answer.status(status);
      deliver(event);
    }

    assertThat(issues()).containsExactly("closed 2");
    assertThat(rig.pauses).filteredOn(Duration.ofSeconds(59)::equals).hasSize(3);
  }

  @Test
  void aCrashBeforeTheIssueIsRecordedOpensNoSecondHoweverManyHaveComeSince() {
    github.afterNextWrite = Answer.HANG;
    Courier courier = rig.takeOver(notifier());
    rig.log.add(first.opened());
    Disposable delivery = courier.deliver(rig.log.from(rig.place()), rig.log.end()).subscribe();
    await().until(() -> github.issues().size() == 1);
    delivery.dispose();
    String body = github.issues().get(0).get("body").asText();
    IntStream.range(0, 70).forEach(i -> github.add(StubGitHub.LOGIN, "another"));
    github.add("stranger", body);
    github.add(StubGitHub.LOGIN, body).putObject("pull_request");

    rig.now = rig.now.plusSeconds(10);
    rig.takeOver(notifier());
    deliver(first.resolved());

    assertThat(issues()).hasSize(73).startsWith("closed 1").containsOnlyOnce("closed 1");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3})
  void nothingIsAskedUntilThePrimaryLimitIsReset(int remaining) {
    github.remaining = remaining;

    deliver(first.opened(), second.opened());

    assertThat(issues()).containsExactly("open 0", "open 0");
    assertThat(Duration.between(TestIncident.NOW, rig.now).toMinutes()).isEqualTo(30);
  }

  @Test
  void aSecondaryLimitIsWaitedOutForAMinuteAndThenEverLonger() {
    github.writesAnHour = 1;

    deliver(first.opened(), second.opened());

    assertThat(issues()).hasSize(2);
    assertThat(rig.pauses.stream().map(Duration::toMinutes).filter(minutes -> minutes > 0))
        .containsExactly(1L, 2L, 4L, 8L, 16L, 32L);
  }

  @ParameterizedTest
  @ValueSource(ints = {403, 429})
  void retryAfterIsHeeded(int status) {
    github.http.answerNext(Answer.status(status).with("Retry-After", "200"));

    deliver(first.opened());

    assertThat(rig.pauses).containsExactly(Duration.ofSeconds(200));
    assertThat(issues()).hasSize(1);
  }

  @Test
  void aListThatCannotBeReadIsNotTakenForAnEmptyOne() {
    deliver(first.opened());
    github.http.answerNext(
        Answer.OK.saying("<html>"),
        Answer.OK.saying("[]").with("Link", "<" + elsewhere.uri("/") + ">; rel=\"next\""));

    deliver(second.opened());

    assertThat(rig.count("failed")).isEqualTo(2);
    assertThat(elsewhere.requests()).isEmpty();
    assertThat(rig.steps.toString()).contains("not that of GitHub's API");
    assertThat(issues()).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({"410,0", "301,1", "403,1"})
  void anIssueThatIsDeletedMovedOrLockedHoldsUpNoOther(int status, int kept) {
    deliver(first.opened());
    github.answerAbout(1, status);

    deliver(first.worsened(), second.opened());

    assertThat(issues()).containsExactly("open 0", "open 0");
    assertThat(rig.refused()).hasSize(kept);
  }

  @Test
  void usersTextMentionsNobodyAndMakesNoMarkup() {
    deliver(
        first
            .named("@acme/all #12 GH-7 `x` ![i](http://e.example) <!-- " + "y".repeat(300))
            .opened());

    JsonNode issue = github.issues().get(0);
    assertThat(issue.get("title").asText()).doesNotContain("@acme", "#12", "`").endsWith("...");
    assertThat(issue.get("body").asText())
        .doesNotContain("@acme", "#12", "GH-7", " `x", "![i]", "http://e", "<!-- y");
  }

  @Test
  void aTrialWritesWhatARealProblemDoesAndLeavesNothingOpen() {
    ChannelTrial trial =
        new ChannelTrial(Map.of("TOKEN", StubGitHub.TOKEN), Rig.DASHBOARD, rig, rig.pacing());
    assertThat(trial.run(settings("acme/engine")).ok()).isTrue();
    List<String> tried = github.http.requests().stream().map(Received::method).toList();

    rig.now = rig.now.plusSeconds(1);
    deliver(first.opened(), first.resolved());

    assertThat(issues()).containsExactly("closed 1", "closed 1");
    assertThat(github.http.requests().stream().skip(tried.size()).map(Received::method))
        .isEqualTo(tried);
    assertThat(trial.run(settings("acme/typo")).detail()).startsWith("HTTP 404");
    assertThatThrownBy(() -> settings("acme/..")).hasMessageContaining("OWNER/NAME");
  }
}
