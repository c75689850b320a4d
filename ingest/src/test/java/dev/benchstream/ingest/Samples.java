package dev.benchstream.ingest;

import dev.benchstream.schemas.text.Json;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Small result files, written for these tests in the tools' layouts. Single quotes stand for double
 * ones.
 */
public final class Samples {
  /** 2026-03-01T12:00:00Z. */
  public static final long START = 1_772_366_400_000_000_000L;

  /** In every place where a tool may write a key, a prompt or a server's reply. */
  public static final String SECRET = "SECRET";

  public static final String LOADGEN =
      "{'endpoint':{'model_names':['acme/m'],'streaming':true,'api_key':'SECRET','url':'http://h/?k=SECRET'},"
          + "'input':{'headers':[['X-Key','SECRET']],'extra':[['note','SECRET'],['ignore_eos',true]],"
          + "'prompt':{'input_tokens':{'mean':64},'output_tokens':{'mean':32}}},'loadgen':{'concurrency':8},'cli_command':'aiperf SECRET'}";
  public static final String PHASES =
      "{'models':{'items':[{'name':'acme/m'}]},"
          + "'endpoint':{'type':'chat','streaming':true,'headers':{'a':'SECRET'},'extra':{'ignore_eos':true,'note':'SECRET'}},"
          + "'datasets':[{'type':'synthetic','records':['SECRET'],'prompts':{'isl':{'mean':64.0,'stddev':0.0},'osl':{'value':32.0}}}],"
          + "'phases':[{'name':'warmup','type':'concurrency','concurrency':2,'requests':5},{'name':'profiling','type':'concurrency','concurrency':8,'requests':3}]}";
  public static final String STIMULUS =
      "{'model_names':['acme/m'],'endpoint':{'type':'chat','streaming':true},"
          + "'perf_analyzer':{'stimulus':{'concurrency':8},'measurement':{'num':''}},'input':{'header':['Authorization: SECRET'],'extra':'','file':'',"
          + "'prompt_source':'synthetic','synthetic_tokens':{'mean':64,'stddev':0},'output_tokens':{'mean':32,'stddev':0}}}";
  public static final String FLAT =
      "{'model':['acme/m'],'endpoint_type':'chat','streaming':true,'concurrency':8,'request_rate':null,'u':'SECRET',"
          + "'synthetic_input_tokens_mean':64,'output_tokens_mean':32,'prompt_source':'synthetic','extra_inputs':['ignore_eos:true','k:SECRET']}";
  private static final String BLOCKS =
      "'time_to_first_token':{'unit':'ms','avg':44},'request_count':{'unit':'requests','avg':3.0},"
          + "'request_latency':{'unit':'ms','avg':101.0,'min':100,'max':102,'p99':101.98},'request_throughput':{'unit':'requests/sec','avg':2.5}";

  public static final String AIPERF_CSV =
      """
      Metric,avg,min,max,p99,std\r
      Request Latency (ms),101.00,100.00,102.00,101.98,0.82\r
      Request Latency (error-adjusted) (ms),,100.00,,,\r
      \r
      Metric,Value\r
      Request Count,3.00\r
      Request Throughput (requests/sec),2.50\r
      \r
      Endpoint,GPU_Index,Metric,avg\r
      SECRET,0,Request Latency (ms),7\r
      """;
  public static final String GENAI_CSV =
      """
      Metric,avg,min,max,p99
      Request Latency (ns),"2,500,000","1,000,000",N/A,"3,000,000"
      Num Output Token,57,10,104,97

      Metric,Value
      Output Token Throughput (per sec),"1,623.19"
      """;
  public static final String ANALYZE_CSV =
      """
      Config Name,Concurrency,ISL,p99 Request Latency (ms),Avg. Output Token Throughput (tokens/sec)
      m_run_config_0,4,200,300.5,100.25
      m_run_config_1,8,200,400.5,180.25

      Config Name,GPU,p99 GPU Power Usage (W)
      m_run_config_0,gpu0,80
      """;

