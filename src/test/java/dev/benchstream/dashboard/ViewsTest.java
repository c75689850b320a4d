package dev.benchstream.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.schemas.SimulatedPool;
import dev.benchstream.server.Histories;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** What the views of the fleet, series, runs and nodes make of awkward data. */
class ViewsTest extends ViewFixture {
  private static String incidentOn(String cluster, String field) {
    return server
        .awaitJson(
            "/api/v1/incidents?state=open&cluster=" + cluster,
            page -> page.get("incidents").size() == 1)
        .at("/incidents/0/" + field)
        .asText();
  }

  private static void decide(String button) {
    browser.click(button);
    browser.type("reason", "a noisy neighbour");
    browser.type("author", "tester", Keys.ENTER);
  }

  @Test
  void aMenuWaitsForTheKeysToPauseAndGoingBackAppliesNoSearch() {
    server.store(days(3, day -> Histories.day("typed", day, 1)));
    open("runs?cluster=typed");
    Object before = browser.script("return history.length");
    browser.script("document.querySelector('[name=verdict]').focus()");

    browser.press(Keys.ARROW_DOWN, Keys.ARROW_DOWN, Keys.ARROW_DOWN);

    Browser.patiently().until(() -> browser.address().endsWith("verdict=waived"));
    assertThat(browser.script("return history.length - 1")).isEqualTo(before);
    browser.awaitText("main", "No run matches");
    browser.type("label", "c1");
    browser.script("history.back()");
    browser.awaitText(".heading", "3 runs");
    assertThat(browser.address()).endsWith("cluster=typed");
  }

  @Test
  void theFleetCountsEveryStateAndKeepsABadClusterInSight() {
    Instant now = Instant.now().minusSeconds(60);
    for (int n = 0; n < 10; n++) {
      String cluster = "wide" + n;
      double loss = n == 9 ? 0.8 : 1;
      server.store(
          days(
              n == 9 ? 16 : 1,
              day ->
                  Histories.day(cluster, day, day < 12 ? 1 : loss)
                      .model("W-8B")
                      .at(now.minus(Duration.ofDays(15 - day)))));
    }
    server.store(List.of(point("W-8B", 0, 128, 1).cluster("wide9").build()));
    incidentOn("wide9", "id");

    open("fleet?q=W-8B&health=regressed");

    browser.awaitText("th:nth-child(2)", "wide9", "1 of 2 regressed");
    assertThat(
            browser.script(
                "const s = document.querySelector('.scroll'); s.scrollLeft = 999;"
                    + " return s.scrollLeft > 0 && s.querySelector('td').getBoundingClientRect().left >= 0"))
        .isEqualTo(true);
  }

  @Test
  void aSeriesMarksTheChangeAtItsOnsetWorksByKeyboardAndShowsItsRetirement() {
    server.store(
        days(
            27,
            day -> Histories.day("keys", day, day < 24 ? 1 : 0.8).label("driver", "d" + day / 3)));
    String series = "series/" + incidentOn("keys", "series");
    open(series);
    browser.awaitText("tbody", "driver: d7 → d8");

    browser.awaitElement(".chart canvas");
    browser.script("document.querySelector('.chart').focus()");
    browser.press(Keys.END, Keys.ARROW_LEFT, Keys.ARROW_LEFT);
    browser.awaitText(".tooltip:not([hidden])", "commit c24", "driver: d7 → d8");
    browser.press(Keys.ENTER);
    Browser.patiently().until(() -> browser.address().endsWith("runs/keys-24"));

    open(series);
    decide("Retire");
    browser.awaitText("h1", "Retired");
    open("decisions");
    browser.awaitText("main", "Retire acme/Demo-8B, concurrency 8, 512/32 tokens on keys");
  }

