package dev.benchstream.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.server.Histories;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** Comparing, overlaying and correcting. The tests share a server, each with its own model. */
class ComparingTest extends ViewFixture {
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
        "const menu = document.querySelector(`select[name=${arguments[0]}]`); menu.value = arguments[1]; for (const type of ['input', 'change']) menu.dispatchEvent(new Event(type, {bubbles: true}))",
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
            "+4.",
            "95% interval",
            "Missing from the candidate (1)",
            "on west aiperf",
            "Losses (1)",
            "<b>m, concurrency 2",
            "Gains (1)");
    assertThat(browser.text(".heading")).contains("lacks 1 workload");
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
  void aRerunOfAnOldReleaseLeavesTheSidesAloneAndTheAddressNamesThem() {
    server.store(
        IntStream.range(0, 9)
            .mapToObj(
                day ->
                    Histories.day("sides", day, 1)
                        .model("sides")
                        .label("image", day < 4 || day == 8 ? "old,a" : "new")
                        .build())
            .toList());

    browser.open(server.url(), "compare?by=image");
    browser.awaitText("h1", "image=new against image=old");
    assertThat(browser.address()).contains("baseline=image%3Dold", "candidate=image%3Dnew");

    browser.script("navigator.clipboard.writeText = async (text) => window.copied = text");
    browser.click("Copy as Markdown");
    Browser.patiently().until(() -> browser.script("return window.copied") != null);
    assertThat((String) browser.script("return copied"))
        .startsWith("## ")
        .contains("Verdict: pass");

    browser.click("Swap sides");
    browser.awaitText("h1", "against image=new");
    browser.script(
        "const from = document.querySelector('[name=since]'); from.value = '2027-01-01'; from.form.requestSubmit()");
    browser.awaitText(".fault", "matches no run");
  }

  @Test
  void everySiblingCanBeReached() {
    server.store(IntStream.range(1, 31).mapToObj(load -> run("wide", "lab", 0, load, 1)).toList());
    browser.open(server.url(), "series/" + seriesOf("wide-lab-0-1"));

    browser.script("document.querySelector('summary').click()");

    browser.awaitText("details", "9 more", "concurrency 30");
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
    browser.type("labels", "gpu=H100, release=2,3", Keys.ENTER);
    browser.awaitText(
        "main",
        "typo, concurrency 8 on lab",
        "Relabel a run of typo, concurrency 8, 512/32 tokens on eats, published with release=1.0 to the cluster lab",
        "release=2,3");

    browser.open(server.url(), "runs/typo-eats-1-8");
    browser.click("Withdraw");
    browser.awaitText(".plan", "withdraws 1 run of 1 series");
    choose("scope", "cluster=eats");
    browser.awaitText(".plan", "withdraws 2 runs of 1 series");
    confirm();
    browser.awaitText(".decision", "Withdraw 2 runs with cluster=eats");
    assertThat(server.get("/api/v1/runs?cluster=eats").get("runs")).isEmpty();

    assertThat(browser.problems()).allMatch(line -> line.contains("runs/typo-eats-1-8"));

    browser.open(server.url(), "runs/typo-eats-2-8");
    browser.awaitText("main", "no longer listed", "Withdraw 2 runs");
    browser.click("Revoke");
    confirm();
    browser.awaitText("main", "Final statistics");
    browser.open(server.url(), "decisions");
    browser.awaitText(".decision", "Revoke “Withdraw 2 runs with cluster=eats");
  }
}
