package dev.benchstream.catalog;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Which incidents or problems to list, by their first bad run. A null field lets all through. */
public record OnsetFilter(
    @Nullable Instant since, @Nullable Instant until, @Nullable String commit) {
  public static final OnsetFilter ANY = new OnsetFilter(null, null, null);
}
