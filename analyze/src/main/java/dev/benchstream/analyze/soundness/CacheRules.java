package dev.benchstream.analyze.soundness;

import dev.benchstream.schemas.metric.Distribution;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Telemetry;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.text.Text;
import java.util.Optional;

/** Whether a prefix cache did work that the run claims to have measured. */
final class CacheRules {
  /** A shared chat template is cached even in a cold run. */
  private static final double MOST_COLD_HIT_SHARE = 0.05;

  private CacheRules() {}

  static Optional<Finding> coldCache(RunFacts run) {
    if (!"cold".equalsIgnoreCase(run.description().labels().get("cache"))) {
      return Optional.empty();
    }
    Distribution cached = run.metrics().get(Metric.USAGE_PROMPT_CACHE_READ_TOKENS);
    if (cached == null || cached.avg() == null) {
      Double hitRate = run.figure(Telemetry.PREFIX_CACHE_HIT_RATE.key());
      if (hitRate != null) {
        return hitRate <= MOST_COLD_HIT_SHARE
            ? Optional.empty()
            : reuse(
                "by the server's metrics " + Text.percent(100 * hitRate) + " of its input tokens");
      }
      return Optional.of(
          new Finding(
              "cache_unknown",
              "The run is labelled cache=cold, but has no cached-token counts to confirm it. Have the server report them in its usage."));
    }
    // Some servers leave the count out when it is zero.
    Long ok = run.requests().ok();
    double perRequest =
        cached.count() != null && ok != null ? cached.avg() * cached.count() / ok : cached.avg();
    Double input = run.average(Metric.INPUT_SEQUENCE_LENGTH);
    if (perRequest <= (input == null ? 0 : MOST_COLD_HIT_SHARE * input)) {
      return Optional.empty();
    }
    String hits =
        input == null || input <= 0
            ? Text.number(perRequest) + " input tokens a request"
            : Text.percent(100 * perRequest / input) + " of its input tokens";
    return reuse(hits);
  }

  private static Optional<Finding> reuse(String hits) {
    return Optional.of(
        new Finding(
            Finding.CACHE_REUSE,
            "The run is labelled cache=cold, but "
                + hits
                + " came from the cache. Use more data set entries than requests, or reset the cache after warm-up."));
  }

  static Optional<Finding> warmupOverlap(RunFacts run) {
    long reused = run.records() == null ? 0 : run.records().reusedWarmupPrompts();
    return reused == 0
        ? Optional.empty()
        : Optional.of(
            new Finding(
                "warmup_overlap",
                Text.count(reused, "warm-up prompt")
                    + " came again in measurement. With prefix caching on, that makes first tokens"
                    + " look faster; use more data set entries than requests."));
  }
}
