package dev.benchstream.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.client.ApiClient;
import dev.benchstream.demo.Demo;
import dev.benchstream.demo.Demos;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.server.Histories;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** The dashboard in a real browser, against a real server and broker. */
@Tag("external")
class DashboardTest {
  private static final String MARKUP = "<img src=x onerror=alert(1)><b>bold</b>";
  private static final Path EXAMPLE = Path.of("..", "examples", "baseline", "1");

  private static Browser browser;

  @TempDir Path folder;

  @BeforeAll
  static void startBrowser() {
    browser = new Browser();
  }

  @AfterAll
  static void stopBrowser() {
    browser.close();
  }

  @BeforeEach
  void startAfresh() {
    browser.leave();
    browser.setWidth(1400);
  }

  private static JsonNode openIncident(TestServer server, List<Run> runs) {
    server.store(runs);
    return server
        .awaitJson("/api/v1/incidents?state=open", page -> page.get("incidents").size() == 1)
        .at("/incidents/0");
  }

  @Test
  void aPublishedRunAppearsWithoutAReload() {
    try (TestServer server = TestServer.start(folder)) {
      browser.open(server.url(), "");
      browser.awaitText("main", "No runs yet", "benchstream publish", server.url().toString());
      browser.awaitText("#connection", "Live");

      assertThat(server.publish(EXAMPLE, "north").exit()).isZero();

      browser.awaitText(
          "tbody", "acme/Demo-8B_v1.5-FP8, concurrency 8", "north", "No baseline", "591.7");
      assertThat(browser.count("#sample[hidden]")).isOne();
      assertThat(browser.problems()).isEmpty();
    }
  }

  @Test
  void aLiveRunsPageBecomesItsResult() {
    try (TestServer server = TestServer.start(folder)) {
      Histories.arrive(server, "east-0");
      browser.open(server.url(), "runs/east-0");
      browser.awaitText("h1", "Live");
      browser.awaitText("#connection", "Live");

      Histories.sendWindow(server, "east-0", 7, false);
      browser.awaitText(".tiles", "700");
      Histories.sendWindow(server, "east-0", 8, true);
      server.awaitJson("/api/v1/live", live -> live.get("windows").isEmpty());
      server.store(List.of(Histories.day("east", 0, 1).build()));

      browser.awaitText("main", "No baseline", "Final statistics");
    }
  }

  @Test
  void anIncidentIsAcknowledgedWaivedAndAccepted() {
    try (TestServer server = TestServer.start(folder)) {
      browser.open(
          server.url(),
          "incidents/" + openIncident(server, Histories.stepDown("east", 4)).get("id").asText());
      browser.awaitText("main", "c11", "c12");

      browser.click("Acknowledge");
      browser.type("reason", "bisecting");
      browser.type("author", "tester", Keys.ENTER);
      browser.awaitText("h1", "Acknowledged");

      browser.click("Waive");
      browser.type("reason", "a fix is in review");
      browser.type("ticket", "T-1");
      browser.type("expires", "someday", Keys.ENTER);
      browser.awaitText("dialog .fault", "expires");
      browser.type("expires", "3d", Keys.ENTER);
      browser.awaitText("main", "a fix is in review", "ticket T-1");

      browser.click("Accept");
      browser.type("reason", "worth it", Keys.ENTER);
      browser.awaitText("h1", "Accepted");
      JsonNode decisions = server.get("/api/v1/decisions");
      assertThat(decisions.findValuesAsText("kind"))
          .containsExactly("accept", "waive", "acknowledge");
      assertThat(decisions.findValuesAsText("author")).containsOnly("tester");
    }
  }

  @Test
  void aRunIsExcludedAndTheDecisionRevoked() {
    try (TestServer server = TestServer.start(folder)) {
      server.store(Histories.stepDown("east", 0));
      browser.open(server.url(), "runs/east-11");

      browser.click("Exclude");
      browser.type("reason", "a noisy neighbour");
      browser.type("author", "tester", Keys.ENTER);
      browser.awaitText("h1", "Excluded");
      browser.click("Decisions");
      browser.click("Revoke");
      browser.type("reason", "it was sound", Keys.ENTER);

      browser.awaitText("main .badge", "Revoked");
      server.awaitJson("/api/v1/runs/east-11", run -> !run.get("excluded").asBoolean());
    }
  }

  @Test
  void markupInLabelsAndModelNamesStaysText() {
    try (TestServer server = TestServer.start(folder)) {
      JsonNode incident =
          openIncident(
              server,
              IntStream.range(0, 16)
                  .mapToObj(
                      day ->
                          Histories.day("east", day, day < 12 ? 1 : 0.85)
                              .model(MARKUP)
                              .label("commit", MARKUP + day)
                              .label("variant", MARKUP)
                              .build())
                  .toList());

      for (String view :
          List.of(
              "",
              "fleet",
              "incidents",
              "runs",
              "runs/east-3",
              "sweep",
              "series/" + incident.get("series").asText(),
              "incidents/" + incident.get("id").asText())) {
        browser.open(server.url(), view);
        browser.awaitText("main", MARKUP);
        assertThat(browser.count("main img, main b")).as(view).isZero();
      }
      assertThat(browser.problems()).isEmpty();
    }
  }

