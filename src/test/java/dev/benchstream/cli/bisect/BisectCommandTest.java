package dev.benchstream.cli.bisect;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.cli.Cli;
import dev.benchstream.cli.Main;
import dev.benchstream.cli.Repository;
import dev.benchstream.publish.Results;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A shell script plays the benchmark, and copies an example run as the commit's file says. */
@Tag("external")
class BisectCommandTest {
  private static final String BENCHMARK =
      """
      echo chatter; echo "$BENCHSTREAM_COMMIT" >>"$1/measured"; touch litter
      if [ -e "$1/hang" ] && [ "$(wc -l <"$1/measured")" = 4 ]; then touch "$1/hung"; exec sleep 300; fi
      case $(cat state) in
        fast) cp "$0"/baseline/1/* "$BENCHSTREAM_RESULTS" ;;
        slow) [ ! -e "$1/outage" ] && cp "$0"/slow/* "$BENCHSTREAM_RESULTS" ;;
        *) exit 125 ;;
      esac
      """;

  @TempDir Path folder;
  private Repository repository;
  private final List<String> commits = new ArrayList<>();

  @BeforeEach
  void create() throws IOException {
    repository = Repository.create(folder.resolve("the repo"));
  }

  private void history(String states) throws IOException {
    for (String state : states.split(" ")) {
      commits.add(repository.commit(state));
    }
  }

  private List<String> arguments(Object... flags) {
    return Stream.of(
            List.of("bisect", "--git", repository.folder(), "--state", folder.resolve("state")),
            List.of("--good", commits.get(0), "--bad", "main"),
            List.of(flags),
            List.of("--", "sh", "-c", BENCHMARK, Results.EXAMPLES, folder))
        .flatMap(List::stream)
        .map(Object::toString)
        .toList();
  }

  private Cli bisect(Object... flags) {
    return Cli.run(arguments(flags).toArray());
  }

  private int measured() throws IOException {
    return Files.readAllLines(folder.resolve("measured")).size();
  }

  @Test
  void findsTheCulpritAndLeavesTheCheckoutAsItWas() throws IOException {
    history("fast fast fast slow slow slow slow slow");
    Files.writeString(repository.folder().resolve("state"), "my edit");
    Cli done = bisect("--json");

    assertThat(done.exit()).as(done.err()).isZero();
    assertThat(done.json().get("culprit").asText()).isEqualTo(commits.get(3));
    assertThat(done.json().get("runs").asInt()).isEqualTo(measured());
    assertThat(done.err()).contains("run 1: " + commits.get(0).substring(0, 10), "% that it is");
    assertThat(repository.git("status", "--porcelain", "-b")).isEqualTo("## main\n M state");
    assertThat(repository.git("worktree", "list")).hasLineCount(1);
  }

  @Test
  void aMergeStandsForItsBranch() throws IOException {
    history("fast fast");
    repository.git("checkout", "-qb", "feature");
    String inside = repository.commit("broken");
    repository.commit("slow");
    repository.git("checkout", "-q", "main");
    history("fast");
    repository.git("merge", "-q", "--no-ff", "-m", "Merge", "feature");

    assertThat(bisect().out()).contains("culprit", repository.git("rev-parse", "HEAD") + " Merge");
    commits.set(0, inside);
    assertThat(bisect().err()).contains("only first parents");
  }

  @Test
  void skippedCommitsLeaveARange() throws IOException {
    history("fast fast broken slow slow");
    Cli done = bisect("--json");
    JsonNode answer = done.json();

    assertThat(done.exit()).isEqualTo(4);
    assertThat(answer.get("culprit").isNull()).isTrue();
    assertThat(answer.at("/range/commits").valueStream().map(JsonNode::asText))
        .containsExactly(commits.get(2), commits.get(3));
  }

  @Test
  void aLaterStartKeepsItsRunsAndTriesFailuresAgain() throws IOException {
    history("fast fast slow slow");
    Path outage = Files.createFile(folder.resolve("outage"));
    Cli failed = bisect();
    Files.delete(outage);
    Cli done = bisect("--json");
    int runs = done.json().get("runs").asInt();

    assertThat(failed.exit()).isEqualTo(3);
    assertThat(failed.out() + failed.err())
        .contains("The bad commit gives no evidence", "output.log");
    assertThat(measured()).isEqualTo(runs + 2);
    assertThat(bisect("--restart").exit()).isZero();
    assertThat(measured()).isEqualTo(2 * runs + 2);
  }

  @Test
  void aSignalLosesOnlyTheRunInHand() throws Exception {
    history("fast fast fast slow slow slow");
    Files.createFile(folder.resolve("hang"));
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> command =
        new ArrayList<>(
            List.of(java, "-cp", System.getProperty("java.class.path"), Main.class.getName()));
    command.addAll(arguments());
    Process process =
        new ProcessBuilder(command).redirectError(folder.resolve("err").toFile()).start();
    try {
      TestServer.until("the fourth run hangs", () -> Files.exists(folder.resolve("hung")));
      assertThat(bisect().err()).contains("another search");
      process.toHandle().destroy();

      assertThat(process.waitFor(TestServer.PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();
      assertThat(process.exitValue()).isEqualTo(130);
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
    assertThat(repository.git("worktree", "list")).hasLineCount(1);
    Cli done = bisect("--json");

    assertThat(done.err()).contains("going on from 3 runs");
    assertThat(done.json().get("culprit").asText()).isEqualTo(commits.get(3));
    assertThat(done.json().get("runs").asInt()).isEqualTo(measured() - 1);
  }

  @Test
  void aBadRangeIsNamedBeforeAnythingRuns() throws IOException {
    history("fast");
    assertThat(bisect().err()).contains("are the same");
    commits.set(0, "nowhere");
    assertThat(bisect().err()).contains("has no commit 'nowhere'");
    assertThat(folder.resolve("measured")).doesNotExist();
  }
}
