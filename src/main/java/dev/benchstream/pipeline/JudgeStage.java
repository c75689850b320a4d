package dev.benchstream.pipeline;

import dev.benchstream.analyze.judge.Judge;
import dev.benchstream.analyze.judge.SeriesHistory;
import dev.benchstream.catalog.Change;
import dev.benchstream.catalog.DecisionReach;
import dev.benchstream.catalog.SeriesQueries;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.catalog.StoredRun;
import dev.benchstream.kafka.GroupReader;
import dev.benchstream.schemas.Decision;
import dev.benchstream.schemas.Topic;
import dev.benchstream.schemas.Verdict;
import dev.benchstream.schemas.avro.Codec;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;

/**
 * Judges series from the catalog and publishes what differs. The one server that holds the runs
 * topic's partition does it; whoever takes over reviews every series, so no offset is kept.
 */
final class JudgeStage implements Stage.Life<Set<String>> {
  private static final Logger LOG = LoggerFactory.getLogger(JudgeStage.class);
  private static final int SERIES_PER_ROUND = 8;

  private final Wiring wiring;
  private final Gauges gauges;
  private final Judge judge;
  private final GroupReader membership;
  private final Outbox outbox;
  private final Agenda agenda = new Agenda(System::nanoTime);
  private final Queue<Decision> decided = new ConcurrentLinkedQueue<>();
  private final Disposable listening;
  private volatile boolean inCharge;
  private volatile boolean reviewAll;
  private boolean busy;

  private record Round(Map<String, String> stamp, Map<String, Judge.Changes> changes) {}

  JudgeStage(Wiring wiring, Gauges gauges) {
    this.wiring = wiring;
    this.gauges = gauges;
    judge = new Judge(wiring.catalog().policy());
    outbox = new Outbox(wiring.sender(), gauges);
    membership = wiring.join(Topic.RUNS, "judge").membershipOnly();
    listening = wiring.catalog().listen(this::note);
  }

  private void note(Change change) {
    if (!inCharge) {
      return;
    }
    if (change instanceof Change.RunStored stored) {
      stored.affected().forEach(agenda::changed);
    } else if (change instanceof Change.Decided decision) {
      decided.add(decision.decision());
    } else if (change instanceof Change.IncidentChanged incident) {
      // It may come from a former judge; if it is this one's own, looking again changes nothing.
      agenda.review(List.of(incident.event().incident().series()));
    } else if (change instanceof Change.CaughtUp) {
      reviewAll = true;
    }
  }

  @Override
  public Set<String> next() {
    GroupReader.Batch batch = membership.poll(busy ? Duration.ZERO : Wiring.POLL);
    boolean assigned = !batch.assigned().isEmpty();
    if (assigned != inCharge || !batch.lost().isEmpty()) {
      inCharge = assigned;
      reviewAll = assigned;
      agenda.clear();
    }
    gauges.judging.set(inCharge);
    if (!inCharge || !wiring.catalog().isReady()) {
      busy = false;
      gauges.seriesToJudge.set(0);
      return Set.of();
    }
    if (reviewAll) {
      reviewAll = false;
      agenda.review(wiring.catalog().read(catalog -> catalog.series().ids()));
    }
    while (!decided.isEmpty()) {
      Decision decision = decided.remove();
      wiring
          .catalog()
          .read(catalog -> DecisionReach.series(decision, catalog))
          .forEach(agenda::changed);
    }
    gauges.seriesToJudge.set(agenda.size());
    Set<String> turn = agenda.take(SERIES_PER_ROUND, wiring.clock().instant());
    busy = !turn.isEmpty();
    return turn;
  }

  @Override
  public Mono<Void> process(Set<String> series) {
    if (series.isEmpty()) {
      return Mono.empty();
    }
    wiring.catchUp(Topic.RUNS, Topic.DECISIONS, Topic.VERDICTS, Topic.SERIES, Topic.INCIDENTS);
    Round round = wiring.catalog().read(catalog -> judge(series, catalog));
    round.changes().forEach((id, changes) -> agenda.recheck(id, changes.recheckAt()));
    Map<String, String> stamp = round.stamp();
    // Incidents first, and the status last: after a crash between them, the next judge can still
    // tell which runs are new and which policy came before.
    for (Judge.Changes changes : round.changes().values()) {
      changes
          .events()
          .forEach(event -> outbox.send(Codec.INCIDENTS, event.incident().id(), event, stamp));
    }
    outbox.acknowledged().block();
    for (Judge.Changes changes : round.changes().values()) {
      changes
          .verdicts()
          .forEach(verdict -> outbox.send(Codec.VERDICTS, verdict.run(), verdict, stamp));
    }
    outbox.acknowledged().block();
    round
        .changes()
        .forEach(
            (id, changes) -> {
              if (changes.status() != null) {
                outbox.send(Codec.SERIES, id, changes.status(), stamp);
              }
            });
    return outbox.acknowledged();
  }

  private Round judge(Set<String> ids, Snapshot catalog) {
    List<Decision> decisions = catalog.decisionsOnPresentRuns();
    Map<String, Judge.Changes> changes = new LinkedHashMap<>();
    for (String id : ids) {
      catalog
          .series()
          .get(id)
          .flatMap(entry -> rejudge(history(entry, decisions, catalog)))
          .ifPresent(found -> changes.put(id, found));
    }
    return new Round(catalog.stamp(), changes);
  }

  // Judging is pure, so a failure would come again on every retry and hold up all other series.
  private Optional<Judge.Changes> rejudge(SeriesHistory history) {
    try {
      return Optional.of(judge.rejudge(history, wiring.clock().instant()));
    } catch (RuntimeException e) {
      LOG.error(
          "series {} could not be judged; its new runs have no verdict", history.series().id(), e);
      return Optional.empty();
    }
  }

  private static SeriesHistory history(
      SeriesQueries.Entry entry, List<Decision> decisions, Snapshot catalog) {
    String id = entry.series().id();
    List<StoredRun> runs = catalog.runs().ofSeries(id);
    Map<String, Verdict> verdicts =
        runs.stream()
            .map(StoredRun::verdict)
            .filter(Objects::nonNull)
            .collect(Collectors.toMap(Verdict::run, verdict -> verdict));
    return new SeriesHistory(
        entry.series(),
        runs.stream().map(StoredRun::run).toList(),
        decisions,
        catalog.incidents().eventsOfSeries(id),
        verdicts,
        entry.status());
  }

  @Override
  public void close() {
    gauges.judging.set(false);
    listening.dispose();
    membership.close();
  }
}
