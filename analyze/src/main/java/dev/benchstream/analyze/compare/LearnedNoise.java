package dev.benchstream.analyze.compare;

import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Validity;
import dev.benchstream.schemas.verdict.SeriesStatus;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;

/** What a comparison takes a stored series' noise to be. */
public final class LearnedNoise {
  private LearnedNoise() {}

  /**
   * The status, unless the series has two modes. Its noise is then that within the usual mode, and
   * gives way to the plain deviation of its latest runs, which allows for both.
   */
  public static SeriesStatus of(SeriesStatus status, Supplier<List<Run>> latest) {
    if (status.notes().stream().noneMatch(note -> note.code().equals("two_modes"))) {
      return status;
    }
    List<Run> runs = latest.get().stream().filter(run -> run.validity() == Validity.VALID).toList();
    return new SeriesStatus(
        status.series(),
        status.runs(),
        status.lastRun(),
        status.lastTime(),
        status.lastVerdict(),
        status.levels().stream().map(level -> widened(level, runs)).toList(),
        status.notes(),
        status.silentAfter(),
        status.pinned(),
        status.retired(),
        status.policy());
  }

  private static SeriesStatus.Level widened(SeriesStatus.Level level, List<Run> runs) {
    double[] logs =
        runs.stream()
            .flatMap(run -> Stream.ofNullable(run.value(level.metric())))
            .filter(value -> value > 0)
            .mapToDouble(Math::log)
            .toArray();
    double percent = logs.length < 2 ? 0 : 100 * Math.sqrt(StatUtils.variance(logs));
    return new SeriesStatus.Level(
        level.metric(),
        level.unit(),
        level.baseline(),
        Math.max(level.noisePercent(), percent),
        level.detectablePercent());
  }
}
