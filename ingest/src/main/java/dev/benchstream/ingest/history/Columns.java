package dev.benchstream.ingest.history;

import dev.benchstream.ingest.csv.CsvRow;
import dev.benchstream.ingest.file.FaultAtLine;
import dev.benchstream.ingest.record.Units;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Quantity;
import dev.benchstream.schemas.text.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.DoubleUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** What each column of a history CSV holds. */
final class Columns {
  private static final List<String> TIME_NAMES = List.of("time", "timestamp", "date", "start_time");
  private static final Pattern WITH_UNIT = Pattern.compile("(.+?)_?[(\\[](.+)[)\\]]");

  /** A figure's column; {@code conversion} brings its cells to the metric's unit. */
  record Measure(int column, Figure figure, DoubleUnaryOperator conversion) {}

  private final CsvRow header;
  private final List<String> names;
  private final int series;
  private final int time;
  private final List<Measure> measures = new ArrayList<>();
  private final Map<String, Integer> labels = new TreeMap<>();

  /** {@code renames} goes from a heading to the name under which its column is read. */
  Columns(CsvRow header, Map<String, String> renames) {
    this.header = header;
    names = names(header, renames);
    for (String heading : renames.keySet()) {
      if (!header.headings().contains(normal(heading))) {
        throw fault("there is no column " + Text.quote(heading) + " to rename");
      }
    }
    series = names.indexOf("series");
    time =
        TIME_NAMES.stream()
            .mapToInt(names::indexOf)
            .filter(column -> column >= 0)
            .findFirst()
            .orElse(-1);
    if (time < 0 || (series < 0 && !names.contains("model"))) {
      String missing = time < 0 ? "time" : "series";
      throw fault(
          "no column is named " + missing + "; choose one with --column HEADING=" + missing);
    }
    IntStream.range(0, names.size())
        .filter(column -> !names.get(column).isEmpty())
        .forEach(this::classify);
    if (measures.stream()
            .map(measure -> measure.figure.quantity())
            .filter(Quantity::isCustom)
            .distinct()
            .count()
        > Quantity.MOST_CUSTOM) {
      throw fault("there are more figures of your own than the limit of " + Quantity.MOST_CUSTOM);
    }
    if (measures.isEmpty()) {
      throw fault(
          "no column is named like a metric; choose one with --column HEADING=output_token_throughput");
    }
  }

  /**
   * Generous, so that a header with one fault is reported as such and not passed over as a title.
   */
  static boolean looksLikeHeader(CsvRow row, Map<String, String> renames) {
    return row.cells().size() > 2
        && names(row, renames).stream()
            .anyMatch(
                name ->
                    List.of("series", "model", "time").contains(name) || figure(name).isPresent());
  }

  private static List<String> names(CsvRow header, Map<String, String> renames) {
    Map<String, String> normal = new HashMap<>();
    renames.forEach((heading, name) -> normal.put(normal(heading), normal(name)));
    return header.headings().stream()
        .map(heading -> normal.getOrDefault(heading, heading))
        .toList();
  }

  private static String normal(String heading) {
    return new CsvRow(0, List.of(heading.strip())).headings().get(0);
  }

  private void classify(int column) {
    String name = names.get(column);
    Matcher withUnit = WITH_UNIT.matcher(name);
    Optional<Figure> figure = figure(withUnit.matches() ? withUnit.group(1) : name);
    if (names.indexOf(name) < column
        || measures.stream().anyMatch(m -> figure.equals(Optional.of(m.figure)))) {
      throw fault("two columns hold " + Text.quote(name));
    }
    if (figure.isPresent() && figure.get().quantity().isCustom()) {
      String unit =
          withUnit.matches() && Quantity.isUnit(withUnit.group(2)) ? withUnit.group(2) : "";
      measures.add(
          new Measure(
              column,
              new Figure(
                  figure.get().quantity().declared(unit, Metric.Worse.NEITHER),
                  figure.get().stat()),
              DoubleUnaryOperator.identity()));
    } else if (figure.isPresent()) {
      measures.add(
          new Measure(
              column,
              figure.get(),
              conversion(
                  withUnit.matches() ? withUnit.group(2) : figure.get().unit(), figure.get())));
    } else if (name.contains(".")
        && Metric.named(name.substring(0, name.indexOf('.'))).isPresent()) {
      throw fault(Text.quote(name) + " names no known statistic, such as avg, p50 or p99");
    } else if (column != series && column != time) {
      labels.put(name, column);
    }
  }

  // "Time To First Token p99" arrives here with an underscore before its statistic.
  private static Optional<Figure> figure(String name) {
    return Figure.named(name).or(() -> Figure.named(name.replaceFirst("_([a-z0-9]+)$", ".$1")));
  }

  private DoubleUnaryOperator conversion(String unit, Figure figure) {
    return Units.conversion(unit, figure.unit())
        .orElseThrow(
            () ->
                fault(
                    figure + " is measured in " + figure.unit() + ", not in " + Text.quote(unit)));
  }

  private FaultAtLine fault(String reason) {
    return new FaultAtLine(
        header.line(),
        reason + " (columns: " + Text.quote(String.join(", ", header.cells())) + ")");
  }

  CsvRow header() {
    return header;
  }

  /** Negative if there is none, and the columns that place a row stand in for it. */
  int series() {
    return series;
  }

  int time() {
    return time;
  }

  List<Measure> measures() {
    return measures;
  }

  Map<String, Integer> labels() {
    return labels;
  }
}
