package dev.benchstream.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.schemas.TestRuns;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class PendingSweepsTest {
  private static final Instant NOW = TestRuns.DAY_ZERO;
  private final AtomicLong millis = new AtomicLong();
  private final PendingSweeps agenda = new PendingSweeps(() -> millis.get() * 1_000_000);

  @Test
  void aSeriesWaitsUntilItsRunsStopComingButNotForEver() {
    for (; millis.get() < 5_000; millis.addAndGet(200)) {
      agenda.changed("busy");
      assertThat(agenda.take(8, NOW)).isEmpty();
    }
    agenda.changed("busy");
    agenda.changed("calm");
    assertThat(agenda.take(8, NOW)).containsExactly("busy");

    millis.addAndGet(300);
    assertThat(agenda.take(8, NOW)).containsExactly("calm");
  }

  @Test
  void newRunsGoBeforeAReviewOfEverything() {
    agenda.review(List.of("a", "b", "c"));
    agenda.changed("fresh");
    millis.addAndGet(300);

    assertThat(agenda.take(2, NOW)).containsExactly("fresh", "a");
  }

  @Test
  void anAppointmentIsKeptOnceAndNotEarly() {
    agenda.recheck("waived", NOW);

    assertThat(agenda.take(8, NOW.minusMillis(1))).isEmpty();
    assertThat(agenda.take(8, NOW)).containsExactly("waived");
    assertThat(agenda.take(8, NOW)).isEmpty();
  }
}
