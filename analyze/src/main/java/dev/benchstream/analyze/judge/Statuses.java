package dev.benchstream.analyze.judge;

import dev.benchstream.analyze.detect.Gauge;
import dev.benchstream.analyze.detect.Level;
import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.schemas.Finding;
import dev.benchstream.schemas.Series;
import dev.benchstream.schemas.SeriesStatus;
import dev.benchstream.schemas.text.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sums a judged series up: its levels, what it cannot see, and when to miss it. */
public final class Statuses {
  private static final double TOO_NOISY_PERCENT = 10;
  private static final Duration LEAST_SILENCE = Duration.ofHours(36);
  private static final int LEAST_INTERVALS = 3;
  private static final int RECENT_INTERVALS = 30;

  private Statuses() {}

  /** {@code policy} is the fingerprint of the policy that the timeline was judged under. */
  public static SeriesStatus of(Series series, Timeline timeline, String policy) {
    List<Timeline.Entry> entries = timeline.entries();
    List<Timeline.Entry> reports =
        entries.stream().filter(entry -> !SeriesKeys.isPullRequest(entry.run())).toList();
    List<Timeline.Entry> telling = reports.isEmpty() ? entries : reports;
    Timeline.Entry last = telling.isEmpty() ? null : telling.get(telling.size() - 1);
    boolean retired = timeline.decisions().isRetired(last == null ? null : last.run().time());
    SpeedWatch speed = timeline.watches().speed();
    List<Level> present = speed.levels();
    List<SeriesStatus.Level> levels =
        present.stream().map(speed::bar).map(Statuses::summary).toList();
    return new SeriesStatus(
        series,
        entries.size(),
        last == null ? null : last.run().id(),
        last == null ? null : last.run().time(),
        last == null ? null : last.assessment().ruling(),
        levels,
        Stream.concat(
                tooNoisy(levels).stream(),
                present.stream().flatMap(level -> Modes.of(level).stream()).limit(1))
            .toList(),
        retired ? null : silentAfter(reports.stream().map(entry -> entry.run().time()).toList()),
        timeline.watches().isPinned(),
        retired,
        policy);
  }

  private static SeriesStatus.Level summary(Level level) {
    Gauge gauge = level.gauge();
    return new SeriesStatus.Level(
        gauge.figure(),
        gauge.figure().metric().unit(),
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

  // Several usual intervals; and longer than the longest usual one, such as a weekend.
  private static @Nullable Instant silentAfter(List<Instant> times) {
    List<Instant> recent = Robust.last(RECENT_INTERVALS + 1, times);
    List<Duration> intervals =
        IntStream.range(1, recent.size())
            .mapToObj(i -> Duration.between(recent.get(i - 1), recent.get(i)))
            .sorted()
            .toList();
    if (intervals.size() < LEAST_INTERVALS) {
      return null;
    }
    Duration several = intervals.get(intervals.size() / 2).multipliedBy(3);
    Duration longer = intervals.get(intervals.size() * 9 / 10).multipliedBy(3).dividedBy(2);
    return recent
        .get(recent.size() - 1)
        .plus(Collections.max(List.of(LEAST_SILENCE, several, longer)));
  }
}