  @Test
  void aTimeAxisNamesTheRightDaysWhenNightlyRunsStartAMillisecondApart() {
    Instant first = Instant.parse("2026-03-10T02:00:00Z");
    server.store(
        days(
            6,
            day ->
                Histories.day("axis", day, 1)
                    .at(first.plus(Duration.ofDays(day)).plusMillis(day / 5))));
    String series =
        server
            .awaitJson("/api/v1/runs?cluster=axis", runs -> runs.get("runs").size() == 6)
            .at("/runs/0/series")
            .asText();
    open("decisions");
    browser.awaitText("h1", "Decisions");
    browser.script(
        """
        window.drawn = new Set();
        const canvas = CanvasRenderingContext2D.prototype, fill = canvas.fillText;
        canvas.fillText = function (text, ...at) { drawn.add(text); fill.call(this, text, ...at) };
        location.hash = "#/series/" + arguments[0];
        """,
        series);

    Browser.patiently()
        .untilAsserted(
            () ->
                assertThat((String) browser.script("return [...drawn].join()"))
                    .contains("Mar")
                    .doesNotContain("9 Mar", ":59"));
  }

  @Test
  void theFleetForgetsAnAcceptedLossAndFollowsItsFilters() {
    // Recent, or the cells would only say that they are silent.
    Instant now = Instant.now().minusSeconds(60);
    for (String cluster : List.of("fleet1", "fleet2", "fleet3")) {
      double loss = cluster.equals("fleet1") ? 0.8 : 1;
      server.store(
          days(
              16,
              day ->
                  Histories.day(cluster, day, day < 12 ? 1 : loss)
                      .model("F-8B")
                      .at(now.minus(Duration.ofDays(15 - day)))));
    }
    server.store(List.of(point("F-8B", 0, 128, 1).cluster("fleet1").build()));
    open("incidents/" + incidentOn("fleet1", "id"));
    decide("Accept");
    browser.awaitText("h1", "Accepted");

    open("fleet?q=F-8B+concurrency+8&cluster=fleet1");
    browser.awaitText("thead", "0 of 1 regressed");
    assertThat(browser.count(".cell")).isOne();
    Browser.patiently()
        .untilAsserted(
            () -> assertThat(browser.text(".cell")).contains("Steady").doesNotContain("%"));

    browser.setWidth(390);
    open("fleet?q=F-8B+concurrency+8");
    browser.awaitText(".cell", "fleet3", "Output throughput");
    assertThat(
            browser.script(
                "const s = document.querySelector('.scroll'); return s.scrollWidth <= s.clientWidth"))
        .isEqualTo(true);
  }

  @Test
  void runsAreFoundByDayAndCommitAndNoFilterIsHiddenOrLost() {
    server.store(days(60, day -> Histories.day("days", day, 1).label("team", "a")));
    open("runs?cluster=days&label=team%3Da&label=commit%3Dc3&since=2026-01-02T00:01:00Z");
    browser.awaitText("tbody", "c3", "Jan 2026");
    browser.script(
        "const to = document.querySelector('[name=until]'); to.value = '2026-01-02'; to.form.requestSubmit()");
    browser.awaitText("main", "No run matches");
    assertThat(browser.address()).contains("team%3Da", "commit%3Dc3", "since=2026-01-02T00%3A01");

    open("runs?cluster=days");
    browser.awaitText("main", "60 runs");
    browser.click("Next page");
    Browser.patiently().until(() -> browser.count("tbody tr") == 10);
    browser.click("Previous page");
    Browser.patiently().until(() -> browser.count("tbody tr") == 50);

    browser.type("label", "c59");
    browser.click("Next page");
    Browser.patiently().until(() -> browser.count("tbody tr") == 1);
    assertThat(browser.address()).endsWith("label=commit%3Dc59");

    open("runs?cluster=days&label=commit%3Dc1&label=commit%3Dc2");
    browser.awaitText(".heading", "2 runs");
    server.command("withdraw", "days-1", "--reason", "by someone else");
    // Well before the page would load again by itself.
    Browser.patiently().atMost(Duration.ofSeconds(30)).until(() -> browser.count("tbody tr") == 1);

    browser.type("label", "no such=label", Keys.ENTER);
    browser.awaitText(".fault", "label name");
    assertThat(browser.count("form.filters")).isOne();
  }

