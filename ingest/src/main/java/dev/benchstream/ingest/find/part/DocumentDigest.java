package dev.benchstream.ingest.find.part;

import dev.benchstream.ingest.file.Content;
import dev.benchstream.ingest.file.Spool;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.json.LenientJson;
import dev.benchstream.ingest.read.ToolDocument;
import dev.benchstream.ingest.read.format.Period;
import dev.benchstream.ingest.read.format.ReportedRun;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Stat;
import dev.benchstream.schemas.run.Summary;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A tool's document while runs are being put together: the little that matching needs, with the
 * rest in the spool.
 *
 * @param fingerprint null for a document that holds only settings
 * @param figures what a summary and its CSV or log have in common; null if it has too few
 */
public record DocumentDigest(
    Content json,
    String tool,
    @Nullable String fingerprint,
    boolean rounded,
    @Nullable String figures,
    @Nullable Period period,
    Settings settings) {
  private static final Set<String> SERVING = Set.of("vllm", "sglang", "trtllm");

  public static DocumentDigest of(ToolDocument document, Spool spool) throws IOException {
    ReportedRun account = document.account();
    Summary summary = account.summary();
    return new DocumentDigest(
        spool.store(new ByteArrayInputStream(LenientJson.bytes(document.json()))),
        account.tool(),
        summary == null ? null : summary.fingerprint(),
        summary != null && summary.rounded(),
        figures(account),
        account.period(),
        account.settings());
  }

  private static @Nullable String figures(ReportedRun account) {
    // A serving benchmark's log may show no latency, and need not show which of the three it is.
    boolean serving = SERVING.contains(account.tool());
    Double first =
        serving
            ? account.figure(Metric.BENCHMARK_DURATION, Stat.AVG)
            : account.figure(Metric.REQUEST_LATENCY, Stat.P99);
    return first == null
        ? null
        : Stream.of(
                first,
                account.figure(Metric.REQUEST_THROUGHPUT, Stat.AVG),
                account.figure(Metric.OUTPUT_TOKEN_THROUGHPUT, Stat.AVG),
                serving ? account.figure(Metric.TIME_TO_FIRST_TOKEN, Stat.AVG) : null)
            .map(
                value ->
                    value == null
                        ? ""
                        : new BigDecimal(value).setScale(2, RoundingMode.HALF_EVEN).toPlainString())
            .collect(Collectors.joining(" ", serving ? "serving" : account.tool(), ""));
  }

  boolean isServing() {
    return SERVING.contains(tool);
  }

  /** Whether it stands for a result block that a log lacks. */
  public boolean isCrash() {
    return isServing() && rounded && figures == null;
  }

  public ToolDocument load() throws IOException {
    try (InputStream in = json.open()) {
      return ToolDocument.read(in.readAllBytes());
    }
  }
}
