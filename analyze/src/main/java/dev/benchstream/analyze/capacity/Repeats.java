package dev.benchstream.analyze.capacity;

import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.analyze.policy.GpuPrices;
import dev.benchstream.analyze.policy.Slo;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Stat;
import dev.benchstream.schemas.metric.UsualFigures;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Run;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The sound runs of one deployment at one load, with their medians. */
final class Repeats {
  private static final Figure PER_USER =
      new Figure(Metric.OUTPUT_TOKEN_THROUGHPUT_PER_USER, Stat.AVG);
  private static final Figure ERROR_RATE = new Figure(Metric.REQUEST_ERROR_RATE, Stat.AVG);

  private final Deployment deployment;
  private final double load;
  private final List<Run> runs;

  private final Question question;
  private final @Nullable Double perUser;
  private final @Nullable Double throughput;
  private final @Nullable Double perDivisor;

  Repeats(Deployment deployment, double load, List<Run> runs, Question question, UserSpeed speed) {
    this.deployment = deployment;
    this.load = load;
    this.runs = runs;
    this.question = question;
    perUser = median(speed::of);
    throughput = median(run -> run.value(Metric.OUTPUT_TOKEN_THROUGHPUT, Stat.AVG));
    perDivisor = per(question.divisor());
  }

  Deployment deployment() {
    return deployment;
  }

  List<Run> runs() {
    return runs;
  }

  /** Empty when it has a place on both axes. */
  Optional<String> whyNotPlotted() {
    if (throughput == null) {
      return Optional.of("no output throughput");
    }
    if (perUser == null) {
      return Optional.of("no tokens/s/user, which needs streamed replies");
    }
    return perDivisor == null
        ? Optional.of(question.divisor().lackIn(deployment.fields()))
        : Optional.empty();
  }

  /** {@code rivals} are all of the same workload, this one included. */
  Point toPoint(
      List<Repeats> rivals,
      double errorBudgetPercent,
      GpuPrices prices,
      Function<Run, @Nullable Bounds> goodShare) {
    boolean plotted = whyNotPlotted().isEmpty();
    List<Repeats> better = rivals.stream().filter(rival -> rival.beats(this)).toList();
    List<Point.Check> checks = checks(errorBudgetPercent);
    double served = requireNonNull(median(this::servedLoad));
    return new Point(
        served,
        runs.stream().map(Run::id).toList(),
        Collections.max(runs, Run.BY_TIME).time(),
        perUser,
        throughput,
        per(Divisor.GPU),
        per(Divisor.DECODE_GPU),
        plotted && better.stream().noneMatch(rival -> rival.deployment.equals(deployment)),
        plotted && better.isEmpty(),
        checks,
        meets(checks),
        served < load ? load : null,
        figures(),
        goodput(goodShare),
        ToolGoodput.of(runs),
        TokenCost.of(throughput, deployment.fields(), prices));
  }

  private Map<String, Double> figures() {
    Map<String, Double> figures = new TreeMap<>();
    Stream.concat(UsualFigures.ALL.stream(), question.slos().stream().map(Slo::figure))
        .forEach(
            figure ->
                figures.computeIfAbsent(
                    figure.toString(), name -> median(run -> run.value(figure))));
    return figures;
  }

  private @Nullable Bounds goodput(Function<Run, @Nullable Bounds> goodShare) {
    List<Bounds> rates = new ArrayList<>();
    for (Run run : runs) {
      Bounds share = goodShare.apply(run);
      Double served = run.value(Metric.REQUEST_THROUGHPUT, Stat.AVG);
      if (share != null && served != null) {
        rates.add(share.times(served));
      }
    }
    return rates.isEmpty()
        ? null
        : new Bounds(
            Robust.median(rates.stream().map(Bounds::low).toList()),
            Robust.median(rates.stream().map(Bounds::high).toList()));
  }

  private double servedLoad(Run run) {
    Double throughput = run.value(Metric.REQUEST_THROUGHPUT, Stat.AVG);
    boolean fellShort =
        run.findings().stream()
            .map(Finding::code)
            .anyMatch(Set.of(Finding.RATE_NOT_SENT, Finding.RATE_NOT_SERVED)::contains);
    return fellShort && throughput != null
        ? BigDecimal.valueOf(throughput).round(new MathContext(3, RoundingMode.DOWN)).doubleValue()
        : load;
  }

  private boolean beats(Repeats other) {
    if (perUser == null
        || perDivisor == null
        || other.perUser == null
        || other.perDivisor == null) {
      return false;
    }
    return perUser >= other.perUser
        && perDivisor >= other.perDivisor
        && (perUser > other.perUser || perDivisor > other.perDivisor);
  }

  // Latencies cover only the survivors, so a server that sheds load would meet any limit on them.
  private List<Point.Check> checks(double errorBudgetPercent) {
    List<Slo> slos = question.slos();
    List<Point.Check> checks = new ArrayList<>(slos.stream().map(this::check).toList());
    if (!slos.isEmpty() && slos.stream().noneMatch(slo -> slo.figure().equals(ERROR_RATE))) {
      Point.Check errors = check(new Slo(ERROR_RATE, Slo.Relation.AT_MOST, errorBudgetPercent));
      if (Boolean.FALSE.equals(errors.met())) {
        checks.add(errors);
      }
    }
    return checks;
  }

  private Point.Check check(Slo slo) {
    Double reported = median(run -> run.value(slo.figure()));
    // One over the mean ITL is never above the mean of the speeds, so it errs on the safe side.
    Double value = reported == null && slo.figure().equals(PER_USER) ? perUser : reported;

    return new Point.Check(
        slo, slo.figure().unit(), value, value == null ? null : slo.isMetBy(value));
  }

  private static @Nullable Boolean meets(List<Point.Check> checks) {
    if (checks.stream().anyMatch(check -> Boolean.FALSE.equals(check.met()))) {
      return false;
    }
    boolean unknown = checks.isEmpty() || checks.stream().anyMatch(check -> check.met() == null);
    return unknown ? null : true;
  }

  private @Nullable Double per(Divisor divisor) {
    Double gpus = divisor.countIn(deployment.fields());
    return throughput == null || gpus == null ? null : throughput / gpus;
  }

  private @Nullable Double median(Function<Run, @Nullable Double> figure) {
    List<Double> values = runs.stream().map(figure).filter(Objects::nonNull).toList();
    return values.isEmpty() ? null : Robust.median(values);
  }
}
