package dev.benchstream.api.series;

import dev.benchstream.access.Grant;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.api.series.SeriesStanding.Health;
import dev.benchstream.catalog.Catalog;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.http.Call;
import dev.benchstream.http.Reply;
import dev.benchstream.http.Route;
import dev.benchstream.limit.Page;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Ruling;
import dev.benchstream.schemas.verdict.Series;
import dev.benchstream.schemas.verdict.SeriesStatus;
import java.time.Clock;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Workloads by clusters, sorted, filtered and paged here so that a page stays small. */
public final class FleetRoutes {
  private static final Pattern WORD =
      Pattern.compile("((?:concurrency\\s+)?\\d[\\d.]*)(?!\\S)|\\S+");

  private static final Pattern POSITION = Pattern.compile("\\d{1,9}");

  private final Catalog catalog;
  private final Clock clock;

  /** {@code change} is the incident's worst figure, else the latest run's most telling one. */
  private record Cell(
      String series,
      String cluster,
      Health health,
      boolean silent,
      @Nullable Instant lastTime,
      @Nullable String incident,
      @Nullable Comparison change) {}

  private record Row(String name, @Nullable String branch, String tool, List<Cell> cells) {}

  private record Column(String name, int series, long regressed, long silent) {}

  /**
   * {@code clusters} and {@code models} cover every series, whatever the filter; {@code columns}
   * count the cells that match the search and the cluster, in whatever state.
   */
  private record View(
      List<Column> clusters,
      List<Column> columns,
      List<String> models,
      List<Row> rows,
      int total,
      @Nullable String next) {}

  public FleetRoutes(Catalog catalog, Clock clock) {
    this.catalog = catalog;
    this.clock = clock;
  }

  public List<Route> routes() {
    return List.of(
        Route.get(
            "/api/v1/fleet",
            Grant.Need.READ,
            call -> catalog.read(snapshot -> fleet(call, snapshot))));
  }

  private Reply fleet(Call call, Snapshot snapshot) {
    call.allowing("q", "cluster", "health", "limit", "cursor");
    Page.Request page = call.page();
    // By position: rows change places as their health does, so none can mark where a page ended.
    int from = page.after(POSITION).map(last -> Integer.parseInt(last.group())).orElse(0);
    List<SeriesStanding> all = standings(snapshot);
    Predicate<SeriesStanding> named = named(call);
    List<List<SeriesStanding>> rows = rows(all, named.and(inState(call)));
    int to = from + page.limit();
    return Reply.json(
        new View(
            columns(all),
            columns(all.stream().filter(named).toList()),
            all.stream()
                .flatMap(each -> Stream.ofNullable(each.series().identity().get("model")))
                .distinct()
                .sorted()
                .toList(),
            rows.stream().skip(from).limit(page.limit()).map(row -> row(row, snapshot)).toList(),
            rows.size(),
            to < rows.size() ? Integer.toString(to) : null));
  }

  private static Predicate<SeriesStanding> inState(Call call) {
    List<Health> healths = call.words("health", Health.class);
    return each ->
        healths.isEmpty()
            || healths.contains(each.health())
            || (healths.contains(Health.SILENT) && each.silent());
  }

  private static Predicate<SeriesStanding> named(Call call) {
    String cluster = call.query("cluster");
    List<Pattern> words = words(Objects.requireNonNullElse(call.query("q"), ""));
    return each -> {
      Series series = each.series();
      String text =
          String.join(
                  " ",
                  series.name(),
                  series.tool(),
                  Objects.requireNonNullElse(series.branch(), ""))
              .toLowerCase(Locale.ROOT);
      return (cluster == null || cluster.equals(series.cluster()))
          && words.stream().allMatch(word -> word.matcher(text).find());
    };
  }

