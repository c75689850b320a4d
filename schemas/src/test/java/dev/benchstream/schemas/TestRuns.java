package dev.benchstream.schemas;

import dev.benchstream.schemas.metric.Distribution;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.metric.Quantity;
import dev.benchstream.schemas.metric.Stat;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Provenance;
import dev.benchstream.schemas.run.RequestCounts;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Validity;
import dev.benchstream.schemas.run.Workload;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Builds a sound aiperf run for tests; each method changes one thing about it. */
public final class TestRuns {
  public static final Instant DAY_ZERO = Instant.parse("2026-01-01T02:00:00Z");

  private String id;
  private final Map<String, String> labels = new TreeMap<>();
  private final Map<Quantity, Map<Stat, Double>> figures = new HashMap<>();
  private final List<Finding> findings = new ArrayList<>();
  private String cluster = "east";
  private String tool = "aiperf";
  private String model = "acme/Demo-8B";
  private Integer concurrency = 8;
  private Instant time = DAY_ZERO;
  private RequestCounts requests = new RequestCounts(200L, 0L, 0L, 0L);
  private boolean backfill;

  private TestRuns(String id) {
    this.id = id;
  }

  public static TestRuns run(String id) {
    return new TestRuns(id);
  }

  public static Workload workload(String model, Integer concurrency) {
    return new Workload(
        model,
        "chat",
        true,
        concurrency == null ? null : Workload.Load.CONCURRENCY,
        concurrency,
        null,
        512.0,
        32.0,
        null,
        "synthetic");
  }

  public TestRuns id(String other) {
    id = other;
    return this;
  }

  public TestRuns cluster(String name) {
    cluster = name;
    return this;
  }

  public TestRuns tool(String name) {
    tool = name;
    return this;
  }

  public TestRuns model(String name) {
    model = name;
    return this;
  }

  public TestRuns concurrency(Integer level) {
    concurrency = level;
    return this;
  }

  public TestRuns at(Instant when) {
    time = when;
    return this;
  }

  public TestRuns day(int day) {
    return at(DAY_ZERO.plus(Duration.ofDays(day)));
  }

  public TestRuns label(String key, String value) {
    labels.put(key, value);
    return this;
  }

  public TestRuns backfill() {
    backfill = true;
    return this;
  }

  public TestRuns finding(String code) {
    findings.add(new Finding(code, "made up for a test"));
    return this;
  }

  public TestRuns requests(long ok, long failed) {
    requests = new RequestCounts(ok, failed, 0L, 0L);
    return figure("request_error_rate", 100.0 * failed / (ok + failed));
  }

  public TestRuns figure(String name, double value) {
    Figure figure = Figure.parse(name);
    figures
        .computeIfAbsent(figure.quantity(), quantity -> new EnumMap<>(Stat.class))
        .put(figure.stat(), value);
    return this;
  }

  public TestRuns throughput(double tokensPerSecond) {
    return figure("output_token_throughput", tokensPerSecond);
  }

  public Run build() {
    Map<String, Distribution> metrics = new TreeMap<>();
    figures.forEach(
        (quantity, stats) ->
            metrics.put(quantity.key(), Distribution.inUnit(quantity.unit(), stats)));
    Validity validity =
        findings.stream()
            .map(Finding::effect)
            .max(Comparator.naturalOrder())
            .orElse(Validity.VALID);
    return new Run(
        id,
        cluster,
        Map.copyOf(labels),
        tool,
        null,
        time,
        workload(model, concurrency),
        requests,
        Map.of(),
        validity,
        List.copyOf(findings),
        metrics,
        List.of(),
        Map.of(),
        backfill,
        new Provenance(0, true, null, id, null),
        null);
  }
}
