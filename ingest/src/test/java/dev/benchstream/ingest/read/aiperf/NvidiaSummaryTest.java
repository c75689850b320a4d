package dev.benchstream.ingest.read.aiperf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.benchstream.ingest.Samples;
import dev.benchstream.ingest.read.ToolDocument;
import dev.benchstream.ingest.read.format.ReportedRun;
import dev.benchstream.schemas.metric.Distribution;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Stat;
import dev.benchstream.schemas.run.RequestCounts;
import dev.benchstream.schemas.run.Summary;
import dev.benchstream.schemas.run.Workload;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NvidiaSummaryTest {
  private static ReportedRun read(String json) {
    return ToolDocument.read(Samples.json(json).getBytes(UTF_8)).account();
  }

  private static Workload workload(String config) {
    return read(Samples.aiperf(config)).settings().workload();
  }

  @Test
  void everyLayoutGivesTheSameWorkload() {
    assertThat(
            Stream.of(
                    Samples.aiperf(Samples.PHASES),
                    Samples.aiperf(Samples.LOADGEN),
                    Samples.earlyAiperf(Samples.LOADGEN),
                    Samples.genaiPerf(Samples.STIMULUS),
                    Samples.genaiPerf(Samples.FLAT))
                .map(NvidiaSummaryTest::read))
        .allSatisfy(
            account -> {
              assertThat(account.settings().workload())
                  .isEqualTo(
                      new Workload(
                          "acme/m",
                          "chat",
                          true,
                          Workload.Load.CONCURRENCY,
                          8,
                          null,
                          64.0,
                          32.0,
                          null,
                          "synthetic"));
              assertThat(account.figure(Metric.TIME_TO_FIRST_TOKEN, Stat.AVG)).isEqualTo(44);
            })
        .extracting(
            ReportedRun::tool,
            account -> account.plan().lengthEnforced(),
            account -> account.summary().requests().failed())
        .containsExactly(
            tuple("aiperf", true, 0L),
            tuple("aiperf", true, 0L),
            tuple("aiperf", true, 0L),
            tuple("genai-perf", false, null),
            tuple("genai-perf", true, null));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{'loadgen':{'concurrency':0},'perf_analyzer':{'stimulus':{'concurrency':8}}}|CONCURRENCY|8||false",
        "{'loadgen':{'concurrency':4,'request_rate':2.5}}|REQUEST_RATE|4|2.5|false",
        "{'phases':[{'name':'x','kind':'warmup','concurrency':2},{'name':'warmup2','kind':'profiling','type':'poisson','rate':10}]}|REQUEST_RATE||10|false",
        "{'phases':[{'name':'profiling','type':'concurrency'}]}|CONCURRENCY|1||false",
        "{'phases':[{'kind':'profiling','concurrency':2},{'kind':'profiling','concurrency':4}]}||||false",
        "{'phases':[{'name':'profiling','type':'fixed_schedule'}]}|FIXED_SCHEDULE|||true",
        "{'input':{'fixed_schedule':true}}|FIXED_SCHEDULE|||true",
        "{'perf_analyzer':{'stimulus':{'fixed_schedule':''}}}|FIXED_SCHEDULE|||true",
        "{'loadgen':{'concurrency':4},'input':{'conversation':{'turn':{'mean':3}}}}|CONCURRENCY|4||true",
        "{'loadgen':{'concurrency':4,'concurrency_ramp_duration':30}}|CONCURRENCY|4||true",
        "{'loadgen':{'concurrency':4,'concurrency_ramp_duration':null}}|CONCURRENCY|4||false",
        "{'endpoint':{'model_names':'m'}}||||false"
      })
  void findsTheLoad(
      String config, Workload.Load load, Integer concurrency, Double rate, boolean idles) {
    assertThat(workload(config))
        .extracting(Workload::load, Workload::concurrency, Workload::requestRate)
        .containsExactly(load, concurrency, rate);
    assertThat(read(Samples.aiperf(config)).plan().idlesByDesign()).isEqualTo(idles);
  }

  @Test
  void conversationsAreAnotherDatasetThanSinglePrompts() {
    assertThat(workload("{'input':{'conversation':{'turn':{'mean':3}}}}").dataset())
        .isEqualTo("synthetic-3-turns");
    assertThat(workload("{'datasets':[{'type':'synthetic','turns':{'mean':3.0}}]}").dataset())
        .isEqualTo("synthetic-3-turns");
    assertThat(workload("{'datasets':[{'type':'synthetic','turns':{'mean':1.0}}]}").dataset())
        .isEqualTo("synthetic");
  }

  @Test
  void genaiPerfsDefaultsDoNotDescribeAPayloadFile() {
    Workload workload =
        read(Samples.genaiPerf(
                Samples.STIMULUS
                    .replace("'concurrency':8", "'concurrency':1")
                    .replace(
                        "'synthetic',", "'payload','payload_file':'/home/SECRET/trace.jsonl',")))
            .settings()
            .workload();
    assertThat(workload)
        .extracting(Workload::load, Workload::concurrency, Workload::inputTokens, Workload::dataset)
        .containsExactly(Workload.Load.FIXED_SCHEDULE, null, null, "trace.jsonl");
  }

  @Test
  void aDefaultEqualsTheSameValueSetByHand() {
    assertThat(workload("{'endpoint':{'model_names':['m']}}"))
        .isEqualTo(
            workload(
                "{'endpoint':{'model_names':['m'],'type':'chat'},'input':{'prompt':{'input_tokens':{'mean':550.0,'stddev':0}}}}"));
  }

  @Test
  void lengthsThatVaryAreAnotherWorkload() {
    assertThat(
            workload(Samples.LOADGEN.replace("'mean':64", "'mean':64,'stddev':8.0")).lengthSpread())
        .isEqualTo("input stddev 8");
    assertThat(workload("{'input':{'prompt':{'sequence_distribution':'64,10:50;128,20:50'}}}"))
        .extracting(Workload::inputTokens, Workload::lengthSpread)
        .containsExactly(null, "64,10:50;128,20:50");
  }

  @Test
  void aRunThatDidNotStreamHasNoTimeToFirstToken() {
    assertThat(
            read(Samples.genaiPerf(Samples.FLAT.replace("'streaming':true", "'streaming':false")))
                .summary()
                .metrics())
        .containsKey("request_latency")
        .doesNotContainKey("time_to_first_token");
  }

  @Test
  void intendedCancellationsAreNotFailures() {
    Summary summary =
        read(Samples.aiperf(Samples.PHASES)
                .replace(
                    "\"error_summary\":[]",
                    "'is_complete':false,'error_request_count':{'unit':'requests','avg':9},"
                        + "'request_error_rate':{'unit':'%','avg':75},'error_summary':[{'error_details':{'code':499,'type':'RequestCancellationError'},'count':7},"
                        + "{'error_details':{'code':503,'type':'Service Unavailable','message':'SECRET'},'count':2}]"))
            .summary();
    assertThat(summary.requests()).isEqualTo(new RequestCounts(3L, 2L, 7L, 5L));
    assertThat(summary.errors()).isEqualTo(Map.of("503", 2L));
    assertThat(summary.cancelled()).isTrue();
    assertThat(summary.metrics()).doesNotContainKey("request_error_rate");
  }

  @Test
  void aRunWithoutSuccessesHasNoFigures() {
    Summary summary =
        read("{'request_latency':null,'request_count':null,'error_request_count':{'unit':'requests','avg':5},'input_config':{},'error_summary':[]}")
            .summary();
    assertThat(summary.requests()).isEqualTo(new RequestCounts(0L, 5L, 0L, null));
    assertThat(summary.metrics()).isEmpty();
  }

  @Test
  void honoursUnitsAndRejectsWhatItCannotRead() {
    assertThat(
            read("{'request_latency':{'unit':'ns','avg':2500000,'p99':Infinity}}")
                .summary()
                .metrics()
                .get("request_latency"))
        .extracting(Distribution::avg, Distribution::p99)
        .containsExactly(2.5, null);
    assertThatThrownBy(() -> read("{'request_latency':{'unit':'furlongs','avg':1}}"))
        .hasMessageContaining("request_latency has a unit");
    assertThatThrownBy(() -> read("{'request_latency':{'unit':'ms','avg':'1,5'}}"))
        .hasMessage("request_latency.avg is not a number");
    assertThatThrownBy(() -> workload("{'loadgen':{'concurrency':1.5}}"))
        .hasMessage("input_config.loadgen.concurrency: concurrency must be a whole number");
  }

  @Test
  void theFingerprintTellsRunsApartAndNeverChanges() {
    String summary = Samples.aiperf(Samples.LOADGEN);
    assertThat(read(summary).summary().fingerprint())
        .isEqualTo("ee002a3f7fe18b106199")
        .isNotEqualTo(read(summary.replace("21:00:00", "21:00:01")).summary().fingerprint())
        .isNotEqualTo(read(summary.replace("101.0", "101.1")).summary().fingerprint());
  }
}
