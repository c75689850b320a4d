package dev.benchstream.analyze.soundness;

import dev.benchstream.analyze.stats.RunStatistics;
import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Stat;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Validity;
import dev.benchstream.schemas.run.Workload;
import dev.benchstream.schemas.run.WorkloadSetting;
import dev.benchstream.schemas.text.Text;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Whether the replies were what was asked for. */
final class ReplyRules {
  /** A model may now and then end at once; more often than this, the figures are skewed. */
  private static final double MOST_HOLLOW_SHARE = 0.01;

  /** The client's tokenizer can count a few percent fewer tokens than the server made. */
  private static final double NOTABLY_SHORT = 0.9;

  private static final double WELL_SHORT = 0.8;

  /** No tokenizer accounts for a reply that has less than this share of its enforced length. */
  private static final double CUT_SHORT = 0.5;

  private static final double MOST_CUT_SHARE = 0.05;

  private ReplyRules() {}

  static Optional<Finding> hollowSuccesses(RunFacts run) {
    RunStatistics records = run.records();
    if (records == null) {
      return impossibleSummary(run)
          .map(
              what ->
                  new Finding(
                      Finding.EMPTY_RESPONSES,
                      "The summary reports "
                          + what
                          + ". Check the server's log and the endpoint type."));
    }
    long hollow = records.hollow();
    long ok = records.count(Request.Outcome.OK);
    if (hollow == 0) {
      return Optional.empty();
    }
    boolean decisive = hollow == ok || (hollow > 1 && hollow > MOST_HOLLOW_SHARE * ok);
    return Optional.of(
        new Finding(
            decisive ? Finding.EMPTY_RESPONSES : "odd_responses",
            Text.format(
                "%d of %d successes carry no content or have impossible timings. Check the server's log and the endpoint type.",
                hollow, ok)));
  }

  private static Optional<String> impossibleSummary(RunFacts run) {
    Double length = run.average(Metric.OUTPUT_SEQUENCE_LENGTH);
    Double tokens = run.average(Metric.OUTPUT_TOKEN_THROUGHPUT);
    Double latency = run.average(Metric.REQUEST_LATENCY);
    Double firstToken = run.average(Metric.TIME_TO_FIRST_TOKEN);
    if ((length != null && length < 1) || (tokens != null && tokens <= 0)) {
      return Optional.of("successes with less than one output token each");
    }
    double empty = run.shareBelow(Metric.OUTPUT_SEQUENCE_LENGTH, 1);
    if (empty > MOST_HOLLOW_SHARE) {
      return Optional.of("no token in at least " + Text.percent(100 * empty) + " of its successes");
    }
    if (latency != null && latency <= 0) {
      return Optional.of("a mean latency of " + Text.number(latency) + " ms");
    }
    if (firstToken != null
        && (firstToken <= 0 || (latency != null && firstToken > latency * 1.01))) {
      return Optional.of(
          "a mean time to first token of "
              + Text.number(firstToken)
              + " ms, which is not within the mean latency");
    }
    return Optional.empty();
  }

  /** The tools leave the TTFT of a reply without a first token at 0, which pulls the mean down. */
  static Optional<Finding> missingFirstTokens(RunFacts run) {
    Double median = run.value(Metric.TIME_TO_FIRST_TOKEN, Stat.P50);
    return median == null || median > 0
        ? Optional.empty()
        : Optional.of(
            new Finding(
                Finding.EMPTY_RESPONSES,
                "The median time to first token is 0 ms, so at least half of the successes had no first token."
                    + " Check the server's log and the endpoint type."));
  }

  static Optional<Finding> shortOutputs(RunFacts run) {
    Optional<Finding> mean = shortOnAverage(run);
    return mean.filter(finding -> finding.effect() != Validity.VALID)
        .or(() -> someCutShort(run))
        .or(() -> mean);
  }

  private static Optional<Finding> someCutShort(RunFacts run) {
    Workload workload = run.description().workload();
    Double asked = workload.outputTokens();
    if (!run.description().plan().lengthEnforced() || run.droppedShare() > 0) {
      return Optional.empty();
    }
    double share =
        asked != null && hasFixedLength(run)
            ? run.shareBelow(Metric.OUTPUT_SEQUENCE_LENGTH, CUT_SHORT * asked)
            : run.shareBelow(Metric.OSL_MISMATCH_DIFF_PCT, 100 * (CUT_SHORT - 1));
    if (share == 0) {
      return Optional.empty();
    }
    return Optional.of(
        new Finding(
            share >= MOST_CUT_SHARE ? Finding.SHORT_OUTPUTS : "output_shortfall",
            Text.format(
                "At least %.0f%% of the replies have under half of their enforced length, which a mean hides."
                    + " Check the server's log for aborted streams, and any proxy's time-outs.",
                100 * share)));
  }

  private static boolean hasFixedLength(RunFacts run) {
    Workload workload = run.description().workload();
    return workload.outputTokens() != null
        && (workload.lengthSpread() == null
            || workload.lengthSpread().matches("input \\w+ [\\d.]+"))
        && run.setting(WorkloadSetting.LENGTH_RANGE) == null;
  }

  private static Optional<Finding> shortOnAverage(RunFacts run) {
    Double delivered = run.average(Metric.OUTPUT_SEQUENCE_LENGTH);
    Double asked = askedLength(run);
    if (delivered == null || asked == null || delivered >= NOTABLY_SHORT * asked) {
      return Optional.empty();
    }
    String numbers =
        Text.format(
            "Replies averaged %s tokens, %.0f%% of the %s asked for",
            Text.number(delivered), 100 * delivered / asked, Text.number(asked));
    if (run.droppedShare() > 0) {
      return shortfall(
          numbers
              + ", but genai-perf does not count reasoning tokens. Use aiperf for reasoning models.");
    }
    if (!run.description().plan().lengthEnforced()) {
      return shortfall(
          numbers + ". The length was not enforced; set ignore_eos to keep runs comparable.");
    }
    if (delivered >= WELL_SHORT * asked) {
      return shortfall(numbers + ". Check that the client's tokenizer is the model's.");
    }
    return Optional.of(
        new Finding(
            Finding.SHORT_OUTPUTS,
            numbers
                + ", although the length was enforced. Short replies look fast; check that the server honours ignore_eos and min_tokens."));
  }

  // Where lengths vary, what each request asked for beats the configured mean.
  private static @Nullable Double askedLength(RunFacts run) {
    Workload workload = run.description().workload();
    Double delivered = run.average(Metric.OUTPUT_SEQUENCE_LENGTH);
    Double mismatch = run.average(Metric.OSL_MISMATCH_DIFF_PCT);
    if (!hasFixedLength(run) && delivered != null && mismatch != null && mismatch > -100) {
      return delivered / (1 + mismatch / 100);
    }
    return workload.outputTokens();
  }

  private static Optional<Finding> shortfall(String message) {
    return Optional.of(new Finding("output_shortfall", message));
  }

  static Optional<Finding> droppedReplies(RunFacts run) {
    double share = run.droppedShare();
    return share == 0
        ? Optional.empty()
        : Optional.of(
            new Finding(
                "empty_replies_dropped",
                Text.percent(100 * share)
                    + " of the replies had no content. genai-perf leaves them out of its latency and token"
                    + " figures but counts them in request throughput. Use aiperf for reasoning models."));
  }
}
