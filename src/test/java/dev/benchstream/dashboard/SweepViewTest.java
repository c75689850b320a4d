package dev.benchstream.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.schemas.run.Run;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** What the sweep view makes of awkward data. */
class SweepViewTest extends ViewFixture {
  @Test
  void aSweepKeepsBuildsApartAndTakesAnSloAsTheTableNamesIt() {
    List<Run> runs = new ArrayList<>();
    IntStream.of(4, 8, 16, 32, 64).forEach(load -> runs.add(point("two", 0, load, 1).build()));
    IntStream.of(4, 8, 16).forEach(load -> runs.add(point("two", 1, load, 0.5).build()));
    server.store(runs);
    open("sweep?model=two");

    browser.type("slo", "TTFT p95<1,200ms", Keys.ENTER);

    browser.awaitText(".halves > :nth-child(1) .answer", "64");
    assertThat(browser.count(".halves > :nth-child(1) tbody tr")).isEqualTo(5);
    assertThat(browser.text(".halves > :nth-child(2)")).contains("commit=c1").doesNotContain("Met");

    open("sweep?model=two&by=commit");
    browser.awaitElement("select[name=build]");
    browser.script("document.querySelectorAll('[name=build]')[1].focus()");
    browser.press(Keys.ARROW_UP);
    Browser.patiently().until(() -> browser.count(".halves > *") == 1);
    assertThat(browser.script("return document.activeElement.previousSibling.textContent"))
        .isEqualTo("Against");
  }

  @Test
  void aSweepKeepsItsModelWhileOthersReportAndPartsBuildsThatHaveNoCommit() {
    Instant now = Instant.now();
    List<Run> runs = new ArrayList<>();
    for (int load : List.of(4, 8, 16)) {
      Run run = point("kept", 0, load, 1).at(now.minusSeconds(load)).build();
      runs.add(run.edit().labels(Map.of("gpus", "1", "build", load < 16 ? "b2" : "b1")).build());
    }
    server.store(runs);
    open("sweep");
    browser.awaitText("h2", "frontier of kept", "build=b1", "build=b2");
    assertThat(browser.address()).endsWith("sweep?model=kept");

    browser.type("slo", "Tokens/s/user>190, TTFT p95<2s", Keys.ENTER);

    browser.awaitText("tbody td:nth-child(2)", "Met", "Broken");
    assertThat(browser.count(".fault")).isZero();
  }

  @Test
  void aSweepLeavesPullRequestsOutOfARelease() {
    server.store(
        days(
            3,
            day ->
                (day == 0 ? point("prs", day, 8, 1) : point("prs", day, 8, 0.5).label("pr", "7"))
                    .label("release", "1")));
    open("sweep?model=prs&by=release");

    browser.awaitText("tbody", "800");
  }

  @Test
  void aSweepAlwaysShowsItsBestCurvesAndSearchesTheOthers() {
    server.store(
        days(14, day -> point("many", day, 8, 1 + day / 10.0).label("variant", "v" + (10 + day))));
    open("sweep?model=many");
    browser.awaitText("main", "12 of 14 curves", "variant=v23");

    browser.type("q", "v22", Keys.ENTER);

    browser.awaitText("main", "2 of 14 curves", "variant=v22", "variant=v23");
  }
}
