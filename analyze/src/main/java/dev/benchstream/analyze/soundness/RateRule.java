package dev.benchstream.analyze.soundness;

import dev.benchstream.analyze.stats.Traffic;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.SoundnessFigure;
import dev.benchstream.schemas.metric.Stat;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.WorkloadSetting;
import dev.benchstream.schemas.text.Text;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Whether the run had the request rate that it is filed under. It only warns, since overload is
 * often tested on purpose.
 */
final class RateRule {
  private static final double TOLERANCE = 0.1;

  /** Random arrivals are this many standard errors late in about one run of a thousand. */
  private static final double STANDARD_ERRORS = 3.3;

  /** A run that drains for longer than this share of its sending never reached a steady state. */
  private static final double MOST_DRAIN_SHARE = 0.5;

  /** The longest reply against the mean one, where the summary does not say. */
  private static final double LONGEST_TO_MEAN_REPLY = 5;

  private static final Pattern GAMMA = Pattern.compile("gamma (\\d{1,9}(?:\\.\\d{1,20})?)");

  private RateRule() {}

  static Optional<Finding> check(RunFacts run) {
    Double rate = run.description().workload().requestRate();
    Double served = run.average(Metric.REQUEST_THROUGHPUT);
    Long attempts = run.attempts();
    Double seconds = run.seconds();
    if (rate == null
        || served == null
        || attempts == null
        || seconds == null
        || run.partial()
        || run.setting(WorkloadSetting.RAMP) != null) {
      return Optional.empty();
    }
    double latest = 1 + Math.max(TOLERANCE, STANDARD_ERRORS * spread(run) / Math.sqrt(attempts));
    Double sent = sentRate(run);
    if (sent != null && sent * latest < rate) {
      Integer cap = run.description().workload().concurrency();
      return Optional.of(
          new Finding(
              Finding.RATE_NOT_SENT,
              Text.format(
                  "Only %s of the %s req/s asked for were sent, and capacity counts only those. %s",
                  Text.number(sent),
                  Text.number(rate),
                  cap == null
                      ? "The client may be the bottleneck; give it more workers or connections."
                      : "Raise or drop the cap of "
                          + cap
                          + " on concurrency, or lower the rate.")));
    }
    double sending = answered(run, attempts) / (sent == null ? rate : Math.min(sent, rate));
    double drain = Math.min(longestReplySeconds(run), MOST_DRAIN_SHARE * sending);
    if (seconds <= sending * (sent == null ? latest : 1 + TOLERANCE) + drain) {
      return Optional.empty();
    }
    return Optional.of(
        new Finding(
            Finding.RATE_NOT_SERVED,
            Text.format(
                "Only %s of the %s req/s asked for were served, and capacity counts only those."
                    + " Lower the rate, unless overload is the test; if the run is hardly longer than a request, send more.",
                Text.number(served), Text.number(rate))));
  }

  // What guidellm counts as cancelled is the backlog that was left when its time was up.
  private static long answered(RunFacts run, long attempts) {
    return run.description().tool().equals("guidellm")
        ? attempts - Objects.requireNonNullElse(run.requests().cancelled(), 0L)
        : attempts;
  }

  private static @Nullable Double sentRate(RunFacts run) {
    Traffic traffic = run.traffic();
    return traffic != null && traffic.spacingSeconds() > 0
        ? Double.valueOf(1 / traffic.spacingSeconds())
        : run.figure(SoundnessFigure.SENT_RATE);
  }

  /** The coefficient of variation of the time between requests. */
  private static double spread(RunFacts run) {
    String arrival = Objects.requireNonNullElse(run.setting(WorkloadSetting.ARRIVAL), "");
    Matcher gamma = GAMMA.matcher(arrival);
    if (gamma.matches()) {
      return 1 / Math.sqrt(Double.parseDouble(gamma.group(1)));
    }
    return arrival.equals("constant") ? 0 : 1;
  }

  /** Without its wait for the first token, which is where a backlog shows. */
  private static double longestReplySeconds(RunFacts run) {
    Double tail = run.value(Metric.REQUEST_LATENCY, Stat.P99);
    Double tailWait = run.value(Metric.TIME_TO_FIRST_TOKEN, Stat.P99);
    Double mean = run.meanLatencyMillis();
    Double meanWait = run.average(Metric.TIME_TO_FIRST_TOKEN);
    if (mean == null || meanWait == null) {
      return Objects.requireNonNullElse(mean, 0.0) / 1e3;
    }
    double decoding = mean - meanWait;
    return (tail == null || tailWait == null
            ? LONGEST_TO_MEAN_REPLY * decoding
            : 1.5 * Math.max(decoding, tail - tailWait))
        / 1e3;
  }
}
