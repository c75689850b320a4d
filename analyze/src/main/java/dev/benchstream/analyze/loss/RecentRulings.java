package dev.benchstream.analyze.loss;

import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Validity;
import dev.benchstream.schemas.verdict.Ruling;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a series' latest runs were ruled, which places the last good run and the first good one. */
final class RecentRulings implements Serializable {
  private static final long serialVersionUID = 1;

  /** More than the furthest that an onset is sought back. */
  private static final int KEPT = 80;

  private final List<Stretch> stretches = new ArrayList<>();

  /** Consecutive runs of one build that were ruled alike. */
  private record Stretch(Run first, Run last, long build, Ruling ruling) implements Serializable {
    boolean passed() {
      return ruling.exitCode() == 0 || ruling == Ruling.NO_BASELINE;
    }
  }

  void add(Run run, long build, Ruling ruling) {
    Stretch last = stretches.isEmpty() ? null : stretches.get(stretches.size() - 1);
    if (last != null && last.build == build && last.ruling == ruling) {
      stretches.set(stretches.size() - 1, new Stretch(last.first, run, build, ruling));
    } else {
      stretches.add(new Stretch(run, run, build, ruling));
    }
    if (stretches.size() > KEPT) {
      stretches.remove(0);
    }
  }

  /** Makes the latest sound run a good one, since its level was accepted. */
  void accept() {
    for (int i = stretches.size() - 1; i >= 0; i--) {
      Stretch s = stretches.get(i);
      if (s.last.validity() == Validity.VALID) {
        stretches.set(i, new Stretch(s.first, s.last, s.build, Ruling.PASS));
        return;
      }
    }
  }

  /**
   * The last run that passed before an onset.
   *
   * @param regressed the series was regressed already, so any sound run is as good as it then got
   */
  @Nullable Run lastGood(Run onset, boolean regressed) {
    return stretches.stream()
        .filter(s -> Run.BY_TIME.compare(s.last, onset) < 0)
        .filter(s -> s.passed() || (regressed && s.last.validity() == Validity.VALID))
        .reduce((earlier, later) -> later)
        .map(Stretch::last)
        .orElse(null);
  }

  /** The time of the latest run that is known to have come before this one; else its own. */
  Instant before(Run onset) {
    return stretches.stream()
        .flatMap(s -> Stream.of(s.first, s.last))
        .filter(run -> Run.BY_TIME.compare(run, onset) < 0)
        .max(Run.BY_TIME)
        .orElse(onset)
        .time();
  }

  /** The runs that were ruled bad from an onset on; of a build's repeats, the first and last. */
  Stream<Run> badSince(Run onset) {
    return stretches.stream()
        .filter(s -> s.ruling == Ruling.REGRESSION || s.ruling == Ruling.SUSPECT)
        .flatMap(s -> Stream.of(s.first, s.last))
        .filter(run -> Run.BY_TIME.compare(run, onset) >= 0);
  }

  /**
   * How a loss ended that the latest run shows to be over.
   *
   * @param recovery the first run at the former level, if the watch that saw the loss knows it
   */
  LossStep.End end(Run firstBad, @Nullable Run recovery, Instant confirmed) {
    int good = stretches.size() - 1;
    while (good > 0 && isGoodAgain(stretches.get(good - 1), firstBad, recovery)) {
      good--;
    }
    long badBuilds =
        stretches.subList(0, good).stream()
            .filter(s -> Run.BY_TIME.compare(s.last, firstBad) >= 0)
            .mapToLong(Stretch::build)
            .distinct()
            .count();
    return new LossStep.End(stretches.get(good).first, confirmed, badBuilds == 1);
  }

  private static boolean isGoodAgain(Stretch s, Run firstBad, @Nullable Run recovery) {
    return Run.BY_TIME.compare(s.first, firstBad) > 0
        && (recovery == null ? s.passed() : Run.BY_TIME.compare(s.first, recovery) >= 0);
  }
}
