package dev.benchstream.ingest.history;

import dev.benchstream.ingest.csv.CsvNumbers;
import dev.benchstream.ingest.file.Content;
import dev.benchstream.ingest.file.FaultAtLine;
import dev.benchstream.ingest.file.Head;
import dev.benchstream.ingest.file.Streams;
import dev.benchstream.ingest.identity.NamePattern;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.metric.Quantity;
import dev.benchstream.schemas.run.Workload;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Streams the rows of a history of either kind, each placed in its sweep. */
final class Rows {
  private static final List<String> NUMBERS =
      List.of("concurrency", "request_rate", "input_tokens", "output_tokens");

  /**
   * What a file turned out to hold.
   *
   * @param labels the columns that were not taken for figures, among which a misspelt one would be
   * @param own the figures outside the catalogue whose direction the file gives
   */
  record Contents(List<String> labels, List<Quantity> own, List<String> notes) {}

  /**
   * A row as its file has it.
   *
   * @param names what its series is called, the usual name first; empty if the file names none
   */
  record Cells(
      long line,
      List<String> names,
      String time,
      Map<Figure, Double> figures,
      Map<String, String> labels) {}

  private final @Nullable NamePattern pattern;
  private final Consumer<Row> rows;
  private final Consumer<FaultAtLine> faults;
  private @Nullable String firstUnmatched;
  private long unmatched;
  private long matched;

  private Rows(@Nullable NamePattern pattern, Consumer<Row> rows, Consumer<FaultAtLine> faults) {
    this.pattern = pattern;
    this.rows = rows;
    this.faults = faults;
  }

  /**
   * Hands over each row or its fault, which includes one that {@code rows} throws.
   *
   * @return empty if the file is no history
   * @throws UserError if it is one, and cannot be used
   */
  static Optional<Contents> read(
      Content file, HistoryOptions options, Consumer<Row> rows, Consumer<FaultAtLine> faults)
      throws IOException {
    Rows sink = new Rows(options.seriesNames(), rows, faults);
    try (BufferedInputStream in = Streams.buffered(file.open())) {
      return (Head.of(in).isDashboardData()
              ? Optional.of(DashboardRows.read(in, sink))
              : CsvRows.read(in, options.renames(), sink))
          .map(sink::withUnmatched);
    }
  }

  void reject(FaultAtLine fault) {
    faults.accept(fault);
  }

  void accept(Cells cells, CsvNumbers numbers) {
    Map<String, String> labels = new HashMap<>(cells.labels);
    Optional<Map<String, String>> inName = inName(cells.names);
    inName
        .orElse(Map.of())
        .forEach((key, value) -> labels.putIfAbsent(key.toLowerCase(Locale.ROOT), value.strip()));
    boolean named = !cells.names.isEmpty();
    String name = named ? cells.names.get(0) : nameOf(labels);
    try {
      if (name.isEmpty()) {
        throw new FaultAtLine(cells.line, "the " + (named ? "series" : "model") + " is empty");
      }
      // Otherwise there is no sweep to place the row in, and its numbers are only labels.
      boolean placed = labels.containsKey("model") || inName.isPresent();
      rows.accept(
          new Row(
              cells.line,
              name,
              named,
              cells.time,
              cells.figures,
              workloadOf(name, labels, placed, numbers),
              Map.copyOf(labels)));
    } catch (FaultAtLine fault) {
      reject(fault);
    }
  }

  private Optional<Map<String, String>> inName(List<String> names) {
    if (pattern == null) {
      return Optional.empty();
    }
    if (names.isEmpty()) {
      throw new UserError("--series-names needs a column named series");
    }
    Optional<Map<String, String>> values =
        names.stream().flatMap(name -> pattern.match(name).stream()).findFirst();
    if (values.isPresent()) {
      matched++;
    } else if (unmatched++ == 0) {
      firstUnmatched = names.get(0);
    }
    return values;
  }

  private Contents withUnmatched(Contents contents) {
    if (firstUnmatched == null) {
      return contents;
    }
    if (matched == 0) {
      throw new UserError(
          "--series-names matches none of its series, such as "
              + Text.quote(firstUnmatched)
              + "; it must match a whole name, and * stands for any text");
    }
    String note =
        "--series-names does not match "
            + Text.count(unmatched, "row")
            + ", such as "
            + Text.quote(firstUnmatched)
            + ". Those series are known by their names alone.";
    return new Contents(
        contents.labels,
        contents.own,
        Stream.concat(contents.notes.stream(), Stream.of(note)).toList());
  }

  /** For a file without a series column; empty for a row without a model. */
  private static String nameOf(Map<String, String> cells) {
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
  private static Workload workloadOf(
      String name, Map<String, String> cells, boolean placed, CsvNumbers numbers) {
    Function<String, @Nullable Double> number =
        column -> placed ? positive(cells.get(column), numbers) : null;
    Double concurrency = positive(cells.get("concurrency"), numbers);
    Double rate = number.apply("request_rate");
    return new Workload(
        cells.getOrDefault("model", name),
        null,
        null,
        rate == null ? Workload.Load.CONCURRENCY : Workload.Load.REQUEST_RATE,
        concurrency == null ? null : concurrency.intValue(),
        rate,
        number.apply("input_tokens"),
        number.apply("output_tokens"),
        null,
        null);
  }

  // Tools write "inf" or "none" for no limit, which is no fault of the row.
  private static @Nullable Double positive(@Nullable String cell, CsvNumbers numbers) {
    try {
      Double value = cell == null ? null : numbers.parse(cell, 0);
      return value != null && value > 0 && value < Integer.MAX_VALUE ? value : null;
    } catch (FaultAtLine notANumber) {
      return null;
    }
  }
}
