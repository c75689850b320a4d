package dev.benchstream.analyze.judge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.analyze.history.MemoryFleet;
import dev.benchstream.analyze.loss.Hold;
import dev.benchstream.analyze.node.Pools;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.problem.ProblemHistory;
import dev.benchstream.analyze.problem.ProblemLedger;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.analyze.series.Sweeps;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.problem.BisectResult;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.problem.IncidentEvent;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.problem.Problem;
import dev.benchstream.schemas.problem.ProblemEvent;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Series;
import dev.benchstream.schemas.verdict.SeriesStatus;
import dev.benchstream.schemas.verdict.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A fleet with its published state, judged and grouped as the server does it. */
final class FleetBench implements Published {
  final List<Run> runs = new ArrayList<>();
  final List<Decision> decisions = new ArrayList<>();

  final Map<String, Verdict> verdicts = new TreeMap<>();
  final Map<String, SeriesStatus> statuses = new TreeMap<>();
  final Map<String, Loss> losses = new TreeMap<>();
  final List<IncidentEvent> events = new ArrayList<>();
  final List<ProblemEvent> problemEvents = new ArrayList<>();
  final Map<String, Checkpoint> checkpoints = new HashMap<>();
  Hold.Source holds = Hold.Source.NO_WORKERS;
  BisectResult bisection;

  /** For a test that has it forget what changes. */
  Pools kept;

  Policy policy = Policy.DEFAULT;
  Instant now = Bench.day(100);
  int mostVerdicts = Integer.MAX_VALUE;
  boolean keepsCheckpoints;
  int runsRead;

  void judge() {
    MemoryFleet fleet = new MemoryFleet(SeriesKeys.group(runs, policy), decisions);
    Pools pools = kept != null ? kept : new Pools();
    for (String sweep : fleet.sweeps()) {
      Rejudged found;
      do {
        Checkpoint from = checkpoints.get(sweep);
        runsRead +=
            fleet.runsAfter(sweep, from == null ? null : from.after(), Integer.MAX_VALUE).size();
        found =
            new Judge(policy, pools).rejudge(sweep, fleet, this, holds, from, mostVerdicts, now);
        found.losses().forEach(loss -> losses.put(loss.id(), loss));
        events.addAll(found.events());
        found.verdicts().forEach(verdict -> verdicts.put(verdict.run(), verdict));
        found.statuses().forEach(status -> statuses.put(status.series().id(), status));
        if (keepsCheckpoints && found.checkpoint() != null) {
          checkpoints.put(sweep, found.checkpoint());
        }
      } while (found.more());
    }
    problemEvents.addAll(group());
    assertThat(group()).as("grouping again").isEmpty();
    assertThat(problemEvents).extracting(ProblemEvent::id).doesNotHaveDuplicates();
  }

  private List<ProblemEvent> group() {
    Map<String, ProblemHistory> stored = histories();
    return ProblemLedger.reconcile(
            losses.values(),
            stored.values(),
            Decision.standing(decisions),
            stored::containsKey,
            group -> Optional.ofNullable(bisection),
            false,
            now)
        .problemEvents();
  }

  private Map<String, ProblemHistory> histories() {
    Map<String, ProblemHistory> histories = new LinkedHashMap<>();
    for (ProblemEvent next : problemEvents) {
      histories.merge(
          next.subject().id(),
          new ProblemHistory(next, next.quiet() ? null : next),
          (before, after) -> next.quiet() ? new ProblemHistory(next, before.told()) : after);
    }
    return histories;
  }

  List<Problem> problems() {
    return histories().values().stream().map(ProblemHistory::problem).toList();
  }

  /** The types of the problem events that people were told. */
  String told() {
    return problemEvents.stream()
        .filter(one -> !one.quiet())
        .map(one -> one.type().word())
        .collect(Collectors.joining(" "));
  }

  /** Each problem that has losses, by what does not depend on ids. */
  Set<String> grouping() {
    return problems().stream()
        .filter(
            problem -> problem.mergedInto() == null && problem.state() != Problem.State.SUPERSEDED)
        .map(
            problem ->
                List.of(
                        problem.state(),
                        problem.firstBad(),
                        problem.summary(),
                        problem.losses().stream()
                            .map(id -> losses.get(id).firstBad().run())
                            .toList())
                    .toString())
        .collect(Collectors.toSet());
  }

  @Override
  public Verdict verdictOf(String run) {
    return verdicts.get(run);
  }

  @Override
  public List<Series> seriesOf(String sweep) {
    return statuses.values().stream()
        .map(SeriesStatus::series)
        .filter(series -> Sweeps.idOf(series).equals(sweep))
        .toList();
  }

  @Override
  public SeriesStatus statusOf(Series series) {
    return statuses.get(series.id());
  }

  @Override
  public List<IncidentEvent> eventsOf(Series series, Instant confirmedAfter) {
    Map<String, Incident> latest = new HashMap<>();
    events.forEach(event -> latest.put(event.incident().id(), event.incident()));
    return events.stream()
        .filter(event -> event.incident().series().equals(series.id()))
        .filter(
            event -> latest.get(event.incident().id()).confirmedBy().time().isAfter(confirmedAfter))
        .toList();
  }

  @Override
  public List<Loss> lossesOf(Series series, Set<String> incidents) {
    return losses.values().stream().filter(loss -> incidents.contains(loss.incident())).toList();
  }
}
