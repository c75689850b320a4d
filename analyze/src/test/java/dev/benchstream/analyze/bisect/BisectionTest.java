package dev.benchstream.analyze.bisect;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.analyze.bisect.NextStep.Odds;
import dev.benchstream.analyze.bisect.NextStep.Outcome;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.text.Text;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Searches of 64 simulated commits. The figures that it prints are those of docs/guides/bisect.md.
 */
class BisectionTest {
  private static final int LAST = 63;
  private static final int MAX_RUNS = 40;
  private static final int SEARCHES = Integer.getInteger("bisect.searches", 60);
  private static final double SICK_SHARE = 0.03;

  private final Random random = new Random(1);

  private record Result(NextStep.Done done, List<Trial> trials) {
    Odds odds() {
      return requireNonNull(done.odds());
    }

    String range() {
      return done.outcome().word() + " " + odds().lastGood() + ".." + odds().firstBad();
    }
  }

  private static Result search(int maxRuns, IntFunction<Trial> benchmark) {
    Bisection bisection = new Bisection(LAST, maxRuns, Policy.DEFAULT, new Focus(null, null, null));
    NextStep step = bisection.next();
    while (step instanceof NextStep.Measure measure) {
      bisection.add(benchmark.apply(measure.position()));
      step = bisection.next();
    }
    return new Result((NextStep.Done) step, bisection.trials());
  }

  /** A node slows all figures alike, and each has a little noise of its own. */
  private TestRuns run(double slow, double noise) {
    double node = slow * Math.exp(noise * random.nextGaussian());
    return TestRuns.run("r" + random.nextLong())
        .throughput(1000 / node)
        .figure("inter_token_latency.p50", 10 * node * Math.exp(0.002 * random.nextGaussian()))
        .figure("time_to_first_token.p99", 90 * node * Math.exp(0.1 * random.nextGaussian()))
        .figure("output_sequence_length", 32);
  }

  private double sickness() {
    return random.nextDouble() < SICK_SHARE ? 1.3 : 1;
  }

  private static Trial trial(int position, TestRuns... runs) {
    return new Trial(position, false, Arrays.stream(runs).map(TestRuns::build).toList());
  }

  private Trial stepAt(int culprit, int position) {
    return trial(position, run(position >= culprit ? 1.2 : 1, 0.01));
  }