  @Test
  void aLongClusterNameLeavesTheDatesInSightAndADownloadForgetsItsFailure() {
    String cluster = "cluster-" + "x".repeat(100);
    server.store(List.of(Histories.day(cluster, 0, 1).build()));
    open("runs?cluster=" + cluster);
    assertThat(
            browser.script(
                "const s = document.querySelector('.scroll'); return s.scrollWidth <= s.clientWidth"))
        .isEqualTo(true);

    browser.script(
        "const send = fetch; let once = true; HTMLAnchorElement.prototype.click = () => {};"
            + " fetch = (url, how) => url.includes('.csv') && once && !(once = false) ? Promise.reject() : send(url, how)");
    browser.click("Download CSV");
    browser.awaitText(".heading", "failed");
    browser.click("Download CSV");

    Browser.patiently().until(() -> browser.text(".heading button").equals("Download CSV"));
  }

  @Test
  void aDecisionCannotBeCancelledOnceSentAndAnExcludedRunSaysWhoAndWhy() {
    server.store(Histories.stepDown("gone", 6));
    open("incidents/" + incidentOn("gone", "id"));
    browser.click("Exclude first bad run");
    browser.awaitText("dialog", "on gone");
    browser.script(
        "const send = fetch; fetch = (url, how) => how.method ? new Promise(go => window.letGo = go).then(() => send(url, how)) : send(url, how)");
    browser.type("reason", "a noisy neighbour");
    browser.type("author", "tester", Keys.ENTER);
    browser.awaitText("dialog button:disabled", "Cancel");
    browser.script("letGo()");
    server.awaitJson("/api/v1/runs/gone-12", run -> run.get("excluded").asBoolean());

    open("runs/gone-12");
    browser.awaitText("main", "Excluded", "tester", "a noisy neighbour");
  }

  @Test
  void aSupersededIncidentSaysWhyAndErrorsMoveByPoints() {
    server.store(
        days(
            13,
            day ->
                Histories.day("errors", day, 1)
                    .requests(day < 12 ? 800 : 550, day < 12 ? 200 : 450)));
    open("incidents/" + incidentOn("errors", "id"));
    browser.awaitText("tbody", "+25.0\u00a0points");

    decide("Exclude first bad run");

    browser.awaitText("main", "Why it is superseded", "tester excluded", "No other incident");
  }

  @Test
  void anEndedRunThatResumesIsLiveAgainAndOutlastsARestart() {
    server.store(List.of(Histories.day("resumed", 0, 1).build()));
    open("runs/resumed-0");
    browser.awaitText("#connection", "Live");
    Histories.arrive(server, "resumed-0");
    browser.awaitText("h1", "Live");
    browser.awaitText(".chart", "do not give this figure");
    browser.awaitText("main", "In flight", "still open");

    Histories.arrive(server, "unstored");
    open("runs/unstored");
    browser.awaitText("h1", "Live");
    int port = server.url().getPort();
    server.close();
    browser.awaitText("#stale:not([hidden])", "Reconnecting");
    server.restart("--port", port);
    browser.awaitText("#connection", "Live");
    Browser.patiently()
        .until(() -> browser.problems().stream().anyMatch(line -> line.contains("runs/unstored")));
    assertThat(browser.text("h1")).contains("Live");

    Histories.sendStall(server, "unstored");
    browser.awaitText("main", "Stalled");
  }

  @Test
  void aSlowNodeComesFirstLeadsToItsProblemAndCanBeRetired() {
    server.store(
        new SimulatedPool(1, 6, 0.03)
            .on("pool")
            .nights(0, 26, (model, night, node) -> node == 3 && night >= 15 ? 0.88 : 1));
    server.awaitJson("/api/v1/nodes?cluster=pool", page -> page.at("/nodes/0/problem").isTextual());
    open("nodes?cluster=pool");
    browser.awaitText("tbody tr", "n3", "Slow");
    Browser.patiently().until(() -> browser.count(".chart canvas") == 6);
    browser.click("Open");
    browser.awaitText("main", "node n3 on pool");
    open("nodes?cluster=pool&node=n3");
    decide("Retire");
    browser.awaitText("tbody tr", "Retired");
    open("decisions");
    browser.awaitText("main", "Retire node n3 on pool");
  }
}
