package dev.benchstream.pipeline;

import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.judge.Judge;
import dev.benchstream.analyze.judge.Rejudged;
import dev.benchstream.analyze.node.Pools;
import dev.benchstream.catalog.CatalogChange;
import dev.benchstream.catalog.ReaderPool;
import dev.benchstream.catalog.RunChanges;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.catalog.Sql;
import dev.benchstream.catalog.SweepQueries;
import dev.benchstream.job.JobBoard;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.verdict.Verdict;
import io.micrometer.core.instrument.Timer;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Judges sweeps from the catalog, for one time as the judge. Only {@link #note} is called from
 * another thread, and it alone must not block. A round's passes run side by side.
 */
final class JudgeStep {
  private static final Logger LOG = LoggerFactory.getLogger(JudgeStep.class);
  private static final int MOST_SWEEPS_PER_ROUND = 64;

  private final Wiring wiring;
  private final String stamp;
  private final Function<Snapshot, JobBoard> boards;
  private final PipelineMetrics metrics;
  private final Pools pools = new Pools();
  private final Judge judge;
  private final Timer judging;
  private final PendingSweeps pending = new PendingSweeps(System::nanoTime);
  private final Imports imports = new Imports(System::nanoTime);
  private final Set<String> changedSeries = ConcurrentHashMap.newKeySet();
  private final Set<String> seriesToReview = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean decided = new AtomicBoolean();
  private final Set<Object> ownRecords = ConcurrentHashMap.newKeySet();
  private final Map<String, Integer> unjudgeable = new ConcurrentHashMap<>();
  private @Nullable Checkpoints checkpoints;

  /** How far the changes of runs and decisions have been held against the checkpoints. */
  private Map<Topic, Long> seen = Map.of();

  /** What a round found, to be sent in this order: problems are grouped after the losses. */
  record Round(List<Outgoing> losses, List<List<Outgoing>> rest, Map<String, Rejudged> passes) {}

  JudgeStep(
      Wiring wiring, String stamp, PipelineMetrics metrics, Function<Snapshot, JobBoard> boards) {
    this.stamp = stamp;
    this.boards = boards;
    this.wiring = wiring;
    this.metrics = metrics;
    judge = new Judge(wiring.catalog().policy(), pools);
    judging =
        Timer.builder("benchstream.judging")
            .description("Rounds of judging, and their time")
            .register(wiring.meters());
  }

  // A record that is not this judge's own is a former judge's late one, and may need correcting.
  void note(CatalogChange change) {
    if (change instanceof CatalogChange.RunStored stored && stored.run().backfill()) {
      imports.note(stored.run().cluster());
    } else if (change instanceof CatalogChange.RunStored stored) {
      changedSeries.addAll(stored.affected());
    } else if (change instanceof CatalogChange.Corrected corrected) {
      changedSeries.addAll(corrected.affected());
    } else if (change instanceof CatalogChange.JobChanged changed && changed.job().refutes()) {
      changedSeries.add(changed.job().order().points().get(0).id());
    } else if (change instanceof CatalogChange.Decided) {
      decided.set(true);
    } else if (change instanceof CatalogChange.IncidentChanged changed
        && !ownRecords.remove(changed.event())) {
      seriesToReview.add(changed.event().incident().series());
    } else if (change instanceof CatalogChange.Judged judged
        && !ownRecords.remove(judged.verdict())) {
      seriesToReview.add(judged.verdict().series());
    }
  }

  /** Something beside its runs has changed for a sweep. */
  void judgeAgain(String sweep) {
    pending.changed(sweep);
  }

  void reviewAll() {
    pending.review(read(catalog -> catalog.sweeps().all()));
  }

  /** Takes the sweeps that have settled and are to be judged now, which may be none. */
  Set<String> due() {
    if (imports.takeEnded()
        || checkpoints == null
        || decided.getAndSet(false)
        || !changedSeries.isEmpty()
        || !seriesToReview.isEmpty()) {
      List<String> changed = drain(changedSeries);
      List<String> toReview = drain(seriesToReview);
      pending.review(
          read(
              catalog -> {
                SweepQueries sweeps = catalog.sweeps();
                takeInChanges(catalog);
                changed.forEach(series -> sweeps.sweepOf(series).ifPresent(pending::changed));
                List<String> late =
                    toReview.stream().flatMap(series -> sweeps.sweepOf(series).stream()).toList();
                late.forEach(sweep -> checkpoints().dropFrom(sweep, Instant.MIN));
                return late;
              }));
      pending.review(imports.release());
    }
    metrics.seriesToJudge.set(pending.size() + imports.size());
    return pending.take(MOST_SWEEPS_PER_ROUND, wiring.clock().instant());
  }

  /** Takes what has been noted so far, while more may be added. */
  static List<String> drain(Set<String> noted) {
    List<String> taken = List.copyOf(noted);
    taken.forEach(noted::remove);
    return taken;
  }

  /**
   * Drops the checkpoints that new runs and decisions reach into, and notes whom else they concern.
   */
  private void takeInChanges(Snapshot catalog) {
    if (checkpoints == null) {
      openCheckpoints(catalog);
    } else {
      ReachOfChanges reached = ReachOfChanges.since(seen, catalog.sweeps());
      reached.sweeps().forEach(checkpoints::dropFrom);
      reached.clusters().forEach(pools::forget);
      for (String sweep : reached.sweeps().keySet()) {
        if (!catalog
            .sweeps()
            .clusterOf(sweep)
            .map(cluster -> imports.offer(cluster, sweep))
            .orElse(false)) {
          pending.changed(sweep);
        }
      }
    }
    seen = catalog.positions();
  }

  // Another judge may have been at work since, or this one may have died halfway.
  private void openCheckpoints(Snapshot catalog) {
    checkpoints =
        new Checkpoints(wiring.catalog().scratch("checkpoints"), Ids.of(stamp, catalog.edition()));
    Map<Topic, Long> since = checkpoints.heldThrough();
    if (!since.isEmpty()) {
      ReachOfChanges.since(since, catalog.sweeps()).sweeps().forEach(checkpoints::dropFrom);
      for (RunChanges.Changed one :
          catalog.sweeps().runChanges().judgedSince(since, catalog.policy())) {
        checkpoints.dropFrom(one.sweep(), one.from());
      }
    }
    checkpoints.holdThrough(catalog.positions());
  }

  /** Asked when nothing is due: whether nothing that was noted is waiting to settle either. */
  boolean isIdle() {
    return !decided.get()
        && changedSeries.isEmpty()
        && seriesToReview.isEmpty()
        && pending.size() + imports.size() == 0;
  }

  /** It is idle, and has been told of everything before these positions. */
  void settled(Map<Topic, Long> positions) {
    checkpoints().holdThrough(positions);
  }

  /** When sweeps are to be looked at again. The next judge tries at once those that failed. */
  Stream<Instant> appointments() {
    return unjudgeable.isEmpty() ? pending.appointments().stream() : Stream.of(Instant.EPOCH);
  }

  /** The records that differ from what is stored. The catalog has all that earlier rounds sent. */
  Round judge(Set<String> sweeps) {
    ownRecords.clear();
    // Rounds without sweeps go on during an import, and taking in its runs so far would cost more
    // each time.
    if (sweeps.isEmpty()) {
      return new Round(List.of(), List.of(), Map.of());
    }
    return read(
        catalog -> {
          takeInChanges(catalog);
          SweepPasses.Outcome outcome =
              requireNonNull(judging.record(() -> SweepPasses.of(sweeps, catalog, this::pass)));
          outcome.left().forEach(pending::putBack);
          metrics.unjudgeableSeries.set(unjudgeable.values().stream().mapToInt(n -> n).sum());
          return roundOf(outcome.passes(), catalog.stamp());
        });
  }

  private Optional<Rejudged> pass(String sweep, Snapshot catalog) {
    SweepQueries sweeps = catalog.sweeps();
    unjudgeable.remove(sweep);
    try {
      Rejudged pass =
          judge.rejudge(
              sweep,
              sweeps,
              sweeps,
              boards.apply(catalog),
              checkpoints().of(sweep),
              wiring.clock().instant());
      metrics.judgedRuns.increment(pass.runsRead());
      return Optional.of(pass);
    } catch (Sql.Fault | Codec.Unreadable e) {
      throw e;
    } catch (RuntimeException e) {
      // Judging is pure, so the failure would come again on every retry and hold up all others.
      unjudgeable.put(sweep, sweeps.seriesOf(sweep).size());
      LOG.error("sweep {} could not be judged; its new runs have no verdict", sweep, e);
      return Optional.empty();
    }
  }

  // Incidents before verdicts, and the status last: after a crash between them, the next judge can
  // still tell which runs are new and which policy came before.
  private Round roundOf(Map<String, Rejudged> passes, Map<String, String> stamp) {
    Collection<Rejudged> all = passes.values();
    for (Rejudged pass : all) {
      ownRecords.addAll(pass.events());
      ownRecords.addAll(pass.verdicts());
    }
    return new Round(
        records(all, Rejudged::losses, Codec.LOSSES, Loss::id, stamp),
        List.of(
            records(all, Rejudged::events, Codec.INCIDENTS, event -> event.incident().id(), stamp),
            records(all, Rejudged::verdicts, Codec.VERDICTS, Verdict::run, stamp),
            records(all, Rejudged::statuses, Codec.SERIES, status -> status.series().id(), stamp)),
        passes);
  }

  private static <T> List<Outgoing> records(
      Collection<Rejudged> passes,
      Function<Rejudged, List<T>> part,
      Codec<T> codec,
      Function<T, String> key,
      Map<String, String> stamp) {
    return passes.stream()
        .flatMap(pass -> part.apply(pass).stream())
        .map(value -> Outgoing.of(codec, key.apply(value), value, stamp))
        .toList();
  }

  /** Kafka has all of the round, so the next may begin where it ended. */
  void published(Round round) {
    round.passes.forEach(
        (sweep, pass) -> {
          if (pass.checkpoint() != null) {
            checkpoints().keep(sweep, pass.checkpoint());
          }
          pending.recheck(sweep, pass.recheckAt());
          if (pass.more()) {
            pending.review(List.of(sweep));
          }
        });
  }

  private Checkpoints checkpoints() {
    return requireNonNull(checkpoints);
  }

  private <T> T read(Function<Snapshot, T> questions) {
    return wiring.catalog().read(ReaderPool.JUDGE, questions);
  }
}
