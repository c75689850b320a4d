package dev.benchstream.schemas.text;

import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;

/** Points in time as people give them to the API and the command line. */
public final class Times {
  private Times() {}

  /** An ISO 8601 time with its offset, or a date, which means its start in UTC. */
  public static Instant parse(String what, String text) {
    try {
      if (text.matches("\\d{4}-\\d\\d-\\d\\d.*")) {
        return text.length() == 10
            ? LocalDate.parse(text).atStartOfDay().toInstant(ZoneOffset.UTC)
            : OffsetDateTime.parse(text).toInstant();
      }
    } catch (DateTimeParseException e) {
      throw new UserError(expected(what, text), e);
    }
    throw new UserError(expected(what, text));
  }

  /** The same, or a duration such as {@code 7d}, which means that long ago; null for null. */
  public static @Nullable Instant orAgo(String what, @Nullable String text, Clock clock) {
    if (text == null) {
      return null;
    }
    return text.matches("\\d+\\s*[a-z]+")
        ? clock.instant().minus(Durations.parse(text))
        : parse(what, text);
  }

  private static String expected(String what, String text) {
    return what
        + ": "
        + Text.quote(text)
        + " is not a date or a time such as 2026-03-01 or 2026-03-01T12:00:00Z";
  }
}
