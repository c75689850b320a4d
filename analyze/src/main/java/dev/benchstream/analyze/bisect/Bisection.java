package dev.benchstream.analyze.bisect;

import dev.benchstream.analyze.bisect.NextStep.Odds;
import dev.benchstream.analyze.bisect.NextStep.Outcome;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.verdict.Ruling;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * A Bayesian bisection: it measures the commit that is as likely bad as good, and so repeats runs
 * only where the doubt is.
 */
public final class Bisection {
  private static final double CERTAIN = 0.99;
  private static final double PROOF_OF_LOSS = 0.001;
  private static final double SURE_OF_NO_LOSS = 0.93;

  /** While no loss is likelier than this, only the ends are measured. */
  private static final double DOUBT_OF_LOSS = 0.25;

  private static final int RUNS_TO_CONFIRM = 2;
  private static final int RUNS_TO_DISMISS = 3;

  /** A loss that this many runs of each end have not shown is too small to be found. */
  private static final int MOST_RUNS_OF_AN_END = 8;

  /** A run may be unsound by chance, so a commit gets a second try. */
  private static final int TRIES = 2;

  /** What a range leaves out on either side. */
  private static final double TAIL = 0.025;

  private final int last;
  private final int maxRuns;
  private final Focus focus;
  private final Measurements measurements;
  private final List<Trial> trials = new ArrayList<>();
  private final Map<Integer, String> flaws = new HashMap<>();

  /**
   * @param last the position of the bad end, at least 1
   */
  public Bisection(int last, int maxRuns, Policy policy, Focus focus) {
    this.last = last;
    this.maxRuns = maxRuns;
    this.focus = focus;
    measurements = new Measurements(policy);
  }

  /** Returns a sentence on a run of the trial that is no evidence, if there is one. */
  public Optional<String> add(Trial trial) {
    trials.add(trial);
    Optional<String> flaw = measurements.add(trial);
    flaw.ifPresent(sentence -> flaws.put(trial.position(), sentence));
    return flaw;
  }

  public List<Trial> trials() {
    return List.copyOf(trials);
  }

  /** Whether the good end has been measured, but not on the series that was to be watched. */
  public boolean missesFocus() {
    return measurements.misses(focus);
  }

  /** Depends on nothing but the trials so far. */
  public NextStep next() {
    List<Signal> signals = measurements.signals(focus);
    for (int end : List.of(0, last)) {
      signals = signals.stream().filter(signal -> signal.count(end) > 0).toList();
      if (signals.isEmpty()) {
        return atEnd(end);
      }
    }
    return new Search(new Posterior(signals, last)).next();
  }

  private NextStep atEnd(int end) {
    if (isHopeless(end, 0)) {
      String flaw =
          flaws.getOrDefault(
              end,
              "Its runs lack "
                  + (focus.figure() == null ? "the judged figures" : focus.figure())
                  + ".");
      String which = end == 0 ? "good" : "bad";
      return new NextStep.Done(
          Outcome.UNMEASURABLE, "The " + which + " commit gives no evidence. " + flaw, null);
    }
    return trials.size() < maxRuns
        ? new NextStep.Measure(end, null)
        : new NextStep.Done(
            Outcome.UNDECIDED, "The runs ended before both ends were measured.", null);
  }

  private boolean isHopeless(int position, int observed) {
    List<Trial> own = trials.stream().filter(trial -> trial.position() == position).toList();
    return own.size() >= TRIES * (observed + 1) || own.stream().anyMatch(Trial::skipped);
  }

  /** The choice of one step, once both ends have been measured. */
  private final class Search {
    private final Posterior posterior;
    private final Signal signal;
    private final TreeSet<Integer> hopeless = new TreeSet<>();

    Search(Posterior posterior) {
      this.posterior = posterior;
      signal = posterior.clearest();
      trials.stream()
          .map(Trial::position)
          .filter(position -> isHopeless(position, signal.count(position)))
          .forEach(hopeless::add);
    }

