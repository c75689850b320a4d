package dev.benchstream.analyze.aggregate;

import dev.benchstream.analyze.soundness.RunFacts;
import dev.benchstream.analyze.soundness.Soundness;
import dev.benchstream.analyze.stats.RunStatistics;
import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.metric.Distribution;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Quantity;
import dev.benchstream.schemas.metric.Telemetry;
import dev.benchstream.schemas.run.Description;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Provenance;
import dev.benchstream.schemas.run.RequestCounts;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.run.Summary;
import dev.benchstream.schemas.run.Validity;
import dev.benchstream.schemas.text.Text;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Makes one run of a description, its requests and the tool's summary. */
final class RunAssembly {
  // A CSV keeps two decimals; older ones keep whole nanoseconds.
  private static final double ROUNDING_MILLIS = 0.0051;
  private static final double LATENCY_TOLERANCE = 0.001;

  private final Description description;
  private final RunStatistics statistics;
  private final @Nullable Summary summary;
  private final @Nullable ClockFault clockFault;

  RunAssembly(Description description, RunStatistics statistics, @Nullable Summary summary) {
    this.description = description;
    this.statistics = statistics;
    this.summary = summary;
    clockFault = ClockFault.in(statistics, description).orElse(null);
  }

  Run run(String id, List<Finding> known, boolean finished, Instant now, boolean withProfile) {
    boolean hasRecords = statistics.records() > 0;
    List<Finding> findings = new ArrayList<>(known);
    Map<Metric, Distribution> metrics = statistics.metrics();
    if (clockFault != null) {
      findings.add(clockFault.finding());
      clockFault.correct(metrics);
    }
    Optional<Finding> disagreement =
        hasRecords && summary != null ? disagreement(summary, metrics) : Optional.empty();
    if (summary != null && disagreement.isEmpty()) {
      addFrom(summary, metrics);
    }
    // Stopping a run is cause enough for its records and summary to differ.
    disagreement.filter(unused -> summary != null && !summary.cancelled()).ifPresent(findings::add);
    if (summary != null && summary.cancelled()) {
      findings.add(
          new Finding(
              Finding.CANCELLED,
              "The run was stopped before its end, so its figures cover only a part. Run it again."));
    }
    RequestCounts counts =
        hasRecords || summary != null
            ? counts(statistics, description, summary)
            : RequestCounts.UNKNOWN;
    addErrorRate(counts, metrics);
    Map<String, Long> errors =
        hasRecords || summary == null ? statistics.errors() : new TreeMap<>(summary.errors());

    boolean partial = validity(findings) == Validity.INCOMPLETE;
    Soundness.review(
            new RunFacts(
                description,
                counts,
                errors,
                metrics,
                hasRecords ? statistics : null,
                summary,
                partial))
        .forEach(findings::add);

    Map<String, Source> sources = new TreeMap<>(description.sources());
    Instant time = time(sources, now);
    TimeRule.check(time, now).ifPresent(findings::add);
    Map<String, Distribution> named = new TreeMap<>();
    metrics.forEach((metric, distribution) -> named.put(metric.word(), distribution));

    if (summary != null && disagreement.isEmpty()) {
      for (Telemetry figure : Telemetry.values()) {
        named.computeIfAbsent(figure.key(), summary.metrics()::get);
      }
      summary.metrics().entrySet().stream()
          .filter(figure -> figure.getKey().startsWith(Quantity.CUSTOM))
          .forEach(figure -> named.put(figure.getKey(), figure.getValue()));
    }
    Provenance provenance =
        new Provenance(
            statistics.records(),
            finished,
            statistics.earliestRequest(),
            // A summary that may be another run's must not make this run pass for that one.
            summary == null || summary.rounded() || disagreement.isPresent()
                ? null
                : summary.fingerprint(),
            Fingerprints.ofFigures(description.tool(), metrics));
    return new Run(
        id,
        description.cluster(),
        description.labels(),
        description.tool(),
        description.toolVersion(),
        time,
        description.workload(),
        counts,
        errors,
        validity(findings),
        ordered(findings),
        named,
        statistics.slices(),
        sources,
        description.backfill(),
        provenance,
        withProfile && hasRecords ? statistics.profile(description.recordsFailures()) : null);
  }

  static RequestCounts counts(
      RunStatistics statistics, Description description, @Nullable Summary summary) {
    if (statistics.records() == 0 && summary != null) {
      return summary.requests();
    }
    boolean failures = description.recordsFailures();
    long failed = statistics.count(Request.Outcome.FAILED);
    // Older tools write no record for a warm-up request, so none is no proof that there was none.
    Long warmup =
        statistics.warmup() > 0
            ? Long.valueOf(statistics.warmup())
            : summary != null && summary.requests().warmup() != null
                ? summary.requests().warmup()
                : description.plan().warmupRequests();
    return new RequestCounts(
        statistics.count(Request.Outcome.OK),
        failures || failed > 0 ? failed : null,
        failures ? statistics.count(Request.Outcome.CANCELLED) : null,
        warmup);
  }

