package dev.benchstream.analyze.capacity;

import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.verdict.Series;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Says since when a curve has had its capacity, by going back through its series' builds. */
public final class CapacityHistory {
  private final Question question;
  private final Policy policy;
  private final Function<Run, List<Run>> earlier;

  /** {@code earlier} gives the runs that count of a run's series, from before that run. */
  public CapacityHistory(Question question, Policy policy, Function<Run, List<Run>> earlier) {
    this.question = question;
    this.policy = policy;
    this.earlier = earlier;
  }

  /** {@code runs} gives those that the curves are drawn from, by id. */
  public SweepCurves addTo(SweepCurves sweep, Function<String, Run> runs) {
    return new SweepCurves(
        sweep.slos(),
        sweep.divisor(),
        sweep.perUserFrom(),
        sweep.curves().stream().map(curve -> addTo(curve, runs)).toList(),
        sweep.unplotted());
  }

  private Curve addTo(Curve curve, Function<String, Run> runs) {
    Capacity now = curve.capacity();
    if (now == null || now.outcome() == Capacity.Outcome.UNKNOWN) {
      return curve;
    }
    Capacity.Since since =
        since(
            now,
            curve.points().stream().flatMap(point -> point.runs().stream()).map(runs).toList());
    return new Curve(
        curve.name(),
        curve.fields(),
        curve.axis(),
        curve.points(),
        new Capacity(
            now.outcome(),
            now.load(),
            now.summary() + " " + sentence(since),
            now.costPerMillionTokens(),
            since));
  }

  private Capacity.Since since(Capacity now, List<Run> own) {
    Map<Series, List<Run>> points = new HashMap<>(SeriesKeys.group(own, policy));
    Run first = Collections.min(own, Run.BY_TIME);
    for (List<Run> build : buildsBefore(points.values())) {
      // A build that ran only some loads leaves the others as they were next measured.
      points.putAll(SeriesKeys.group(build, policy));
      Capacity then = capacityOf(points.values().stream().flatMap(List::stream).toList());
      if (then.outcome() != now.outcome() || !Objects.equals(then.load(), now.load())) {
        return new Capacity.Since(first.time(), nameOf(first), then.outcome(), then.load());
      }
      first = Collections.min(build, Run.BY_TIME);
    }
    return new Capacity.Since(first.time(), nameOf(first), null, null);
  }

  /** The latest first. */
  private Collection<List<Run>> buildsBefore(Collection<List<Run>> points) {
    return points.stream()
        .map(repeats -> Collections.min(repeats, Run.BY_TIME))
        // One series can hold several splits into prefill and decode GPUs, each a curve of its own.
        .flatMap(
            first ->
                earlier.apply(first).stream()
                    .filter(
                        run ->
                            Deployment.of(run, policy, null)
                                .equals(Deployment.of(first, policy, null))))
        .filter(run -> question.by() == null || nameOf(run) != null)
        .sorted(Run.BY_TIME.reversed())
        .collect(
            Collectors.groupingBy(
                run ->
                    Objects.requireNonNullElseGet(
                        nameOf(run), () -> run.time().truncatedTo(ChronoUnit.DAYS).toString()),
                LinkedHashMap::new,
                Collectors.toList()))
        .values();
  }

  private @Nullable String nameOf(Run run) {
    return SeriesKeys.label(run, Objects.requireNonNullElse(question.by(), "commit"));
  }

  private Capacity capacityOf(List<Run> runs) {
    Question together = new Question(question.slos(), question.divisor(), null);
    return requireNonNull(
        SweepCurves.of(runs, together, policy, run -> null).curves().get(0).capacity());
  }

  private String sentence(Capacity.Since since) {
    String start =
        LocalDate.ofInstant(since.time(), ZoneOffset.UTC)
            + (since.build() == null
                ? ""
                : " ("
                    + Objects.requireNonNullElse(question.by(), "commit")
                    + " "
                    + since.build()
                    + ")");
    if (since.outcomeBefore() == null) {
      return "That holds at least since " + start + ".";
    }
    return "That holds since "
        + start
        + "; before, "
        + switch (since.outcomeBefore()) {
          case FOUND -> "it was " + Text.exact(requireNonNull(since.loadBefore())) + ".";
          case NONE -> "no load met it.";
          case UNKNOWN -> "a figure was missing.";
        };
  }
}