  public static final String VLLM =
      json(
          "{'date':'20260301-120010','backend':'openai-chat','model_id':'acme/m','num_prompts':3,'request_rate':'inf',"
              + "'max_concurrency':2,'note':'SECRET','duration':10.0,'completed':2,'total_input_tokens':20,'total_output_tokens':6,'output_throughput':0.6,"
              + "'mean_ttft_ms':150.0,'median_ttft_ms':150.0,'mean_tpot_ms':15.0,'mean_itl_ms':15.0,'p99_itl_ms':20.0,"
              + "'input_lens':[10,10,10],'output_lens':[3,0,3],'ttfts':[0.1,0.0,0.2],'itls':[[0.01,0.01],[],[0.02,0.02]],"
              + "'generated_texts':['SECRET','','SECRET'],'errors':['','SECRET','']}");
  public static final String SGLANG =
      json(
          "{'backend':'sglang','dataset_name':'random','request_rate':Infinity,'max_concurrency':null,"
              + "'random_input_len':512,'random_output_len':128,'random_range_ratio':0.5,'server_info':{'model_path':'acme/m','api_key':'SECRET'},"
              + "'duration':4.0,'completed':10,'total_output_tokens_retokenized':900,'mean_e2e_latency_ms':300.0,'mean_ttft_ms':28.0,'std_ttft_ms':NaN,'concurrency':7.7}");
  public static final String GUIDELLM =
      json(
          "{'metadata':{'guidellm_version':'0.4.0'},'benchmarks':["
              + benchmark("a", "{'type_':'concurrent','streams':4}", 1)
              + ","
              + benchmark("b", "{'type_':'poisson','rate':2.5}", 9)
              + "]}");
  public static final String RUN_CONFIG =
      json("{'benchmark_id':'b1','variation':{},'cli_command':'SECRET','cfg':" + PHASES + "}");

  /** A streamed reply whose second token is split over two reads, then an empty one. */
  public static final String PERF_ANALYZER =
      json("{'experiments':[{'experiment':{'mode':'concurrency','value':8},'requests':[")
          + exchange(
              0,
              Map.of(
                  5,
                  event("{'role':'assistant'}"),
                  10,
                  event("{'content':'SECRET'}") + "data: {\"choices\":[{\"del",
                  12,
                  "ta\":{\"content\":\"b\"}}]}\n\n",
                  30,
                  event("{'content':'c'}") + event("{'content':'d'}"),
                  31,
                  "data: [DONE]\n\n"))
          + ","
          + exchange(40, Map.of(45, event("{'reasoning_content':'SECRET'}")))
          + json(
              "],'window_boundaries':[]}],'service_kind':'openai','endpoint':'v1/chat/completions'}");

  private Samples() {}

  public static String json(String text) {
    return text.replace('\'', '"');
  }

  /** The summary of {@link #records}. */
  public static String aiperf(String config) {
    return json(
        "{"
            + BLOCKS
            + ",'input_config':"
            + config
            + ",'was_cancelled':false,'error_summary':[],"
            + "'start_time':'2026-03-01T21:00:00','end_time':'2026-03-01T21:00:03'}");
  }

  public static String earlyAiperf(String config) {
    return json(
        "{'records':{"
            + BLOCKS.replace("time_to_first_token", "ttft")
            + "},'input_config':"
            + config
            + ",'error_summary':[]}");
  }

  public static String genaiPerf(String config) {
    return json("{" + BLOCKS + ",'input_config':" + config + "}");
  }

  /** Three successes, a second apart, of 100, 101 and 102 ms. */
  public static String records() {
    return line(0) + line(1) + line(2);
  }

  public static String line(int number) {
    long sent = START + number * 1_000_000_000L;
    return json(
        "{'metadata':{'session_num':"
            + number
            + ",'x_request_id':'id-"
            + number
            + "','conversation_id':'c"
            + number
            + "','turn_index':0,"
            + "'request_start_ns':"
            + sent
            + ",'request_end_ns':"
            + (sent + 200_000_000)
            + ",'benchmark_phase':'profiling','was_cancelled':false},"
            + "'metrics':{'request_latency':{'value':"
            + (100 + number)
            + ".0,'unit':'ms'},'time_to_first_token':{'value':44,'unit':'ms'},"
            + "'http_req_data_sent':{'value':0.45,'unit':'KB'},'inter_chunk_latency':{'value':[10.5,9.25],'unit':'ms'}}}\n");
  }

  public static String failure(int number) {
    return json(
        "{'metadata':{'x_request_id':'id-"
            + number
            + "','request_start_ns':"
            + START
            + ",'note':'SECRET'},'metrics':{},"
            + "'trace_data':{'request_headers':{'a':'SECRET'}},'error':{'code':503,'type':'SECRET','message':'SECRET'}}\n");
  }

