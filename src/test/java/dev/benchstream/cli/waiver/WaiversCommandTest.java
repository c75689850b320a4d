package dev.benchstream.cli.waiver;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.api.OpenApi;
import dev.benchstream.cli.Cli;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.server.Histories;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The tests share a server, and each has clusters and files of its own. */
class WaiversCommandTest {
  private static final String TEST = "perf/test_perf.py::test_perf[t5-bs:8-len:60,20]";

  @TempDir static Path folder;
  private static TestServer server;

  @BeforeAll
  static void start() {
    Duration back = Duration.between(Instant.now(), TestRuns.DAY_ZERO.plus(Duration.ofDays(16)));
    server = TestServer.start(folder.resolve("data"), Clock.offset(Clock.systemUTC(), back));
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private static String entry(String scope, String bound, String expires) {
    return "  - {scope: '%s', bound_percent: %s, ticket: PERF-7, expires: %s, reason: in review}\n"
        .formatted(scope, bound, expires);
  }

  private static Cli apply(String name, String text, String... flags) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, name.endsWith("named.yaml") ? text : "name: " + name + "\n" + text);
    return server.command(
        Stream.concat(Stream.of("waivers", "apply", file), Stream.of(flags)).toArray());
  }

  private static boolean isWaived(String cluster) {
    server.drain();
    return !server
        .get("/api/v1/incidents?cluster=" + cluster)
        .get("incidents")
        .get(0)
        .get("waiver")
        .isNull();
  }

  private static List<String> statuses(String file, String... flags) {
    return server
        .command(Stream.concat(Stream.of("waivers", "--json"), Stream.of(flags)).toArray())
        .json()
        .get("waivers")
        .valueStream()
        .filter(row -> row.at("/waiver/file").asText().equals(file))
        .map(row -> row.at("/waiver/scope/cluster").asText() + " " + row.get("status").asText())
        .toList();
  }

  @Test
  void theServerAgreesWithEachFileInOneRecordAndOnlyOnce() throws IOException {
    server.store(Histories.stepDown("east", 4));
    String two =
        "waivers:\n"
            + entry("cluster=east", "30%", "2026-03-01")
            + entry("cluster=later", "5", "2026-03-01");
    int records = server.read(Topic.DECISIONS).size();

    assertThat(apply("a", two, "--dry-run").out())
        .contains("Would add 2, revoke 0 and leave 0.", "matches no series yet");
    assertThat(isWaived("east")).isFalse();
    assertThat(apply("a", two).out()).contains("Added 2");
    assertThat(apply("a", two).out()).contains("Added 0, revoked 0 and left 2.");
    assertThat(apply("b", "waivers: []").out()).contains("revoked 0");
    assertThat(isWaived("east")).isTrue();
    assertThat(server.read(Topic.DECISIONS)).hasSize(records + 1);

    assertThat(apply("a", two.replace("30%", "2")).out())
        .contains("Added 1, revoked 1 and left 1.", "past its bound");
    assertThat(isWaived("east")).isFalse();
    JsonNode again = apply("a", two, "--json").json();
    assertThat(isWaived("east")).isTrue();
    new OpenApi(server).check("WaiverPlan", again);

    server.command("revoke", again.at("/added/0/id").asText(), "--reason", "by hand");
    assertThat(apply("a", two).out()).contains("Added 1, revoked 0 and left 1.");
    assertThat(apply("a", "waivers: []").out()).contains("revoked 2");
    assertThat(isWaived("east")).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "cluster=x|1,5|2026-03-01|bad:4",
        "cluster=x|0|2026-03-01|bad:4: waivers.1.bound_percent",
        "cluster=x|5|7d|'7d' is not a date",
        "cluster=x|5|2031-01-01|within a year",
        "clustre=x|5|2026-03-01|no series has the field clustre",
        "''|5|2026-03-01|scope"
      })
  void aBadFileChangesNothing(String scope, String bound, String expires, String message)
      throws IOException {
    Cli done =
        apply(
            "bad",
            "waivers:\n" + entry("cluster=good", "5", "2026-03-01") + entry(scope, bound, expires));

    assertThat(done.exit()).isEqualTo(2);
    assertThat(done.err()).contains(message);
    assertThat(statuses("bad", "--all")).isEmpty();
  }

  @Test
  void aNoBreakSpaceIsNamedAtItsLine() throws IOException {
    assertThat(apply("pasted", "waivers:\n  - ticket:\u00a0P-1\n    reason: why\n").err())
        .contains("pasted:3: not valid YAML: a no-break space");
  }

  @Test
  void anEmptyFileRevokesNothing() throws IOException {
    assertThat(apply("empty", "").err()).contains("to revoke all, write waivers: []");
  }

  @Test
  void theListSaysWhichWaiversNeedALook() throws IOException {
    server.store(Histories.stepDown("slow", 4));
    server.store(Histories.stepDown("mended", 0));
    server.store(Histories.stepDown("idle", 0));
    Cli done =
        apply(
            "list",
            "waivers:\n"
                + entry("cluster=slow", "30", "2026-03-01")
                + entry("cluster=slo*", "30", "2026-01-20")
                + entry("cluster=mended", "30", "2026-03-02")
                + entry("cluster=idle", "30", "2026-03-03")
                + entry("cluster=gone", "30", "2026-03-04")
                + entry("cluster=old", "30", "2025-01-01"));
    server.store(List.of(Histories.day("mended", 17, 1).build()));
    server.drain();

    assertThat(done.out()).contains("Added 5", "it has expired");
    assertThat(statuses("list"))
        .containsExactly("slo* expiring", "mended unneeded", "gone unmatched");
    assertThat(statuses("list", "--all")).contains("slow needed", "idle untested");
    new OpenApi(server).check("WaiverPage", server.get("/api/v1/waivers"));
    String cursor = server.get("/api/v1/waivers?limit=1").get("next").asText();
    assertThat(server.get("/api/v1/waivers?limit=1&cursor=" + cursor).at("/waivers/0"))
        .isEqualTo(server.get("/api/v1/waivers").at("/waivers/1"));
  }

  @Test
  void aSkippedTestRunsAgainUnderItsWaiverAndKeepsItsHistory() throws IOException {
    server.store(Histories.stepDown("skipped", 0));
    Path list =
        Files.writeString(
            folder.resolve("waives.txt"),
            "\ufeff# perf\r\n"
                + TEST
                + "\tSKIP (https://bugs.example.com/7#c2)\r\n\r\n"
                + "full:H100/a.py -k \"x\"  SKIP # (https://bugs.example.com/8)\nb.py SKIP (arm is not supported)\nc.py TIMEOUT (90)\n");

    Cli converted = Cli.run("waivers", "convert", list, "--bound", "20");
    assertThat(converted.out())
        .contains("gpu: \"H100\"", "https://bugs.example.com/7#c2", "https://bugs.example.com/8")
        .doesNotContain("b.py", "c.py");
    assertThat(converted.err()).contains("waives.txt:5: left out");
    assertThat(
            apply("converted", converted.out().replaceAll("expires: .*", "expires: 2026-03-01"))
                .out())
        .contains("Added 2");
    for (int day = 12; day < 16; day++) {
      server.store(
          List.of(
              Histories.day("skipped", day, 0.85)
                  .label("test", TEST)
                  .label("commit", "s" + day)
                  .build()));
    }

    assertThat(isWaived("skipped")).isTrue();
    assertThat(server.get("/api/v1/series?cluster=skipped").get("series")).hasSize(1);
    assertThat(server.get("/api/v1/runs/skipped-15").get("verdict").asText()).isEqualTo("waived");
    server.store(List.of(Histories.day("skipped", 16, 0.85).label("test", "another").build()));
    assertThat(isWaived("skipped")).isFalse();
    assertThat(Cli.run("waivers", "convert", Files.writeString(list, "\na.py\n")).err())
        .contains("waives.txt:2: expected");
  }

  @Test
  void aFileHasOneNameInEveryCheckoutAndAnotherInAnotherRepository() throws Exception {
    List<String> names = new ArrayList<>();
    for (String origin :
        List.of(
            "git@git.example.com:Acme/engine.git",
            "https://ci:s3cret@git.example.com/acme/engine",
            "ssh://git.example.com:22/acme/other.git/")) {
      Path root = Files.createTempDirectory(folder, "checkout");
      new ProcessBuilder("git", "init", "-q", root.toString()).start().waitFor();
      new ProcessBuilder("git", "-C", root.toString(), "remote", "add", "origin", origin)
          .start()
          .waitFor();
      names.add(
          apply(root.getFileName() + "/perf/unnamed.yaml", "waivers: []", "--json")
              .json()
              .get("file")
              .asText());
    }

    assertThat(names)
        .containsExactly(
            "acme/engine:perf/unnamed.yaml",
            "acme/engine:perf/unnamed.yaml",
            "acme/other:perf/unnamed.yaml");
  }
}
