package dev.benchstream.ingest.identity;

import dev.benchstream.ingest.json.LenientJson;
import dev.benchstream.schemas.run.Labels;
import dev.benchstream.schemas.run.Workload;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.schemas.text.Word;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Optional;

/**
 * What can be said about a run besides its labels: the fields of {@link Workload}, and when it ran.
 */
public enum Field implements Word {
  MODEL,
  ENDPOINT_TYPE,
  STREAMING,
  LOAD,
  CONCURRENCY,
  REQUEST_RATE,
  INPUT_TOKENS,
  OUTPUT_TOKENS,
  LENGTH_SPREAD,
  DATASET,
  TIME,
  TIMEZONE,
  /** The load generator, for a run that left no document to name it. */
  TOOL;

  /**
   * The {@link #LOAD} of a run whose phases had different loads, which no directory's name may
   * replace.
   */
  public static final String MIXED_LOAD = "mixed";

  private final String word = name().toLowerCase(Locale.ROOT);

  @Override
  public String word() {
    return word;
  }

  public static Optional<Field> named(String word) {
    return Word.parse(Field.class, word);
  }

  /**
   * The value in the one way that it is written. The error does not quote it: it may come from a
   * topic.
   */
  String canonical(String value) {
    String text = value.strip();
    require(
        !text.isEmpty() && text.length() <= Labels.MAX_VALUE_LENGTH,
        "1 to " + Labels.MAX_VALUE_LENGTH + " characters");
    switch (this) {
      case CONCURRENCY, REQUEST_RATE, INPUT_TOKENS, OUTPUT_TOKENS -> {
        double number = LenientJson.isNumber(text) ? Double.parseDouble(text) : 0;
        require(number >= 1e-9 && number <= Integer.MAX_VALUE, "a number above 0");
        require(this != CONCURRENCY || number == Math.rint(number), "a whole number");
        return Text.exact(number);
      }
      case STREAMING -> {
        require(text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"), "true or false");
        return text.toLowerCase(Locale.ROOT);
      }
      case LOAD ->
          require(
              text.equals(MIXED_LOAD) || Word.parse(Workload.Load.class, text).isPresent(),
              "concurrency, request_rate, fixed_schedule or unlimited");
      case TIME ->
          require(
              Timestamp.parse(text).isPresent(),
              "a time such as 2026-03-01T14:30:00Z, 2026-03-01 14:30 or 2026-03-01");
      case TIMEZONE -> require(isZone(text), "a time zone such as Europe/Berlin, UTC or +09:00");
      default -> {}
    }
    return text;
  }

  private void require(boolean holds, String expected) {
    if (!holds) {
      throw new UserError(word() + " must be " + expected);
    }
  }

  private static boolean isZone(String text) {
    try {
      return !ZoneId.of(text).getId().isEmpty();
    } catch (DateTimeException e) {
      return false;
    }
  }
}
