package dev.benchstream.ingest.find;

import static dev.benchstream.ingest.Published.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.ingest.Published;
import dev.benchstream.ingest.Samples;
import dev.benchstream.ingest.raw.RequestPacker;
import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.event.RunEvent;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.run.Finding;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunFinderTest {
  private static final String SUMMARY = "profile_export_aiperf.json";
  private static final String RECORDS = "profile_export.jsonl";
  private static final String AIPERF = Samples.aiperf(Samples.PHASES);

  @TempDir Path root;

  private void writeRun(String folder) {
    write(root, folder + "/" + SUMMARY, AIPERF);
    write(root, folder + "/" + RECORDS, Samples.records());
  }

  @Test
  void eachLayoutIsRecognisedAndAMissingLoadIsNeverGuessed() {
    write(root, "a/x.json", Samples.genaiPerf(Samples.STIMULUS));
    write(root, "b/x.json", Samples.earlyAiperf(Samples.LOADGEN));
    write(root, "c/x.json", Samples.aiperf(Samples.LOADGEN));
    write(root, "d/x.json", AIPERF);
    write(root, "e/x.json", Samples.aiperf("{'endpoint':{'model_names':['acme/m']}}"));
    List<Published.Outcome> runs = Published.of(root).runs();
    assertThat(runs)
        .extracting(run -> run.workload().concurrency())
        .containsExactlyInAnyOrder(8, 8, 8, 8, null);
    assertThat(runs).allMatch(run -> run.metric(Metric.TIME_TO_FIRST_TOKEN).avg() == 44);
    assertThat(runs.stream().flatMap(run -> run.finished().findings().stream()))
        .singleElement()
        .satisfies(
            finding ->
                assertThat(finding.message())
                    .contains(
                        "loadgen.concurrency",
                        "perf_analyzer.stimulus.concurrency",
                        "--concurrency"));
  }

  @Test
  void noSecretIsSentFromAnyFormat() {
    Samples.all().forEach((name, text) -> write(root, name + ".d/" + name, text));
    Published published = Published.of(root);
    assertThat(published.rejections()).isEmpty();
    assertThat(published.runs()).hasSize(14);
    assertThat(published.exposed())
        .contains("acme/m")
        .doesNotContain(Samples.SECRET)
        .doesNotContain(root.toString());
  }

  @Test
  void copiesCountOnceAndTheFullestIsRead() throws IOException {
    write(root, "a-cut/" + RECORDS, Samples.line(0) + "{\"meta");
    writeRun("b");
    write(root, "b/profile_export_aiperf.csv", Samples.AIPERF_CSV);
    write(root, "aiperf_report.csv", Samples.AIPERF_CSV);
    write(root, "c/best run.txt", AIPERF.replace(",", ",\r\n").getBytes(StandardCharsets.UTF_16));
    Files.createSymbolicLink(root.resolve("b/loop"), root);
    Published.Outcome run = Published.of(root).only();
    assertThat(run.files()).hasSize(6);
    assertThat(run.finished().records()).isEqualTo(3);
    assertThat(run.findings()).isEmpty();
  }

  @Test
  void theIdDependsOnClusterAndContentAlone() {
    writeRun("a");
    write(root, "b/other.txt", "\ufeff\n" + Samples.records().replace("\n", "\r\n\r\n"));
    String id = Published.of(root.resolve("a")).only().finished().runId();
    assertThat(id)
        .isEqualTo("e5e156e291babc191f80")
        .isEqualTo(Published.of(root.resolve("b")).only().finished().runId())
        .isNotEqualTo(
            Published.of(root.resolve("a"), FindOptions.forCluster("other"))
                .only()
                .finished()
                .runId());
  }

  @Test
  void renamedFilesArePairedByTimeAndRunsComeInOrder() {
    write(root, "1.log", Samples.line(100) + Samples.line(101));
    write(root, "2.log", Samples.records());
    write(root, "3.dat", AIPERF);
    write(root, "nested/4.dat", Samples.aiperf(Samples.LOADGEN).replace("2026", "2025"));
    assertThat(Published.of(root).runs())
        .extracting(
            run ->
                run.files().stream().map(file -> Path.of(file).getFileName().toString()).toList())
        .containsExactly(List.of("4.dat"), List.of("2.log", "3.dat"), List.of("1.log"));
  }

  @Test
  void aStaleSummaryLendsItsSettingsButNotItsFigures() {
    write(root, SUMMARY, AIPERF);
    write(
        root,
        RECORDS,
        Samples.records().replace("17723664", "17724528").replace("102.0", "102.01"));
    Published.Outcome run = Published.of(root).only();
    assertThat(run.summary()).isNull();
    assertThat(run.workload().concurrency()).isEqualTo(8);
    assertThat(run.findings()).containsExactly(Finding.RECORDS_DISAGREE);
  }

  @Test
  void aWrongClockAloneDoesNotMakeASummaryStale() {
    write(root, SUMMARY, AIPERF.replace("2026", "2001"));
    write(root, RECORDS, Samples.records());
    assertThat(Published.of(root).only().summary()).isNotNull();
  }

  @Test
  void lookAlikesAreSkipped() {
    writeRun("run");
    write(root, "run/phases/warmup/" + SUMMARY, AIPERF.replace("101.0", "500"));
    write(
        root,
        "run/phases/warmup/profile_export_aiperf.csv",
        Samples.AIPERF_CSV.replace("101", "500"));
    write(root, "run/inputs.json", Samples.json("{'data':[{'payloads':[]}]}"));
    write(
        root,
        "run/slices.json",
        Samples.json(
            "{'timeslices':[{'request_latency':{'unit':'ms','avg':1}}],'input_config':"
                + Samples.PHASES
                + "}"));
    write(
        root,
        "run/slices.csv",
        "Timeslice,Metric,Unit,Stat,Value\n0,Request Latency (ms),ms,avg,1\n");
    write(
        root,
        "run/server.json",
        Samples.json(
            "{'summary':{},'metrics':{},'benchmark_id':'b','input_config':"
                + Samples.PHASES
                + "}"));
    write(
        root,
        "run/raw.jsonl",
        Samples.json("{'metadata':{'request_start_ns':1},'start_perf_ns':1,'payload':'SECRET'}\n"));
    write(
        root,
        "run/all.json",
        Samples.json(
            "{'metadata':{'aggregation_type':'confidence'},'metrics':{'request_latency_avg':{'mean':1}}}"));
    write(root, "package.json", "{ not ours");
    write(root, "plot.py", "data[\"input_config\"]");
    Published published = Published.of(root);
    assertThat(published.only().files()).hasSize(2);
    assertThat(published.skipped()).hasSize(10);
  }

  @Test
  void aFolderThatSomeoneNamedPhasesHoldsRealRuns() {
    write(root, "phases/prefill/" + SUMMARY, AIPERF);
    assertThat(Published.of(root).only().workload().model()).isEqualTo("acme/m");
  }

  @Test
  void cloudAisDigestIsNeverRead() {
    write(
        root,
        "genai_perf_report.csv",
        "Metric,avg,min,max\nRequest Latency (ms),1,1,1\nOutput tokens per second per gpu,\"1,0,0\n");
    assertThat(Published.of(root).rejections()).singleElement().asString().contains("corrupts");
    write(
        root,
        "genai_perf_artifacts/x/profile_genai_perf.json",
        Samples.genaiPerf(Samples.STIMULUS));
    write(root, "genai_perf_artifacts/x/profile.json", Samples.PERF_ANALYZER);
    assertThat(Published.of(root).only().files()).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "profile_export_aiperf.json|{'a': 12|ends early",
        "x.json|{'input_config':{'k':SECRET}}|not valid JSON",
        "profile_export.jsonl|``|is empty",
        "x.json|{'input_config':{},'results':{}}|not a known result layout",
        "x.json|[{'mean_ttft_ms':1}]|a JSON list",
        "profile_export_aiperf.csv|a,b|no table",
        "x.csv|Metric,avg~Request Latency (ms),fast|'fast' is not a number",
        "x.csv|Metric;avg~Request Latency (ms);1,234|ambiguous",
        "x.csv|Metric,avg~Request Latency (ms),1|cut short"
      })
  void aBrokenResultIsRejectedAndHidesNoOther(String name, String text, String cause) {
    writeRun("good");
    Path bad = write(root, "bad/" + name, Samples.json(text).replace('~', '\n'));
    Published published = Published.of(root);
    assertThat(published.runs()).hasSize(1);
    assertThat(published.rejections())
        .singleElement()
        .asString()
        .startsWith(bad.toString())
        .contains(cause)
        .doesNotContain(Samples.SECRET);
  }

  @Test
  void badLinesAreNamedAndNeverSentAndACutLastLineIsAFinding() {
    write(
        root,
        RECORDS,
        "SECRET\n"
            + Samples.line(0)
            + "{\"SECRET\n"
            + Samples.line(1)
            + Samples.line(1)
            + "{\"metadata\":{\"SECRET");
    Published published = Published.of(root);
    assertThat(published.rejections()).extracting(Rejection::line).containsExactly(1L, 3L);
    assertThat(published.exposed()).doesNotContain(Samples.SECRET);
    assertThat(published.runs().get(0).finished().records()).isEqualTo(2);
    assertThat(published.runs().get(0).findings()).contains(Finding.TRUNCATED, "unreadable_lines");
  }

  @Test
  void aLargeFileKeepsItsOrderAndLineNumbers() {
    write(
        root,
        RECORDS,
        IntStream.range(0, 5000)
            .mapToObj(i -> i == 4321 ? "{}\n" : Samples.line(i))
            .collect(Collectors.joining()));
    Published published = Published.of(root);
    assertThat(published.rejections()).extracting(Rejection::line).containsExactly(4322L);
    assertThat(published.runs().get(0).requests())
        .extracting(Request::startNanos)
        .hasSize(4999)
        .isSorted();
    assertThat(published.raw())
        .hasSize(4)
        .allMatch(record -> record.value().length <= RequestPacker.MAX_VALUE_BYTES);
  }

  @Test
  void anUploadIsKnownByItsOwnNameAndNotByItsSurroundings() throws IOException {
    write(root, "benchstream.yaml", "labels: {gpu: A100}");
    try (FoundRuns finds =
        RunFinder.findWithin(
                1 << 20,
                write(root, "tmp123", Samples.records() + "x\n"),
                "upload",
                FindOptions.forCluster("lab"))
            .orElseThrow()) {
      List<Rejection> rejected = new ArrayList<>();
      RunEvent last = finds.runs().get(0).events(Published.CLOCK, rejected::add).blockLast();
      assertThat(((RunEvent.Finished) last).description().labels()).isEmpty();
      assertThat(rejected).extracting(Rejection::file).containsExactly("upload");
    }
  }
}
