package dev.benchstream.analyze.judge;

import dev.benchstream.analyze.decision.SeriesDecisions;
import dev.benchstream.analyze.detect.Gauge;
import dev.benchstream.analyze.detect.Level;
import dev.benchstream.analyze.watch.SpeedWatch;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.verdict.SeriesStatus;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Sums a judged series up: its levels, what it cannot see, and when to miss it. */
public final class Statuses {
  private static final double TOO_NOISY_PERCENT = 10;

  private Statuses() {}

  /** {@code policy} is the fingerprint of the policy that the timeline was judged under. */
  public static SeriesStatus of(SeriesTimeline timeline, SeriesDecisions decisions, String policy) {
    Cadence.Latest last = timeline.reporting().latest();
    boolean retired = decisions.isRetired(last == null ? null : last.time());
    Optional<SpeedWatch> speed = timeline.watches().speeds().stream().findFirst();
    List<Level> present = speed.map(SpeedWatch::levels).orElse(List.of());
    List<SeriesStatus.Level> levels =
        present.stream().map(level -> summary(speed.orElseThrow().bar(level))).toList();
    return new SeriesStatus(
        timeline.series(),
        timeline.reporting().runs(),
        last == null ? null : last.run(),
        last == null ? null : last.time(),
        last == null ? null : last.ruling(),
        levels,
        Stream.concat(
                tooNoisy(levels).stream(),
                present.stream().flatMap(level -> Bimodality.of(level).stream()).limit(1))
            .toList(),
        retired ? null : timeline.reporting().silentAfter(),
        timeline.watches().isPinned(),
        retired,
        policy);
  }

  private static SeriesStatus.Level summary(Level level) {
    Gauge gauge = level.gauge();
    return new SeriesStatus.Level(
        gauge.figure(),
        gauge.figure().unit(),
        gauge.value(level.cost()),
        100 * level.noise(),
        gauge.percent(level.detectableLoss()));
  }

  private static Optional<Finding> tooNoisy(List<SeriesStatus.Level> levels) {
    return levels.stream()
        .min(Comparator.comparingDouble(SeriesStatus.Level::detectablePercent))
        .filter(best -> best.detectablePercent() > TOO_NOISY_PERCENT)
        .map(
            best ->
                new Finding(
                    "too_noisy",
                    "A loss under "
                        + Text.percent(best.detectablePercent())
                        + " is likely to go unseen: even "
                        + best.metric().title()
                        + " varies by "
                        + Text.percent(best.noisePercent())
                        + " between runs. Send more requests per run, or use a quieter host."));
  }
}
