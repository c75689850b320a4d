package dev.benchstream.analyze.judge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.run.Finding;
import java.time.Duration;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StatusesTest {
  private final Bench bench = new Bench();

  @Test
  void aSilentSeriesIsMissingUntilItIsRetired() {
    assertThat(bench.steady(3, 1000).status.silentAfter()).isNull();
    assertThat(bench.steady(3, 1000).status.silentAfter()).isEqualTo(Bench.day(8));
    bench.decide(new Decision.Retire(bench.series.id()));
    assertThat(bench.status.missingAt(Bench.day(100))).isFalse();
    assertThat(bench.steady(1, 1000).status.retired()).isFalse();
  }

  @Test
  void hourlyRunsAndWeekendsAreNotMissedTooSoon() {
    IntStream.range(0, 6)
        .forEach(hour -> bench.add(bench.next(1000).at(Bench.day(0).plus(Duration.ofHours(hour)))));
    assertThat(bench.status.silentAfter()).isEqualTo(Bench.day(0).plus(Duration.ofHours(5 + 36)));
    Bench weekdays = new Bench();
    IntStream.range(0, 19)
        .filter(day -> day % 7 < 5)
        .forEach(day -> weekdays.add(weekdays.next(1000).day(day)));
    assertThat(weekdays.status.silentAfter()).isAfter(Bench.day(22));
  }

  @Test
  void aSeriesSaysWhatItCannotSee() {
    assertThat(bench.steady(20, 1000).status.levels().get(0).detectablePercent())
        .isBetween(1.5, 3.0);
    assertThat(bench.status.notes()).isEmpty();
    Bench noisy = new Bench();
    Random random = new Random(1);
    IntStream.range(0, 40)
        .forEach(
            day ->
                noisy.runs.add(noisy.next(1000 * Math.exp(0.1 * random.nextGaussian())).build()));
    noisy.judge();
    assertThat(noisy.status.notes()).extracting(Finding::code).containsExactly("too_noisy");
  }
}
