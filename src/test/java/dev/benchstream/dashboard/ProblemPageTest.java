package dev.benchstream.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.alert.StubReceiver;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.server.Histories;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** One commit that slows many workloads is one row and one dialog. The tests share a server. */
@Tag("external")
class ProblemPageTest {
  private static final String MARKUP = "<img src=x onerror=alert(1)>";

  @TempDir static Path folder;

  private static Browser browser;
  private static TestServer server;

  @BeforeAll
  static void start() throws IOException {
    Path settings =
        Files.writeString(
            folder.resolve("settings.yaml"),
            """
            links:
              range: https://git.example.com/compare/{good}...{bad}
              ticket: https://bugs.example.com/{ticket}
            """);
    // Reruns are wanted only for a week.
    Clock clock =
        Clock.offset(
            Clock.systemUTC(),
            Duration.between(Instant.now(), TestRuns.DAY_ZERO.plus(Duration.ofDays(16))));
    server = TestServer.start(folder.resolve("data"), clock, "--config", settings);
    browser = new Browser();
  }

  @AfterAll
  static void stop() {
    browser.close();
    server.close();
  }

  /** A sweep that is slower from a night on. Each test has a cluster, and commits, of its own. */
  private static List<Run> sweep(String cluster, String model, int onset, double speed) {
    List<Run> runs = new ArrayList<>();
    for (int day = 0; day < onset + 3; day++) {
      for (int load : List.of(2, 8, 32)) {
        runs.add(
            Histories.day(cluster, day, day < onset || load == 2 ? 1 : speed)
                .id(Ids.of(cluster, model, day + "/" + load))
                .model(model)
                .concurrency(load)
                .label("branch", cluster)
                .label("commit", cluster + day)
                .build());
      }
    }
    return runs;
  }

  private static JsonNode problems(String cluster) {
    server.drain();
    return server.get("/api/v1/problems?cluster=" + cluster).get("problems");
  }

  private static void decide(String button, Runnable fields) {
    browser.click(button);
    fields.run();
    browser.type("reason", "for a test");
    browser.type("author", "tester", Keys.ENTER);
  }

  @Test
  void theOverviewShowsAChannelWhoseMessagesDoNotArrive() {
    try (StubReceiver hook = new StubReceiver();
        TestServer own =
            TestServer.start(folder.resolve("own"), "--webhook", hook.uri("/s3cret"))) {
      hook.answerAlways(StubReceiver.Answer.status(400));
      own.store(Histories.stepDown("east", 4));
      own.drain();

      browser.open(own.url(), "");
      browser.awaitText("main", "Alerts are not arriving", "HTTP 400", "1 refused message kept");
      assertThat(browser.text("main")).doesNotContain("s3cret");
      browser.leave();
    }
  }

  @Test
  void thePageShowsWhatMovedAndDecidesForAllOfIt() {
    List.of("A", MARKUP).forEach(model -> server.store(sweep("east", model, 12, 0.7)));
    server.store(sweep("east", "Spared", 12, 1));
    String id = problems("east").at("/0/id").asText();

    browser.open(server.url(), "problems/" + id);
    assertThat(browser.count(".spread .cell.bad")).isEqualTo(4);
    assertThat(browser.count(".spread .cell.good")).isEqualTo(5);
    assertThat(browser.text(".spread td.text")).containsSubsequence(MARKUP, "A", "Spared");
    assertThat(browser.count("main img")).isZero();
    assertThat(browser.count("a[href='https://git.example.com/compare/east11...east12']")).isOne();
    assertThat(browser.text("pre")).contains("bisect --problem " + id, "--server " + server.url());

    assertThat(browser.text(".spread .cell.bad strong").lines())
        .allMatch(one -> one.startsWith("+42."));
    browser.open(server.url(), "problems/" + id + "?figure=output_token_throughput");
    browser.awaitText(".spread .cell.bad strong", "−29.8%");

    decide("Acknowledge", () -> browser.awaitText(".plan", "marks 4 series, now in “4 series of"));
    browser.awaitText("h1", "Acknowledged");
    browser.awaitText(".decision", "and 3 more");
    browser.leave();
    browser.open(server.url(), "incidents/" + problems("east").at("/0/incidents/0").asText());
    browser.awaitText(".decision", "and 3 more");
    decide("Revoke", () -> {});
    browser.awaitText("h1", "Open");
    server.drain();
    assertThat(server.get("/api/v1/incidents?cluster=east&state=open").get("incidents")).hasSize(4);
    browser.leave();
    browser.open(server.url(), "problems/" + id);
    browser.awaitText("h1", "Open");

    decide(
        "Waive",
        () -> {
          browser.type("ticket", "T-1");
          browser.type("bound_percent", "35");
          browser.awaitText(".plan tbody tr:first-child", "TTFT p50", "42.", "35%", "Open");
          browser.awaitText(".plan tbody tr:last-child", "Output throughput", "Waived");
        });
    browser.awaitText("dialog", "does not cover", "past its bound");
    browser.click("Close");
    decide("Waive", () -> browser.type("ticket", "T-2"));
    browser.awaitText("h1", "Waived");
    browser.awaitElement(".facts a[href='https://bugs.example.com/T-2']");

    String answer =
        "{'author': 'ci', 'outcome': 'culprit', 'good': 'aaaaaaa', 'bad': 'bbbbbbb', 'subject': 'Tidy up', 'runs': 9, 'reason': 'Sure.'}";
    server.send(
        "POST",
        "/api/v1/problems/" + id + "/bisections",
        answer.replace('\'', '"').getBytes(UTF_8));
    browser.awaitText("main", "The culprit is bbbbbbb Tidy up");
    decide("Accept", () -> browser.awaitText(".plan", "lowers the bar of 4 series", "from 80"));
    browser.awaitText("h1", "Accepted");
    assertThat(browser.problems()).isEmpty();
  }

