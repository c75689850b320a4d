package dev.benchstream.pipeline;

import dev.benchstream.analyze.judge.Judge;
import dev.benchstream.analyze.judge.SeriesHistory;
import dev.benchstream.catalog.Change;
import dev.benchstream.catalog.DecisionReach;
import dev.benchstream.catalog.SeriesQueries;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.catalog.StoredRun;
import dev.benchstream.catalog.internal.ReaderPool;
import dev.benchstream.schemas.Decision;
import dev.benchstream.schemas.Verdict;
import dev.benchstream.schemas.avro.Codec;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Judges series from the catalog, for one time as the judge. It starts by reviewing every series,
 * so no offset is kept. Only {@link #note} is called from another thread, and it alone must not
 * block.
 */
final class JudgeStep {
  private static final Logger LOG = LoggerFactory.getLogger(JudgeStep.class);
  private static final int SERIES_PER_ROUND = 8;

  private final Wiring wiring;
  private final Gauges gauges;
  private final Judge judge;
  private final Agenda agenda = new Agenda(System::nanoTime);
  private final Queue<Decision> decided = new ConcurrentLinkedQueue<>();
  private final Set<Verdict> ownVerdicts = ConcurrentHashMap.newKeySet();
  private final Set<String> unjudgeable = new HashSet<>();
  private boolean reviewAll = true;

  private record Round(Map<String, String> stamp, Map<String, Judge.Changes> changes) {}

  JudgeStep(Wiring wiring, Gauges gauges) {
    this.wiring = wiring;
    this.gauges = gauges;
    judge = new Judge(wiring.catalog().policy());
  }

  void note(Change change) {
    if (change instanceof Change.RunStored stored) {
      stored.affected().forEach(agenda::changed);
    } else if (change instanceof Change.Decided decision) {
      decided.add(decision.decision());
    } else if (change instanceof Change.IncidentChanged incident) {
      // It may come from a former judge; if it is this one's own, looking again changes nothing.
      agenda.review(List.of(incident.event().incident().series()));
    } else if (change instanceof Change.Judged judged && !ownVerdicts.remove(judged.verdict())) {
      // A former judge's late verdict may have replaced one that this judge saw no need to repeat.
      agenda.review(List.of(judged.verdict().series()));
    }
  }

  /** Takes what has settled and is to be judged now, which may be nothing. */
  Set<String> due() {
    if (reviewAll) {
      reviewAll = false;
      agenda.review(read(catalog -> catalog.series().ids()));
    }
    while (!decided.isEmpty()) {
      Decision decision = decided.remove();
      read(catalog -> DecisionReach.series(decision, catalog)).forEach(agenda::changed);
    }
    gauges.seriesToJudge.set(agenda.size());
    return agenda.take(SERIES_PER_ROUND, wiring.clock().instant());
  }

  /** Asked when nothing is due: whether nothing that was noted is waiting to settle either. */
  boolean isIdle() {
    return decided.isEmpty() && agenda.size() == 0;
  }

  /**
   * The records that differ from what is stored, in groups. Each group is acknowledged before the
   * next is sent. The catalog has all that earlier rounds sent.
   */
  List<List<Outgoing>> judge(Set<String> series) {
    ownVerdicts.clear();
    Round round = read(catalog -> judge(series, catalog));
    gauges.unjudgeableSeries.set(unjudgeable.size());
    List<Outgoing> incidents = new ArrayList<>();
    List<Outgoing> verdicts = new ArrayList<>();
    List<Outgoing> statuses = new ArrayList<>();
    round
        .changes()
        .forEach(
            (id, changes) -> {
              agenda.recheck(id, changes.recheckAt());
              ownVerdicts.addAll(changes.verdicts());
              changes
                  .events()
                  .forEach(
                      event ->
                          incidents.add(
                              Outgoing.of(
                                  Codec.INCIDENTS, event.incident().id(), event, round.stamp())));
              changes
                  .verdicts()
                  .forEach(
                      verdict ->
                          verdicts.add(
                              Outgoing.of(Codec.VERDICTS, verdict.run(), verdict, round.stamp())));
              if (changes.status() != null) {
                statuses.add(Outgoing.of(Codec.SERIES, id, changes.status(), round.stamp()));
              }
            });
    // Incidents first, and the status last: after a crash between them, the next judge can still
    // tell which runs are new and which policy came before.
    return List.of(incidents, verdicts, statuses);
  }

  private <T> T read(Function<Snapshot, T> questions) {
    return wiring.catalog().read(ReaderPool.JUDGE, questions);
  }

  private Round judge(Set<String> ids, Snapshot catalog) {
    List<Decision> decisions = catalog.decisionsOnPresentRuns();
    Map<String, Judge.Changes> changes = new LinkedHashMap<>();
    for (String id : ids) {
      unjudgeable.remove(id);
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
      unjudgeable.add(history.series().id());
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
}
