package dev.benchstream.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchstream.catalog.StoredRun;
import dev.benchstream.schemas.Word;
import dev.benchstream.schemas.text.Text;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/** Runs as a CSV in which users' text stays text when a spreadsheet opens it. */
final class RunsCsv {
  // Without it, Excel reads UTF-8 as the local code page.
  private static final String BYTE_ORDER_MARK = Character.toString(0xFEFF);
  // A formula's first character; or what would become a number or a date, such as commit 1234e56.
  private static final Pattern NOT_TAKEN_AS_TEXT =
      Pattern.compile(
          "(?s)\\s*[=+\\-@\\x{FF1D}\\x{FF0B}\\x{FF0D}\\x{FF20}].*|[\\d\\s.,:/eE%+-]*\\d[\\d\\s.,:/eE%+-]*");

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
    String header =
        BYTE_ORDER_MARK + COLUMNS.stream().map(Column::name).collect(Collectors.joining(","));
    return runs.map(
            run ->
                COLUMNS.stream()
                    .map(column -> cell(column.value().apply(run)))
                    .collect(Collectors.joining(",")))
        .startWith(header)
        .map(line -> (line + "\r\n").getBytes(UTF_8));
  }

  private static String cell(@Nullable Object value) {
    if (value instanceof String text) {
      String shown = Text.printable(text);
      return "\""
          + (NOT_TAKEN_AS_TEXT.matcher(shown).matches() ? "'" : "")
          + shown.replace("\"", "\"\"")
          + "\"";
    }
    if (value instanceof Double number) {
      return Text.exact(number);
    }
    return value instanceof Word word ? word.word() : Objects.toString(value, "");
  }
}