  @Test
  void aProblemListsWantedRerunsAndIsSplitAndMergedAgain() {
    server.store(sweep("west", "B", 12, 0.7));
    server.store(
        List.of(
            Histories.day("west", 15, 0.9)
                .model("B")
                .concurrency(2)
                .label("branch", "west")
                .label("node", "west-7")
                .build()));
    String id = problems("west").at("/0/id").asText();
    browser.open(server.url(), "problems/" + id);
    browser.awaitText("main", "Use another node than west-7");

    decide(
        "Split", () -> browser.script("document.querySelector('dialog [type=checkbox]').click()"));
    browser.awaitText(".facts", "Split off");
    browser.script("document.querySelector('.facts a[href^=\"#/problems/\"]').click()");
    Browser.patiently()
        .until(
            () ->
                browser.count(".spread .cell.bad") == 1
                    && !browser.address().endsWith(id)
                    && !browser.text(".facts").contains("Split off"));
    decide(
        "Merge",
        () -> {
          assertThat(browser.count("dialog :checked")).isZero();
          browser.script("document.querySelector(`dialog [value='${arguments[0]}']`).click()", id);
          browser.awaitText(".plan", "makes one problem of 2 series");
        });
    browser.awaitText("h1", "Merged");
    browser.click("another problem");

    browser.awaitText("h1", "2 series of B on west");
    assertThat(browser.address()).endsWith(id);
    browser.leave();
    browser.open(server.url(), "decisions");
    browser.awaitText(
        "main", "Merge B, concurrency", "into 2 series of B on west", "from 2 series of B");
  }

  @Test
  void theFirstGoodBuildIsCalledTheStartOfARecovery() {
    IntFunction<Run> night =
        day ->
            Histories.day("mended", day, day < 8 || day == 14 ? 1 : 0.9)
                .label("branch", "mended")
                .build();
    server.store(IntStream.range(0, 14).mapToObj(night).toList());
    browser.open(server.url(), "problems/" + problems("mended").at("/0/id").asText());
    assertThat(browser.text(".facts")).doesNotContain("Recovery");

    server.store(List.of(night.apply(14)));

    browser.awaitText(".facts", "It has begun", "1 of 1 series");
    server.command("accept", "--scope", "cluster=mended", "--reason", "out of the others' way");
  }

  @Test
  void aLossThatArrivesWhileTheDialogIsOpenIsNotAccepted() {
    IntFunction<Run> night =
        day ->
            Histories.day("north", day, day < 8 ? 1 : day < 12 ? 0.9 : 0.5)
                .label("branch", "north")
                .build();
    server.store(IntStream.range(0, 12).mapToObj(night).toList());
    browser.open(server.url(), "incidents/" + problems("north").at("/0/incidents/0").asText());

    decide(
        "Accept",
        () -> {
          server.store(IntStream.range(12, 16).mapToObj(night).toList());
          assertThat(problems("north")).hasSize(2);
        });

    browser.awaitText(".decision", "Accept");
    assertThat(problems("north").findValuesAsText("state")).containsExactly("open", "accepted");
  }

  @Test
  void theOverviewLeadsWithWhatNobodyHasTakenUpAndCountsTheRest() {
    for (int n = 0; n < 12; n++) {
      server.store(sweep("many" + n, "M", 12, 0.2 + 0.02 * n));
    }
    String largest = problems("many0").at("/0/id").asText();
    server.command("acknowledge", "--problem", largest, "--reason", "mine");
    server.drain();
    int active = server.get("/api/v1/problems?state=open,acknowledged").get("problems").size();

    browser.open(server.url(), "");

    assertThat(browser.text(".sized a"))
        .startsWith("2 series of M on many1,")
        .doesNotContain("many0");
    assertThat(
            browser
                .text(".sized .size strong")
                .lines()
                .map(size -> Double.valueOf(size.replace("%", "")))
                .toList())
        .hasSize(10)
        .isSortedAccordingTo(Comparator.reverseOrder());
    browser.click("and " + (active - 10) + " more");
    browser.awaitText("main", "many0", "many11");
  }

  @Test
  void aProblemIsAssignedByKeyboardAndFoundByItsAssignee() {
    server.store(
        sweep("owned", "M", 12, 0.8).stream()
            .map(run -> run.edit().labels(Map.of("team", MARKUP, "branch", "owned")).build())
            .toList());
    browser.open(server.url(), "problems/" + problems("owned").at("/0/id").asText());

    browser.click("Assign");
    browser.press("mine", Keys.TAB, MARKUP, Keys.TAB, "PERF-7");
    browser.type("author", "tester", Keys.ENTER);

    browser.awaitText(".heading", "Team " + MARKUP, "Assigned to " + MARKUP, "Ticket PERF-7");
    assertThat(browser.count(".heading a[href='https://bugs.example.com/PERF-7']")).isOne();
    browser.open(server.url(), "problems?cluster=owned&assignee=-");
    browser.awaitText("main", "No problem matches.");
    browser.open(server.url(), "problems?ticket=PERF-7");
    browser.awaitText(".sized", "on owned", "Assigned to " + MARKUP);
    assertThat(browser.count("main img")).isZero();
    server.command("accept", "--scope", "cluster=owned", "--reason", "out of the other tests' way");
  }
}
