package dev.benchstream.pipeline;

import dev.benchstream.alert.Notifier;
import dev.benchstream.analyze.aggregate.LogAggregator;
import dev.benchstream.catalog.Catalog;
import dev.benchstream.ingest.normalize.Normalizer;
import dev.benchstream.kafka.internal.Sources;
import dev.benchstream.schemas.Topic;
import java.time.Duration;
import java.util.List;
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
 * catalog changes → settle → judge → send             on the one owner
 * events          → settle → deliver → commit         on each channel's one owner
 * </pre>
 */
public final class Pipeline implements AutoCloseable {

  private final Wiring wiring;
  private final Catalog catalog;
  private final Gauges gauges;
  private final Sources sources;
  private final Supervisor supervisor;

  public Pipeline(
      Wiring wiring, LiveRuns live, List<Notifier> notifiers, LogAggregator.Limits limits) {
    this.wiring = wiring;
    catalog = wiring.catalog();
    // Before the judge starts, so that a new channel misses nothing that this server finds.
    notifiers.forEach(
        channel ->
            DeliverStep.TOPICS.forEach(
                topic -> wiring.cluster().startNewGroupAtEnd(group(channel), topic)));
    gauges = new Gauges(wiring.meters());
    sources = new Sources(wiring.kafka(), wiring.instance(), wiring.memory().fetchBytes());
    supervisor = new Supervisor(wiring.health());
    supervisor.run("catalog", stage -> fold(stage, live));
    supervisor.run("kafka", this::probe);
    whileReady("normalize", this::normalize);
    whileReady("aggregate", stage -> aggregate(stage, limits));
    whileReady("judge", this::judge);
    notifiers.forEach(channel -> whileReady(group(channel), stage -> deliver(stage, channel)));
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
    return wiring
        .cluster()
        .whenEnds(Wiring.HISTORY)
        .doOnNext(
            ends ->
                wiring
                    .health()
                    .of("catalog")
                    .lag(
                        (double)
                            Math.max(
                                0,
                                Settling.sum(ends, Wiring.HISTORY)
                                    - Settling.sum(catalog.positions(), Wiring.HISTORY))))
        .doOnNext(ends -> stage.idle())
        .repeatWhen(answers -> answers.delayElements(Duration.ofSeconds(1)));
  }

  private Flux<?> normalize(Stage stage) {
    return sources
        .share(Topic.RAW, stage.name())
        .doOnNext(stage::read)
        .transform(
            batches -> Normalizer.spread(batches, batch -> NormalizeStep.normalize(batch, gauges)))
        .transform(sending(stage)::overlapped)
        .doOnNext(stage::commit);
  }

  private Flux<?> aggregate(Stage stage, LogAggregator.Limits limits) {
    return Flux.usingWhen(
        Mono.fromSupplier(() -> new AggregateStep(wiring, gauges, stage, limits)),
        step ->
            sources
                .share(Topic.REQUESTS, stage.name())
                .doOnNext(stage::read)
                .concatMap(step::aggregate, 4)
                .transform(sending(stage)::overlapped)
                .doOnNext(stage::commit),
        AggregateStep::close);
  }

  private Flux<?> judge(Stage stage) {
    return sources.whileOwner(
        List.of(Topic.RUNS),
        stage.name(),
        stage::idle,
        tenure -> {
          JudgeStep step = new JudgeStep(wiring, gauges);
          Flux<Void> rounds =
              new Settling(catalog, stage)
                  .series(step)
                  .delayUntil(series -> wiring.whenCaughtUp(Wiring.HISTORY))
                  .flatMap(series -> stage.call(() -> step.judge(series)))
                  .flatMapIterable(groups -> groups)
                  .concatMap(sending(stage)::acknowledged)
                  .repeat();
          return Flux.merge(catalog.changes().doOnNext(step::note).then(), rounds)
              .doFirst(() -> gauges.judging(true))
              .doFinally(end -> gauges.judging(false));
        });
  }

  private Flux<?> deliver(Stage stage, Notifier channel) {
    DeliverStep step = new DeliverStep(catalog, stage, channel);
    Settling settling = new Settling(catalog, stage);
    return sources.whileOwner(
        DeliverStep.TOPICS,
        stage.name(),
        stage::idle,
        tenure ->
            Mono.fromSupplier(tenure::offsets)
                .delayUntil(delivered -> settling.events(delivered, channel.settle()))
                .flatMap(step::deliver)
                .doOnNext(tenure::commit)
                .repeat()
                .mergeWith(
                    Mono.when(channel.keepAlive(), stage.watch(tenure, catalog))
                        .then(Mono.empty())));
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
    return new Sending(wiring.sender(), stage, gauges);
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
