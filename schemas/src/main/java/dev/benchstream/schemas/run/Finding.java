package dev.benchstream.schemas.run;

/**
 * Something to know before trusting a run's figures.
 *
 * @param message the numbers, and what to do about them
 */
public record Finding(String code, String message) {
  public static final String ALL_FAILED = "all_failed";
  public static final String EMPTY_RESPONSES = "empty_responses";
  public static final String LOAD_NOT_REACHED = "load_not_reached";
  public static final String SHORT_OUTPUTS = "short_outputs";
  public static final String CACHE_REUSE = "cache_reuse";
  public static final String TRUNCATED = "truncated";
  public static final String CANCELLED = "cancelled";
  public static final String RECORDS_DISAGREE = "records_disagree";

  // Warnings that other code acts on.
  public static final String IMPLAUSIBLE_TIME = "implausible_time";
  public static final String RATE_NOT_SENT = "rate_not_sent";
  public static final String RATE_NOT_SERVED = "rate_not_served";
  public static final String TOKENS_BUNCHED = "tokens_bunched";

  /** What this finding makes of its run. Any code that is not named here only warns. */
  public Validity effect() {
    return switch (code) {
      case ALL_FAILED, EMPTY_RESPONSES, LOAD_NOT_REACHED, SHORT_OUTPUTS, CACHE_REUSE ->
          Validity.INVALID;
      case TRUNCATED, CANCELLED, RECORDS_DISAGREE -> Validity.INCOMPLETE;
      default -> Validity.VALID;
    };
  }
}
