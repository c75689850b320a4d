package dev.benchstream.analyze.detect;

import dev.benchstream.analyze.policy.MinEffects;
import dev.benchstream.analyze.policy.Rules;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Stat;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Series;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The figures that a series may be judged on. They come in groups that tell the same story, of
 * which only one is judged: each further figure would be another chance of a false alert.
 */
public final class Gauges {
  private static final List<Figure> THROUGHPUT =
      group(
          "output_token_throughput",
          "total_token_throughput",
          "request_throughput",
          "goodput",
          "input_token_throughput");
  private static final List<Figure> DECODE =
      group(
          "inter_token_latency.p50",
          "inter_token_latency",
          "output_token_throughput_per_user.p50",
          "output_token_throughput_per_user",
          "inter_chunk_latency.p50",
          "inter_chunk_latency");
  private static final List<Figure> LATENCY =
      group(
          "request_latency.p50",
          "request_latency",
          "e2e_output_token_throughput.p50",
          "e2e_output_token_throughput");
  private static final List<Figure> PREFILL =
      group(
          "time_to_first_token.p50",
          "time_to_first_token",
          "time_to_first_output_token.p50",
          "time_to_first_output_token",
          "prefill_throughput_per_user.p50",
          "prefill_throughput_per_user");

  /**
   * Stalled replies show in the tail of latency, and where that is not given, in that of decode.
   */
  private static final List<List<Figure>> USUAL =
      List.of(
          THROUGHPUT,
          DECODE,
          LATENCY,
          tails("request_latency", "inter_token_latency", "inter_chunk_latency"),
          PREFILL,
          tails("time_to_first_token", "time_to_first_output_token"));

  private static final List<Gauge> PACES =
      Stream.of(THROUGHPUT, DECODE, LATENCY, PREFILL)
          .flatMap(List::stream)
          .map(figure -> Gauge.of(figure, MinEffects.NONE))
          .toList();

  /** How a node's speed is judged. */
  public static final Gauge PACE = PACES.get(0);

  private final Rules rules;
  private final List<List<Gauge>> groups;
  private final List<Gauge> lastResort;
  private final List<Gauge> declared;

  public Gauges(Rules rules) {
    this.rules = rules;
    boolean named = !rules.metrics().isEmpty();
    Function<List<Figure>, List<Gauge>> gauges =
        figures ->
            figures.stream().map(figure -> Gauge.of(figure, rules.minEffectPercent())).toList();
    groups = (named ? rules.metrics().stream().map(List::of) : USUAL.stream()).map(gauges).toList();
    lastResort = named ? List.of() : gauges.apply(everyFigure());
    declared =
        gauges.apply(
            rules.declared().stream().filter(figure -> !rules.metrics().contains(figure)).toList());
  }

  public Rules rules() {
    return rules;
  }

  private static List<Figure> group(String... names) {
    return Arrays.stream(names).map(Figure::parse).toList();
  }

  private static List<Figure> tails(String... metrics) {
    return Arrays.stream(metrics)
        .flatMap(metric -> group(metric + ".p99", metric + ".p95", metric + ".p90").stream())
        .toList();
  }

  /** The figure that says best how fast a run's node was. A fixed rate sets the throughput. */
  public static Optional<Gauge> ofPace(Series series, Run run) {
    return PACES.stream()
        .filter(gauge -> followsNode(gauge, series) && !Double.isNaN(gauge.cost(run)))
        .findFirst();
  }

  /** Whether a slower node is expected to make this figure of the series worse. */
  public static boolean followsNode(Gauge gauge, Series series) {
    return gauge.figure().metric() != null
        && !(isPaced(series) && THROUGHPUT.contains(gauge.figure()));
  }

  /** Whether requests come at set times, however fast they are served. */
  public static boolean isPaced(Series series) {
    return Set.of("request_rate", "fixed_schedule")
        .contains(series.identity().getOrDefault("load", ""));
  }

  private static List<Figure> everyFigure() {
    return Arrays.stream(Metric.values())
        .filter(
            metric -> metric.worse() != Metric.Worse.NEITHER && metric != Metric.REQUEST_ERROR_RATE)
        .flatMap(metric -> Arrays.stream(Stat.values()).map(stat -> new Figure(metric, stat)))
        .toList();
  }

  /** What the run has of each group, the preferred figure first. */
  public List<List<Gauge>> of(Run run) {
    List<List<Gauge>> found = new ArrayList<>();
    groups.forEach(group -> addPresent(group, run, found));
    if (found.isEmpty()) {
      addPresent(lastResort, run, found);
    }
    declared.forEach(gauge -> addPresent(List.of(gauge), run, found));
    return found;
  }

  /** Of each group, the preferred figure that both the run and some of the others have. */
  public List<Gauge> sharedBy(Run run, List<Run> others) {
    return of(run).stream()
        .flatMap(group -> group.stream().filter(gauge -> gauge.costs(others).length > 0).limit(1))
        .toList();
  }

  private static void addPresent(List<Gauge> group, Run run, List<List<Gauge>> found) {
    List<Gauge> present = new ArrayList<>();
    for (Gauge gauge : group) {
      if (!Double.isNaN(gauge.cost(run))) {
        present.add(gauge);
      }
    }
    if (!present.isEmpty()) {
      found.add(present);
    }
  }
}
