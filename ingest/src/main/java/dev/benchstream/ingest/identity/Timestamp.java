package dev.benchstream.ingest.identity;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A time as a file or a person gives it.
 *
 * @param offset null for the local time of an unnamed zone
 */
public record Timestamp(LocalDateTime local, @Nullable ZoneOffset offset) {
  /** A date with its time, as loggers write them. */
  public static final Pattern IN_A_LOG =
      Pattern.compile(
          "\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d:\\d\\d(?:[.,]\\d{1,9})?(?:Z|[+-]\\d\\d:?\\d\\d)?");

  private static final Pattern FORM =
      Pattern.compile(
          "(\\d{4})-?(\\d\\d)-?(\\d\\d)(?:[T _-](\\d\\d)[:-]?(\\d\\d)(?:[:-]?(\\d\\d)(?:[.,](\\d{1,9}))?)?(Z|[+-]\\d\\d(?::?\\d\\d)?)?)?");

  /** ISO 8601, also with a space for the T, without the time, or as in 20260301-143000. */
  public static Optional<Timestamp> parse(String text) {
    Matcher form = FORM.matcher(text);
    if (!form.matches()) {
      return Optional.empty();
    }
    int[] parts =
        IntStream.rangeClosed(1, 6)
            .map(i -> form.group(i) == null ? 0 : Integer.parseInt(form.group(i)))
            .toArray();
    int nanos =
        form.group(7) == null ? 0 : Integer.parseInt((form.group(7) + "00000000").substring(0, 9));
    try {
      return Optional.of(
          new Timestamp(
              LocalDateTime.of(parts[0], parts[1], parts[2], parts[3], parts[4], parts[5], nanos),
              form.group(8) == null ? null : ZoneOffset.of(form.group(8))));
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  /** Empty unless it falls between 1970 and 2200. */
  public static Optional<Timestamp> ofEpochSeconds(@Nullable Double seconds) {
    if (seconds == null || !(seconds > 0 && seconds < 7.2e9)) {
      return Optional.empty();
    }
    Instant time = Instant.EPOCH.plus(Math.round(seconds * 1e6), ChronoUnit.MICROS);
    return Optional.of(
        new Timestamp(LocalDateTime.ofInstant(time, ZoneOffset.UTC), ZoneOffset.UTC));
  }

  public Instant in(ZoneId zone) {
    return local.atZone(offset == null ? zone : offset).toInstant();
  }

  @Override
  public String toString() {
    return local + (offset == null ? "" : offset.toString());
  }
}
