package dev.benchstream.analyze.judge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.analyze.history.MemoryFleet;
import dev.benchstream.analyze.loss.Hold;
import dev.benchstream.analyze.node.Pools;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.analyze.series.Sweeps;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.problem.IncidentEvent;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Selector;
import dev.benchstream.schemas.verdict.Series;
import dev.benchstream.schemas.verdict.SeriesStatus;
import dev.benchstream.schemas.verdict.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** One series with its stored state, judged as the server does it. */
final class Bench implements Published {
  final List<Run> runs = new ArrayList<>();
  final List<Decision> decisions = new ArrayList<>();
  final List<IncidentEvent> events = new ArrayList<>();
  final Map<String, Loss> losses = new TreeMap<>();
  final Map<String, Verdict> verdicts = new TreeMap<>();
  Series series = SeriesKeys.of(TestRuns.run("any").build(), Policy.DEFAULT);
  Policy policy = Policy.DEFAULT;
  SeriesStatus status;
  Instant recheckAt;
  Instant now = TestRuns.DAY_ZERO;
  private int day;

  static Instant day(int day) {
    return TestRuns.DAY_ZERO.plus(Duration.ofDays(day));
  }

  /** The next day's run, named r0, r1 and so on, within 0.3% of this throughput. */
  TestRuns next(double throughput) {
    int today = day++;
    now = day(today).plusSeconds(3600);
    return TestRuns.run("r" + today)
        .day(today)
        .label("commit", "c" + today)
        .requests(200, 0)
        .throughput(throughput * (1 + 0.003 * new int[] {0, 1, -1}[today % 3]));
  }

  Bench steady(int days, double throughput) {
    return steady(days, throughput, run -> run);
  }

  Bench steady(int days, double throughput, UnaryOperator<TestRuns> change) {
    for (int i = 0; i < days; i++) {
      add(change.apply(next(throughput)));
    }
    return this;
  }

  Verdict add(TestRuns builder) {
    Run run = builder.build();
    series = SeriesKeys.of(run, policy);
    runs.add(run);
    judge();
    return verdicts.get(run.id());
  }

  String decide(Decision.Action action) {
    String id = "d" + decisions.size();
    decisions.add(new Decision(id, "oncall", now, "for a test", action));
    judge();
    return id;
  }

  /** The series' losses that are active, as a person sees them now; the oldest first. */
  List<Decision.Target> seen() {
    return losses.values().stream()
        .filter(loss -> loss.state().active())
        .map(loss -> new Decision.Target(loss.id(), loss.place()))
        .toList();
  }

  String acknowledge(List<Decision.Target> named) {
    return decide(new Decision.Acknowledge(series.id(), Loss.incidentOf(named.get(0).id()), named));
  }

  String accept(List<Decision.Target> named) {
    return decide(
        new Decision.Accept(series.id(), Loss.incidentOf(named.get(0).id()), day(day - 1), named));
  }

  String waive(List<Decision.Target> named, double boundPercent) {
    return decide(
        new Decision.Waive(
            new Selector(Map.of("series", series.id())),
            List.of(),
            boundPercent,
            "PERF-1",
            day(365),
            named,
            null));
  }

  /** The states of its losses, in the order of their onsets. */
  String states() {
    return losses.values().stream()
        .filter(loss -> loss.state() != Incident.State.SUPERSEDED)
        .sorted(Comparator.comparing(loss -> loss.firstBad().time()))
        .map(loss -> loss.waiver() == null ? loss.state().word() : "waived")
        .collect(Collectors.joining(" "));
  }

  private Rejudged changes() {
    return new Judge(policy, new Pools())
        .rejudge(
            Sweeps.idOf(series),
            new MemoryFleet(Map.of(series, runs), decisions),
            this,
            Hold.Source.NO_WORKERS,
            null,
            now);
  }

  @Override
  public Verdict verdictOf(String run) {
    return verdicts.get(run);
  }

  @Override
  public List<Series> seriesOf(String sweep) {
    return List.of(series);
  }

  @Override
  public SeriesStatus statusOf(Series same) {
    return status;
  }

  @Override
  public List<IncidentEvent> eventsOf(Series same, Instant confirmedAfter) {
    return events;
  }

  @Override
  public List<Loss> lossesOf(Series same, Set<String> incidents) {
    return List.copyOf(losses.values());
  }

  /** Stores the changes, and checks what must hold after any judging. */
  void judge() {
    Rejudged changes = changes();
    changes.losses().forEach(loss -> losses.put(loss.id(), loss));
    for (IncidentEvent event : changes.events()) {
      events.add(event);
      assertThat(incidents()).filteredOn(incident -> incident.state().active()).hasSizeLessThan(2);
    }
    changes.verdicts().forEach(verdict -> verdicts.put(verdict.run(), verdict));
    changes.statuses().forEach(changed -> status = changed);
    recheckAt = changes.recheckAt();
    assertThat(events).extracting(IncidentEvent::id).doesNotHaveDuplicates();
    Rejudged again = changes();
    assertThat(List.of(again.losses(), again.events(), again.verdicts(), again.statuses()))
        .allMatch(List::isEmpty);
  }

  List<Incident> incidents() {
    Map<String, Incident> latest = new LinkedHashMap<>();
    events.forEach(event -> latest.put(event.incident().id(), event.incident()));
    return List.copyOf(latest.values());
  }

  Incident incident() {
    assertThat(incidents()).hasSize(1);
    return incidents().get(0);
  }

  Verdict last() {
    return verdicts.get(runs.get(runs.size() - 1).id());
  }

  /** The verdicts' words, in benchmark order, from this day on. */
  String words(int fromDay) {
    return runs.stream()
        .sorted(Run.BY_TIME)
        .filter(run -> !run.time().isBefore(day(fromDay)))
        .map(run -> verdicts.get(run.id()).verdict().word())
        .collect(Collectors.joining(" "));
  }

  /** The types of the events but for updates, with the quiet ones in brackets. */
  String told() {
    return events.stream()
        .filter(event -> event.type() != IncidentEvent.Type.UPDATED)
        .map(event -> event.quiet() ? "(" + event.type().word() + ")" : event.type().word())
        .collect(Collectors.joining(" "));
  }
}
