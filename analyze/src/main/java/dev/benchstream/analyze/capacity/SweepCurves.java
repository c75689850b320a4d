package dev.benchstream.analyze.capacity;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.policy.Slo;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Validity;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Runs as curves of tokens/s/user against tokens/s/GPU, each with the highest load that meets the
 * SLOs.
 *
 * @param unplotted the runs that are not drawn; sound ones with a load still count for capacity
 */
public record SweepCurves(
    List<Slo> slos,
    Divisor divisor,
    UserSpeed perUserFrom,
    List<Curve> curves,
    List<Unplotted> unplotted) {

  /** A run that has no place on the chart, and why. */
  public record Unplotted(
      String run, String series, String cluster, Validity validity, String reason) {}

  /** What a request must meet to count as goodput. */
  @JsonProperty(access = JsonProperty.Access.READ_ONLY)
  public List<Slo> goodputLimits() {
    return new RequestLimits(slos).limits();
  }

  public static SweepCurves of(List<Run> runs, Question question, Policy policy) {
    return of(runs, question, policy, new RequestLimits(question.slos())::shareByQuantiles);
  }

  /**
   * {@code goodShare} gives the share of a run's successes that meet the {@link #goodputLimits}.
   */
  public static SweepCurves of(
      List<Run> runs, Question question, Policy policy, Function<Run, @Nullable Bounds> goodShare) {
    List<Run> usable = new ArrayList<>();
    List<Unplotted> unplotted = new ArrayList<>();
    for (Run run : runs) {
      whyUnusable(run)
          .ifPresentOrElse(
              reason -> unplotted.add(unplotted(run, reason, policy)), () -> usable.add(run));
    }
    UserSpeed speed = UserSpeed.commonTo(usable);
    List<Repeats> all = repeats(usable, question, speed, policy);
    for (Repeats repeats : all) {
      repeats
          .whyNotPlotted()
          .ifPresent(
              reason ->
                  repeats.runs().forEach(run -> unplotted.add(unplotted(run, reason, policy))));
    }
    List<Deployment> deployments = all.stream().map(Repeats::deployment).distinct().toList();
    List<Curve> curves =
        deployments.stream()
            .map(
                deployment ->
                    curve(
                        deployment,
                        deployment.nameAmong(deployments),
                        all,
                        question,
                        policy,
                        goodShare))
            .sorted(Comparator.comparing(Curve::name))
            .toList();
    return new SweepCurves(
        question.slos(), question.divisor(), speed, curves, List.copyOf(unplotted));
  }

  /** Whether the repeats of one point are known to meet these SLOs; true if there are none. */
  public static boolean meets(List<Run> repeats, List<Slo> slos, Policy policy) {
    return slos.isEmpty()
        || of(repeats, new Question(slos, Divisor.GPU, null), policy).curves().stream()
            .flatMap(curve -> curve.points().stream())
            .anyMatch(point -> Boolean.TRUE.equals(point.meets()));
  }

  private static Optional<String> whyUnusable(Run run) {
    if (run.validity() != Validity.VALID) {
      return Optional.of(
          run.findings().stream()
              .filter(finding -> finding.effect() != Validity.VALID)
              .map(finding -> finding.code() + ": " + finding.message())
              .collect(Collectors.joining(" ")));
    }
    return Deployment.loadOf(run) == null
        ? Optional.of("neither a concurrency nor a request rate")
        : Optional.empty();
  }

  private static Unplotted unplotted(Run run, String reason, Policy policy) {
    return new Unplotted(
        run.id(), SeriesKeys.of(run, policy).name(), run.cluster(), run.validity(), reason);
  }

  private static List<Repeats> repeats(
      List<Run> runs, Question question, UserSpeed speed, Policy policy) {
    Map<Deployment, SortedMap<Double, List<Run>>> groups = new LinkedHashMap<>();
    for (Run run : runs) {
      groups
          .computeIfAbsent(Deployment.of(run, policy, question.by()), key -> new TreeMap<>())
          .computeIfAbsent(requireNonNull(Deployment.loadOf(run)), key -> new ArrayList<>())
          .add(run);
    }
    List<Repeats> all = new ArrayList<>();
    groups.forEach(
        (deployment, loads) ->
            loads.forEach(
                (load, same) -> all.add(new Repeats(deployment, load, same, question, speed))));
    return all;
  }

  private static Curve curve(
      Deployment deployment,
      String name,
      List<Repeats> all,
      Question question,
      Policy policy,
      Function<Run, @Nullable Bounds> goodShare) {
    List<Repeats> rivals =
        all.stream().filter(each -> each.deployment().servesTheSameAs(deployment)).toList();
    List<Point> points =
        rivals.stream()
            .filter(each -> each.deployment().equals(deployment))
            .map(
                each ->
                    each.toPoint(
                        rivals,
                        policy
                            .rulesFor(SeriesKeys.of(each.runs().get(0), policy))
                            .errorBudgetPercent(),
                        policy.gpuHourCost(),
                        goodShare))
            .toList();
    return new Curve(
        name,
        deployment.fields(),
        deployment.axis(),
        points,
        question.slos().isEmpty() ? null : Capacity.of(deployment.axis(), points));
  }
}