  @ParameterizedTest
  @CsvSource({
    "1.11, 0.02, 0.95, 15",
    "1.3, 0.02, 0.95, 13",
    "1.05, 0.005, 0.95, 16",
    "1.05, 0.02, 0.5, 34",
    "1.11, 0.05, 0.3, 36"
  })
  void findsALossInFewRunsAndSeldomAccusesAnother(
      double slow, double noise, double leastRight, double mostRuns) {
    int right = 0;
    int wrong = 0;
    double runs = 0;
    for (int i = 0; i < SEARCHES; i++) {
      int culprit = 1 + random.nextInt(LAST);
      Result result =
          search(MAX_RUNS, at -> trial(at, run((at >= culprit ? slow : 1) * sickness(), noise)));
      boolean accused = result.done.outcome() == Outcome.CULPRIT;
      right += accused && result.odds().firstBad() == culprit ? 1 : 0;
      wrong += accused && result.odds().firstBad() != culprit ? 1 : 0;
      runs += result.trials.size();
    }
    String figures =
        Text.format(
            "%.2f times as slow, noise %.3f: %d right and %d wrong of %d, %.1f runs each",
            slow, noise, right, wrong, SEARCHES, runs / SEARCHES);
    System.out.println(figures);

    assertThat((double) right).as(figures).isGreaterThanOrEqualTo(leastRight * SEARCHES);
    assertThat((double) wrong).as(figures).isLessThanOrEqualTo(0.05 * SEARCHES);
    assertThat(runs / SEARCHES).as(figures).isLessThanOrEqualTo(mostRuns);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.02, 0.05})
  void accusesNobodyWithoutALoss(double noise) {
    List<Result> results =
        IntStream.range(0, SEARCHES)
            .mapToObj(i -> search(MAX_RUNS, at -> trial(at, run(sickness(), noise))))
            .toList();
    long accused = results.stream().filter(each -> each.done.outcome() == Outcome.CULPRIT).count();
    double runs = results.stream().mapToInt(each -> each.trials.size()).average().orElseThrow();
    System.out.println(
        Text.format(
            "no loss, noise %.3f: %d of %d accused, %.1f runs each",
            noise, accused, SEARCHES, runs));

    assertThat(accused).isLessThanOrEqualTo(SEARCHES / 200);
    assertThat(runs).isLessThan(20);
  }

  @Test
  void measuresBothEndsFirstAndTheCulpritAndItsParentTwice() {
    Result result = search(MAX_RUNS, at -> stepAt(20, at));
    List<Integer> positions = result.trials.stream().map(Trial::position).toList();

    assertThat(result.range()).isEqualTo("culprit 19..20");
    assertThat(positions).startsWith(0, LAST);
    assertThat(positions).filteredOn(at -> at == 19).hasSizeGreaterThan(1);
    assertThat(positions).filteredOn(at -> at == 20).hasSizeGreaterThan(1);
  }

  @Test
  void aGainIsNoLoss() {
    Result result = search(MAX_RUNS, at -> trial(at, run(at >= 20 ? 0.8 : 1, 0.01)));

    assertThat(result.done.outcome()).isEqualTo(Outcome.NO_LOSS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"skipped", "nothing", "unsound", "errors", "other load", "longer"})
  void commitsThatGiveNoEvidenceLeaveARange(String how) {
    Result result =
        search(
            MAX_RUNS,
            at -> {
              TestRuns slow = run(1.2, 0.01);
              return at < 30 || at > 32
                  ? stepAt(31, at)
                  : switch (how) {
                    case "skipped" -> new Trial(at, true, List.of(slow.build()));
                    case "nothing" -> trial(at);
                    case "unsound" -> trial(at, slow.finding(Finding.SHORT_OUTPUTS));
                    case "errors" -> trial(at, slow.requests(100, 100));
                    case "other load" -> trial(at, slow.concurrency(64));
                    default -> trial(at, slow.figure("output_sequence_length", 64));
                  };
            });

    assertThat(result.range()).isEqualTo("range 29..33");
    assertThat(result.done.reason()).contains("3 commits");
  }

  @Test
  void stepsAroundALongStretchThatDoesNotBuild() {
    Result result =
        search(
            MAX_RUNS, at -> at > 20 && at < 45 ? new Trial(at, true, List.of()) : stepAt(50, at));

    assertThat(result.range()).isEqualTo("culprit 49..50");
    assertThat(result.trials.stream().filter(Trial::skipped).count()).isLessThan(24 / 2);
  }

  @Test
  void theLimitOnRunsLeavesARangeThatHoldsTheCulprit() {
    Result result = search(6, at -> stepAt(20, at));

    assertThat(result.trials).hasSize(6);
    assertThat(result.done.outcome()).isEqualTo(Outcome.RANGE);
    assertThat(20).isBetween(result.odds().lastGood() + 1, result.odds().firstBad());
  }

  @Test
  void anEndThatGivesNoEvidenceStopsTheSearchAndSaysWhy() {
    Result result =
        search(
            MAX_RUNS,
            at -> at == 0 ? stepAt(1, 0) : trial(at, run(1, 0).finding(Finding.ALL_FAILED)));

    assertThat(result.trials).hasSize(3);
    assertThat(result.done.reason()).contains("bad commit", Finding.ALL_FAILED);
  }

  @Test
  void findsALossAtOnePointOfASweep() {
    Result result =
        search(
            MAX_RUNS,
            at ->
                trial(
                    at,
                    IntStream.of(1, 4, 16, 64)
                        .mapToObj(n -> run(n == 64 && at >= 41 ? 1.15 : 1, 0.02).concurrency(n))
                        .toArray(TestRuns[]::new)));

    assertThat(result.range()).isEqualTo("culprit 40..41");
    assertThat(result.odds().workload()).contains("concurrency 64");
  }
}
