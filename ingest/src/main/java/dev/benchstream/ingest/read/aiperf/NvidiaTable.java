package dev.benchstream.ingest.read.aiperf;

import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.json.DocNode;
import dev.benchstream.ingest.read.format.Format;
import dev.benchstream.ingest.read.format.ReportedRun;
import dev.benchstream.ingest.read.format.SummaryMetrics;
import dev.benchstream.ingest.sanitize.AllowList;
import dev.benchstream.schemas.run.Plan;
import dev.benchstream.schemas.run.RequestCounts;
import dev.benchstream.schemas.run.Summary;
import dev.benchstream.schemas.text.UserError;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A CSV summary of aiperf or genai-perf, or a row of genai-perf's analyze report, as {@link
 * CsvTables} writes it: {@code {"csv": [{"metric": "Request Latency (ms)", "avg": 1.5}]}}.
 */
public final class NvidiaTable implements Format {
  private static final Pattern LABEL = Pattern.compile("(.*?) ?\\(([^()]*)\\)");
  private static final Pattern CONFIG_NAME = Pattern.compile("(.+)_run_config_\\d+");
  private static final Map<String, String> TAGS =
      Map.of(
          "minimum_request_timestamp",
          "min_request_timestamp",
          "maximum_response_timestamp",
          "max_response_timestamp");

  private final AllowList allowList =
      new AllowList()
          .text("", "csv.metric analyze.config_name")
          .numbers("csv", NvidiaMetrics.STATISTICS)
          .numbers("analyze", "concurrency request_rate isl num_prompts");

  @Override
  public AllowList allowList() {
    return allowList;
  }

  @Override
  public boolean recognises(DocNode document) {
    return document.at("csv").firstItem().hasAny("metric");
  }

  @Override
  public ReportedRun read(DocNode document) {
    Map<String, DocNode> rows = new TreeMap<>();
    Map<String, String> units = new HashMap<>();
    for (DocNode row : document.at("csv").items()) {
      String label = row.at("metric").word().toLowerCase(Locale.ROOT).replaceAll("\\s+", " ");
      Matcher withUnit = LABEL.matcher(label);
      String name = (withUnit.matches() ? withUnit.group(1) : label).replace(' ', '_');
      String tag = TAGS.getOrDefault(name, name);
      if (rows.putIfAbsent(tag, row) == null) {
        units.put(tag, withUnit.matches() ? withUnit.group(2) : "");
      }
    }
    if (rows.keySet().stream().noneMatch(NvidiaMetrics::isResult)) {
      throw new UserError("the table has no known metric, such as Request Latency (ms)");
    }
    // Only aiperf has a deviation, a duration or errors.
    boolean aiperf =
        rows.values().stream().anyMatch(row -> row.hasAny("std"))
            || rows.containsKey("benchmark_duration")
            || rows.containsKey("error_request_count");
    NvidiaMetrics metrics = new NvidiaMetrics(rows, tag -> units.getOrDefault(tag, ""));
    if (isCutShort(document, rows)) {
      throw new UserError("the table of totals is missing or cut short");
    }
    Settings settings = settings(document.at("analyze"));
    metrics.offerTime(settings);
    // A table does not say which errors were intended cancellations.
    Long failed =
        aiperf ? Objects.requireNonNullElse(metrics.count("error_request_count"), 0L) : null;
    Summary summary =
        new Summary(
            fingerprint(document, rows),
            metrics.figures().all(),
            new RequestCounts(
                metrics.successes(), failed, Objects.equals(failed, 0L) ? failed : null, null),
            Map.of(),
            false,
            true);
    return new ReportedRun(
        aiperf ? NvidiaSummary.AIPERF : NvidiaSummary.GENAI_PERF,
        null,
        settings,
        Plan.UNKNOWN,
        summary,
        metrics.period().orElse(null));
  }

  private static boolean isCutShort(DocNode document, Map<String, DocNode> rows) {
    return !document.hasAny("analyze")
        && rows.keySet().stream()
            .noneMatch(
                tag ->
                    Set.of("request_throughput", "output_token_throughput", "error_request_count")
                        .contains(tag));
  }

  private static Settings settings(DocNode analyze) {
    Matcher name = CONFIG_NAME.matcher(analyze.at("config_name").word());
    return new Settings()
        .offer(
            Field.MODEL, name.matches() ? name.group(1) : null, analyze.at("config_name").source())
        .offer(Field.CONCURRENCY, analyze.at("concurrency"))
        .offer(Field.REQUEST_RATE, analyze.at("request_rate"))
        .offer(Field.INPUT_TOKENS, analyze.at("isl"));
  }

  private static String fingerprint(DocNode document, Map<String, DocNode> rows) {
    Stream<DocNode> figures =
        Stream.of(
                "request_latency",
                "time_to_first_token",
                "request_throughput",
                "output_token_throughput",
                "request_count",
                "error_request_count",
                "total_error_input_sequence_length")
            .map(tag -> rows.getOrDefault(tag, document.at(tag)))
            .flatMap(row -> Stream.of("avg", "max", "p99").map(row::at));
    return SummaryMetrics.fingerprint("csv", figures.toArray(DocNode[]::new));
  }
}
