package dev.benchstream.analyze.soundness;

import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.SoundnessFigure;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.text.Text;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Whether the tokens that were counted arrived, and one by one. */
final class TokenRules {
  /** Text made from random prompts can come to this share of its tokens when counted again. */
  private static final double LEAST_RETOKENIZED_SHARE = 0.8;

  private static final double FAR_FEWER = 0.5;

  /** Speculative decoding sends a few tokens at a time, and seldom this many. */
  private static final double MANY_IN_A_CHUNK = 8;

  private static final double NOTABLE_BIAS = 0.03;

  private TokenRules() {}

  /** SGLang counts the tokens that it asked for, unless the server says how many it made. */
  static Optional<Finding> unconfirmed(RunFacts run) {
    Double claimed = run.average(Metric.OUTPUT_SEQUENCE_LENGTH);
    Double counted = run.figure(SoundnessFigure.RETOKENIZED_LENGTH);
    if (claimed == null || counted == null || counted >= LEAST_RETOKENIZED_SHARE * claimed) {
      return Optional.empty();
    }
    // Reasoning is not in the text that is counted again, but it does arrive in chunks.
    Double chunks = chunksPerReply(run);
    boolean missing = Math.max(counted, chunks == null ? 0 : chunks) < FAR_FEWER * claimed;
    String numbers =
        Text.format(
            "The tool claims %s tokens a reply, but their text has %s",
            Text.number(claimed), Text.number(counted));
    return Optional.of(
        missing
            ? new Finding(
                Finding.SHORT_OUTPUTS,
                numbers
                    + ", so throughput and ITL count tokens that never came. Check that the server honours ignore_eos and reports its usage.")
            : new Finding(
                "tokens_unconfirmed",
                numbers + ". Check the client's tokenizer, and whether the rest is reasoning."));
  }

  /** ITL spreads the time after the first chunk over all tokens but one, however many it held. */
  static Optional<Finding> bunched(RunFacts run) {
    Double length = run.average(Metric.OUTPUT_SEQUENCE_LENGTH);
    Double counted = run.figure(SoundnessFigure.RETOKENIZED_LENGTH);
    Double chunks = chunksPerReply(run);
    if (length == null || chunks == null) {
      return Optional.empty();
    }
    double tokens = counted == null ? length : Math.min(length, counted);
    double perChunk = tokens / chunks;
    double bias = (perChunk - 1) / (tokens - 1);
    if (perChunk < 2 || (perChunk < MANY_IN_A_CHUNK && bias < NOTABLE_BIAS)) {
      return Optional.empty();
    }
    return Optional.of(
        new Finding(
            Finding.TOKENS_BUNCHED,
            Text.format(
                "Replies came in chunks of about %.0f tokens. That makes TTFT longer and ITL up to %s shorter, with"
                    + " no gain in decoding. Compare latency, or check the server's stream interval and any proxy's buffering.",
                perChunk, Text.percent(100 * bias))));
  }

  private static @Nullable Double chunksPerReply(RunFacts run) {
    Double latency = run.meanLatencyMillis();
    Double firstToken = run.average(Metric.TIME_TO_FIRST_TOKEN);
    Double gap = run.average(Metric.INTER_CHUNK_LATENCY);
    if (latency == null || firstToken == null || firstToken <= 0 || latency < firstToken) {
      return null;
    }
    if (gap != null && gap > 0) {
      return 1 + (latency - firstToken) / gap;
    }
    return latency - firstToken < 1e-3 * latency ? 1.0 : null;
  }
}
