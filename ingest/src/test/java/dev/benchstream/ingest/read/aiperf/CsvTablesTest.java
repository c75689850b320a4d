package dev.benchstream.ingest.read.aiperf;

import static dev.benchstream.ingest.Published.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.benchstream.ingest.Published;
import dev.benchstream.ingest.Samples;
import dev.benchstream.schemas.metric.Distribution;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.run.RequestCounts;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CsvTablesTest {
  @TempDir Path root;

  private Published publish(String name, String text) {
    return Published.of(write(root, name, text));
  }

  @Test
  void aiperfsCsvGivesRoundedFiguresWithoutItsTelemetry() {
    Published.Outcome run = publish("x.csv", Samples.AIPERF_CSV).only();
    assertThat(run.summary().rounded()).isTrue();
    assertThat(run.summary().requests()).isEqualTo(new RequestCounts(3L, 0L, 0L, null));
    assertThat(run.metric(Metric.REQUEST_LATENCY).avg()).isEqualTo(101);
    assertThat(run.findings()).containsExactly("unknown_model", "unknown_load");
  }

  @Test
  void genaiPerfsOldCsvHasNanosecondsAndThousandsSeparators() {
    Published.Outcome run = publish("x.csv", Samples.GENAI_CSV).only();
    assertThat(run.metric(Metric.REQUEST_LATENCY))
        .extracting(Distribution::avg, Distribution::max)
        .containsExactly(2.5, null);
    assertThat(run.metric(Metric.OUTPUT_TOKEN_THROUGHPUT).avg()).isEqualTo(1623.19);
    assertThat(run.metric(Metric.OUTPUT_SEQUENCE_LENGTH).avg()).isEqualTo(57);
    assertThat(run.summary().requests()).isEqualTo(RequestCounts.UNKNOWN);
  }

  @Test
  void aCsvSavedByASpreadsheetIsTheSameRun() {
    String saved =
        "Nightly results;;\n\n"
            + Samples.AIPERF_CSV.replace(',', ';').replace('.', ',').toUpperCase(Locale.ROOT);
    assertThat(publish("y.csv", saved).only().summary())
        .isEqualTo(publish("x.csv", Samples.AIPERF_CSV).only().summary());
  }

  @Test
  void theAnalyzeReportHasARunInEachRow() {
    assertThat(publish("x.csv", Samples.ANALYZE_CSV).runs())
        .extracting(
            run -> run.workload().model(),
            run -> run.workload().concurrency(),
            run -> run.metric(Metric.REQUEST_LATENCY).p99())
        .containsExactlyInAnyOrder(tuple("m", 4, 300.5), tuple("m", 8, 400.5));
  }
}