  private Optional<Finding> disagreement(Summary summary, Map<Metric, Distribution> fromRecords) {
    RequestCounts told = summary.requests();
    long ok = statistics.count(Request.Outcome.OK);
    long others =
        statistics.count(Request.Outcome.FAILED) + statistics.count(Request.Outcome.CANCELLED);
    Double ours = mean(fromRecords.get(Metric.REQUEST_LATENCY));
    Double theirs = mean(summary.metrics().get(Metric.REQUEST_LATENCY.word()));
    // genai-perf takes a stream that ends in an error for a success.
    if (!description.recordsFailures()
        && others > 0
        && (told.ok() == null || (told.ok() >= ok && told.ok() <= ok + others))) {
      return Optional.empty();
    }
    String what;
    if (told.ok() != null && told.ok() != ok) {
      what = Text.format("The records hold %d successes, the summary %d", ok, told.ok());
    } else if (told.failed() != null
        && told.failed() + Objects.requireNonNullElse(told.cancelled(), 0L) != others) {
      what =
          Text.format(
              "The records hold %d failed or cancelled requests, the summary %d",
              others, told.failed() + Objects.requireNonNullElse(told.cancelled(), 0L));
    } else if (ours != null
        && theirs != null
        && Math.abs(ours - theirs) > LATENCY_TOLERANCE * theirs + ROUNDING_MILLIS) {
      what =
          Text.format(
              "The records' mean latency is %s ms, the summary's %s ms",
              Text.number(ours), Text.number(theirs));
    } else {
      return Optional.empty();
    }
    return Optional.of(
        new Finding(
            Finding.RECORDS_DISAGREE,
            what
                + ". The figures here are the records'. The file may be cut short, or the summary may be another run's."));
  }

  /** The summary gives throughput, and whatever the records cannot reproduce exactly. */
  private void addFrom(Summary summary, Map<Metric, Distribution> metrics) {
    Map<Metric, Distribution> told = new EnumMap<>(Metric.class);
    summary
        .metrics()
        .forEach(
            (name, theirs) -> Metric.named(name).ifPresent(metric -> told.put(metric, theirs)));
    if (clockFault != null) {
      clockFault.correct(told);
    }
    told.forEach(
        (metric, theirs) -> {
          Distribution ours = metrics.get(metric);
          boolean oursIsExact =
              ours != null && ours.approximate() == null && Request.METRICS.contains(metric);
          if (ours == null || (!oursIsExact && !summary.rounded())) {
            metrics.put(metric, theirs);
          }
        });
  }

  private static void addErrorRate(RequestCounts counts, Map<Metric, Distribution> metrics) {
    if (counts.ok() != null && counts.failed() != null && counts.ok() + counts.failed() > 0) {
      metrics.put(
          Metric.REQUEST_ERROR_RATE,
          Distribution.scalar(
              Metric.REQUEST_ERROR_RATE,
              100.0 * counts.failed() / (counts.ok() + counts.failed())));
    }
  }

  private Instant time(Map<String, Source> sources, Instant now) {
    Source source = sources.get("time");
    boolean imposed = source != null && source.kind().compareTo(Source.Kind.RECORDS) < 0;
    if (description.time() != null && (imposed || statistics.timeline().isEmpty())) {
      return description.time();
    }
    if (statistics.timeline().isEmpty()) {
      sources.put("time", new Source(Source.Kind.ARRIVAL, "when the run ended here"));
      return now;
    }
    sources.put("time", new Source(Source.Kind.RECORDS, "the first measured request"));
    if (clockFault == null) {
      return statistics.timeline().start();
    }
    boolean named = source != null && source.kind().compareTo(Source.Kind.FILE) <= 0;
    return clockFault.start(named ? description.time() : null);
  }

  private static @Nullable Double mean(@Nullable Distribution distribution) {
    return distribution == null ? null : distribution.avg();
  }

  private static Validity validity(List<Finding> findings) {
    return findings.stream()
        .map(Finding::effect)
        .max(Comparator.naturalOrder())
        .orElse(Validity.VALID);
  }

  /** The gravest first, and one for each code. */
  private static List<Finding> ordered(List<Finding> findings) {
    Set<String> codes = new HashSet<>();
    return findings.stream()
        .distinct()
        .filter(finding -> finding.effect() == Validity.VALID || codes.add(finding.code()))
        .sorted(Comparator.comparing(Finding::effect).reversed())
        .toList();
  }
}
