package dev.benchstream.limit;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Part of a list.
 *
 * @param next the cursor of the following page; null at the end
 */
public record Page<T>(List<T> items, @Nullable String next) {
  /** Which part: at most {@code limit} items, after a cursor from an earlier page. */
  public record Request(int limit, @Nullable String cursor) {}

  public <U> Page<U> map(Function<T, U> view) {
    return new Page<>(items.stream().map(view).toList(), next);
  }
}
