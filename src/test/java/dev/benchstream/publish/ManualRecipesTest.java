package dev.benchstream.publish;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.deploy.Program;
import dev.benchstream.schemas.Topic;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manual's own commands, with the real kcat, tar and curl. */
@Tag("external")
class ManualRecipesTest {
  @TempDir Path folder;
  private TestServer server;

  @BeforeEach
  void start() {
    server = TestServer.start(folder.resolve("data"));
  }

  @AfterEach
  void stop() {
    server.close();
  }

  /** The first shell block below a heading. */
  private static String recipe(String page, String heading) throws IOException {
    Matcher block =
        Pattern.compile("## " + heading + "\n.*?```sh\n(.*?)```", Pattern.DOTALL)
            .matcher(Files.readString(Path.of("..", "docs", page)));
    assertThat(block.find()).as(heading).isTrue();
    return block.group(1);
  }

  private JsonNode wholeRunOf(Path directory, String script) throws Exception {
    Program.run(
        directory,
        "env",
        "no_proxy=*",
        "BENCHSTREAM_TOKEN=unused",
        "BENCHSTREAM_SERVER=" + server.url(),
        "sh",
        "-c",
        script);
    JsonNode run = server.judged(1).get(0);
    assertThat(
            Stream.of("/cluster", "/labels/commit", "/model", "/requests/ok", "/validity")
                .map(field -> run.at(field).asText()))
        .containsExactly("east", "3f9c2ab", Results.MODEL, "36", "valid");
    return run;
  }

  @Test
  void kcatPublishesAPlainJsonlFile() throws Exception {
    String recipe = recipe("raw-topic.md", "From any Kafka client");
    assertThat(recipe).contains("-b 127.0.0.1:9092 -t benchstream.raw");

    wholeRunOf(
        Results.WHOLE,
        recipe
            .replace("127.0.0.1:9092", server.kafka().bootstrap())
            .replace("benchstream.raw", server.kafka().topics().name(Topic.RAW)));
  }

  @Test
  void tarAndCurlUpload() throws Exception {
    JsonNode run =
        wholeRunOf(
            folder,
            "cp -R '" + Results.WHOLE + "' artifacts\n" + recipe("publishing.md", "Uploads"));

    assertThat(run.get("id").asText()).isEqualTo(Results.idOf(Results.WHOLE, "east"));
  }

  @Test
  void curlFeedsALiveRun() throws Exception {
    // The benchmark stops in the middle of a line until the server shows its run.
    String benchmark =
        """
        dir=. from='%s'
        ( head -c 30000 "$from/profile_export.jsonl" >profile_export.jsonl
          until curl -fsS "$BENCHSTREAM_SERVER/api/v1/live" >live || exit; grep -q east live; do sleep 0.2; done
          tail -c +30001 "$from/profile_export.jsonl" >>profile_export.jsonl
          cp "$from/profile_export_aiperf.json" . ) &
        pid=$!
        """
            .formatted(Results.WHOLE);

    JsonNode run = wholeRunOf(folder, benchmark + recipe("publishing.md", "Live runs with curl"));

    assertThat(run.get("id").asText()).isEqualTo(Results.idOf(Results.WHOLE, "east"));
  }
}