    NextStep next() {
      int ends = Math.min(signal.count(0), signal.count(last));
      if (posterior.noLoss() > DOUBT_OF_LOSS) {
        return (posterior.noLoss() > SURE_OF_NO_LOSS && ends >= RUNS_TO_DISMISS)
                || ends >= MOST_RUNS_OF_AN_END
            ? new NextStep.Done(
                Outcome.NO_LOSS,
                "The bad commit is no worse than the good one, beyond noise.",
                odds(0, last))
            : measure(lessMeasured(0, last));
      }
      // Commits that cannot be measured cannot be told from the next one that can.
      int median = posterior.quantile(0.5);
      int lastGood = measurableFrom(median - 1, -1);
      int firstBad = measurableFrom(median, 1);
      if (posterior.between(lastGood, firstBad) < CERTAIN) {
        // A search that drags on may rest on a freak run of an end, which no other run can expose.
        double plainSearch = Math.log(last + 1.0) / Math.log(2) + 3 * RUNS_TO_CONFIRM;
        return measure(
            signal.observations().size() >= ends * plainSearch
                ? lessMeasured(0, last).or(this::mostTelling)
                : mostTelling());
      }
      boolean confirmed =
          posterior.noLoss() < PROOF_OF_LOSS
              && Math.min(signal.count(lastGood), signal.count(firstBad)) >= RUNS_TO_CONFIRM
              && signal.loss(lastGood, firstBad) >= signal.gauge().minEffect();
      if (!confirmed) {
        return measure(lessMeasured(lastGood, firstBad));
      }
      return firstBad - lastGood == 1
          ? new NextStep.Done(
              Outcome.CULPRIT, "It was confirmed against its parent.", odds(lastGood, firstBad))
          : new NextStep.Done(
              Outcome.RANGE,
              Text.count(firstBad - lastGood - 1L, "commit") + " in it cannot be measured.",
              odds(lastGood, firstBad));
    }

    private int measurableFrom(int start, int direction) {
      int position = start;
      while (position > 0 && position < last && isBlank(position)) {
        position += direction;
      }
      return position;
    }

    private boolean isBlank(int position) {
      return hopeless.contains(position) && signal.count(position) == 0;
    }

    private Optional<Integer> lessMeasured(int one, int other) {
      return IntStream.of(other, one)
          .boxed()
          .filter(position -> !hopeless.contains(position))
          .min(Comparator.comparingInt(signal::count));
    }

    private Optional<Integer> mostTelling() {
      return IntStream.rangeClosed(0, last)
          .boxed()
          .filter(position -> !hopeless.contains(position))
          .max(Comparator.comparingDouble(this::worth));
    }

    /**
     * Highest for an even chance and few runs. Commits that do not build come in stretches, so it
     * keeps away.
     */
    private double worth(int position) {
      double bad = posterior.between(0, position);
      int distance =
          hopeless.stream().mapToInt(other -> Math.abs(other - position)).min().orElse(1);
      return bad
          * (1 - bad)
          * distance
          / (distance + hopeless.size())
          / (1 + signal.count(position) / 2.0);
    }

    private NextStep measure(Optional<Integer> position) {
      Odds odds = odds(posterior.quantile(TAIL) - 1, posterior.quantile(1 - TAIL));
      if (position.isPresent() && trials.size() < maxRuns) {
        return new NextStep.Measure(position.get(), odds);
      }
      return new NextStep.Done(
          posterior.noLoss() > 2 * TAIL ? Outcome.UNDECIDED : Outcome.RANGE,
          position.isPresent()
              ? "The limit of " + Text.count(maxRuns, "run") + " was reached."
              : "The commits that would tell more give no sound runs.",
          odds);
    }

    private Odds odds(int lastGood, int firstBad) {
      double noLoss = posterior.noLoss();
      Ruling ruling =
          noLoss > 0.5 ? Ruling.PASS : noLoss > 2 * TAIL ? Ruling.SUSPECT : Ruling.REGRESSION;
      return new Odds(
          lastGood,
          firstBad,
          posterior.between(lastGood, firstBad),
          noLoss,
          signal.workload(),
          signal.compare(lastGood, firstBad, ruling));
    }
  }
}
