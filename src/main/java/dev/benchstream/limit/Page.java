package dev.benchstream.limit;

import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Part of a list.
 *
 * @param next the cursor of the following page; null at the end
 */
public record Page<T>(List<T> items, @Nullable String next) {
  /** Which part: at most {@code limit} items, after a cursor from an earlier page. */
  public record Request(int limit, @Nullable String cursor) {
    /** The cursor's parts, by the form that its list gives it; empty for the first page. */
    public Optional<MatchResult> after(Pattern form) {
      if (cursor == null) {
        return Optional.empty();
      }
      Matcher parts = form.matcher(cursor);
      if (!parts.matches()) {
        throw new UserError("cursor " + Text.quote(cursor) + " is not one that this list gave");
      }
      return Optional.of(parts);
    }

    /** The page, from rows that are one more than the limit if the list goes on. */
    public <T> Page<T> of(List<T> rows, Function<T, String> cursorAfter) {
      return rows.size() <= limit
          ? new Page<>(rows, null)
          : new Page<>(rows.subList(0, limit), cursorAfter.apply(rows.get(limit - 1)));
    }
  }

  /** A whole list, read a page at a time as the stream is consumed. */
  public static <T> Stream<T> all(int size, Function<Request, Page<T>> list) {
    return Stream.iterate(
            list.apply(new Request(size, null)),
            Objects::nonNull,
            page -> page.next == null ? null : list.apply(new Request(size, page.next)))
        .flatMap(page -> page.items.stream());
  }

  public <U> Page<U> map(Function<T, U> view) {
    return new Page<>(items.stream().map(view).toList(), next);
  }
}
