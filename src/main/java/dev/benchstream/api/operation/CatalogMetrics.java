package dev.benchstream.api.operation;

import static java.util.Objects.requireNonNull;

import dev.benchstream.alert.channel.ChannelSettings;
import dev.benchstream.catalog.Catalog;
import dev.benchstream.catalog.SeriesQueries;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.schemas.job.Worker;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Stat;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.problem.Problem;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Series;
import dev.benchstream.schemas.verdict.SeriesStatus;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The catalog's state as Prometheus gauges, in base units. An unknown value has no sample. */
final class CatalogMetrics {
  /** The series that reported most recently; label values are bounded by this. */
  private static final int MOST_SERIES = 2_000;

  private static final List<Metric> LATENCIES =
      List.of(Metric.TIME_TO_FIRST_TOKEN, Metric.INTER_TOKEN_LATENCY, Metric.REQUEST_LATENCY);

  private final Catalog catalog;
  private final MeterRegistry meters;
  private final Clock clock;
  private final List<ChannelSettings> channels;
  private final Map<String, MultiGauge> gauges = new HashMap<>();
  private final Map<String, List<MultiGauge.Row<?>>> rows = new HashMap<>();

  CatalogMetrics(
      Catalog catalog, MeterRegistry meters, Clock clock, List<ChannelSettings> channels) {
    this.channels = channels;
    this.catalog = catalog;
    this.meters = meters;
    this.clock = clock;
  }

  void refresh() {
    rows.clear();
    try {
      catalog.read(this::collect);
    } catch (Catalog.NotReady e) {
      // The pipeline's own figures are still worth a scrape.
      rows.clear();
    }
    gauges.forEach((name, gauge) -> gauge.register(rows.getOrDefault(name, List.of()), true));
  }

  private int collect(Snapshot snapshot) {
    List<SeriesStatus> statuses =
        snapshot.series().all().stream()
            .map(SeriesQueries.Entry::status)
            .filter(Objects::nonNull)
            .filter(status -> !status.retired() && status.lastTime() != null)
            .sorted(
                Comparator.comparing((SeriesStatus status) -> requireNonNull(status.lastTime()))
                    .reversed())
            .toList();
    List<Incident> active = snapshot.incidents().active();
    Instant now = clock.instant();
    Stream.concat(
            active.stream().map(Incident::cluster),
            statuses.stream().map(status -> status.series().cluster()))
        .distinct()
        .limit(MOST_SERIES)
        .forEach(
            cluster -> {
              Tags tags = Tags.of("cluster", cluster);
              add(
                  "incidents.active",
                  "Open and acknowledged incidents",
                  tags,
                  active.stream().filter(incident -> incident.cluster().equals(cluster)).count());
              add(
                  "series.missing",
                  "Series that usually report and have gone silent",
                  tags,
                  statuses.stream()
                      .filter(
                          status ->
                              status.series().cluster().equals(cluster) && status.missingAt(now))
                      .count());
            });
    for (Problem.State state : List.of(Problem.State.OPEN, Problem.State.ACKNOWLEDGED)) {
      add(
          "problems.active",
          "Problems that have not ended",
          Tags.of("state", state.word()),
          snapshot.problems().count(state));
    }
    add(
        "reruns.wanted",
        "Series whose latest run is suspect",
        Tags.empty(),
        snapshot.awaited().reruns(now, null, null).size());
    snapshot.jobs().active(null).stream()
        .collect(
            Collectors.groupingBy(
                job -> Tags.of("cluster", job.order().cluster(), "state", job.state().word()),
                Collectors.counting()))
        .forEach(
            (tags, count) ->
                add("jobs.active", "Reruns and searches that are not over", tags, count));
    snapshot.jobs().workers(null, now).stream()
        .collect(Collectors.groupingBy(Worker::cluster, Collectors.counting()))
        .forEach(
            (cluster, count) ->
                add(
                    "workers.alive",
                    "Workers that are calling",
                    Tags.of("cluster", cluster),
                    count));
    for (ChannelHealth channel : ChannelHealth.of(channels, snapshot)) {
      Tags tags = Tags.of("channel", channel.name());
      add(
          "channel.failing",
          "1 while an alert channel is owed a message that it did not take",
          tags,
          channel.failing() ? 1 : 0);
      add(
          "channel.refused.messages",
          "Messages that a receiver objected to, and that are kept",
          tags,
          channel.refused());
    }
    statuses.stream().limit(MOST_SERIES).forEach(status -> addSeries(status, snapshot));
    return statuses.size();
  }

  private void addSeries(SeriesStatus status, Snapshot snapshot) {
    Series series = status.series();
    Tags tags =
        Tags.of(
            "series",
            series.id(),
            "cluster",
            series.cluster(),
            "model",
            series.identity().getOrDefault("model", ""),
            "name",
            series.name());
    add(
        "series.last.run.timestamp.seconds",
        "When the latest run began",
        tags,
        requireNonNull(status.lastTime()).getEpochSecond());
    snapshot
        .runs()
        .latestValid(series.id())
        .ifPresent(
            run -> {
              addScaled(
                  "output.tokens.per.second",
                  tags,
                  run,
                  new Figure(Metric.OUTPUT_TOKEN_THROUGHPUT, Stat.AVG),
                  1);
              addScaled(
                  "error.ratio", tags, run, new Figure(Metric.REQUEST_ERROR_RATE, Stat.AVG), 100);
              for (Metric metric : LATENCIES) {
                for (Stat stat : List.of(Stat.P50, Stat.P99)) {
                  addScaled(
                      metric.word() + ".seconds",
                      tags.and("stat", stat.word()),
                      run,
                      new Figure(metric, stat),
                      1000);
                }
              }
            });
  }

  private void addScaled(String name, Tags tags, Run run, Figure figure, double divisor) {
    Double value = run.value(figure);
    if (value != null) {
      add(
          "series." + name,
          "The latest valid run's " + figure.quantity().title(),
          tags,
          value / divisor);
    }
  }

  private void add(String name, String help, Tags tags, Number value) {
    gauges.computeIfAbsent(
        name,
        unused -> MultiGauge.builder("benchstream." + name).description(help).register(meters));
    rows.computeIfAbsent(name, unused -> new ArrayList<>()).add(MultiGauge.Row.of(tags, value));
  }
}
