package dev.benchstream.cli.judge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.api.OpenApi;
import dev.benchstream.cli.Cli;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.server.Histories;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompareStoredTest {
  private static TestServer server;

  @TempDir Path folder;

  private static void add(List<Run> runs, String cluster, int day, int load, double speed) {
    runs.add(
        Histories.day(cluster, day, speed)
            .id(cluster + "-" + day + "-" + load)
            .concurrency(load)
            .label("release", "1." + day / 6)
            .label("commit", Ids.of("day " + day))
            .label("gpu", cluster.equals("east") ? "H100" : "B200")
            .build());
  }

  /** In release 1.2 east loses 4% at one load and gains 10% at another, and west drops a load. */
  @BeforeAll
  static void threeReleasesOnTwoClusters(@TempDir Path data) {
    List<Run> runs = new ArrayList<>();
    for (int day = 0; day < 18; day++) {
      add(runs, "east", day, 2, day < 12 ? 1 : 0.96);
      add(runs, "east", day, 8, day < 12 ? 1 : 1.1);
      add(runs, "west", day, 2, 2);
      if (day < 12) {
        add(runs, "west", day, 8, 2);
      }
    }
    runs.add(
        Histories.day("east", 7, 0.5)
            .id("proposed")
            .label("gpu", "H100")
            .label("release", "1.1")
            .label("pr", "7")
            .build());
    Random random = new Random(3);
    for (int day = 0; day < 30; day++) {
      boolean slow = day == 29 || (day < 28 && random.nextInt(3) == 0);
      runs.add(Histories.day("moody", day, slow ? 0.9 : 1).build());
    }
    server = TestServer.start(data);
    server.store(runs);
    server.drain();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private static Cli compare(String baseline, String candidate, Object... flags) {
    return server.command(
        Stream.concat(
                Stream.of("compare", "--baseline", baseline, "--candidate", candidate),
                Stream.of(flags))
            .toArray());
  }

  private static List<String> points(JsonNode report) {
    return report
        .get("points")
        .valueStream()
        .map(
            point ->
                point.at("/series/cluster").asText()
                    + " "
                    + point.at("/series/identity/concurrency").asText()
                    + " "
                    + point.get("verdict").asText())
        .toList();
  }

  @Test
  void releasesAreComparedWithinEachCluster() throws IOException {
    Cli same = compare("release=1.0", "release=1.1", "--json");
    Cli changed = compare("release=1.1", "release=1.2", "--json");

    assertThat(same.exit()).as(same.err()).isZero();
    assertThat(same.json().at("/overall/speed/direction").asText()).isEqualTo("same");
    assertThat(same.json().at("/notes/0").asText())
        .isEqualTo("Left out of the candidate: 1 run of a pull request.");
    assertThat(changed.exit()).isEqualTo(1);
    new OpenApi(server).check("CompareReport", changed.json());
    assertThat(points(changed.json()))
        .containsExactlyInAnyOrder("east 2 regression", "east 8 improved", "west 2 pass");
    assertThat(changed.json().at("/missing/0/series/cluster").asText()).isEqualTo("west");
    assertThat(changed.json().at("/overall/speed/change_percent").asDouble())
        .isCloseTo(100 * (Math.cbrt(0.96 * 1.1) - 1), within(0.4));
    assertThat(compare("release=1.1", "release=1.2", "--scope", "cluster=west").exit())
        .isEqualTo(3);
    assertThat(
            compare("release=1.1", "release=1.2", "--scope", "cluster=west", "--allow-missing")
                .exit())
        .isZero();
  }

  @Test
  void learnedNoiseSettlesWhatOneFileASideCouldNot() {
    JsonNode runs = compare("east-11-2", "east-12-2", "--json").json();
    JsonNode commits =
        compare(
                "commit=" + Ids.of("day 11").substring(0, 7),
                "commit=" + Ids.of("day 12"),
                "--json")
            .json();

    assertThat(points(runs)).containsExactly("east 2 regression");
    assertThat(runs.at("/points/0/comparisons/0/noise_percent").asDouble()).isLessThan(0.7);
    assertThat(points(commits)).contains("east 2 regression", "west 2 pass");
  }

  @Test
  void aSeriesKnownSlowModeIsNoRegression() {
    assertThat(compare("moody-28", "moody-29", "--json").json().get("verdict").asText())
        .isIn("pass", "suspect");
  }

  @Test
  void clustersAndGpusAreComparedWhenTheSidesNameThem() {
    assertThat(compare("cluster=east", "cluster=west").out())
        .contains("no_baseline", "gpu: H100 -> B200 (--ignore FIELD");

    JsonNode report =
        compare("cluster=east,gpu=H100", "cluster=west,gpu=B200", "--until", "2026-01-12", "--json")
            .json();

    assertThat(points(report)).containsExactly("west 2 improved", "west 8 improved");
    assertThat(report.at("/overall/speed/change_percent").asDouble()).isCloseTo(100, within(0.5));
  }

  @Test
  void theMarkdownIsASignOff() throws IOException {
    Path file = folder.resolve("sign-off.md");

    Cli done = compare("release=1.1", "release=1.2", "--markdown", file);

    assertThat(Files.readString(file))
        .startsWith("## release=1.2 against release=1.1: regression\n")
        .containsSubsequence(
            "Overall speed +",
            "### Losses (1)",
            "concurrency 2",
            "% worse",
            "### Gains (1)",
            "### Missing from the candidate (1)",
            "| west |",
            "### Unchanged (1)");
    assertThat(done.out()).contains("Losses (1)", "95% interval").doesNotContain("###");
  }

  @Test
  void whatCannotBeComparedIsRefused() {
    assertThat(compare("release=1.1", "release=9").err())
        .contains("the candidate", "release=9", "matches no run");
    assertThat(compare("release=1.1", "cluster=east").err()).contains("share runs");
    assertThat(compare("release=1.0", "release=1.1", "--model", "other").err())
        .contains("flags for files");
    assertThat(server.command("compare", "--baseline", "release=1.1").err()).contains("needs both");
    assertThat(server.command("compare", "a", "b").exit()).isEqualTo(2);
  }
}
