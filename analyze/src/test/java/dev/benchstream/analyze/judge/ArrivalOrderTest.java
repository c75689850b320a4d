package dev.benchstream.analyze.judge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.analyze.policy.Policies;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.problem.IncidentEvent;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Selector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class ArrivalOrderTest {
  @Property(seed = "20260101", tries = 25, shrinking = ShrinkingMode.OFF)
  void arrivalOrderChangesNoVerdictAndNoIncident(@ForAll long seed) {
    Random random = new Random(seed);
    Bench ordered = eventful(new SimulatedSeries(seed), random);
    ordered.judge();

    Bench shuffled = new Bench();
    shuffled.policy = ordered.policy;
    List<Runnable> arrivals = new ArrayList<>();
    ordered.runs.forEach(run -> arrivals.add(() -> shuffled.runs.add(run)));
    ordered.decisions.forEach(decision -> arrivals.add(() -> shuffled.decisions.add(decision)));
    Collections.shuffle(arrivals, random);
    for (Runnable arrival : arrivals) {
      arrival.run();
      if (random.nextInt(3) == 0) {
        shuffled.judge();
      }
    }
    shuffled.judge();

    assertThat(shuffled.verdicts).isEqualTo(ordered.verdicts);
    assertThat(shuffled.status).isEqualTo(ordered.status);
    assertThat(shuffled.incidents())
        .filteredOn(incident -> incident.state() != Incident.State.SUPERSEDED)
        .usingRecursiveFieldByFieldElementComparatorIgnoringFields("id")
        .containsExactlyInAnyOrderElementsOf(ordered.incidents());
    shuffled.incidents().forEach(incident -> assertOpensAndClosesInTurn(shuffled.events, incident));
  }

  private static void assertOpensAndClosesInTurn(List<IncidentEvent> events, Incident incident) {
    String life =
        events.stream()
            .filter(event -> event.incident().id().equals(incident.id()))
            .map(event -> event.type().word().substring(0, 1))
            .collect(Collectors.joining());
    assertThat(life).matches(incident.state().active() ? "(o[wu]*ru*)*o[wu]*" : "(o[wu]*ru*)+");
  }

  /** Steps up and down, errors, unsound runs and pull requests, under each kind of decision. */
  private static Bench eventful(SimulatedSeries series, Random random) {
    Bench bench = new Bench();
    bench.policy = Policies.of("slos: [output_token_throughput>700]");
    for (int stretch = 0; stretch < 5; stretch++) {
      int loss = stretch == 0 ? 0 : 12 * random.nextInt(-1, 3);
      for (int run = 0; run < 8; run++) {
        TestRuns next = series.next(loss).requests(200, 0);
        bench.runs.add(
            (switch (random.nextInt(20)) {
                  case 0 -> next.requests(180, 20);
                  case 1 -> next.finding(Finding.TRUNCATED);
                  case 2 -> next.label("pr", "7").label("commit", "abc");
                  default -> next;
                })
                .build());
      }
    }
    String id = bench.series.id();
    Stream.of(
            new Decision.Exclude("r" + random.nextInt(40)),
            new Decision.Accept(id, "any", Bench.day(random.nextInt(40)), List.of()),
            new Decision.Pin(id, List.of("r1", "r2"), 8),
            new Decision.Waive(
                Selector.ALL, List.of(), 20, "PERF-1", Bench.day(random.nextInt(60))))
        .filter(action -> random.nextBoolean())
        .forEach(
            action ->
                bench.decisions.add(
                    new Decision(
                        "d" + bench.decisions.size(), "oncall", Bench.day(0), "why", action)));
    return bench;
  }
}
