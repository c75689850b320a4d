package dev.benchstream.ingest.record;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a failure is called. A server chooses its reason phrase and body, so neither is ever used.
 */
public final class ErrorNames {
  private static final Pattern STATUS = Pattern.compile("([1-9]\\d{0,4})(\\.0)?");
  private static final Pattern EXCEPTION = Pattern.compile("[A-Za-z][A-Za-z0-9_.]{0,63}");

  private ErrorNames() {}

  /** The HTTP status, else the exception's type, else "unknown". */
  public static String of(String code, String type) {
    Matcher status = STATUS.matcher(code);
    return status.matches()
        ? status.group(1)
        : EXCEPTION.matcher(type).matches() ? type : "unknown";
  }

  /**
   * Whether the load generator cancelled the request on purpose, as opposed to a proxy answering
   * 499.
   */
  public static boolean isIntended(String code, String type) {
    return type.equals("RequestCancellationError")
        || (type.isEmpty() && of(code, type).equals("499"));
  }
}
