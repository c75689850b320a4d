package dev.benchstream.ingest.read.guidellm;

import static dev.benchstream.ingest.Published.write;
import static dev.benchstream.ingest.Samples.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.benchstream.ingest.Published;
import dev.benchstream.ingest.Samples;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.run.RequestCounts;
import dev.benchstream.schemas.run.Workload;
import dev.benchstream.schemas.text.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GuidellmReportTest {
  @TempDir Path root;

  private Published.Outcome only(String text) {
    return Published.of(write(root, "result.json", text)).only();
  }

  private Published publish(String name, String text) {
    return Published.of(write(root, name, text));
  }

  private static String guidellm(String spec, String... strategies) {
    return json(
        Arrays.stream(strategies)
            .map(
                strategy ->
                    "{'config':{'id_':'"
                        + strategy.hashCode()
                        + "','strategy':"
                        + strategy
                        + ",'requests':{'kind':'pytorch'},'backend':{'model':'m'}},"
                        + "'metrics':{'request_latency':{'successful':{'mean':1,'count':9}}}}")
            .collect(Collectors.joining(",", "{" + spec + ",'benchmarks':[", "]}")));
  }

  @Test
  void guidellmsCapTokenLimitAndDelaysAreItsWorkAndTheRestIsContext() {
    String spec =
        "'config':{'spec':{'profile':{'kind':'poisson'},'backend':{'max_tokens':99,'target':'SECRET',"
            + "'extras':{'headers':{'a':'SECRET'},'body':{'user':'SECRET'}}},"
            + "'data':[{'kind':'synthetic_text','prompt_tokens':256,'turns':3,'delay':2.5,'tool_response_tokens':7}]}}";
    Published.Outcome run =
        only(guidellm(spec, "{'type_':'poisson','rate':5,'max_concurrency':16}"));

    assertThat(run.workload().concurrency()).isEqualTo(16);
    assertThat(run.description().labels())
        .containsEntry("workload.token_limit", "99")
        .containsEntry("workload.turns", "3 delay=2.5")
        .containsEntry("setting.data.tool_response_tokens", "7")
        .containsKey("setting.backend.extras.body")
        .hasSize(4);
    assertThat(Published.of(root).exposed()).doesNotContain(Samples.SECRET);
    assertThat(
            only(guidellm(spec, "{'type_':'poisson','rate':5,'max_concurrency':512}"))
                .workload()
                .concurrency())
        .isNull();
  }

  @Test
  void guidellm07NamesItsWorkUnderConfigSpec() {
    Published.Outcome run =
        only(
            guidellm(
                "'config':{'spec':{'backend':{'request_format':'/v1/completions'},'data':[{'kind':'synthetic_text','prompt_tokens':256,"
                    + "'output_tokens':64,'turns':1,'prefix_buckets':[{'prefix_count':4,'prefix_tokens':900}]}]}}",
                "{'type_':'trace','time_scale':0.5}"));

    assertThat(run.workload())
        .isEqualTo(
            new Workload(
                "m",
                "completions",
                null,
                Workload.Load.FIXED_SCHEDULE,
                null,
                null,
                256.0,
                64.0,
                null,
                "synthetic"));
    assertThat(run.description().labels())
        .isEqualTo(
            Map.of("workload.prefix", "count=4 length=900", "workload.trace", "slowdown=0.5"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          'args':{'data':['/SECRET/a.jsonl','org/b']} | a.jsonl+b
          'args':{'data':'https://u:SECRET@h/a.csv?k=SECRET'} | a.csv
          'args':{'data':['Tell me a SECRET.']} |
          'config':{'spec':{'data':[{'kind':'json_file','path':'/SECRET/a.jsonl'}]}} | a.jsonl
          'config':{'spec':{'data':[{'kind':'huggingface','source':'org/b'}]}} | b
          """)
  void guidellmsDataFilesNameItsDataSet(String spec, String dataset) {
    Published published =
        Published.of(write(root, "b.json", guidellm(spec, "{'type_':'synchronous'}")));

    assertThat(published.only().workload().dataset()).isEqualTo(dataset);
    assertThat(published.exposed()).doesNotContain(Samples.SECRET);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          'config':{'spec':{'profile':{'kind':'sweep','sweep_size':4}}} | 3/4
          'config':{'spec':{'backend':{'stream':true}}} | 3/10
          'args':{'profile':'sweep','rate':[4.0]} | 3/4
          'config':{'spec':{'profile':{'kind':'constant'}}} |
          'args':{'profile':'constant','rate':[4.87]} |
          """)
  void theRatesOfASweepAreKnownByTheirPosition(String spec, String position) {
    write(
        root,
        "b.json",
        guidellm(
            spec,
            "{'type_':'synchronous'}",
            "{'type_':'throughput'}",
            "{'type_':'constant','rate':4.87}"));

    assertThat(Published.of(root).runs())
        .hasSize(3)
        .allSatisfy(
            run ->
                assertThat(run.description().labels().get("workload.sweep_position"))
                    .isEqualTo(run.workload().requestRate() == null ? null : position));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void guidellmHasARunForEachLoadAndNoRecordsFromASample(boolean yaml) throws IOException {
    String text =
        yaml
            ? new com.fasterxml.jackson.dataformat.yaml.YAMLMapper()
                .writeValueAsString(Json.MAPPER.readTree(Samples.GUIDELLM))
            : Samples.GUIDELLM;
    List<Published.Outcome> runs = publish(yaml ? "b.yaml" : "b.json", text).runs();
    assertThat(runs)
        .extracting(
            run -> run.workload().concurrency(),
            run -> run.workload().requestRate(),
            run -> run.requests().size(),
            run -> run.summary().requests())
        .containsExactlyInAnyOrder(
            tuple(4, null, 2, new RequestCounts(1L, 0L, 1L, null)),
            tuple(null, 2.5, 0, new RequestCounts(9L, 0L, 1L, null)));
    assertThat(runs)
        .allSatisfy(
            run -> {
              assertThat(run.workload().inputTokens()).isEqualTo(256);
              assertThat(run.metric(Metric.REQUEST_LATENCY).p5()).isEqualTo(250);
              assertThat(run.metric(Metric.INTER_TOKEN_LATENCY).avg()).isEqualTo(4);
            });
  }

  @Test
  void theArgumentsOfAReportBefore07AreContext() {
    String args =
        "'args':{'target':'SECRET','profile':'concurrent','rate':[4],'max_seconds':30,'data_samples':50,"
            + "'backend_kwargs':{'api_key':'SECRET','http2':true},'data_args':[{'split':'SECRET'}]}";
    Published published = publish("b.json", guidellm(args, "{'type_':'synchronous'}"));

    assertThat(published.only().description().labels())
        .containsOnlyKeys(
            "setting.data_samples", "setting.backend_kwargs.http2", "setting.data_args")
        .containsEntry("setting.data_samples", "50");
    assertThat(published.exposed()).doesNotContain(Samples.SECRET);
  }

  @Test
  void theWorkersSettingsBefore04AreContextButNotTheRatesThatASweepMeasured() {
    String report =
        "{'benchmarks':[{'args':{'profile':{'type_':'sweep','measured_rates':[1.5]},'strategy_index':0,"
            + "'strategy':{'type_':'synchronous'},'max_duration':30},'run_stats':{'queued_time_avg':2},"
            + "'worker':{'backend_target':'SECRET','backend_info':{'max_output_tokens':16384,'project':'SECRET'}},"
            + "'metrics':{'request_latency':{'successful':{'mean':1,'count':9}}}}]}";

    assertThat(only(json(report)).description().labels())
        .isEqualTo(Map.of("setting.backend_info.max_output_tokens", "16384"));
  }
}
