package dev.benchstream.analyze.capacity;

import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Stat;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.Word;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What stands for tokens/s/user. The two differ, so a sweep uses one of them for all its runs. */
public enum UserSpeed implements Word {
  /** The mean of each request's own speed. */
  OUTPUT_TOKEN_THROUGHPUT_PER_USER,
  /** One over the mean inter-token latency, for tools that report nothing per user. */
  INTER_TOKEN_LATENCY;

  /** The one that more of the runs have, and the first when they tie. */
  static UserSpeed commonTo(List<Run> runs) {
    return INTER_TOKEN_LATENCY.knownIn(runs) > OUTPUT_TOKEN_THROUGHPUT_PER_USER.knownIn(runs)
        ? INTER_TOKEN_LATENCY
        : OUTPUT_TOKEN_THROUGHPUT_PER_USER;
  }

  @Nullable Double of(Run run) {
    if (this == OUTPUT_TOKEN_THROUGHPUT_PER_USER) {
      return run.value(Metric.OUTPUT_TOKEN_THROUGHPUT_PER_USER, Stat.AVG);
    }
    Double millis = run.value(Metric.INTER_TOKEN_LATENCY, Stat.AVG);
    return millis == null || millis <= 0 ? null : 1000 / millis;
  }

  private long knownIn(List<Run> runs) {
    return runs.stream().filter(run -> of(run) != null).count();
  }
}
