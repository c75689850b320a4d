package dev.benchstream.schemas.text;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Numbers and users' text as messages show them, the same in every locale. */
public final class Text {
  private static final int MAX_QUOTED = 80;

  // Control characters, line separators, and the marks that reverse the direction of text.
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}]");

  private Text() {}

  /** Every digit, without a trailing ".0". */
  public static String exact(double value) {
    return Double.isFinite(value)
        ? BigDecimal.valueOf(value).stripTrailingZeros().toPlainString()
        : String.valueOf(value);
  }

  /** About four significant digits: 0.125, 12.35, 591.7, 16000. */
  public static String number(double value) {
    if (!Double.isFinite(value) || Math.abs(value) >= 1000) {
      return format("%.0f", value);
    }
    return BigDecimal.valueOf(value).round(new MathContext(4)).stripTrailingZeros().toPlainString();
  }

  public static String percent(double percent) {
    return format("%.1f%%", percent);
  }

  /** "1 run", "2 runs". */
  public static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation would add a dependency.
  public static String format(String pattern, @Nullable Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }

  /** Text that cannot move a terminal's cursor or forge a line in a log. */
  public static String printable(String text) {
    return UNPRINTABLE.matcher(text).replaceAll(" ");
  }

  /** A short, printable, quoted form of something that the user typed. */
  public static String quote(String text) {
    return "'"
        + printable(text.length() > MAX_QUOTED ? text.substring(0, MAX_QUOTED) + "..." : text)
        + "'";
  }
}
