package dev.benchstream.ingest.history;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.benchstream.ingest.file.FaultAtLine;
import dev.benchstream.ingest.find.FoundRuns;
import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.raw.Envelope;
import dev.benchstream.ingest.raw.RunContext;
import dev.benchstream.ingest.raw.RunEncoder;
import dev.benchstream.ingest.read.HistoryRow;
import dev.benchstream.ingest.read.ToolDocument;
import dev.benchstream.schemas.event.LongSet;
import dev.benchstream.schemas.event.RawRecord;
import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Quantity;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.run.Labels;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * A history as records for the raw topic, one finish record for each row. It is read twice and
 * never held, since what a row means can depend on later ones: the order of day and month, and
 * whether two series would be one.
 */
public final class HistoryFile {
  /** The header that marks a row's record with its cluster, so that many can go in one call. */
  public static final String ROW_HEADER = "history-row";

  /** The most heap that reading a file takes. */
  public static final long MOST_BYTES = 96 << 20;

  private static final int MOST_ROWS = 1_000_000;
  private static final int MOST_SERIES = 20_000;
  private static final int MOST_LISTED = 100;

  /** Unlike {@link Source#SOLE_ROW}, it lets a row replace no run but that of its own id. */
  private static final Source REPEAT =
      new Source(Source.Kind.FLAG, "a repeated row of the history");

  private static final Comparator<Figure> THROUGHPUT_FIRST =
      Comparator.comparing((Figure figure) -> figure.metric() != Metric.OUTPUT_TOKEN_THROUGHPUT)
          .thenComparing(figure -> figure.metric() == null)
          .thenComparing(Figure::toString);

  /**
   * How a history is to be imported.
   *
   * @param like fills what neither the rows nor the flags say
   * @param isIdentity whether a label tells series apart
   */
  public record Options(HistoryOptions reading, Settings like, Predicate<String> isIdentity) {}

  /**
   * What was sent of a file.
   *
   * @param labels the columns that were not taken for figures, among which a misspelt one would be
   */
  public record Imported(
      String file,
      @JsonIgnore String cluster,
      long runs,
      int series,
      List<String> labels,
      List<String> notes) {}

  private final FoundRuns.Named named;
  private final Options options;
  private final Settings given;
  private final TimeColumn times = new TimeColumn();
  private final Set<String> clusters = new TreeSet<>();

  // By the hash of a series' identity: that of its first name, and whether other names share it.
  private final Map<String, String> firstNames = new HashMap<>();
  private final Set<String> shared = new HashSet<>();
  private final Set<String> sentSeries = new HashSet<>();
  private final LongSet places = new LongSet();

  private final LongSet sentRows = new LongSet();
  private final Map<Long, Integer> repeats = new HashMap<>();
  private final Set<String> notes = new LinkedHashSet<>();
  private List<String> labels = List.of();
  private long rows;
  private long ownRows;
  private long sent;
  private long faults;

  private HistoryFile(FoundRuns.Named named, Options options) {
    this.named = named;
    this.options = options;
    // The job that imports a history measured none of it, and each row has a time of its own.
    given =
        named
            .said()
            .given()
            .filtered(
                (name, said) ->
                    !name.equals(Field.TIME.word())
                        && said.source().kind().compareTo(Source.Kind.FOLDER_RULE) <= 0);
  }

  /** Empty if the file is no history. Throws {@link UserError} if it is one, and cannot be read. */
  public static Optional<HistoryFile> open(FoundRuns.Named named, Options options)
      throws IOException {
    HistoryFile file = new HistoryFile(named, options);
    Rows.Contents contents =
        Rows.read(named.file().content(), options.reading, file::survey, fault -> {}).orElse(null);
    if (contents == null) {
      return Optional.empty();
    }
    file.labels =
        contents.labels().stream()
            .filter(RowSettings::isLabel)
            .map(RowSettings::labelName)
            .toList();
    file.notes.addAll(contents.notes());
    if (!contents.own().isEmpty()) {
      file.notes.add(howToDeclare(contents.own()));
    }
    if (file.clusters.size() > 1 && !file.clusters.contains(file.cluster())) {
      throw new UserError(
          "its rows are from several clusters, such as "
              + file.otherClusters()
              + ", and none is "
              + file.cluster()
              + "; publish it once for each of them");
    }
    return Optional.of(file);
  }

  private static String howToDeclare(List<Quantity> figures) {
    return figures.stream()
        .map(
            own ->
                Text.format(
                    "%s: {unit: \"%s\", worse: %s}",
                    own.key().substring(Quantity.CUSTOM.length()), own.unit(), own.worse().word()))
        .collect(
            Collectors.joining(
                ", ",
                "To have the charts in other units judged, add this to the server's policy: figures: {",
                "}"));
  }

  private String cluster() {
    return named.said().cluster();
  }

  private void survey(Row row) {
    times.observe(row.time());
    String cluster = row.labels().getOrDefault("cluster", cluster());
    boolean own = cluster.equals(cluster());
    if (row.labels().containsKey("cluster") && (own || clusters.size() < MOST_LISTED)) {
      clusters.add(RowSettings.cut(cluster, MOST_LISTED));
    }
    ownRows += own ? 1 : 0;
    Settings settings = settings(row);

    String identity = identity(row, settings);
    String name = Ids.of(row.series());
    // A name that is made of the row's own cells tells nothing more than they do.
    if (!firstNames.computeIfAbsent(identity, unused -> name).equals(name) && row.named()) {
      shared.add(identity);
    }
    if (++rows > MOST_ROWS || firstNames.size() > MOST_SERIES) {
      throw new UserError(
          Text.format(
              "it is over the limit of %,d rows or %,d series; split it", MOST_ROWS, MOST_SERIES));
    }
  }

