package dev.benchstream.analyze.aggregate;

import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.text.Text;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/**
 * Whether a run can have happened when it says. One from the future would stay the latest for ever.
 */
final class TimeRule {
  /** A local time that is read in the wrong zone is less than this ahead. */
  private static final Duration MOST_AHEAD = Duration.ofDays(1);

  private static final Instant EARLIEST = Instant.parse("2015-01-01T00:00:00Z");

  private TimeRule() {}

  static Optional<Finding> check(Instant time, Instant arrival) {
    if (!time.isBefore(EARLIEST) && !time.isAfter(arrival.plus(MOST_AHEAD))) {
      return Optional.empty();
    }
    return Optional.of(
        new Finding(
            Finding.IMPLAUSIBLE_TIME,
            Text.format(
                "The run is dated %s, %s, so it has no place in its series. Set the runner's clock, or give --time.",
                time.truncatedTo(ChronoUnit.SECONDS),
                time.isBefore(EARLIEST)
                    ? "before any of these tools existed"
                    : "more than a day after it arrived")));
  }
}
