package dev.benchstream.ingest.file;

import dev.benchstream.ingest.identity.Timestamp;
import dev.benchstream.schemas.avro.AvroEvents;
import dev.benchstream.schemas.run.Ids;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** What a file's name and first bytes suggest that it is. */
public final class Head {
  static final int BYTES = 16 << 10;

  /** The files that describe every run below them. */
  public static final List<String> RULE_NAMES =
      List.of("benchstream.yaml", "benchstream.yml", "benchstream.YAML");

  /** Starts the name of the record that a job leaves beside its results. */
  public static final String JOB_PREFIX = "benchstream.job-";

  public static final String MANIFEST_NAME = "phase_manifest.json";
  private static final String EVENT_KEY = "\"request_latency_ms\"";
  private static final Pattern EVENT_FIELD = Pattern.compile(EVENT_KEY + " ?: ?[-\\d]");
  private static final Pattern DATA_NAME =
      ignoringCase(".*\\.(jsonl?|ndjson|csv|tsv|zip|tar|tgz|tzst)(\\.gz|\\.zst)?");
  private static final Pattern JSON_NAME = ignoringCase(".*\\.(jsonl?|ndjson)(\\.gz|\\.zst)?");
  private static final Pattern YAML_NAME = ignoringCase(".*\\.ya?ml(\\.gz|\\.zst)?");
  private static final Pattern RESULT_NAME =
      ignoringCase(
          "(profile_export|[^.].*_aiperf|[^.].*_genai_perf)\\.(jsonl?|csv)(\\.gz|\\.zst)?");
  private static final Pattern SIDE_NAME =
      ignoringCase(
          ".*(_raw\\.jsonl|(_timeslices|_aggregate|_collated|_aiperf_sweep|server_metrics(_export)?|_telemetry(_export)?|\\.pytorch|_prometheus_metrics|(per_request|session)_lifecycle_metrics)\\.(jsonl?|csv))(\\.gz|\\.zst)?");
  private static final Pattern LOG_NAME = ignoringCase(".*\\.(log|out|err|txt)(\\.gz|\\.zst)?");

  // Documents and source code quote result blocks.
  private static final Pattern NOT_A_LOG =
      ignoringCase(
          ".*\\.(mdx?|rst|adoc|tex|html?|ipynb|py|sh|java|[jt]s|c|cc|cpp|h|go|rs|diff|patch|ya?ml|toml|xml|csv|tsv|jsonl?|ndjson)(\\.gz|\\.zst)?");

  private static final Pattern JSON_START = Pattern.compile("\\s*(\\{|\\[\\s*\\{)");
  private static final Pattern PROMPTS = Pattern.compile("\\s*\\{\\s*\"data\"\\s*:\\s*\\[");
  private static final Pattern RECORD_LINE =
      Pattern.compile("^[ \\t]{0,8}\\{ ?\"", Pattern.MULTILINE);
  private static final Pattern RESULT_KEY =
      Pattern.compile(
          "\"(request_start_ns|input_config|mean_ttft_ms|total_output_tokens_retokenized"
              + "|window_boundaries|response_timestamps|request_inputs|generative_benchmark|load_summary|system_output_throughput_tok_s|guidellm_version|num_prompts\"[^{}]{0,200}\"burstiness)\""
              + "|\"(request_latency|request_throughput|time_to_first_token)\"\\s{0,9}:\\s{0,9}\\{");
  private static final Pattern TABLE_HEADER =
      Pattern.compile(
          "(^|[,;|\\t])[ \"]{0,9}(metric|config.name)[ \"\u00a0\u00c2]{0,9}[,;|\\t]",
          Pattern.CASE_INSENSITIVE | Pattern.MULTILINE);
  private static final Pattern HISTORY_HEADER =
      ignoringCase("(?=.*\\b(series|model)\\b)(?=.*\\b(time|timestamp|date)\\b)");
  private static final Pattern DASHBOARD =
      Pattern.compile(
          "[^{]*?window\\.BENCHMARK_DATA\\s*=\\s*\\{|\\s*\\{\\s*\"(lastUpdate|repoUrl|entries)\"(?=.*\"benches\")",
          Pattern.DOTALL);
  private static final Pattern TABLE_ROW =
      ignoringCase(
          "request.(latency|throughput)[^\\n]{0,9}\\(|error request count|token[^\\n]{0,20}\\((ms|ns)\\)|\\(tokens");

  private final String name;
  private final String text;
  private final boolean avro;

  /** {@code bytes} are the first of the file, decompressed. */
  Head(String name, byte[] bytes) throws IOException {
    this.name = name;
    avro =
        AvroEvents.isAvro(bytes)
            && (bytes[0] != 'O'
                || new String(bytes, StandardCharsets.ISO_8859_1).contains(EVENT_KEY));
    try (InputStream utf8 = Streams.utf8(new ByteArrayInputStream(bytes))) {
      text = new String(utf8.readAllBytes(), StandardCharsets.ISO_8859_1);
    }
  }

