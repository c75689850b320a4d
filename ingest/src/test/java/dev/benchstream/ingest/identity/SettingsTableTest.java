package dev.benchstream.ingest.identity;

import static dev.benchstream.ingest.Samples.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.ingest.Samples;
import dev.benchstream.ingest.json.LenientJson;
import dev.benchstream.ingest.read.ToolDocument;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.run.WorkloadSetting;
import dev.benchstream.schemas.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTableTest {
  private static final Map<String, String> DOCUMENTS =
      Map.of(
          "phases", Samples.aiperf(Samples.PHASES),
          "loadgen", Samples.aiperf(Samples.LOADGEN),
          "stimulus", Samples.genaiPerf(Samples.STIMULUS),
          "flat", Samples.genaiPerf(Samples.FLAT),
          "vllm", Samples.VLLM);

  /**
   * The labels that a sample gains from more settings in one of its objects, as the pipeline reads
   * them.
   */
  private static Map<String, String> labels(String layout, String place, String more)
      throws IOException {
    Map<String, String> labels = new TreeMap<>(read(layout, place, more).labels());
    labels.entrySet().removeAll(read(layout, place, "").labels().entrySet());
    return labels;
  }

  private static Settings read(String layout, String place, String more) throws IOException {
    ObjectNode document = (ObjectNode) Json.MAPPER.readTree(DOCUMENTS.get(layout));
    ((ObjectNode)
            document.at(
                (layout.equals("vllm") ? "" : "/input_config") + place.replaceAll("/$", "")))
        .setAll((ObjectNode) Json.MAPPER.readTree(json("{" + more + "}")));
    byte[] sent = LenientJson.bytes(ToolDocument.read(LenientJson.bytes(document)).json());
    assertThat(new String(sent, UTF_8)).doesNotContain(Samples.SECRET);
    return ToolDocument.read(sent).account().settings();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          phases | /datasets/0 | 'prefix_prompts':{'pool_size':2,'length':2000} | prefix | count=2 length=2000
          loadgen | /input/prompt | 'prefix_prompt':{'pool_size':2,'length':2000} | prefix | count=2 length=2000
          stimulus | /input | 'prefix_prompt':{'num':2,'length':2000} | prefix | count=2 length=2000
          flat | / | 'num_prefix_prompts':2,'prefix_prompt_length':2000 | prefix | count=2 length=2000
          phases | /datasets/0 | 'prefix_prompts':{'shared_system_length':500} | system_prompt | length=500
          phases | /datasets/0 | 'system_prompt_file':'/SECRET/p.txt' | system_prompt | p.txt
          phases | /datasets/0 | 'images':{'batch_size':1} | images | count=1 width=512 height=512
          phases | /datasets/0 | 'images':{'width':{'value':640.0},'height':{'mean':480,'stddev':8}} | images | count=1 width=640 height=480~8
          stimulus | /input | 'image':{'batch_size':1,'width':{'mean':640,'stddev':0},'height':{'mean':480,'stddev':8}} | images | count=1 width=640 height=480~8
          loadgen | /input | 'audio':{'length':{'mean':30}} | audio | count=1 seconds=30
          phases | /datasets/0 | 'video':{'batch_size':2,'fps':24} | video | count=2 fps=24
          phases | /datasets/0/prompts | 'batch_size':16 | batch_size | 16
          phases | /datasets/0 | 'synthesis':{'speedup_ratio':2.0,'prefix_len_multiplier':1.0} | trace | speedup=2
          phases | /datasets/0 | 'turn_delay':{'mean':3000} | turns | delay=3000
          phases | /datasets/0 | 'cache_bust':{'target':'first_turn_prefix'} | cache_bust | first_turn_prefix
          phases | /endpoint | 'reset_kv_cache':{} | cache_bust | reset=true
          phases | /endpoint | 'reset_kv_cache':{'path':'/SECRET'} | cache_bust | reset=true
          phases | /datasets/0 | 'trace_idle_gap_cap_seconds':0.0 | trace | max_idle=0
          phases | /datasets/0 | 'ignore_trace_delays':true,'max_context_length':9000 | trace | max_context=9000 no_delays=true
          phases | /datasets/0 | 'use_think_time_only':true | trace | think_time_only=true
          phases | /datasets/0 | 'open_loop_replay':false | trace | open_loop=false
          phases | /datasets/0 | 'hf_weka_dataset':'acme/traces','hf_subset':'long' | subset | acme/traces long
          phases | /datasets/0 | 'turn_delay':{'mean':3000,'stddev':9,'max':3010} | turns | delay=3000~9(max 3010)
          phases | /endpoint | 'extra':{'max_tokens':7} | token_limit | 7
          phases | /models | 'items':[{'name':'a'},{'name':'b'}] | models | a;b
          loadgen | /endpoint | 'model_names':['a','b'] | models | a;b
          loadgen | /input | 'extra':[['n',4]] | choices | 4
          phases | /phases/1 | 'type':'constant','rate':5 | arrival | constant
          phases | /phases/1 | 'type':'gamma','smoothness':0.1,'rate':5 | arrival | gamma 0.1
          loadgen | /loadgen | 'arrival_pattern':'gamma','arrival_smoothness':0.1 | arrival | gamma 0.1
          vllm | / | 'request_rate':5,'burstiness':0.1 | arrival | gamma 0.1
          phases | /phases/1 | 'type':'user_centric','users':4,'rate':2 | users | 4
          phases | /phases/1 | 'concurrency_ramp':{'duration':30,'strategy':'linear'} | ramp | concurrency=30
          loadgen | /loadgen | 'concurrency_ramp_duration':30 | ramp | concurrency=30
          vllm | / | 'max_concurrency':null,'ramp_up_strategy':'linear','ramp_up_start_rps':1,'ramp_up_end_rps':10 | ramp | linear from=1 to=10
          vllm | / | 'max_concurrency':null | prompts | 3
          vllm | / | 'lora_modules':['a','b'] | adapters | a;b
          """)
  void whatShapesTheLoadReadsAlikeInEveryLayout(
      String layout, String place, String more, String setting, String value) throws IOException {
    assertThat(labels(layout, place, more)).isEqualTo(Map.of("workload." + setting, value));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          phases | /datasets/0 | 'images':{'batch_size':0,'width':{'value':512}},'audio':{'batch_size':0,'length':{'value':10}},'turn_delay_ratio':1.0
          phases | /datasets/0/prompts | 'batch_size':1,'cache_bust':{'target':'none'}
          phases | /datasets/0 | 'cache_bust':{'target':'none'},'open_loop_replay':true,'force_min_tokens':true,'ignore_trace_delays':false,'sampling':'sequential'
          phases | /endpoint | 'reset_kv_cache':null,'timeout':5,'headers':{'a':'SECRET'},'connection_reuse':'pooled'
          phases | /phases/0 | 'new_in_warmup':1
          stimulus | /input | 'new_switch':false,'new_file':'','new_list':[]
          phases | /phases/0 | 'type':'constant','concurrency_ramp':5
          phases | /phases/1 | 'type':'poisson','rate':5,'adaptive_scale':false
          phases | /phases/1 | 'concurrency_ramp':true,'prefill_concurrency':true
          stimulus | /input | 'prefix_prompt':{'num':0,'length':100},'image':{'batch_size':1,'width':{'mean':0}},'audio':{'batch_size':1,'length':{'mean':0}}
          flat | / | 'image_width_mean':100,'image_height_mean':100,'batch_size':1
          vllm | / | 'burstiness':0.5
          vllm | / | 'request_rate':5,'burstiness':1.0,'best_of':1
          """)
  void aDefaultOrASettingThatDoesNotApplyMovesNoRun(String layout, String place, String more)
      throws IOException {
    assertThat(labels(layout, place, more)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          phases | / | 'slos':{'request_latency':420.0,'time_to_first_token':90.0} | time_to_first_token=90 request_latency=420
          loadgen | /input | 'goodput':{'inter_token_latency':3.4} | inter_token_latency=3.4
          stimulus | /input | 'goodput':{'time_to_first_token':90} | time_to_first_token=90
          flat | / | 'goodput':{'time_to_first_token':90} | time_to_first_token=90
          vllm | / | 'goodput':['ttft:200','tpot:50'] | ttft:200;tpot:50
          """)
  void theLimitsOfAToolsGoodputAreKept(String layout, String place, String more, String value)
      throws IOException {
    assertThat(labels(layout, place, more)).isEqualTo(Map.of("goodput_limits", value));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          phases | /datasets/0 | 'tool_calls':% | datasets.tool_calls | 1 | 4
          phases | /datasets/0 | 'preamble':% | datasets.preamble | 'a SECRET' | 'SECRET'
          phases | /datasets/0/prompts | 'corpus':% | datasets.prompts.corpus | 'sonnet' | 'coding'
          phases | /phases/1 | 'paced':% | phases.paced | false | true
          phases | / | 'agents':% | agents | {'SECRET':[1,2]} | {'SECRET':[2,1]}
          phases | /endpoint | 'extra':{'reasoning_effort':%} | endpoint.extra.reasoning_effort | 'none' | 'high'
          loadgen | /input | 'extra':[['temperature',%]] | input.extra.temperature | 0 | 0.7
          flat | / | 'extra_inputs':['temperature:%'] | extra_inputs.temperature | 0 | 0.7
          """)
  void anUnknownSettingIsContextAndItsTextStaysBehind(
      String layout, String place, String more, String name, String one, String other)
      throws IOException {
    Map<String, String> before = labels(layout, place, more.replace("%", one));

    assertThat(before).containsOnlyKeys("setting." + name);
    assertThat(labels(layout, place, more.replace("%", other)))
        .containsOnlyKeys("setting." + name)
        .isNotEqualTo(before);
  }

  @Test
  void aDigestIgnoresTheOrderOfKeysAndAnOddKeyIsADigestToo() throws IOException {
    assertThat(labels("phases", "/", "'new':{'a':1,'b':'x'},'/SECRET/path':2"))
        .hasSize(2)
        .isEqualTo(labels("phases", "/", "'new':{'b':'x','a':1.0},'/SECRET/path':2"));
  }

  @Test
  void manyUnknownSettingsAreFoldedAndNeverCrowdOutTheUsersLabels() throws IOException {
    String many =
        IntStream.range(100, 400).mapToObj(i -> "'s" + i + "':1").collect(Collectors.joining(","));
    Settings settings = read("phases", "/", many);
    Map<String, String> own =
        IntStream.range(0, 60).boxed().collect(Collectors.toMap(i -> "own" + i, i -> "x"));

    assertThat(settings.labels())
        .hasSize(24)
        .isNotEqualTo(read("phases", "/", many + "0").labels());
    assertThat(settings.offerLabels(own, new Source(Source.Kind.FLAG, "--label")).labels())
        .isEqualTo(own);
  }

  @Test
  void aClampOnALengthIsPartOfItsSpread() throws IOException {
    assertThat(
            read("phases", "/datasets/0/prompts", "'isl':{'mean':512,'stddev':50,'max':600}")
                .workload()
                .lengthSpread())
        .isEqualTo("input stddev 50, input max 600");
  }

  @Test
  void aSystemPromptCountsWithoutLeavingTheRunner() throws IOException {
    assertThat(labels("phases", "/datasets/0", "'system_prompt':'a SECRET'"))
        .containsOnlyKeys("workload.system_prompt")
        .isNotEqualTo(labels("phases", "/datasets/0", "'system_prompt':'another SECRET'"));
  }

  @Test
  void theDocsShowTheTableThatIsRead() throws IOException {
    assertThat(Files.readString(Path.of("../docs/reference/tool-settings.md")))
        .contains(SettingsTable.text());
  }

  @Test
  void theTableMakesEverySettingAndNoOther() {
    assertThat(
            Pattern.compile("workload\\.\\w+")
                .matcher(SettingsTable.text())
                .results()
                .map(MatchResult::group))
        .hasSameElementsAs(
            Arrays.stream(WorkloadSetting.values()).map(WorkloadSetting::label).toList());
  }
}
