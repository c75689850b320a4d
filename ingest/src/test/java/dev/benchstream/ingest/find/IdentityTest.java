package dev.benchstream.ingest.find;

import static dev.benchstream.ingest.Published.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.benchstream.ingest.Published;
import dev.benchstream.ingest.Samples;
import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.schemas.run.Description;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.run.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where a run's fields, labels and time come from. */
class IdentityTest {
  private static final Source FLAG = new Source(Source.Kind.FLAG, "a flag");
  private static final String AIPERF = Samples.aiperf(Samples.PHASES);

  @TempDir Path root;

  private Description with(Settings given, String pathLabels) {
    return Published.of(
            root,
            new FindOptions(
                "lab", given, pathLabels == null ? null : new PathLabels(pathLabels), false))
        .only()
        .description();
  }

  @ParameterizedTest
  @CsvSource({
    "acme_m-1.5-openai-chat-concurrency8,acme_m-1.5,8,",
    "m-openai-completions-concurrency4-request_rate2.5,m,4,2.5",
    "m-tensorrtllm_engine-request_rate10.0,m,,10",
    "m-openai-chat-concurrency2/profile_runs/trial_0001/concurrency_4,m,4,",
    "m-openai-chat-concurrency2/profile_runs/run_0001,m,2,",
    "m-openai-chat-concurrency2/unrelated,,,",
    "my-openai-tests,,,"
  })
  void theDirectoryNamesWhatNoFileDoes(
      String directory, String model, Integer concurrency, Double rate) {
    write(root, directory + "/x.jsonl", Samples.records());
    assertThat(Published.of(root).only().workload())
        .extracting(Workload::model, Workload::concurrency, Workload::requestRate)
        .containsExactly(model, concurrency, rate);
  }

  @Test
  void aFlagBeatsTheFileWhichBeatsTheDirectory() {
    write(
        root,
        "x-openai-chat-concurrency2/s.json",
        Samples.aiperf("{'endpoint':{'model_names':['m']},'loadgen':{'request_rate':5}}"));
    Description description = with(new Settings().offer(Field.INPUT_TOKENS, "64.0", FLAG), null);
    assertThat(description.workload())
        .extracting(Workload::model, Workload::concurrency, Workload::inputTokens)
        .containsExactly("m", null, 64.0);
    assertThat(description.sources())
        .containsEntry("input_tokens", FLAG)
        .containsEntry("load", new Source(Source.Kind.FILE, "input_config.loadgen.request_rate"));
  }

  @Test
  void aRunWithoutASummaryIsDescribedByTheFilesWrittenBeforeIt() {
    write(root, "a/acme_m-openai-chat-concurrency2/x.jsonl", Samples.failure(0));
    write(
        root,
        "a/acme_m-openai-chat-concurrency2/inputs.json",
        Samples.json(
            "{'data':[{'session_id':'s','payloads':[{'messages':['SECRET'],'model':'acme/m'}]}]}"));
    write(root, "b/x.jsonl", Samples.failure(1));
    write(root, "b/run_config.json", Samples.RUN_CONFIG);
    assertThat(Published.of(root).runs())
        .extracting(run -> run.workload().model(), run -> run.workload().concurrency())
        .containsExactlyInAnyOrder(tuple("acme/m", 2), tuple("acme/m", 8));
  }

  @Test
  void labelsComeFromFlagsThenPathsThenTheNearestFolder() {
    write(root, "benchstream.yaml", "labels: {gpu: A100, driver: 550.10, backend: x, team: perf}");
    write(root, "vllm/benchstream.yml", "labels:\n  gpu: H100\nmodel: served-name");
    write(root, "vllm/2026-03-01_ab_cd/s.json", AIPERF);
    Description description =
        with(
            new Settings().offerLabels(Map.of("team", "ci"), FLAG), "{backend}/{date}_{commit}/**");
    assertThat(description.labels())
        .containsAllEntriesOf(
            Map.of(
                "gpu",
                "H100",
                "driver",
                "550.10",
                "backend",
                "vllm",
                "date",
                "2026-03-01",
                "commit",
                "ab_cd",
                "team",
                "ci"));
    assertThat(description.workload().model()).isEqualTo("served-name");
    assertThat(
            Published.of(root.resolve("vllm/2026-03-01_ab_cd/s.json"))
                .only()
                .description()
                .labels())
        .containsEntry("gpu", "H100");
  }

