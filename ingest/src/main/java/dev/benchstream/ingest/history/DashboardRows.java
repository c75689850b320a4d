package dev.benchstream.ingest.history;

import dev.benchstream.ingest.csv.CsvNumbers;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Quantity;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Makes rows of a dashboard's charts. It has one chart for each figure, and a suite has one
 * direction, so a run's figures are gathered from several charts and suites.
 */
final class DashboardRows {
  /** Entries of one commit in different suites are one job's if they are this close. */
  private static final long ONE_JOB_MILLIS = Duration.ofHours(6).toMillis();

  private final List<DashboardData.Entry> entries;
  private final Set<String> rivals = new HashSet<>();
  private final boolean hasTimePerToken;

  private DashboardRows(List<DashboardData.Entry> entries) {
    this.entries =
        entries.stream().sorted(Comparator.comparingLong(DashboardData.Entry::millis)).toList();
    hasTimePerToken = figures().anyMatch(figure -> figure.metric() == Metric.INTER_TOKEN_LATENCY);
    // Suites with the same chart measure different things, such as two kinds of GPU.
    Map<Map.Entry<String, Figure>, String> firstSuites = new HashMap<>();
    for (DashboardData.Entry entry : entries) {
      for (DashboardData.Value value : entry.values()) {
        String first =
            firstSuites.putIfAbsent(
                Map.entry(value.bench().series(), value.bench().figure()), entry.suite());
        if (first != null && !first.equals(entry.suite())) {
          rivals.addAll(List.of(first, entry.suite()));
        }
      }
    }
  }

  static Rows.Contents read(InputStream in, Rows rows) throws IOException {
    DashboardRows charts = new DashboardRows(DashboardData.read(in, rows::reject));
    CsvNumbers numbers = CsvNumbers.plain();
    charts.jobs().forEach(job -> charts.rowsOf(job).forEach(cells -> rows.accept(cells, numbers)));
    return new Rows.Contents(
        List.of(),
        charts
            .figures()
            .map(Figure::quantity)
            .filter(Quantity::isCustom)
            .distinct()
            .limit(Quantity.MOST_CUSTOM)
            .toList(),
        charts.rivals.isEmpty()
            ? List.of()
            : List.of(
                "Some suites have charts of the same name, so their series are called 'SUITE: NAME'."));
  }

  private Stream<Figure> figures() {
    return entries.stream()
        .flatMap(entry -> entry.values().stream())
        .map(value -> value.bench().figure());
  }

  private List<Collection<DashboardData.Entry>> jobs() {
    List<Collection<DashboardData.Entry>> jobs = new ArrayList<>();
    Map<String, Map<String, DashboardData.Entry>> latestByCommit = new HashMap<>();
    for (DashboardData.Entry entry : entries) {
      String commit = entry.labels().getOrDefault("commit", "");
      Map<String, DashboardData.Entry> bySuite = latestByCommit.get(commit);
      if (bySuite == null
          || bySuite.containsKey(entry.suite())
          || entry.millis() - bySuite.values().iterator().next().millis() > ONE_JOB_MILLIS) {
        bySuite = new LinkedHashMap<>();
        latestByCommit.put(commit, bySuite);
        jobs.add(bySuite.values());
      }
      bySuite.put(entry.suite(), entry);
    }
    return jobs;
  }

  private List<Rows.Cells> rowsOf(Collection<DashboardData.Entry> job) {
    List<Rows.Cells> rows = new ArrayList<>();
    Map<String, Rows.Cells> bySeries = new HashMap<>();
    Map<Map.Entry<String, Figure>, String> firstCharts = new HashMap<>();
    for (DashboardData.Entry entry : job) {
      for (DashboardData.Value value : entry.values()) {
        Bench bench = value.bench();
        Figure figure = figureOf(bench);
        String chart = nameIn(entry, bench.name());
        String shared = nameIn(entry, bench.series());
        // Two charts that read as one figure of one series are not repeats of each other.
        String series =
            firstCharts.computeIfAbsent(Map.entry(shared, figure), unused -> chart).equals(chart)
                ? shared
                : chart;
        Rows.Cells row = bySeries.get(series);
        if (row == null || row.figures().containsKey(figure)) {
          row =
              new Rows.Cells(
                  value.line(),
                  new ArrayList<>(List.of(series)),
                  Instant.ofEpochMilli(entry.millis()).toString(),
                  new LinkedHashMap<>(),
                  entry.labels());
          bySeries.put(series, row);
          rows.add(row);
        }
        row.names().add(chart);
        row.figures().put(figure, value.value());
      }
    }
    return rows;
  }

  private String nameIn(DashboardData.Entry entry, String name) {
    return name.isEmpty()
        ? entry.suite()
        : rivals.contains(entry.suite()) ? entry.suite() + ": " + name : name;
  }

  /** Tools that report TPOT mean the gap between chunks by ITL. The others mean what TPOT is. */
  private Figure figureOf(Bench bench) {
    return bench.figure().metric() == Metric.INTER_CHUNK_LATENCY && !hasTimePerToken
        ? new Figure(Metric.INTER_TOKEN_LATENCY, bench.figure().stat())
        : bench.figure();
  }
}