  private static String benchmark(String id, String strategy, int successes) {
    return "{'config':{'id_':'"
        + id
        + "','strategy':"
        + strategy
        + ",'backend':{'model':'acme/m','target':'SECRET'},"
        + "'requests':{'data':'prompt_tokens=256,output_tokens=128,prefix=SECRET'}},'start_time':1772366400.5,'duration':30,"
        + "'metrics':{'request_totals':{'successful':"
        + successes
        + ",'errored':0,'incomplete':1},"
        + "'request_latency':{'successful':{'mean':0.5,'median':0.5,'percentiles':{'p05':0.25}},'errored':{'mean':0}},"
        + "'time_per_output_token_ms':{'successful':{'mean':9}},'inter_token_latency_ms':{'successful':{'mean':4}}},"
        + "'requests':{'successful':[{'request_start_time':1772366400.5,'request_end_time':1772366401,'request_latency':0.5,'output':'SECRET'}],"
        + "'errored':[],'incomplete':[{'request_latency':0.1}],'total':null}}";
  }

  private static String event(String delta) {
    return json("data: {'choices':[{'delta':" + delta + "}]}\n\n");
  }

  private static String exchange(int sentMillis, Map<Integer, String> reads) {
    SortedMap<Integer, String> ordered = new TreeMap<>(reads);
    return Json.write(
        Map.of(
            "timestamp",
            START + sentMillis * 1_000_000L,
            "request_inputs",
            Map.of(
                "payload",
                json("{'model':'acme/m','stream':true,'messages':[{'content':'SECRET'}]}")),
            "response_timestamps",
            ordered.keySet().stream().map(millis -> START + millis * 1_000_000L).toList(),
            "response_outputs",
            ordered.values().stream().map(text -> Map.of("response", text)).toList()));
  }

  /** One file of each kind, by a name that it could have. */
  public static SortedMap<String, String> all() {
    SortedMap<String, String> all =
        new TreeMap<>(
            Map.of(
                "vllm.json",
                VLLM,
                "sglang.jsonl",
                SGLANG + "\n",
                "benchmarks.json",
                GUIDELLM,
                "profile_export.json",
                PERF_ANALYZER,
                "profile_export_aiperf.csv",
                AIPERF_CSV,
                "old_genai_perf.csv",
                GENAI_CSV,
                "analyze_export_genai_perf.csv",
                ANALYZE_CSV,
                "profile_export.jsonl",
                records() + failure(3)));
    all.putAll(
        Map.of(
            "a0_aiperf.json",
            earlyAiperf(LOADGEN),
            "a2_aiperf.json",
            aiperf(LOADGEN),
            "a4_aiperf.json",
            aiperf(PHASES),
            "g1_genai_perf.json",
            genaiPerf(FLAT),
            "g2_genai_perf.json",
            genaiPerf(STIMULUS)));
    return all;
  }

  public static final String TRTLLM_BENCH =
      json(
          "{'engine':{'model':'acme/m','model_path':'/SECRET','version':'1.2.0rc1'},'world_info':{'tp_size':2},"
              + "'request_info':{'num_requests':200,'avg_input_length':512.0,'avg_output_length':63.5},"
              + "'performance':{'total_latency_ms':20000.123456,'avg_request_latency_ms':773.0,'request_throughput_req_s':10.0,"
              + "'system_output_throughput_tok_s':640.0,'request_latency_percentiles_ms':{'p99':800.0,'minimum':700.0}},"
              + "'streaming_metrics':{'avg_ttft_ms':80.0,'avg_tpot_ms':11.0,'ttft_percentiles':{'p99':96.0}},"
              + "'dataset':{'dataset_path':'/SECRET/d.jsonl','isl_stats':{'minimum':512,'maximum':512},'osl_stats':{'minimum':10,'maximum':99}}}");

  public static final String INFERENCE_PERF_STAGE =
      json(
          "{'benchmark_time_seconds':20.0,'load_summary':{'count':202,'requested_rate':10,'achieved_rate':9.9},"
              + "'successes':{'count':200,'latency':{'request_latency':{'mean':0.75,'median':0.5},'time_per_output_token':{'mean':0.01},"
              + "'time_to_first_token':null},'throughput':{'output_tokens_per_sec':640.0},'prompt_len':{'mean':512}},"
              + "'failures':{'count':2,'by_label':{'503':{'messages':['SECRET']}}}}");
}
