package dev.benchstream.pipeline;

import dev.benchstream.alert.Notifier;
import dev.benchstream.analyze.aggregate.LogAggregator;
import dev.benchstream.catalog.Catalog;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.ingest.normalize.Normalizer;
import dev.benchstream.job.JobBoard;
import dev.benchstream.kafka.Sources;
import dev.benchstream.schemas.avro.Topic;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Every chain of one server. Servers on one Kafka cluster share the work by consumer groups.
 *
 * <pre>
 * history  → fold                                     on every server
 * raw      → normalize → send → commit                for this server's partitions
 * requests → aggregate → send → commit                likewise
 * catalog changes → settle → judge → group → plan     on the one owner
 * events          → settle → deliver → record         on each channel's one owner
 * </pre>
 */
public final class Pipeline implements AutoCloseable {

  private final Wiring wiring;
  private final Catalog catalog;
  private final PipelineMetrics metrics;
  private final Sources sources;
  private final Supervisor supervisor;

  public Pipeline(
      Wiring wiring, LiveRuns live, List<Notifier> notifiers, LogAggregator.Limits limits) {
    this.wiring = wiring;
    catalog = wiring.catalog();
    // Before the judge starts, so that a new channel misses nothing that this server finds.
    Map<Topic, Long> start = wiring.cluster().ends(DeliverStep.TOPICS);
    metrics = new PipelineMetrics(wiring.meters());
    sources = new Sources(wiring.kafka(), wiring.instance(), wiring.memory().fetchBytes());
    supervisor = new Supervisor(wiring.health());
    supervisor.run("catalog", stage -> fold(stage, live));
    supervisor.run("kafka", this::probe);
    whileReady("normalize", this::normalize);
    whileReady("aggregate", stage -> aggregate(stage, limits));
    Duration pause = notifiers.stream().map(Notifier::settle).findFirst().orElse(Duration.ZERO);
    // Now, since the jars may be replaced while the server runs.
    String stamp = JudgeStamp.of(catalog);
    whileReady("judge", stage -> judge(stage, stamp, pause));
    notifiers.forEach(
        channel -> whileReady(group(channel), stage -> deliver(stage, channel, start)));
  }

  private Flux<?> fold(Stage stage, LiveRuns live) {
    return stage
        .call(() -> new FoldStep(wiring, live))
        .flatMapMany(
            step ->
                sources
                    .follow(step.from())
                    .concatMap(batch -> stage.run(() -> step.fold(batch, stage.health())), 4));
  }

  /** A consumer cannot tell an absent broker from a quiet topic, so this asks. */
  private Flux<?> probe(Stage stage) {
    StageHealth folding = wiring.health().of("catalog");
    return wiring
        .cluster()
        .whenEnds(Wiring.HISTORY)
        .doOnNext(ends -> folding.lag(Settling.lag(catalog.positions(), ends)))
        .doOnNext(ends -> stage.idle())
        .repeatWhen(answers -> answers.delayElements(Duration.ofSeconds(1)));
  }

  private Flux<?> normalize(Stage stage) {
    return sources
        .share(Topic.RAW, stage.name())
        .doOnNext(stage::read)
        .transform(
            batches -> Normalizer.spread(batches, batch -> NormalizeStep.normalize(batch, metrics)))
        .transform(sending(stage)::overlapped)
        .doOnNext(stage::commit);
  }

  private Flux<?> aggregate(Stage stage, LogAggregator.Limits limits) {
    return Flux.usingWhen(
        Mono.fromSupplier(() -> new AggregateStep(wiring, metrics, stage, limits)),
        step ->
            sources
                .share(Topic.REQUESTS, stage.name())
                .doOnNext(stage::read)
                .concatMap(step::aggregate, 4)
                .transform(sending(stage)::overlapped)
                .doOnNext(stage::commit),
        AggregateStep::close);
  }

  private Flux<?> judge(Stage stage, String stamp, Duration pause) {
    return sources.whileOwner(
        List.of(Topic.RUNS),
        stage.name(),
        stage::idle,
        lease -> {
          Function<Snapshot, JobBoard> boards = wiring.jobBoards();
          JudgeStep judge = new JudgeStep(wiring, stamp, metrics, boards);
          GroupStep group = new GroupStep(wiring, pause);
          RemindStep remind = new RemindStep(wiring);
          PlanStep plan = new PlanStep(wiring, boards, judge::judgeAgain);
          Sending sending = sending(stage);
          Flux<?> rounds =
              new JudgeSchedule(
                      wiring, stage, new TakeoverReview(lease, stamp), judge, group, remind, plan)
                  .next()
                  .delayUntil(sweeps -> wiring.whenCaughtUp(Wiring.HISTORY))
                  .flatMap(sweeps -> stage.call(() -> judge.judge(sweeps)))
                  .delayUntil(round -> stored(round.losses(), sending))
                  .delayUntil(round -> whileDue(stage, group::isDue, group::next, sending))
                  .delayUntil(
                      round -> Flux.fromIterable(round.rest()).concatMap(sending::acknowledged))
                  .delayUntil(round -> stage.run(() -> judge.published(round)))
                  .delayUntil(round -> whileDue(stage, remind::isDue, remind::next, sending))
                  .delayUntil(round -> whileDue(stage, plan::isDue, plan::next, sending))
                  .repeat();
          return Flux.merge(
                  catalog
                      .changes()
                      .doOnNext(judge::note)
                      .doOnNext(group::note)
                      .doOnNext(plan::note)
                      .then(),
                  rounds)
              .doFirst(() -> metrics.judging(true))
              .doFinally(end -> metrics.judging(false));
        });
  }

  private Mono<Void> whileDue(
      Stage stage, Callable<Boolean> due, Callable<List<Outgoing>> step, Sending sending) {
    return stage
        .call(due)
        .delayUntil(
            now ->
                now ? stage.call(step).flatMap(records -> stored(records, sending)) : Mono.empty())
        .repeat()
        .takeWhile(now -> now)
        .then();
  }

  /** Completes once the records can be read back from the catalog. */
  private Mono<Void> stored(List<Outgoing> records, Sending sending) {
    return records.isEmpty()
        ? Mono.empty()
        : sending.acknowledged(records).then(wiring.whenCaughtUp(Wiring.HISTORY));
  }

  private Flux<?> deliver(Stage stage, Notifier channel, Map<Topic, Long> start) {
    DeliverStep step = new DeliverStep(wiring, sending(stage), channel, start);
    return sources.whileOwner(
        DeliverStep.TOPICS,
        stage.name(),
        stage::idle,
        lease -> Flux.merge(step.whileOwner(lease), stage.watch(lease, catalog)));
  }

  /** A server whose catalog is catching up holds no partition: the others can do the work. */
  private void whileReady(String name, Function<Stage, Flux<?>> chain) {
    supervisor.run(
        name,
        stage ->
            catalog
                .readiness()
                .doOnNext(ready -> stage.health().waiting(!ready))
                .switchMap(ready -> ready ? chain.apply(stage) : Flux.empty()));
  }

  private Sending sending(Stage stage) {
    return new Sending(wiring.sender(), stage, metrics);
  }

  private static String group(Notifier channel) {
    return "notify." + channel.name();
  }

  @Override
  public void close() {
    supervisor.close();
    sources.close();
  }
}
