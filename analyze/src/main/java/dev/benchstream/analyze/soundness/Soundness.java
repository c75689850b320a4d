package dev.benchstream.analyze.soundness;

import static java.util.Objects.requireNonNull;

import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.SoundnessFigure;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.text.Text;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Failed requests, short replies and cache hits all look like speed-ups. These rules find them. */
public final class Soundness {
  private static final List<Function<RunFacts, Optional<Finding>>> RULES =
      List.of(
          ReplyRules::hollowSuccesses,
          ReplyRules::missingFirstTokens,
          LoadRule::check,
          RateRule::check,
          ReplyRules::shortOutputs,
          TokenRules::unconfirmed,
          TokenRules::bunched,
          CacheRules::coldCache,
          CacheRules::warmupOverlap,
          ReplyRules::droppedReplies,
          Soundness::failures,
          Soundness::tooFewForP99);
  private static final int LEAST_FOR_P99 = 100;

  private Soundness() {}

  public static List<Finding> review(RunFacts run) {
    if (run.figure(SoundnessFigure.IMPORTED) != null) {
      return List.of();
    }
    // With no success there is nothing for the other rules to look at.
    return nothingServed(run)
        .map(List::of)
        .orElseGet(() -> RULES.stream().flatMap(rule -> rule.apply(run).stream()).toList());
  }

  private static Optional<Finding> nothingServed(RunFacts run) {
    Long ok = run.requests().ok();
    boolean measured =
        Stream.of(
                Metric.REQUEST_LATENCY,
                Metric.TIME_TO_FIRST_TOKEN,
                Metric.INTER_TOKEN_LATENCY,
                Metric.OUTPUT_TOKEN_THROUGHPUT,
                Metric.REQUEST_THROUGHPUT)
            .anyMatch(run.metrics()::containsKey);
    if (ok == null ? measured : ok > 0) {
      return Optional.empty();
    }
    if (run.records() != null && run.droppedShare() > 0) {
      return Optional.of(
          new Finding(
              Finding.EMPTY_RESPONSES,
              "All "
                  + run.attempts()
                  + " replies were empty. A reasoning model may need a higher token limit; otherwise check the server's log."));
    }
    Long attempts = run.attempts();
    boolean noneSent = attempts == null || attempts == 0;
    if (noneSent && run.summary() == null) {
      return Optional.of(
          new Finding(
              Finding.TRUNCATED,
              "There is no measured request: the run ended before or during warm-up. Run it again."));
    }
    return Optional.of(
        new Finding(
            Finding.ALL_FAILED,
            (noneSent
                    ? "No request succeeded"
                    : "None of " + Text.count(requireNonNull(attempts), "request") + " succeeded")
                + errorKinds(run)
                + ". Check that the server was up and serves this model."));
  }

  private static Optional<Finding> failures(RunFacts run) {
    Long failed = run.requests().failed();
    Double rate = run.average(Metric.REQUEST_ERROR_RATE);
    if (failed == null || failed == 0 || rate == null) {
      return Optional.empty();
    }
    return Optional.of(
        new Finding(
            "failed_requests",
            Text.format(
                "%s failed, %s of those attempted%s. Latencies cover only the survivors, so judge errors before speed.",
                Text.count(failed, "request"), Text.percent(rate), errorKinds(run))));
  }

  private static Optional<Finding> tooFewForP99(RunFacts run) {
    Long ok = run.requests().ok();
    return ok == null || ok >= LEAST_FOR_P99
        ? Optional.empty()
        : Optional.of(
            new Finding(
                "too_few_for_p99",
                Text.format(
                    "p99 rests on %s, so it is little more than the maximum. Send at least %d.",
                    Text.count(ok, "request"), LEAST_FOR_P99)));
  }

  private static String errorKinds(RunFacts run) {
    return run.errors().isEmpty()
        ? ""
        : run.errors().entrySet().stream()
            .sorted(
                Map.Entry.<String, Long>comparingByValue()
                    .reversed()
                    .thenComparing(Map.Entry.comparingByKey()))
            .limit(3)
            .map(kind -> kind.getValue() + " x " + kind.getKey())
            .collect(Collectors.joining(", ", " (", ")"));
  }
}
