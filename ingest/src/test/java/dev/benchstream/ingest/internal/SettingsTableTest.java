package dev.benchstream.ingest.internal;

import static dev.benchstream.ingest.Samples.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.ingest.Samples;
import dev.benchstream.ingest.format.ToolDocument;
import dev.benchstream.ingest.json.LenientJson;
import dev.benchstream.schemas.internal.WorkloadSetting;
import dev.benchstream.schemas.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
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
   * The labels of a sample with more settings in one of its objects, as the pipeline reads them.
   */
  private static Map<String, String> labels(String layout, String place, String more)
      throws IOException {
    ObjectNode document = (ObjectNode) Json.MAPPER.readTree(DOCUMENTS.get(layout));
    ((ObjectNode)
            document.at(
                (layout.equals("vllm") ? "" : "/input_config") + place.replaceAll("/$", "")))
        .setAll((ObjectNode) Json.MAPPER.readTree(json("{" + more + "}")));
    byte[] sent = LenientJson.bytes(ToolDocument.read(LenientJson.bytes(document)).json());
    assertThat(new String(sent, UTF_8)).doesNotContain(Samples.SECRET);
    return ToolDocument.read(sent).account().settings().labels();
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

  @Test
  void aSystemPromptCountsWithoutLeavingTheRunner() throws IOException {
    assertThat(labels("phases", "/datasets/0", "'system_prompt':'a SECRET'"))
        .containsOnlyKeys("workload.system_prompt")
        .isNotEqualTo(labels("phases", "/datasets/0", "'system_prompt':'another SECRET'"));
  }

  @Test
  void theDocsShowTheTableThatIsRead() throws IOException {
    assertThat(Files.readString(Path.of("../docs/identity.md"))).contains(SettingsTable.text());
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
