package dev.benchstream.cli.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.cli.Cli;
import dev.benchstream.schemas.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

public class CheckCommandTest {
  public static final Path EXAMPLES = Path.of(System.getProperty("project.root"), "examples");
  private static final Path RUN = EXAMPLES.resolve("multi-turn");

  @TempDir Path folder;

  @Test
  void figuresFromRecordsAloneEqualTheToolsOwn() throws IOException {
    Files.copy(RUN.resolve("profile_export.jsonl"), folder.resolve("records"));
    JsonNode theirs = Json.MAPPER.readTree(RUN.resolve("profile_export_aiperf.json").toFile());
    Cli check = Cli.run("check", folder, "--json");

    assertThat(check.exit()).isZero();
    JsonNode run = check.json().at("/runs/0");
    assertThat(run.has("profile")).isFalse();
    assertThat(run.at("/files/0").asText()).isEqualTo(folder.resolve("records").toString());
    for (String metric : List.of("time_to_first_token", "inter_token_latency", "request_latency")) {
      for (String stat : List.of("avg", "std", "p50", "p99")) {
        assertThat(run.at("/metrics/" + metric + "/" + stat).asDouble())
            .isCloseTo(theirs.get(metric).get(stat).asDouble(), withinPercentage(1e-7));
      }
    }
  }

  @Test
  void aRunsRecordsAndSummaryInDifferentFoldersAreOneRun() throws IOException {
    Files.copy(
        RUN.resolve("profile_export.jsonl"),
        Files.createDirectory(folder.resolve("a")).resolve("x"));
    Files.copy(
        RUN.resolve("profile_export_aiperf.json"),
        Files.createDirectory(folder.resolve("b")).resolve("y"));

    assertThat(Cli.run("check", folder, "--json").json().get("runs"))
        .singleElement()
        .satisfies(
            run -> {
              assertThat(run.get("files")).hasSize(2);
              assertThat(run.get("concurrency").asInt()).isEqualTo(8);
              assertThat(run.at("/requests/ok").asInt()).isEqualTo(36);
            });
  }

  @Test
  void theTableShowsCountsBesideLatenciesAndFindingsBelow() {
    Cli check = Cli.run("check", EXAMPLES);

    assertThat(check.exit()).isEqualTo(3);
    assertThat(check.out())
        .containsPattern("c=8 +200 +200 +0 +84.36 .* valid")
        .containsPattern("c=8 +20 +0 +20 +- .* invalid")
        .contains("invalid (all_failed): None of 20 requests");
  }

  @Test
  void explainSaysWhereEachFieldCameFrom() {
    assertThat(
            Cli.run("check", RUN, "--explain", "--model", "mine\033[2J", "--label", "gpu=H100")
                .out())
        .containsPattern("model +mine \\[2J +flag: --model")
        .containsPattern("concurrency +8 +file: input_config.phases\\[0].concurrency")
        .containsPattern("label.gpu +H100 +flag: --label")
        .containsPattern("time .* records: ");
  }

  @Test
  void aRejectionIsTroubleButHidesNoRun() {
    Cli check = Cli.run("check", EXAMPLES, folder.resolve("missing"), "--json");

    assertThat(check.exit()).isEqualTo(2);
    assertThat(check.json().get("runs")).hasSize(6);
    assertThat(check.json().at("/rejected/0/reason").asText()).isEqualTo("no such file or folder");
  }

  @Test
  void soAreAnEmptyFolderAndABadFlag() {
    assertThat(Cli.run("check", folder))
        .extracting(Cli::exit, cli -> cli.err().contains("no runs found"))
        .containsExactly(2, true);
    assertThat(Cli.run("check", RUN, "--timezone", "Mars").err())
        .startsWith("benchstream: --timezone: timezone must be a time zone such as");
  }
}
