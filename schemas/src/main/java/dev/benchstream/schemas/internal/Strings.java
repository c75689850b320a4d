package dev.benchstream.schemas.internal;

import java.math.BigDecimal;
import java.util.regex.Pattern;

/** The part of {@code Text} that the records need, kept here so that they do not depend on it. */
public final class Strings {
  private static final int MAX_QUOTED = 80;

  // Control characters, line separators, and the marks that reverse the direction of text.
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}]");

  private Strings() {}

  public static String exact(double value) {
    return Double.isFinite(value)
        ? BigDecimal.valueOf(value).stripTrailingZeros().toPlainString()
        : String.valueOf(value);
  }

  public static String printable(String text) {
    return UNPRINTABLE.matcher(text).replaceAll(" ");
  }

  public static String quote(String text) {
    return "'"
        + printable(text.length() > MAX_QUOTED ? text.substring(0, MAX_QUOTED) + "..." : text)
        + "'";
  }
}
