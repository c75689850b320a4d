package dev.benchstream.ingest.history;

import dev.benchstream.ingest.csv.CsvFault;
import dev.benchstream.ingest.csv.CsvNumbers;
import dev.benchstream.schemas.run.Workload;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns that place a row of a history in its sweep. */
final class SweepColumns {
  private static final List<String> NUMBERS =
      List.of("concurrency", "request_rate", "input_tokens", "output_tokens");

  private SweepColumns() {}

  /** For a file without a series column; empty for a row without a model. */
  static String nameOf(Map<String, String> cells) {
    if (!cells.containsKey("model")) {
      return "";
    }
    StringJoiner name = new StringJoiner(", ").add(cells.get("model"));
    Stream.concat(NUMBERS.stream(), Stream.of("cluster"))
        .filter(cells::containsKey)
        .forEach(column -> name.add(column + "=" + cells.get(column)));
    return name.toString();
  }

  /** Without a model, the series' name stands in for one, so that a policy can match it. */
  static Workload workloadOf(
      String name, Map<String, String> cells, CsvNumbers numbers, long line) {
    Function<String, @Nullable Double> number =
        column -> positive(cells.get(column), numbers, line);
    Double concurrency = number.apply("concurrency");
    // Without a model there is no sweep to place the row in, and these columns are only labels.
    boolean placed = cells.containsKey("model");
    Double rate = placed ? number.apply("request_rate") : null;
    return new Workload(
        cells.getOrDefault("model", name),
        null,
        null,
        rate == null ? Workload.Load.CONCURRENCY : Workload.Load.REQUEST_RATE,
        concurrency == null ? null : concurrency.intValue(),
        rate,
        placed ? number.apply("input_tokens") : null,
        placed ? number.apply("output_tokens") : null,
        null,
        null);
  }

  // Tools write "inf" or "none" for no limit, which is no fault of the row.
  private static @Nullable Double positive(@Nullable String cell, CsvNumbers numbers, long line) {
    try {
      Double value = cell == null ? null : numbers.parse(cell, line);
      return value != null && value > 0 && value < Integer.MAX_VALUE ? value : null;
    } catch (CsvFault notANumber) {
      return null;
    }
  }
}