  @Test
  void aPathThatDoesNotMatchIsPointedOut() {
    write(root, "s.json", AIPERF);
    assertThat(
            Published.of(
                    root,
                    new FindOptions("lab", new Settings(), new PathLabels("v{version}/**"), false))
                .only()
                .findings())
        .containsExactly("path_unmatched");
    assertThatThrownBy(() -> new PathLabels("{a/**")).hasMessageContaining("unmatched brace");
    assertThatThrownBy(() -> new PathLabels("{a}/{a}")).hasMessageContaining("only once");
  }

  @Test
  void runsBelowABrokenRuleFileAreHeldBack() {
    write(root, "a/benchstream.yaml", "# ours\nlables: {gpu: H100}");
    write(root, "a/s.json", AIPERF);
    write(root, "b/s.json", Samples.VLLM);
    Published published = Published.of(root);
    assertThat(published.runs())
        .extracting(run -> run.description().tool())
        .containsExactly("vllm");
    assertThat(published.rejections())
        .satisfiesExactly(
            yaml -> assertThat(yaml).asString().contains("benchstream.yaml:2: unknown key lables"),
            run -> assertThat(run).asString().contains("s.json: left out"));
  }

  @ParameterizedTest
  @CsvSource({"aggregated,8,", "disaggregated,6,4"})
  void dynamosDeploymentGivesTheGpuCount(String mode, String gpus, String decode) {
    write(
        root,
        "deployment_config.json",
        Samples.json(
            "{'mode':'"
                + mode
                + "','tensor_parallelism':4,'data_parallelism':2,'prefill_tensor_parallelism':1,"
                + "'prefill_data_parallelism':2,'decode_tensor_parallelism':4,'decode_data_parallelism':1}"));
    write(root, "-concurrency8/s.json", AIPERF);
    Map<String, String> labels = Published.of(root).only().description().labels();
    assertThat(labels).containsEntry("gpus", gpus);
    assertThat(labels.get("decode_gpus")).isEqualTo(decode);
  }

  @Test
  void timeComesFromAFlagElseEpochStampsElseLocalTimeInTheGivenZone() {
    write(root, "s.json", AIPERF);
    Settings tokyo = new Settings().offer(Field.TIMEZONE, "Asia/Tokyo", FLAG);
    assertThat(with(tokyo, null).time()).isEqualTo("2026-03-01T12:00:00Z");
    assertThat(with(tokyo, null).sources().get("time").place())
        .isEqualTo("start_time, read in Asia/Tokyo (a flag)");
    write(
        root,
        "phase_manifest.json",
        Samples.json(
            "{'phases':[{'phase_kind':'warmup','start_ns':1},{'phase_kind':'profiling','start_ns':"
                + Samples.START
                + "}]}"));
    assertThat(with(new Settings(), null).time()).isEqualTo("2026-03-01T12:00:00Z");
    assertThat(with(tokyo.offer(Field.TIME, "2026-01-01 09:00", FLAG), null).time())
        .isEqualTo("2026-01-01T00:00:00Z");
  }

  @Test
  void aTimeThatCouldBeReadInTwoWaysIsNotGuessed() {
    write(root, "s.json", AIPERF.replace("2026-03-01T", "01/03/2026 "));
    Published.Outcome run = Published.of(root).only();
    assertThat(run.findings()).containsExactly("unreadable_time");
    assertThat(run.description().sources().get("time").kind()).isEqualTo(Source.Kind.FILE_TIME);
  }

  @Test
  void withoutAnyTimeTheFilesOwnIsUsed() throws IOException {
    Instant modified = Instant.parse("2025-05-05T05:05:05Z");
    Files.setLastModifiedTime(
        write(root, "s.json", Samples.genaiPerf(Samples.FLAT)),
        java.nio.file.attribute.FileTime.from(modified));
    assertThat(with(new Settings(), null).time()).isEqualTo(modified);
  }
}
