package dev.benchstream.pipeline;

import dev.benchstream.schemas.avro.Topic;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import reactor.core.publisher.Mono;

/** Says when the judge has work, and records how far it has got whenever it has none. */
record JudgeSchedule(
    Wiring wiring,
    Stage stage,
    TakeoverReview review,
    JudgeStep judge,
    GroupStep group,
    RemindStep remind,
    PlanStep plan) {
  /**
   * The sweeps to be judged next, once there is work. None, if there is only grouping, reminding or
   * planning to do.
   */
  Mono<Set<String>> next() {
    return stage
        .call(this::due)
        .flatMap(Mono::justOrEmpty)
        .repeatWhenEmpty(tries -> tries.delayElements(Settling.TICK));
  }

  private Optional<Set<String>> due() {
    // Read first: the judge has been told of everything before these positions.
    Map<Topic, Long> positions = wiring.catalog().positions();
    long told = Settling.sum(positions, Wiring.HISTORY);
    if (review.takeIfDue(positions, wiring.clock().instant())) {
      judge.reviewAll();
      group.reviewAll();
    }
    Set<String> due = judge.due();
    boolean work = !due.isEmpty() || group.isDue() || remind.isDue() || plan.isDue();
    if (!work && judge.isIdle() && group.isIdle() && plan.isIdle()) {
      judge.settled(positions);
      review.settled(positions, Stream.concat(judge.appointments(), group.appointments()));
      stage.health().position((double) told);
    }
    stage.health().lag(told - stage.health().position());
    stage.health().progressed();
    return work ? Optional.of(due) : Optional.empty();
  }
}
