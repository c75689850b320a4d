package dev.benchstream.analyze.judge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.run.Selector;
import dev.benchstream.schemas.verdict.Ruling;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.BeforeTry;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A decision reaches the losses that it names, or its scope, and no others. */
class DecisionReachTest {
  private Bench bench;

  @BeforeEach
  @BeforeTry
  void aSeriesIsSteady() {
    bench = new Bench().steady(12, 1000);
  }

  /** A loss of 10%, and on top of it one of 30%. */
  private List<Decision.Target> twoLosses() {
    return bench.steady(8, 900).steady(6, 630).seen();
  }

  @Test
  void aLaterLossIsNotBornAcknowledged() {
    bench.acknowledge(bench.steady(8, 900).seen());
    assertThat(bench.steady(6, 630).states()).isEqualTo("acknowledged open");
    assertThat(bench.incident().state()).isEqualTo(Incident.State.OPEN);
  }

  @Test
  void acceptingTheFirstLossLeavesTheSecondUntilItIsMended() {
    bench.accept(twoLosses().subList(0, 1));
    assertThat(bench.states()).isEqualTo("accepted open");
    assertThat(bench.incident().severityPercent()).isCloseTo(30, within(0.5));
    assertThat(bench.steady(1, 630).last().verdict()).isEqualTo(Ruling.REGRESSION);
    assertThat(bench.steady(5, 900).states()).isEqualTo("accepted resolved");
    assertThat(bench.last().verdict()).isEqualTo(Ruling.PASS);
  }

  @Test
  void acceptingTheSecondLossLowersTheBarByThatAlone() {
    bench.accept(twoLosses().subList(1, 2));
    assertThat(bench.steady(3, 630).states()).isEqualTo("open accepted");
    assertThat(bench.status.levels().get(0).baseline()).isCloseTo(700, within(3.0));
    assertThat(bench.incident().severityPercent()).isCloseTo(10, within(0.5));
    assertThat(bench.steady(20, 700).states()).isEqualTo("resolved accepted");
    assertThat(bench.words(35).split(" ")).containsOnly("pass");
  }

  @Test
  void acceptingSomeErrorsLeavesTheirLaterRise() {
    List<Decision.Target> first = bench.steady(3, 1000, run -> run.requests(180, 20)).seen();
    bench.steady(2, 1000, run -> run.requests(80, 120)).accept(first);
    assertThat(bench.steady(1, 1000, run -> run.requests(80, 120)).states())
        .isEqualTo("accepted open");
    assertThat(bench.steady(1, 1000, run -> run.requests(180, 20)).states())
        .isEqualTo("accepted resolved");
  }

  @Test
  void acceptingErrorsLeavesALossOfSpeed() {
    bench.steady(6, 900).steady(2, 900, run -> run.requests(180, 20));
    bench.accept(bench.seen().subList(1, 2));
    assertThat(bench.steady(1, 900, run -> run.requests(180, 20)).states())
        .isEqualTo("open accepted");
    assertThat(bench.last().verdict()).isEqualTo(Ruling.REGRESSION);
  }

  @Test
  void aWaiverOfALossEndsWithIt() {
    bench.waive(bench.steady(5, 700).seen(), 70);
    assertThat(bench.steady(8, 1000).steady(5, 800).states()).isEqualTo("resolved open");
    assertThat(bench.words(12)).startsWith("waived ".repeat(5) + "pass").endsWith("regression");
    assertThat(bench.words(17)).doesNotContain("waived");
  }

  @Test
  void eachOfTwoLossesNeedsItsOwnWaiverAndBound() {
    List<Decision.Target> losses = twoLosses();
    bench.waive(losses.subList(0, 1), 90);
    assertThat(bench.states()).isEqualTo("waived open");
    assertThat(bench.last().verdict()).isEqualTo(Ruling.REGRESSION);
    bench.waive(losses.subList(1, 2), 32);
    assertThat(bench.states()).isEqualTo("waived waived");
    assertThat(bench.last().verdict()).isEqualTo(Ruling.WAIVED);
  }

  @Test
  void aWaiverOfALossLetsNoPullRequestThrough() {
    bench.waive(bench.steady(8, 900).seen(), 50);
    bench.steady(4, 700, run -> run.label("pr", "7").label("commit", "abc"));
    assertThat(bench.last().verdict()).isEqualTo(Ruling.REGRESSION);
  }

  @Test
  void aLossKeepsItsIdAndDecisionsAndLeavesThemToNoOther() {
    List<Decision.Target> losses = twoLosses();
    bench.acknowledge(losses.subList(0, 1));
    bench.decide(new Decision.Exclude("r12"));
    assertThat(bench.states()).isEqualTo("acknowledged open");
    IntStream.range(13, 20).forEach(day -> bench.decide(new Decision.Exclude("r" + day)));
    assertThat(bench.states()).isEqualTo("open");
    assertThat(bench.seen().get(0).id()).isEqualTo(losses.get(1).id());
    assertThat(bench.steady(6, 400).seen())
        .extracting(Decision.Target::id)
        .hasSize(2)
        .doesNotContain(losses.get(0).id());
  }

