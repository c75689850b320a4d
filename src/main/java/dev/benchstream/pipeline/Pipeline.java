package dev.benchstream.pipeline;

import dev.benchstream.alert.Notifier;
import dev.benchstream.analyze.aggregate.LogAggregator;
import dev.benchstream.schemas.Topic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * The running stages of one server. Servers on one Kafka cluster share the work by consumer groups.
 */
public final class Pipeline implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final Stage follow;
  private final List<Stage> workers = new ArrayList<>();

  public Pipeline(
      Wiring wiring, LiveRuns live, List<Notifier> notifiers, LogAggregator.Limits limits) {
    // Before the judge starts, so that a new channel misses nothing that this server finds.
    notifiers.forEach(
        notifier ->
            wiring.cluster().startNewGroupAtEnd(NotifyStage.group(notifier), Topic.INCIDENTS));
    Gauges gauges = new Gauges(wiring.meters());
    follow = new Stage("catalog", () -> new FollowStage(wiring, live));
    workers.add(new Stage("normalize", () -> new NormalizeStage(wiring, gauges)));
    workers.add(new Stage("aggregate", () -> new AggregateStage(wiring, gauges, limits)));
    workers.add(new Stage("judge", () -> new JudgeStage(wiring, gauges)));
    for (Notifier notifier : notifiers) {
      workers.add(
          new Stage(NotifyStage.group(notifier), () -> new NotifyStage(wiring, gauges, notifier)));
    }
  }

  @Override
  public void close() {
    workers.forEach(Stage::stop);
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    workers.forEach(
        stage -> stage.awaitEnd(Duration.ofNanos(Math.max(0, deadline - System.nanoTime()))));
    // Last, since the others may be waiting for it.
    follow.stop();
    follow.awaitEnd(PATIENCE);
  }
}
