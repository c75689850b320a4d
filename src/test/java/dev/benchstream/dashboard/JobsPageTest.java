package dev.benchstream.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.worker.Team;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** A search, watched and steered from the browser. */
@Tag("external")
class JobsPageTest {
  @TempDir Path folder;

  @Test
  void aJobIsCancelledAndStartedAndItsSearchIsDrawnAsItGoes() throws IOException {
    try (Team team = new Team(folder, "");
        Browser browser = new Browser()) {
      List<String> commits = team.commit("fast", "slow", "slow");
      browser.open(team.server.url(), "jobs");
      browser.awaitText("main", "No job has been wanted", "No worker is alive");
      team.slowNight(commits.get(2));
      browser.awaitText("main", "Rerun of", "No worker can run it");

      browser.click("Cancel the job");
      browser.type("author", "<b>tester</b>", Keys.ENTER);
      browser.awaitText("main", "Cancelled by <b>tester</b>.");
      browser.open(
          team.server.url(),
          "problems/" + team.server.get("/api/v1/problems").at("/problems/0/id").asText());
      browser.click("Search");
      browser.type("author", Keys.ENTER);
      browser.awaitText("main", "Search of", "asked for by");
      team.worker("n2", "");

      browser.awaitText("main", "The culprit is", "Be slow, by ci", "A run of the culprit");
      assertThat(browser.count(".chart[aria-label*='each run of the search'] canvas")).isEqualTo(1);
      browser.open(team.server.url(), "jobs");
      browser.awaitText("main", "n2", "Idle", "Runs made");
      assertThat(browser.problems()).isEmpty();
    }
  }
}
