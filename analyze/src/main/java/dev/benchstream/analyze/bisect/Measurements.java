package dev.benchstream.analyze.bisect;

import dev.benchstream.analyze.bisect.StepModel.Observation;
import dev.benchstream.analyze.compare.Compare;
import dev.benchstream.analyze.compare.ComparisonReport;
import dev.benchstream.analyze.detect.Gauge;
import dev.benchstream.analyze.detect.Gauges;
import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.analyze.loss.Assessment;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.policy.Rules;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.analyze.watch.CannotTell;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Validity;
import dev.benchstream.schemas.verdict.Ruling;
import dev.benchstream.schemas.verdict.Series;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Sorts out which runs are evidence. It asks what {@code compare} asks before it looks at speed: is
 * a run sound, is it the same work as at the good end, and are its errors within the budget?
 */
final class Measurements {
  private record Evidence(int position, Map<Series, List<Run>> runs) {}

  private final Policy policy;
  private final List<Evidence> evidence = new ArrayList<>();

  /** The sound runs of the first trial of the good end that had any. */
  private SortedMap<Series, List<Run>> reference = new TreeMap<>(SeriesKeys.ORDER);

  Measurements(Policy policy) {
    this.policy = policy;
  }

  /** Returns a sentence on a run that was left out, if one was. */
  Optional<String> add(Trial trial) {
    if (trial.skipped() || trial.runs().isEmpty()) {
      return Optional.of(trial.skipped() ? "The command skipped it." : "The command left no run.");
    }
    List<Run> runs = policy.admit(trial.runs());
    if (reference.isEmpty() && trial.position() == 0) {
      reference =
          SeriesKeys.group(
              runs.stream().filter(run -> run.validity() == Validity.VALID).toList(), policy);
    }
    List<Run> kept = new ArrayList<>();
    String flaw = null;
    for (Run run : runs) {
      String own = flawOf(run);
      if (own == null) {
        kept.add(run);
      } else {
        flaw = own;
      }
    }
    evidence.add(new Evidence(trial.position(), SeriesKeys.group(kept, policy)));
    return Optional.ofNullable(flaw);
  }

  private @Nullable String flawOf(Run run) {
    if (run.validity() != Validity.VALID) {
      return Assessment.unsound(run).reason();
    }
    List<Run> all = reference.values().stream().flatMap(List::stream).toList();
    ComparisonReport.Point point =
        new Compare(policy, Set.of()).judge(all, List.of(run)).points().get(0);
    boolean failing =
        point.comparisons().stream()
            .anyMatch(figure -> Wording.isErrors(figure) && figure.ruling() == Ruling.REGRESSION);
    if (failing || point.verdict() == Ruling.NO_BASELINE) {
      return point.reason();
    }
    // In a verdict, a loss can outweigh other lengths.
    String lengths =
        CannotTell.ofLengths(reference.getOrDefault(point.series(), all), List.of(run));
    return lengths == null ? null : Wording.sentence(lengths);
  }

  boolean misses(Focus focus) {
    return focus.series() != null
        && !reference.isEmpty()
        && reference.keySet().stream().noneMatch(focus::names);
  }

  /** Each figure of each series, and of the whole sweep, as far as the focus leaves them open. */
  List<Signal> signals(Focus focus) {
    Figure wanted = focus.figure();
    List<Signal> signals = new ArrayList<>();
    for (Series one : reference.keySet()) {
      if (focus.names(one)) {
        gauges(one, wanted)
            .forEach(gauge -> signals.add(signal(one.name(), focus.withNoise(gauge), Set.of(one))));
      }
    }
    if (!signals.isEmpty()) {
      return signals;
    }
    reference
        .keySet()
        .forEach(
            one ->
                gauges(one, wanted)
                    .forEach(gauge -> signals.add(signal(one.name(), gauge, Set.of(one)))));
    if (reference.size() > 1) {
      String name = "all " + reference.size() + " workloads";
      gauges(reference.firstKey(), wanted)
          .forEach(gauge -> signals.add(signal(name, gauge, reference.keySet())));
    }
    return signals;
  }

  private List<Gauge> gauges(Series series, @Nullable Figure wanted) {
    List<Run> runs = Objects.requireNonNull(reference.get(series));
    Rules rules = policy.rulesFor(series);
    Rules asked =
        wanted == null
            ? rules
            : new Rules(
                List.of(policy.figures().resolve(wanted)),
                rules.minEffectPercent(),
                rules.errorBudgetPercent(),
                List.of(),
                List.of());
    return new Gauges(asked).sharedBy(runs.get(0), runs);
  }

  private Signal signal(String workload, Gauge gauge, Set<Series> members) {
    List<Observation> observations = new ArrayList<>();
    for (Evidence trial : evidence) {
      // NaN if a member is missing: a mean over other points would be another figure.
      double cost =
          members.stream()
              .map(series -> gauge.costs(trial.runs.getOrDefault(series, List.of())))
              .mapToDouble(Robust::median)
              .average()
              .orElseThrow();
      if (!Double.isNaN(cost)) {
        observations.add(new Observation(trial.position, cost));
      }
    }
    return new Signal(workload, gauge, observations);
  }
}
