package dev.benchstream.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.deploy.Program;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands of docs/start/first-regression.md, with the real bash, awk, git and curl. */
@Tag("external")
class FirstGuideTest {
  private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
  private static final String CULPRIT = "c8837dbed69ddc099be9d767d7bd81286c77e242";

  /** A reader is slower than the judge. The script must wait for it. */
  private static final String PRELUDE =
      """
      set -e
      benchstream() { "$JAVA" -XX:TieredStopAtLevel=1 dev.benchstream.cli.Main "$@"; }
      await() { until curl -fsS "$BENCHSTREAM_SERVER/api/v1/$1" | grep -q "$2"; do sleep 0.2; done; }
      """;

  @TempDir Path folder;

  @Test
  void leadsFromAnEmptyServerToTheCulpritAndItsFix() throws IOException, InterruptedException {
    String page = Files.readString(ROOT.resolve("docs/start/first-regression.md"));
    List<String> blocks =
        Pattern.compile("(?s)```sh\n(.*?)```")
            .matcher(page)
            .results()
            .map(block -> block.group(1))
            .toList();
    assertThat(blocks.get(0)).startsWith("./benchstream serve");

    try (TestServer server = TestServer.start(folder.resolve("data"))) {
      String script =
          String.join("", blocks.subList(1, blocks.size()))
              .replace("http://127.0.0.1:8080", server.url().toString())
              .replace(
                  "benchstream problems\n", "await problems '3 series'; benchstream problems\n")
              .replace(
                  "benchstream problems --all",
                  "await 'problems?state=resolved' '\"id\"'; benchstream problems --all");

      String output =
          Program.run(
              ROOT,
              "env",
              "no_proxy=*",
              "TMPDIR=" + folder,
              "JAVA=" + Path.of(System.getProperty("java.home"), "bin", "java"),
              "CLASSPATH=" + System.getProperty("java.class.path"),
              "bash",
              "-c",
              PRELUDE + script);

      for (String shown :
          List.of(
              "3 series of acme/Toy-1B on lab, at loads 1 to 16",
              "commits 15c0f06..36ffc99f5cce30a5f50defdcea6d675cbf74029e",
              CULPRIT + " Sample on the CPU")) {
        assertThat(output).contains(shown);
        assertThat(page).contains(shown);
      }
      String id = server.get("/api/v1/problems?state=resolved").at("/problems/0/id").asText();
      assertThat(server.command("explain", id).out()).contains("the culprit is " + CULPRIT);
    }
  }
}
