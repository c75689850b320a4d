package dev.benchstream.analyze.watch;

import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.analyze.loss.Breach;
import dev.benchstream.analyze.policy.Slo;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Ruling;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One SLO. It needs no baseline and no confirmation. */
public final class SloWatch implements Watch {
  private static final long serialVersionUID = 1;

  private final Slo slo;
  private final Streak streak = new Streak();

  SloWatch(Slo slo) {
    this.slo = slo;
  }

  /** The runs' median against the limit; empty when none of them has the figure. */
  public static Optional<Comparison> hold(Slo slo, List<Run> runs) {
    List<Double> values =
        runs.stream().map(run -> run.value(slo.figure())).filter(Objects::nonNull).toList();
    if (values.isEmpty()) {
      return Optional.empty();
    }
    double value = Robust.median(values);
    boolean met = slo.isMetBy(value);
    return Optional.of(
        new Comparison(
            slo.figure(),
            slo.figure().unit(),
            value,
            null,
            null,
            null,
            slo.limit(),
            met ? Comparison.Direction.BETTER : Comparison.Direction.WORSE,
            met ? Ruling.PASS : Ruling.REGRESSION));
  }

  @Override
  public List<Comparison> observe(Run run) {
    Optional<Comparison> held = hold(slo, List.of(run));
    held.ifPresent(
        comparison -> {
          if (comparison.ruling() == Ruling.REGRESSION) {
            streak.broken(run, comparison);
          } else {
            streak.kept();
          }
        });
    return held.stream().toList();
  }

  /** An SLO that the branch already breaks is not held against a change. */
  @Override
  public List<Comparison> trial(List<Run> repeats) {
    return hold(slo, repeats)
        .filter(held -> held.ruling() == Ruling.PASS || streak.breach() == null)
        .stream()
        .toList();
  }

  @Override
  public List<Breach> breaches() {
    return Stream.ofNullable(streak.breach()).toList();
  }

  /** Only the policy can move an SLO, so the next run that breaks it opens an incident again. */
  @Override
  public void accept(Predicate<Breach> accepted) {
    if (breaches().stream().anyMatch(accepted)) {
      streak.end();
    }
  }
}