  @Test
  void withTokensThePageAsksForOneAndTheStreamStillWorks() throws IOException {
    String secret = "a-secret-that-only-reads-0123456789";
    Path tokens = Files.writeString(folder.resolve("tokens"), "viewer " + secret + " read\n");
    try (TestServer server = TestServer.start(folder.resolve("data"), "--tokens", tokens)) {
      browser.open(server.url(), "runs");
      browser.type("token", "wrong", Keys.ENTER);
      browser.awaitText("main", "That token is not known here");
      browser.type("token", secret, Keys.ENTER);
      browser.awaitText("main", "No run has been published yet");
      browser.click("Overview");
      browser.awaitText("pre", "BENCHSTREAM_TOKEN");
      browser.awaitText("#connection", "Live");

      server.store(Histories.stepDown("east", 0));

      browser.click("acme/Demo-8B");
      browser.awaitText("button:disabled", "Exclude");
      assertThat(browser.address()).doesNotContain(secret);
      browser.click("Sign out viewer");
      browser.awaitText("h1", "Sign in");
      assertThat(browser.script("return sessionStorage.length")).isEqualTo(0L);
    }
  }

  @Test
  void itSaysWhenItIsStaleAndReconnectsAfterARestart() {
    try (TestServer server = TestServer.start(folder)) {
      URI url = server.url();
      server.store(List.of(Histories.day("east", 0, 1).build()));
      browser.open(url, "runs");
      browser.awaitText("#connection", "Live");

      server.close();
      browser.awaitText("#stale:not([hidden])", "Reconnecting");
      assertThat(browser.text("tbody")).contains("east");
      server.restart("--port", url.getPort());
      browser.awaitText("#connection", "Live");
      server.store(List.of(Histories.day("west", 1, 1).build()));

      browser.awaitText("tbody", "west");
      assertThat(browser.count("#stale[hidden]")).isOne();
    }
  }

  @Test
  void filtersLiveInTheAddressAndMistakesAreExplained() {
    try (TestServer server = TestServer.start(folder)) {
      server.store(Histories.stepDown("east", 0));
      browser.open(server.url(), "runs");

      browser.type("label", "commit=c3", Keys.ENTER);
      Browser.patiently().until(() -> browser.count("tbody tr") == 1);
      assertThat(browser.address()).endsWith("#/runs?label=commit%3Dc3");

      browser.open(server.url(), "runs?verdict=splendid");
      browser.awaitText("main", "verdict must be one of", "Clear the filters");
      browser.open(server.url(), "sweep?slo=fast");
      browser.awaitText("main", "'fast' is not an SLO", "Pareto frontier");
      browser.open(server.url(), "incidents/absent");
      browser.awaitText("h1", "Not found");
    }
  }

  @Test
  void everyViewOfTheDemoDrawsCleanlyAndFitsAPhone() throws Exception {
    try (Demo demo = Demos.start(folder, TestServer.freshTopics())) {
      Demos.play(demo);
      URI url = demo.server().url();
      JsonNode incident =
          new ApiClient(url, null, null).get("/api/v1/incidents?state=open").at("/incidents/0");
      String problem =
          new ApiClient(url, null, null)
              .get("/api/v1/problems?state=open&model=acme/Demo-8B")
              .at("/problems/0/id")
              .asText();
      Map<String, Integer> chartsByView =
          new LinkedHashMap<>(
              Map.of(
                  "problems/" + problem,
                  2,
                  "sweep?model=acme/Demo-8B&slo=time_to_first_token.p95%3C300ms",
                  1,
                  "sweep?model=acme/Demo-8B&by=commit",
                  1,
                  "series/" + incident.get("series").asText(),
                  10,
                  "incidents/" + incident.get("id").asText(),
                  4,
                  "runs/" + incident.at("/first_bad/run").asText(),
                  9));
      List.of("", "problems", "jobs", "fleet", "incidents", "runs", "decisions")
          .forEach(view -> chartsByView.put(view, 0));
      browser.setWidth(390);

      chartsByView.forEach(
          (view, charts) -> {
            browser.open(url, view);
            Browser.patiently().alias(view).until(() -> browser.count("canvas") == charts);
            assertThat(browser.text("main"))
                .as(view)
                .doesNotContain("undefined", "NaN", "null", "[object", "could not");
            assertThat(browser.script("return document.documentElement.scrollWidth <= innerWidth"))
                .as(view)
                .isEqualTo(true);
          });
      browser.open(url, "problems/" + problem);
      browser.awaitText("main", "GPU utilisation went from", "Prompts over 2,000 tokens");
      browser.open(url, "compare?by=commit");
      browser.awaitText("main", "Clues and slices (8)", "GPU utilisation went from");
      browser.awaitText("#sample:not([hidden])", "Sample data");

      browser.open(url, "");
      browser.click("acme/Demo-8B, concurrency 16 on west");
      browser.awaitText("main", "The latest request ended");
      String progress = browser.text("progress + p");
      Browser.patiently().until(() -> !browser.text("progress + p").equals(progress));
      assertThat(browser.problems()).isEmpty();
    }
  }
}
