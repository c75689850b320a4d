package dev.benchstream.ingest.history;

import dev.benchstream.ingest.file.FaultAtLine;
import dev.benchstream.schemas.text.Text;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads one file's times: ISO 8601, epoch numbers, or dates as spreadsheets save them. Whether
 * 01/02 is in January shows only in the file's other dates, so all of them are {@linkplain #observe
 * observed} first.
 */
final class TimeColumn {
  private static final Pattern NUMBER =
      Pattern.compile("\\d{1,19}([.,]\\d{1,12})?([eE]\\+?\\d\\d?)?");
  private static final Pattern DATE =
      Pattern.compile(
          "(?:\\p{Alpha}{3,9},? (?=\\d\\d? \\p{Alpha}|\\p{Alpha}))?(?<a>\\d{1,4}|\\p{Alpha}{3,9})(?<mark>[-/. ]) ?(?<b>\\d\\d?|\\p{Alpha}{3,9})[-/., ]{1,2}(?<c>\\d{1,4})"
              + "(?:(?:T|,? +)(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9}))?)?"
              + " ?(?<half>[AP]M)? ?(?:UTC|GMT)?(?<zone>Z|[-+]\\d\\d(?::?\\d\\d)?)?)?",
          Pattern.CASE_INSENSITIVE);
  private static final Instant SPREADSHEET_DAY_ZERO = Instant.parse("1899-12-30T00:00:00Z");

  private boolean sawDayFirst;
  private boolean sawMonthFirst;
  private boolean onlySpreadsheetDays = true;

  void observe(String cell) {
    Matcher date = DATE.matcher(cell);
    if (date.matches()) {
      if (hasOpenOrder(date)) {
        sawDayFirst |= Integer.parseInt(date.group("a")) > 12;
        sawMonthFirst |= Integer.parseInt(date.group("b")) > 12;
      }
    } else if (NUMBER.matcher(cell).matches()) {
      double days = number(cell).doubleValue();
      onlySpreadsheetDays &= days > 36_500 && days < 73_000;
    }
  }

  /** {@code zone} is that of a time which names none. */
  Instant parse(String cell, ZoneId zone, long line) {
    Matcher date = DATE.matcher(cell);
    try {
      if (date.matches()) {
        String offset = date.group("zone");
        boolean universal = cell.toUpperCase(Locale.ROOT).matches(".*(UTC|GMT)");
        return dateOf(date, line)
            .atTime(timeOf(date))
            .atZone(
                offset != null
                    ? ZoneOffset.of(offset.toUpperCase(Locale.ROOT))
                    : universal ? ZoneOffset.UTC : zone)
            .toInstant();
      }
      if (cell.matches("20\\d{6}")) {
        return LocalDate.parse(cell, DateTimeFormatter.BASIC_ISO_DATE)
            .atStartOfDay(zone)
            .toInstant();
      }
      if (NUMBER.matcher(cell).matches()) {
        Instant time = instantOf(number(cell));
        return onlySpreadsheetDays
            ? time.atZone(ZoneOffset.UTC).withZoneSameLocal(zone).toInstant()
            : time;
      }
    } catch (DateTimeException | ArithmeticException | NumberFormatException e) {
      throw new FaultAtLine(line, Text.quote(cell) + " is not a possible time");
    }
    throw new FaultAtLine(
        line, Text.quote(cell) + " is not a time such as 2026-01-31T02:00:00Z or 1769824800");
  }

  private static BigDecimal number(String cell) {
    return new BigDecimal(cell.replace(',', '.'));
  }

  // Seconds, milliseconds, microseconds and nanoseconds of any likely date do not overlap.
  private Instant instantOf(BigDecimal number) {
    if (onlySpreadsheetDays) {
      return SPREADSHEET_DAY_ZERO.plusSeconds(
          Math.round(number.doubleValue() * Duration.ofDays(1).toSeconds()));
    }
    double size = number.doubleValue();
    int digitsToNanos = size < 1e11 ? 9 : size < 1e14 ? 6 : size < 1e17 ? 3 : 0;
    return Instant.EPOCH.plusNanos(
        number.movePointRight(digitsToNanos).toBigInteger().longValueExact());
  }

  private static boolean isNumeric(String part) {
    return Character.isDigit(part.charAt(0));
  }

  private static boolean hasOpenOrder(Matcher date) {
    return date.group("a").length() < 3
        && isNumeric(date.group("b"))
        && !date.group("mark").equals(".");
  }

  private LocalDate dateOf(Matcher date, long line) {
    String a = date.group("a");
    String b = date.group("b");
    String c = date.group("c");
    if (a.length() == 4 && isNumeric(a)) {
      return date(a, b, c);
    }
    if (hasOpenOrder(date) && sawDayFirst == sawMonthFirst) {
      throw new FaultAtLine(
          line,
          Text.quote(date.group())
              + " could have the day or the month first, and the file's other dates do not tell; write it as YYYY-MM-DD");
    }
    return !isNumeric(a) || (hasOpenOrder(date) && sawMonthFirst) ? date(c, a, b) : date(c, b, a);
  }

  private static LocalDate date(String year, String month, String day) {
    return LocalDate.of(
        Integer.parseInt(year) + (year.length() == 2 ? 2000 : 0),
        month(month),
        Integer.parseInt(day));
  }

  private static Month month(String text) {
    return isNumeric(text)
        ? Month.of(Integer.parseInt(text))
        : Arrays.stream(Month.values())
            .filter(month -> month.name().startsWith(text.toUpperCase(Locale.ROOT)))
            .findFirst()
            .orElseThrow(() -> new DateTimeException("no such month"));
  }

  private static LocalTime timeOf(Matcher date) {
    int hour = part(date, "hour");
    String half = date.group("half");
    if (half != null) {
      hour = hour % 12 + (half.equalsIgnoreCase("PM") ? 12 : 0);
    }
    String fraction = Objects.requireNonNullElse(date.group("fraction"), "");
    return LocalTime.of(
        hour,
        part(date, "minute"),
        part(date, "second"),
        Integer.parseInt(fraction + "0".repeat(9 - fraction.length())));
  }

  private static int part(Matcher date, String name) {
    return Integer.parseInt(Objects.requireNonNullElse(date.group(name), "0"));
  }
}