  @Test
  void decisionsThatNameOnlyAnIncidentKeepWhatTheyHadAndReachNothingLater() {
    twoLosses();
    bench.decide(new Decision.Acknowledge(bench.series.id(), bench.incident().id(), List.of()));
    assertThat(bench.steady(6, 400).states()).isEqualTo("acknowledged acknowledged open");
    bench.decide(
        new Decision.Accept(bench.series.id(), bench.incident().id(), Bench.day(31), List.of()));
    assertThat(bench.steady(6, 300).states()).isEqualTo("accepted accepted accepted open");
  }

  /** A revoked acceptance of errors can put an onset off, up to the day of its confirmation. */
  private record Given(String decision, String kind, Set<Integer> onsets) {}

  private static int onsetOf(Loss loss) {
    return Nights.nightOf(loss.firstBad().time());
  }

  @Property(seed = "19", tries = 25, shrinking = ShrinkingMode.OFF)
  void noLossIsDecidedExceptByADecisionThatNamesItOrItsScope(@ForAll long seed) {
    Random random = new Random(seed);
    List<Given> given = new ArrayList<>();
    Deque<Double> levels = new ArrayDeque<>(List.of(1000.0));
    int failed = 0;
    for (int stretch = 0; stretch < 7; stretch++) {
      switch (random.nextInt(6)) {
        case 0 -> failed = failed < 100 ? 3 * failed + 20 : 0;
        case 1 -> {
          failed = 0;
          if (levels.size() > 1) {
            levels.pop();
          }
        }
        default -> levels.push(levels.element() * random.nextDouble(0.6, 0.92));
      }
      for (int night = 0; night < 7; night++) {
        bench.add(bench.next(levels.element()).requests(300 - failed, failed));
        assertOnlyDecided(given);
        if (random.nextInt(4) == 0 && !bench.seen().isEmpty()) {
          decideAtRandom(random, given);
          assertOnlyDecided(given);
        }
      }
    }
  }

  private void decideAtRandom(Random random, List<Given> given) {
    List<Decision.Target> named = new ArrayList<>(bench.seen());
    Collections.shuffle(named, random);
    named.subList(1 + random.nextInt(named.size()), named.size()).clear();
    Set<Integer> onsets =
        named.stream()
            .map(one -> bench.losses.get(one.id()))
            .flatMap(
                loss ->
                    IntStream.rangeClosed(onsetOf(loss), Nights.nightOf(loss.confirmed())).boxed())
            .collect(Collectors.toSet());
    switch (random.nextInt(9)) {
      case 0, 1 -> {
        given.add(new Given(bench.acknowledge(named), "acknowledged", onsets));
        named.forEach(
            one ->
                assertThat(bench.losses.get(one.id()).state())
                    .isEqualTo(Incident.State.ACKNOWLEDGED));
      }
      case 2, 3 -> {
        given.add(new Given(bench.accept(named), "accepted", onsets));
        named.forEach(
            one ->
                assertThat(bench.losses.get(one.id()).state()).isEqualTo(Incident.State.ACCEPTED));
      }
      case 4, 5 ->
          given.add(new Given(bench.waive(named, random.nextInt(5, 100)), "waived", onsets));
      case 6 -> {
        boolean own = random.nextBoolean();
        Selector scope = Selector.parse(own ? "cluster=east" : "cluster=west");
        String id =
            bench.decide(new Decision.Waive(scope, List.of(), 30, "PERF-2", Bench.day(365)));
        given.add(
            new Given(
                id,
                "waived",
                own ? IntStream.range(0, 365).boxed().collect(Collectors.toSet()) : Set.of()));
      }
      default -> {
        if (!given.isEmpty()) {
          bench.decide(new Decision.Revoke(given.remove(random.nextInt(given.size())).decision));
        }
      }
    }
  }

  private void assertOnlyDecided(List<Given> given) {
    for (Loss loss : bench.losses.values()) {
      List<Given> own = given.stream().filter(one -> one.onsets.contains(onsetOf(loss))).toList();
      if (loss.state() == Incident.State.ACKNOWLEDGED || loss.state() == Incident.State.ACCEPTED) {
        assertThat(own)
            .as("%s in %s", loss, bench.states())
            .extracting(Given::kind)
            .contains(loss.state().word());
      }
      if (loss.waiver() != null) {
        assertThat(own)
            .as("%s in %s", loss, bench.states())
            .extracting(Given::decision)
            .contains(loss.waiver());
      }
    }
    // Nor does a run get through while a loss that nobody has decided on is open.
    if (bench.states().contains("open")) {
      assertThat(bench.last().verdict()).as(bench.states()).isNotEqualTo(Ruling.WAIVED);
    }
  }
}