  /** Of a stream without a name, whose bytes stay unread. */
  public static Head of(BufferedInputStream in) throws IOException {
    return new Head("", Streams.peek(in, BYTES));
  }

  private static Pattern ignoringCase(String regex) {
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
  }

  /** Whether a file of this name that cannot even be opened may be a loss. */
  static boolean mayHoldResults(String name) {
    return DATA_NAME.matcher(name).matches() && !name.startsWith("._");
  }

  public static boolean isJobRecord(String name) {
    return name.startsWith(JOB_PREFIX) && YAML_NAME.matcher(name).matches();
  }

  public static boolean isRules(String name) {
    return RULE_NAMES.contains(name) || isJobRecord(name);
  }

  /** A hash of the first bytes. */
  public String digest() {
    return Ids.of(text);
  }

  public boolean showsTimeStamp() {
    return Timestamp.IN_A_LOG.matcher(text).find();
  }

  public boolean isBlank() {
    return text.isBlank() && text.length() < BYTES / 2;
  }

  public boolean isJson() {
    return JSON_START.matcher(text).lookingAt()
        || (JSON_NAME.matcher(name).matches() && (looksLikeResult() || mayBeRecords()));
  }

  /** An {@code inputs.json}, which can be far larger than the results. */
  public boolean isPrompts() {
    return PROMPTS.matcher(text).lookingAt();
  }

  /** A container file counts only if its schema has an event's field. */
  public boolean isAvroEvents() {
    return avro;
  }

  /** What github-action-benchmark keeps, as a script or as JSON. */
  public boolean isDashboardData() {
    return DASHBOARD.matcher(text).lookingAt();
  }

  /** Going by its first line alone. */
  public boolean mayBeHistory() {
    String header = text.lines().findFirst().orElse("");
    return HISTORY_HEADER.matcher(header).lookingAt()
        && name.toLowerCase(Locale.ROOT).matches(".*\\.[ct]sv.*");
  }

  /** Traces and data sets have a start_ns too, but no latency of this name. */
  public boolean namesEventField() {
    return EVENT_FIELD.matcher(text).find() && text.contains("\"start_ns\"");
  }

  public boolean mayBeRecords() {
    return (text.contains("\"metadata\"")
            || text.contains("\"metrics\"")
            || text.contains(EVENT_KEY)
            || text.contains("\"start_ns\""))
        && RECORD_LINE.matcher(text).find();
  }

  /** vLLM and SGLang append one run to a line. */
  public boolean hasRunPerLine() {
    return RECORD_LINE.matcher(text).find()
        && (text.contains("\"backend\"") || text.contains("\"model_id\""))
        && !text.contains("\"input_config\"");
  }

  public boolean isTable() {
    return !text.contains("\0")
        && TABLE_HEADER.matcher(text).find()
        && TABLE_ROW.matcher(text).find()
        && !name.toLowerCase(Locale.ROOT).matches(".*\\.(md|rst|py|sh|log|html?|java|ipynb)")
        && !name.endsWith("_console.txt");
  }

  public boolean mayBeLog() {
    // A shared file system can leave zeros in the log of a job that wrote from several nodes.
    boolean binary = text.contains("\0") && !LOG_NAME.matcher(name).matches();
    return !binary && !isBlank() && !NOT_A_LOG.matcher(name).matches();
  }

  /** What {@code vllm bench sweep} writes beside the runs of each point. */
  public boolean isSweepSummary() {
    return name.equals("summary.json")
        && text.stripLeading().startsWith("[")
        && text.contains("\"model_id\"");
  }

  /** CloudAI's digest of a genai-perf CSV. */
  public boolean isCloudAiReport() {
    return text.contains("Output tokens per second per gpu") && !isJson() && isTable();
  }

  public boolean isGuidellmYaml() {
    return YAML_NAME.matcher(name).matches()
        && (text.contains("guidellm_version:") || text.contains("type_: generative_benchmark"));
  }

  /** Whether being unable to read it is worth a rejection. */
  public boolean looksLikeResult() {
    return !SIDE_NAME.matcher(name).matches()
        && !text.contains("\"aggregation_type\"")
        && (RESULT_NAME.matcher(name).matches() || RESULT_KEY.matcher(text).find());
  }

  public boolean hasResultName() {
    return RESULT_NAME.matcher(name).matches();
  }

  boolean isWorthReading() {
    return isJson()
        || avro
        || isTable()
        || isGuidellmYaml()
        || hasResultName()
        || name.endsWith("config.yaml")
        || isRules(name);
  }
}