  /** A number is matched whole, and after "concurrency" only there: 8 is neither 8B nor 128. */
  private static List<Pattern> words(String query) {
    return WORD.matcher(query.toLowerCase(Locale.ROOT))
        .results()
        .map(
            found -> {
              String word = Pattern.quote(found.group().replaceAll("\\s+", " "));
              return Pattern.compile(
                  found.group(1) == null ? word : "(?<![\\w.])" + word + "(?![\\w.])");
            })
        .toList();
  }

  private List<SeriesStanding> standings(Snapshot snapshot) {
    Instant now = clock.instant();
    Map<String, Incident> active = new HashMap<>();
    snapshot.incidents().active().forEach(incident -> active.put(incident.series(), incident));
    return snapshot.series().all().stream()
        .map(
            entry -> {
              SeriesStatus status = entry.status();
              return new SeriesStanding(
                  entry.series(),
                  status,
                  active.get(entry.series().id()),
                  status != null && status.missingAt(now));
            })
        .toList();
  }

  /** The rows of which any cell passes, whole, since a cell means most beside its neighbours. */
  private static List<List<SeriesStanding>> rows(
      List<SeriesStanding> all, Predicate<SeriesStanding> filter) {
    return all.stream()
        .collect(
            Collectors.groupingBy(
                each ->
                    Arrays.asList(
                        each.series().workloadId(), each.series().branch(), each.series().tool())))
        .values()
        .stream()
        .filter(row -> row.stream().anyMatch(filter))
        .sorted(
            Comparator.<List<SeriesStanding>, Health>comparing(
                    row -> Collections.min(row.stream().map(SeriesStanding::health).toList()))
                .thenComparing(row -> row.get(0).series(), SeriesKeys.ORDER))
        .toList();
  }

  private static List<Column> columns(List<SeriesStanding> all) {
    return all.stream()
        .collect(
            Collectors.groupingBy(
                each -> each.series().cluster(), TreeMap::new, Collectors.toList()))
        .entrySet()
        .stream()
        .map(
            cluster ->
                new Column(
                    cluster.getKey(),
                    cluster.getValue().size(),
                    cluster.getValue().stream()
                        .filter(each -> each.health() == Health.REGRESSED)
                        .count(),
                    cluster.getValue().stream().filter(SeriesStanding::silent).count()))
        .toList();
  }

  private static Row row(List<SeriesStanding> row, Snapshot snapshot) {
    Series first = row.get(0).series();
    return new Row(
        first.name(),
        first.branch(),
        first.tool(),
        row.stream().map(each -> cell(each, snapshot)).toList());
  }

  private static Cell cell(SeriesStanding standing, Snapshot snapshot) {
    SeriesStatus status = standing.status();
    Incident incident = standing.incident();
    return new Cell(
        standing.series().id(),
        standing.series().cluster(),
        standing.health(),
        standing.silent(),
        status == null ? null : status.lastTime(),
        incident == null ? null : incident.id(),
        incident == null
            ? latestChange(standing, snapshot)
            : incident.comparisons().stream().findFirst().orElse(null));
  }

  private static @Nullable Comparison latestChange(SeriesStanding standing, Snapshot snapshot) {
    SeriesStatus status = standing.status();
    if (status == null || status.lastRun() == null) {
      return null;
    }
    // Throughput, unless a figure stands out: the largest of several changes is mostly noise.
    return snapshot.runs().verdictsOf(status.lastRun()).stream()
        .limit(1)
        // Without an incident its loss has been accepted, and its baseline is the old one.
        .filter(
            verdict -> verdict.verdict() != Ruling.REGRESSION && verdict.verdict() != Ruling.WAIVED)
        .flatMap(verdict -> verdict.comparisons().stream())
        .filter(comparison -> comparison.changePercent() != null)
        .min(
            Comparator.<Comparison, Boolean>comparing(
                    comparison -> comparison.ruling() == Ruling.PASS)
                .thenComparing(
                    comparison -> comparison.metric().metric() != Metric.OUTPUT_TOKEN_THROUGHPUT))
        .orElse(null);
  }
}
