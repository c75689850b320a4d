package dev.benchstream.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.server.Histories;
import dev.benchstream.server.TestServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** Comparing, overlaying and correcting. The tests share a server, each with its own model. */
@Tag("external")
class ComparingTest {
  @TempDir static Path folder;
  private static Browser browser;
  private static TestServer server;

  @BeforeAll
  static void start() {
    server = TestServer.start(folder);
    browser = new Browser();
  }

  @AfterAll
  static void stop() {
    browser.close();
    server.close();
  }

  @BeforeEach
  void startAfresh() {
    browser.leave();
    browser.setWidth(1400);
  }

  private static Run run(String model, String cluster, int day, int load, double speed) {
    return Histories.day(cluster, day, speed)
        .id(String.join("-", model, cluster, "" + day, "" + load))
        .model(model)
        .concurrency(load)
        .label("release", "1." + day / 4)
        .build();
  }

  private static String seriesOf(String run) {
    return server.get("/api/v1/runs/" + run).get("series").asText();
  }

  private static void choose(String field, String value) {
    browser.awaitElement("select[name=" + field + "] option[value='" + value + "']");
    browser.script(
        "const menu = document.querySelector(`select[name=${arguments[0]}]`); menu.value = arguments[1]; menu.dispatchEvent(new Event('change', {bubbles: true}))",
        field,
        value);
  }

  private static void confirm() {
    browser.type("reason", "a typo");
    browser.type("author", "tester", Keys.ENTER);
  }

  @Test
  void theLatestReleasesAreComparedAndThenTwoClusters() {
    List<Run> runs = new ArrayList<>();
    for (int day = 0; day < 16; day++) {
      runs.add(run("<b>m", "east", day, 2, day < 12 ? 1 : 0.9));
      runs.add(run("<b>m", "east", day, 8, day < 12 ? 1 : 1.2));
      if (day < 12) {
        runs.add(run("<b>m", "west", day, 2, 2));
      }
    }
    server.store(runs);

    browser.open(server.url(), "compare?model=%3Cb%3Em");
    browser.awaitText("h1", "release=1.3 against release=1.2", "Regression");
    assertThat(browser.text("main"))
        .containsSubsequence(
            "Overall speed",
            "+3.",
            "95% interval",
            "Losses (1)",
            "<b>m, concurrency 2",
            "Gains (1)",
            "Missing from the candidate (1)",
            "on west");
    browser.setWidth(390);
    assertThat(browser.script("return document.documentElement.scrollWidth <= innerWidth"))
        .isEqualTo(true);
    assertThat(browser.problems()).isEmpty();

    choose("candidate", "release=1.2");
    browser.awaitText("[role=alert].fault", "share runs");
    choose("baseline", "release=1.1");
    browser.awaitText("main", "release=1.2 against release=1.1", "within noise", "Unchanged (3)");

    choose("by", "cluster");
    choose("candidate", "cluster=west");
    choose("baseline", "cluster=east");
    browser.awaitText(
        "main", "cluster=west against cluster=east", "Gains (1)", "Missing from the candidate (1)");
  }

  @Test
  void aSeriesIsOverlaidWithTheOneThatItReplaced() {
    server.store(
        IntStream.range(0, 12)
            .mapToObj(day -> run("moved", "lab", day, day < 6 ? 64 : 256, day < 6 ? 1 : 3))
            .toList());
    browser.open(server.url(), "series/" + seriesOf("moved-lab-11-256"));

    browser.script("document.querySelector('.siblings input').focus()");
    browser.press(Keys.SPACE);

    browser.awaitText(".legend", "concurrency 256", "concurrency 64");
    assertThat(browser.address()).endsWith("?with=" + seriesOf("moved-lab-0-64"));
    choose("scale", "relative");
    browser.awaitText("main", "% of each one's first runs");
    browser.awaitElement(".chart canvas");
    browser.script("document.querySelector('.chart').focus()");
    browser.press(Keys.HOME);
    browser.awaitText(".tooltip:not([hidden])", "concurrency 64", "commit c0", "%)");
    browser.click("Remove the overlay");
    browser.awaitText(".legend", "Baseline");
    assertThat(browser.problems()).isEmpty();
  }

  @Test
  void aSeriesIsPinnedToAReleaseOrARun() {
    server.store(IntStream.range(0, 8).mapToObj(day -> run("pinned", "lab", day, 8, 1)).toList());
    String series = seriesOf("pinned-lab-0-8");

    browser.open(server.url(), "series/" + series);
    browser.click("Pin");
    confirm();
    browser.awaitText("h1", "Pinned");
    browser.open(server.url(), "runs/pinned-lab-2-8");
    browser.click("Pin");
    browser.type("tolerance_percent", "2.5");
    confirm();

    JsonNode pins =
        server
            .awaitJson("/api/v1/series/" + series, one -> one.get("decisions").size() == 2)
            .get("decisions");
    assertThat(pins.at("/0/action").toString()).contains("[\"pinned-lab-2-8\"]", "2.5");
    assertThat(pins.at("/1/action/runs")).hasSize(4);
  }

  @Test
  void aRunIsRelabelledAndAClusterWithdrawnAndRestored() {
    server.store(IntStream.range(0, 3).mapToObj(day -> run("typo", "eats", day, 8, 1)).toList());

    browser.open(server.url(), "runs/typo-eats-0-8");
    browser.click("Relabel");
    browser.type("cluster", "lab");
    browser.type("labels", "H100");
    confirm();
    browser.awaitText("dialog .fault", "not a label");
    browser.type("labels", "gpu=H100", Keys.ENTER);
    browser.awaitText(
        "main", "typo, concurrency 8 on lab", "Relabel a run to the cluster lab setting gpu=H100");

    browser.open(server.url(), "runs/typo-eats-1-8");
    browser.click("Withdraw");
    choose("scope", "cluster=eats");
    confirm();
    browser.awaitText(".decision", "Withdraw 2 runs with cluster=eats");
    assertThat(server.get("/api/v1/runs?cluster=eats").get("runs")).isEmpty();

    browser.click("Revoke");
    confirm();
    server.awaitJson("/api/v1/runs?cluster=eats", page -> page.get("runs").size() == 2);
    assertThat(browser.problems()).isEmpty();
  }
}
