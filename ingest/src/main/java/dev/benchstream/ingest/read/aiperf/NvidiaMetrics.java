package dev.benchstream.ingest.read.aiperf;

import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.identity.Timestamp;
import dev.benchstream.ingest.json.DocNode;
import dev.benchstream.ingest.read.format.Period;
import dev.benchstream.ingest.read.format.SummaryMetrics;
import dev.benchstream.ingest.record.MetricTags;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.run.Source;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The metric blocks of aiperf and genai-perf, {@code {"unit": "ms", "avg": 1.5, "p99": 2}}, by tag.
 */
final class NvidiaMetrics {
  static final String STATISTICS = "avg std min max count p1 p5 p10 p25 p50 p75 p90 p95 p99";

  /**
   * The tools' own blocks that the catalogue leaves out. Any other is taken for a team's figure.
   */
  private static final Pattern BUILT_IN =
      Pattern.compile(
          "(active|adj|effective|http_req|usage|total|overall_usage|credit|error|osl|requested|theoretical|nvidia|amd|energy|network|replay|stream|streamed|image|audio|video|num|min|max)_.*"
              + "|.*_(count|duration|timestamp)|good_request_fraction|request_error_rate|tokens_in_flight");

  private final Map<String, DocNode> blocks;
  private final SummaryMetrics figures = new SummaryMetrics();
  private final boolean served;

  /** {@code unitOf} gives a tag's unit. */
  NvidiaMetrics(Map<String, DocNode> blocks, UnaryOperator<String> unitOf) {
    this.blocks = blocks;
    blocks.forEach(
        (tag, block) -> {
          Metric metric = MetricTags.metric(tag);
          if (metric != null && block.hasAny(STATISTICS.split(" "))) {
            figures.add(
                metric,
                block.at("count").count(),
                stat -> block.at(stat.word()),
                MetricTags.conversion(metric, unitOf.apply(tag)));
          }
        });
    Double latency = figures.average(Metric.REQUEST_LATENCY);
    served = !(latency != null && latency == 0) && !Objects.equals(count("request_count"), 0L);
    if (!served) {
      figures.clear();
    }
  }

  /** Once the counts are known, which a figure of the team's own must not change. */
  void addCustom() {
    blocks.forEach(
        (tag, block) -> {
          if (MetricTags.metric(tag) == null
              && block.hasAny("unit")
              && !BUILT_IN.matcher(tag).matches()) {
            figures.addCustom(tag, block.at("unit").word(), stat -> block.at(stat.word()));
          }
        });
  }

  static boolean isResult(String tag) {
    return MetricTags.metric(tag) != null
        || tag.equals("request_count")
        || tag.equals("error_request_count");
  }

  SummaryMetrics figures() {
    return figures;
  }

  /** Zero where the tool, having no success to count, left the count out. */
  @Nullable Long successes() {
    Long counted = count("request_count");
    if (!served
        || (counted == null
            && figures.all().keySet().stream()
                .allMatch(Metric.BENCHMARK_DURATION.word()::equals))) {
      return 0L;
    }
    return counted;
  }

  @Nullable Long count(String tag) {
    DocNode block = blocks.get(tag);
    return block == null ? null : block.at("avg").count();
  }

  /** From the epoch stamps that aiperf reported up to 0.6. */
  Optional<Period> period() {
    Optional<Timestamp> start = stamp("min_request_timestamp");
    return start.flatMap(
        from ->
            stamp("max_response_timestamp")
                .map(to -> new Period(from, Duration.between(from.local(), to.local()))));
  }

  void offerTime(Settings settings) {
    stamp("min_request_timestamp")
        .ifPresent(
            start ->
                settings.offer(
                    Field.TIME, start, new Source(Source.Kind.FILE, "min_request_timestamp")));
  }

  private Optional<Timestamp> stamp(String tag) {
    return Optional.ofNullable(blocks.get(tag))
        .map(block -> block.at("avg").number())
        .flatMap(nanos -> Timestamp.ofEpochSeconds(nanos / 1e9));
  }
}
