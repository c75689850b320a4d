package dev.benchstream.ingest.history;

import dev.benchstream.ingest.file.Content;
import dev.benchstream.ingest.file.FaultAtLine;
import dev.benchstream.ingest.file.SkippedFiles;
import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.metric.Quantity;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;

/** The runs of histories, held for a backtest. A bad row is rejected by its line. */
public final class HistoryRuns {
  private final HistoryOptions options;
  private final SortedMap<String, List<Run>> bySeries = new TreeMap<>();
  private final List<Rejection> rejected = new ArrayList<>();
  private final List<Rows.Contents> files = new ArrayList<>();
  private long rowsRead;

  public HistoryRuns(HistoryOptions options) {
    this.options = options;
  }

  /** Adds a file's rows, unless it is no history. */
  public void read(String file, Content content) {
    List<Row> rows = new ArrayList<>();
    List<FaultAtLine> faults = new ArrayList<>();
    try {
      Rows.read(content, options, rows::add, faults::add).ifPresent(files::add);
      add(rows, faults);
    } catch (FaultAtLine fault) {
      faults.add(fault);
    } catch (IOException | UserError e) {
      rejected.add(new Rejection(file, null, SkippedFiles.describe(e)));
    }
    faults.stream()
        .map(fault -> fault.in(file))
        .sorted(Comparator.comparing(rejection -> Objects.requireNonNull(rejection.line())))
        .forEach(rejected::add);
  }

  private void add(List<Row> rows, List<FaultAtLine> faults) {
    TimeColumn times = new TimeColumn();
    rows.forEach(row -> times.observe(row.time()));
    for (Row row : rows) {
      try {
        // The ids keep rows of one time in the order of the files.
        Run run =
            row.toRun(
                String.valueOf(1_000_000_000 + rowsRead++),
                times.parse(row.time(), ZoneOffset.UTC, row.line()));
        bySeries.computeIfAbsent(row.series(), name -> new ArrayList<>()).add(run);
      } catch (FaultAtLine fault) {
        faults.add(fault);
      }
    }
  }

  /** By the name of their series, in order. */
  public SortedMap<String, List<Run>> runs() {
    return Collections.unmodifiableSortedMap(bySeries);
  }

  /** The columns that were not taken for metrics, among which a misspelt one would be. */
  public List<String> labelColumns() {
    return files.stream().flatMap(file -> file.labels().stream()).distinct().sorted().toList();
  }

  /** The figures outside the catalogue whose unit and direction a file gives. */
  public List<Quantity> ownFigures() {
    return files.stream().flatMap(file -> file.own().stream()).toList();
  }

  public List<String> notes() {
    return files.stream().flatMap(file -> file.notes().stream()).distinct().toList();
  }

  public List<Rejection> rejected() {
    return List.copyOf(rejected);
  }
}
