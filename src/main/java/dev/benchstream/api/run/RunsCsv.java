package dev.benchstream.api.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchstream.api.view.HistoryPoint;
import dev.benchstream.catalog.StoredRun;
import dev.benchstream.schemas.text.SpreadsheetCsv;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/** Runs as a CSV for spreadsheets. */
final class RunsCsv {
  private record Column(String name, Function<StoredRun, @Nullable Object> value) {}

  private static final List<Column> COLUMNS =
      Stream.concat(
              Stream.of(
                  new Column("series", StoredRun::series),
                  new Column("time", row -> row.run().time()),
                  new Column("run", row -> row.run().id()),
                  new Column("cluster", row -> row.run().cluster()),
                  new Column("tool", row -> row.run().tool()),
                  new Column("model", row -> row.run().workload().model()),
                  new Column("concurrency", row -> row.run().workload().concurrency()),
                  new Column("request_rate", row -> row.run().workload().requestRate()),
                  new Column("validity", row -> row.run().validity()),
                  new Column(
                      "verdict", row -> row.verdict() == null ? null : row.verdict().verdict()),
                  new Column("ok", row -> row.run().requests().ok()),
                  new Column("failed", row -> row.run().requests().failed()),
                  new Column("commit", row -> row.run().labels().get("commit")),
                  new Column(
                      "labels",
                      row ->
                          row.run().labels().entrySet().stream()
                              .map(Object::toString)
                              .collect(Collectors.joining(" | ")))),
              HistoryPoint.FIGURES.stream()
                  .map(figure -> new Column(figure.toString(), row -> row.run().value(figure))))
          .toList();

  private RunsCsv() {}

  static Flux<byte[]> lines(Flux<StoredRun> runs) {
    return runs.map(
            run -> SpreadsheetCsv.line(COLUMNS.stream().map(column -> column.value().apply(run))))
        .startWith(SpreadsheetCsv.header(COLUMNS.stream().map(Column::name)))
        .map(line -> line.getBytes(UTF_8));
  }
}