  private String otherClusters() {
    return clusters.stream()
        .filter(name -> !name.equals(cluster()))
        .limit(3)
        .map(Text::quote)
        .collect(Collectors.joining(", "));
  }

  private Settings settings(Row row) {
    try {
      Settings settings =
          new Settings().offerAll(given).offerAll(RowSettings.of(row)).offerAll(options.like);
      Labels.checked(settings.labels());
      return settings;
    } catch (UserError e) {
      throw new FaultAtLine(row.line(), Faults.describe(e));
    }
  }

  private String identity(Row row, Settings settings) {
    Map<String, String> identity = settings.workload().fields();
    settings
        .labels()
        .forEach(
            (key, value) ->
                identity.compute(
                    key, (unused, field) -> options.isIdentity.test(key) ? value : field));
    return Ids.of(
        identity.toString(),
        String.valueOf(settings.text(Field.TOOL)),
        row.labels().getOrDefault("cluster", ""));
  }

  /** About how many runs {@link #send} makes. */
  public long rows() {
    return clusters.size() > 1 ? ownRows : rows;
  }

  /** Once only. A bad row is rejected by its line, and the others are sent. */
  public Imported send(
      Clock clock,
      Consumer<RawRecord> records,
      Consumer<RawRecord> firstOfSeries,
      Consumer<Rejection> rejected)
      throws IOException {
    String file = named.file().shown();
    Rows.read(
        named.file().content(),
        options.reading,
        row -> {
          // One cluster for all rows is overridden like any other field, but several are never
          // mixed.
          if (clusters.size() < 2
              || row.labels().getOrDefault("cluster", cluster()).equals(cluster())) {
            int series = sentSeries.size();
            RawRecord record = record(row, clock);
            records.accept(record);
            if (sentSeries.size() > series) {
              firstOfSeries.accept(record);
            }
            sent++;
          }
        },
        fault -> {
          if (++faults <= MOST_LISTED) {
            rejected.accept(fault.in(file));
          }
        });
    if (faults > MOST_LISTED) {
      rejected.accept(
          new Rejection(
              file,
              null,
              Text.count(faults - MOST_LISTED, "more bad row") + ", which are not listed"));
    }
    if (clusters.size() > 1) {
      notes.add(
          "Left out "
              + Text.count(rows - ownRows, "row")
              + " of other clusters, such as "
              + otherClusters()
              + ". Publish the file once for each cluster.");
    }
    return new Imported(file, cluster(), sent, sentSeries.size(), labels, List.copyOf(notes));
  }

  private RawRecord record(Row row, Clock clock) {
    Settings settings = settings(row);
    String identity = identity(row, settings);
    Instant time =
        times.parse(
            row.time(),
            ZoneId.of(Objects.requireNonNullElse(given.text(Field.TIMEZONE), "Z")),
            row.line());
    Settings own = new Settings();
    if (shared.contains(identity)) {
      own.offerLabels(
          Map.of("variant", RowSettings.cut(row.series(), Labels.MAX_VALUE_LENGTH)),
          Source.HISTORY);
      notes.add(
          "Some series differ in nothing but their name, so each of those has its name as the label variant.");
    }
    if (settings.text(Field.ENDPOINT_TYPE) == null && settings.text(Field.STREAMING) == null) {
      notes.add(
          "The rows do not say their endpoint_type, streaming or dataset, so runs that do will start new series. To have them continue these, import the file again with --like RESULTS, or give those fields.");
    }
    try {
      own.offerAll(settings);
      // The server knows the first row of a place by that place, whatever its figures.
      boolean first =
          places.add(
              hash(
                  Ids.of(
                      Long.toString(time.toEpochMilli()),
                      own.workload().fields().toString(),
                      own.labels().toString(),
                      String.valueOf(own.text(Field.TOOL)))));
      own.offer(Field.TIME, time, first ? Source.SOLE_ROW : REPEAT);
      ToolDocument summary =
          HistoryRow.of(idOf(row, first), settings.text(Field.TOOL), row.figures());
      String cluster = cluster();
      byte[] finish =
          new Envelope(
                  Envelope.Kind.FINISH,
                  new RunContext(cluster, own, "", true),
                  null,
                  summary,
                  0L,
                  List.of())
              .toJson();
      sentSeries.add(shared.contains(identity) ? Ids.of(identity, row.series()) : identity);
      return new RawRecord(
          RunEncoder.runId(cluster, requireNonNull(summary.account().summary()).fingerprint()),
          Map.of(ROW_HEADER, cluster),
          finish,
          clock.instant());
    } catch (UserError e) {
      throw new FaultAtLine(row.line(), Faults.describe(e));
    }
  }

  /**
   * From as little as tells rows apart, so that importing again with more columns, labels or flags
   * replaces a run and adds none. A repeat is known by its number, since its figures may be
   * corrected.
   */
  private String idOf(Row row, boolean first) {
    String figure =
        row.figures().entrySet().stream()
            .min(Map.Entry.comparingByKey(THROUGHPUT_FIRST))
            .map(best -> Text.format("%.9e", best.getValue()))
            .orElse("");
    String id =
        Ids.of(
            row.series(),
            times.parse(row.time(), ZoneOffset.UTC, row.line()).toString(),
            first ? figure : "repeat");
    long hash = hash(id);
    return sentRows.add(hash) ? id : id + "-" + repeats.merge(hash, 1, Integer::sum);
  }

  private static long hash(String id) {
    return Long.parseUnsignedLong(id, 0, 16, 16);
  }
}
