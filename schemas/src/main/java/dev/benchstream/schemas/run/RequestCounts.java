package dev.benchstream.schemas.run;

import org.jspecify.annotations.Nullable;

/**
 * How a run's requests ended. A count that the tool does not report is null.
 *
 * @param cancelled cancelled on purpose, and not in {@code failed}
 * @param warmup in none of the other counts
 */
public record RequestCounts(
    @Nullable Long ok, @Nullable Long failed, @Nullable Long cancelled, @Nullable Long warmup) {
  public static final RequestCounts UNKNOWN = new RequestCounts(null, null, null, null);
}
