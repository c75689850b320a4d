package dev.benchstream.ingest.read.console;

import static dev.benchstream.ingest.Published.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.ingest.Published;
import dev.benchstream.ingest.Samples;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.run.Workload;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConsoleLogTest {
  private static final String VLLM =
      """
      INFO args: Namespace(model='SECRET', port=8000)
      Namespace(backend='openai-chat', header=['k=SECRET, x'], extra_body={'a': 'SECRET)', 'model': 1}, model='acme/m', num_prompts=200, dataset_name='random', dataset_path=None, random_input_len=512, random_output_len=64, random_range_ratio=0.0, random_prefix_len=0, sonnet_prefix_len=200, request_rate=inf, burstiness=1.0, max_concurrency=8, ignore_eos=True, lora_modules=None)
      Traffic request rate: inf
      Maximum request concurrency: 8
        5%|▌ | 10/200 [00:01<00:19]\r100%|██| 200/200 [00:20<00:00]\u001b[A============ Serving Benchmark Result ============
      Successful requests:                     198
      Benchmark duration (s):                  19.96
      (APIServer pid=1) INFO: Received request: prompt='SECRET'
      Total input tokens:                      101376
      Total generated tokens:                  12672
      Request throughput (req/s):              9.92
      \u001b[1;32mOutput token throughput (tok/s):\u001b[0m         634.87
      Peak output token throughput (tok/s):    700.00
      ---------------Time to First Token----------------
      Mean TTFT (ms):                          80.12
      P99 TTFT (ms):                           96.30
      P99.9 TTFT (ms):                         99.99
      ==================================================
      """;

  private static final String TRTLLM =
      """
            ===========================================================
            = PYTORCH BACKEND
            ===========================================================
            Model:\t\t\tacme/m
            Model Path:\t\t/SECRET
            Quantization:\t\tNone
            Number of requests:             200
            Average Input Length (tokens):  512.0000
            TP Size:                2
            Total Output Throughput (tokens/sec):             640.0000
            Total Latency (ms):                               20000.1235
            Average request latency (ms):                     773.0000
            [Latency] P99    : 800.0000
            Dataset Path:         /data/d.jsonl
            Number of Sequences:  200
            """;

  private static final String SGLANG =
      """
      benchmark_args=Namespace(backend='sglang', model=None, num_prompts=64)
      Namespace(backend='sglang', model='acme/m', num_prompts=64, request_rate=inf, dataset_name='generated-shared-prefix', random_input_len=1024, gsp_num_groups=8, gsp_prompts_per_group=8, gsp_system_prompt_len=2048, lora_name=['a', 'b'], disable_ignore_eos=False)
      ============ Serving Benchmark Result ============
      Backend:                                 sglang
      Traffic request rate:                    inf
      Max request concurrency:                 not set
      Successful requests:                     64
      Benchmark duration (s):                  5.00
      Mean E2E Latency (ms):                   773.10
      ==================================================
      """;

  @TempDir Path root;

  private Published read(String log) {
    write(root, "job.out", log);
    return Published.of(root);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "\n\n\0 ",
        "2026-03-01T12:00:20.1234567Z ",
        "[2026-03-01T12:00:20Z] [rank0]: ",
        "{\"level\": \"info\"} "
      })
  void aBlockIsARunWhateverSurroundsItAndNothingElseIsSent(String prefix) {
    Published published = read(VLLM.replaceAll("(?m)^", prefix));
    Published.Outcome run = published.only();

    assertThat(run.description().tool()).isEqualTo("vllm");
    assertThat(run.workload())
        .isEqualTo(
            new Workload(
                "acme/m",
                "chat",
                true,
                Workload.Load.CONCURRENCY,
                8,
                null,
                512.0,
                64.0,
                null,
                "synthetic"));
    assertThat(run.description().labels())
        .containsOnlyKeys("setting.extra_body.a", "setting.extra_body.model");
    assertThat(run.description().plan().lengthEnforced()).isTrue();
    assertThat(run.summary().requests().failed()).isEqualTo(2);
    assertThat(run.metric(Metric.OUTPUT_TOKEN_THROUGHPUT).avg()).isEqualTo(634.87);
    assertThat(run.metric(Metric.TIME_TO_FIRST_TOKEN).p99()).isEqualTo(96.3);
    assertThat(run.description().time().toString().startsWith("2026-03-01T12:00:00"))
        .isEqualTo(prefix.contains("2026"));
    assertThat(published.exposed()).doesNotContain(Samples.SECRET);
  }

  @Test
  void eachBlockHasTheSettingsThatWerePrintedForIt() {
    String trtllm = VLLM.replace("Peak output token", "User").replace("19.96", "30.00");
    List<Published.Outcome> runs = read(VLLM + SGLANG + trtllm).runs();

    assertThat(runs)
        .extracting(run -> run.description().tool())
        .containsExactly("vllm", "sglang", "trtllm");
    assertThat(runs.get(1).workload().load()).isEqualTo(Workload.Load.UNLIMITED);
    assertThat(runs.get(1).description().labels())
        .isEqualTo(
            Map.of(
                "workload.prefix",
                "count=8 length=2048 uses=8",
                "workload.adapters",
                "a;b",
                "workload.prompts",
                "64"));
  }

  @Test
  void aBlockWithoutSettingsDoesNotInheritALoad() {
    List<Published.Outcome> runs =
        read(VLLM + VLLM.substring(VLLM.indexOf("=====")).replace("19.96", "9.00")).runs();

    assertThat(runs.get(1).workload().model()).isEqualTo("acme/m");
    assertThat(runs.get(1).findings()).contains("unknown_load");
  }

  @Test
  void aBlockIsFoundWhereverTheChunksOfALongLogEnd() throws IOException {
    String noise = "INFO some server's line\n".repeat(10_900);
    for (int padding = 0; padding < 600; padding += 7) {
      byte[] log = ("x".repeat(padding) + noise.substring(padding * 3) + VLLM).getBytes(UTF_8);

      assertThat(ConsoleLog.read(new ByteArrayInputStream(log)).results())
          .singleElement()
          .satisfies(block -> assertThat(block.toString()).contains("acme/m", "96.30", "198"));
    }
  }

  @Test
  void aBlockThatIsCutShortIsRejectedAndTheOthersAreRead() {
    Published published = read(VLLM + SGLANG.substring(0, SGLANG.indexOf("Mean E2E")));

    assertThat(published.runs()).hasSize(1);
    assertThat(published.rejections().toString())
        .contains("job.out", "result block 2: it ends early");
  }

  private static String launchOf(String log) {
    return log.substring(0, log.indexOf("=====")) + "\n";
  }

  @ParameterizedTest
  @ValueSource(strings = {"", Launch.TRACEBACK + ":\nValueError: SECRET\n"})
  void aLaunchWithoutABlockIsAFailedRunOfTheSameWork(String end) {
    for (String log : List.of(VLLM, SGLANG.replace("Mean E2E", "Mean TTFT (ms): 9\nMean E2E"))) {
      Published published = read(log + launchOf(log) + end);
      Published.Outcome good = published.runs().get(0);
      Published.Outcome crashed = published.runs().get(1);

      assertThat(published.runs()).hasSize(2);
      assertThat(crashed.findings()).containsExactly("all_failed");
      assertThat(crashed.summary().requests().ok()).isNull();
      assertThat(crashed.description().tool()).isEqualTo(good.description().tool());
      assertThat(crashed.description().labels()).isEqualTo(good.description().labels());
      assertThat(crashed.workload().fields().toString())
          .isEqualTo(good.workload().fields().toString());
      assertThat(published.exposed()).doesNotContain(Samples.SECRET);
    }
  }

  @Test
  void aCrashBeforeAGoodBlockCountsAndARepeatedLineDoesNot() {
    String other = launchOf(VLLM).replace("max_concurrency=8", "max_concurrency=9");
    String secondBlock = VLLM.substring(VLLM.indexOf("=====")).replace("19.96", "9.00");

    assertThat(crashes(other + VLLM)).isEqualTo(1);
    assertThat(crashes(launchOf(VLLM) + Launch.TRACEBACK + "\n" + VLLM)).isEqualTo(1);
    assertThat(crashes(launchOf(VLLM) + VLLM)).isZero();
    assertThat(crashes(VLLM.replace(' ', '\u00a0'))).isZero();
    assertThat(crashes(other + VLLM + secondBlock)).isZero();
    assertThat(crashes("Namespace(backend='vllm', num_prompts=9)\nThroughput: 2\n")).isZero();
  }

  @Test
  void theArgumentsThatALogCanMakeUsHoldAreBounded() {
    String launch = "Namespace(num_prompts=1, request_rate=1, a=[" + "1,".repeat(50_000) + "])\n";

    assertThat(
            read(launch + VLLM.substring(VLLM.indexOf("=====")).repeat(9)).rejections().toString())
        .contains("job.out", "limit of 64 MiB");
  }

  private long crashes(String log) {
    return read(log).runs().stream().filter(run -> run.findings().contains("all_failed")).count();
  }

  @Test
  void aCopyOfACrashsLogIsTheSameRun() throws IOException {
    Path log = write(root, "job.out", launchOf(VLLM));
    Path copy = write(root, "elsewhere/copy.log", launchOf(VLLM));
    Files.setLastModifiedTime(copy, FileTime.from(Instant.parse("2026-03-02T02:00:00Z")));

    assertThat(Published.of(copy).only().finished().runId())
        .isEqualTo(Published.of(log).only().finished().runId());
    assertThat(Published.of(root).only().files()).hasSize(2);
  }

  @Test
  void theSameCrashOnAnotherNightIsAnotherRun() {
    for (String night : List.of("a", "b")) {
      write(root, "labelled/" + night + "/job.out", launchOf(VLLM));
      write(root, "labelled/" + night + "/benchstream.yaml", "labels: {commit: " + night + "}");
      write(root, "bare/" + night + "/job.out", launchOf(VLLM) + "killed on host " + night);
    }

    assertThat(Published.of(root).runs())
        .extracting(run -> run.finished().runId())
        .hasSize(4)
        .doesNotHaveDuplicates();
  }

  /** 198 requests of the vLLM sample succeed. A later argument replaces an earlier one. */
  private Published.Outcome with(String arguments) {
    return read(VLLM.replace("lora_modules=None", arguments)).only();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          dataset_name='generated-shared-prefix', num_prompts=1000, gsp_num_groups=9, gsp_prompts_per_group=22 | 0
          dataset_name='generated-shared-prefix', gsp_num_groups=10, gsp_prompts_per_group=21 | 12
          dataset_name='generated-shared-prefix', gsp_num_groups=9, gsp_prompts_per_group=30, gsp_num_turns=2 |
          dataset_name='prefix_repetition', prefix_repetition_num_prefixes=9 | 0
          dataset_name='mooncake', disable_ignore_eos=False |
          dataset_name='custom', no_oversample=True |
          dataset_name='custom', no_oversample=False | 2
          """)
  void failuresAreCountedFromWhatWasSent(String arguments, Long failed) {
    assertThat(with(arguments).summary().requests().failed()).isEqualTo(failed);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          input_len=None, output_len=99 | output_tokens | 99
          dataset_name='sharegpt', output_len=99 | workload.length_range | output=99
          dataset_name='timed_trace', self_timed=None | load | fixed_schedule
          dataset_name='timed_trace', self_timed=False | load | concurrency
          dataset_name='hf', hf_output_len=None, output_len=99 | workload.length_range | output=99
          dataset_name='hf', hf_subset='a', hf_split='test' | workload.subset | a split=test
          use_chat_template=True | workload.chat_template | applied=true
          apply_chat_template=False, skip_chat_template=False | workload.chat_template |
          temperature=0.7, top_p=1.0, top_k=20 | workload.sampling | temperature=0.7 top_k=20
          temperature=0.0, top_p=1.0 | workload.sampling |
          temperature=0.0 | temperature | 0
          dataset_name='random-mm', random_mm_bucket_config={(720, 1280, 1): 1.0, (9, 9, 8): 0.0} | workload.images | size=720x1280x1:1.0
          dataset_name='random-mm', random_mm_bucket_config={(256, 256, 1): 0.5, (720, 1280, 1): 0.5} | workload.images |
          extra_request_body='{"top_k": 5, "api_key": "SECRET"}' | setting.extra_request_body.top_k | 5
          flush_cache=True | setting.flush_cache | true
          flush_cache=False | setting.flush_cache |
          blazedit_max_distance=1.0 | setting.blazedit_max_distance |
          random_range_ratio='0.0' | length_spread |
          random_range_ratio='{"input": 0.3, "output": 0.5}' | length_spread | range ratio 0.3/0.5
          random_range_ratio={'input': 0.3, 'output': 0.3} | length_spread | range ratio 0.3
          """)
  void argumentsAreReadAsTheToolResolvesThem(String arguments, String field, String value) {
    Published.Outcome run = with(arguments);
    Map<String, String> fields = run.workload().fields();
    fields.putAll(run.description().labels());

    assertThat(fields.get(field)).isEqualTo(value);
  }

  @ParameterizedTest
  @CsvSource({
    "Acceptance length,spec_decode_acceptance_length",
    "Acceptance rate (%),spec_decode_acceptance_rate",
    "Accept length,accept_length"
  })
  void speculationsFiguresHaveTheNamesOfTheJson(String label, String name) {
    Published.Outcome run = read(VLLM.replace("P99.9 TTFT (ms)", label)).only();

    assertThat(run.summary().metrics().get("custom." + name).avg()).isEqualTo(99.99);
  }

  @Test
  void aLogBesideItsJsonLendsItsSettingsAndADocumentIsNoLog() {
    write(root, "README.md", SGLANG);
    write(
        root,
        "results/r.json",
        Samples.json(
            "{'model_id':'acme/m','max_concurrency':8,'completed':198,'duration':19.9612,'request_throughput':9.9192,"
                + "'output_throughput':634.8716,'mean_ttft_ms':80.1234}"));
    String id = Published.of(root).only().finished().runId();
    Published.Outcome run = read(VLLM.replaceAll("(?m)^", "2026-03-01T12:00:20Z ")).only();

    assertThat(run.finished().runId()).isEqualTo(id);
    assertThat(run.workload()).isEqualTo(Published.of(root.resolve("job.out")).only().workload());
    assertThat(run.files()).hasSize(2);
    assertThat(run.metric(Metric.TIME_TO_FIRST_TOKEN).avg()).isEqualTo(80.1234);
  }

  @Test
  void aLogIsReadInsideAnArchive() throws IOException {
    try (ZipOutputStream zip =
        new ZipOutputStream(Files.newOutputStream(root.resolve("logs.zip")))) {
      for (String log : List.of(VLLM, "nothing", SGLANG)) {
        zip.putNextEntry(new ZipEntry(log.length() + ".txt"));
        zip.write(log.getBytes(UTF_8));
      }
    }

    assertThat(Published.of(root).runs()).hasSize(2);
  }

  @Test
  void aVeryLongLogIsSearchedOnlyIfAnEndShowsABenchmarkOrItIsNamed() throws IOException {
    Path log = write(root, "server.log", "INFO a line\n".repeat(2000));
    try (FileChannel sparse = FileChannel.open(log, StandardOpenOption.WRITE)) {
      sparse.write(ByteBuffer.wrap(("\n" + VLLM).getBytes(UTF_8)), 100 << 20);
      sparse.write(ByteBuffer.wrap(new byte[] {'\n'}), 260 << 20);
      assertThat(Published.of(root).skipped().toString()).contains("name it");
      assertThat(Published.of(log).runs()).hasSize(1);

      sparse.write(ByteBuffer.wrap(SGLANG.getBytes(UTF_8)), sparse.size());
      assertThat(Published.of(root).runs()).hasSize(2);
    }
  }

  @Test
  void trtllmBenchPrintsABlockOfItsOwn() {
    Published.Outcome run = read(TRTLLM).only();

    assertThat(run.workload().fields())
        .isEqualTo(
            Map.of(
                "model",
                "acme/m",
                "streaming",
                "false",
                "input_tokens",
                "512",
                "dataset",
                "d.jsonl"));
    assertThat(run.description().labels()).isEqualTo(Map.of("tp_size", "2"));
    assertThat(run.metric(Metric.REQUEST_LATENCY).p99()).isEqualTo(800);
  }

  @Test
  void aCrashOfTrtllmBenchIsNamed() {
    String start = "[01/18/2026-01:01:13] [TRT-LLM] [I] Preparing to run throughput benchmark...\n";
    String crash = start + Launch.TRACEBACK + "\n";
    assertThat(read(start + start + TRTLLM).rejections()).isEmpty();
    for (String log : List.of(start + TRTLLM + start, crash + start + TRTLLM)) {
      assertThat(read(log).runs()).hasSize(1);
      assertThat(read(log).rejections())
          .singleElement()
          .asString()
          .contains("job.out", "printed no result");
    }
  }
}
