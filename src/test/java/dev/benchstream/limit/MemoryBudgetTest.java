package dev.benchstream.limit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchstream.server.TestServer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
  private static final long HEAP = 1000L << 20;

  private final MemoryBudget impatient = new MemoryBudget(HEAP, Duration.ZERO);

  @Test
  void bodiesPastTheirShareAreRefusedUntilOthersAreDone() {
    MemoryBudget.Lease first = impatient.inTransit(HEAP / 32);
    impatient.inTransit(HEAP / 32);
    assertThatThrownBy(() -> impatient.inTransit(1)).isInstanceOf(MemoryBudget.Exhausted.class);

    first.close();

    assertThat(impatient.inTransit(HEAP / 32)).isNotNull();
  }

  @Test
  void largeWorkGoesOneAtATimeWhileSmallWorkPasses() {
    MemoryBudget.Lease large = impatient.forWork(Long.MAX_VALUE);
    assertThatThrownBy(() -> impatient.forWork(Long.MAX_VALUE))
        .isInstanceOf(MemoryBudget.Exhausted.class);
    impatient.forWork(HEAP / 20).close();

    large.close();

    assertThat(impatient.forWork(Long.MAX_VALUE)).isNotNull();
  }

  @Test
  void workWaitsUntilOpenRunsHaveGivenWay() {
    MemoryBudget budget = new MemoryBudget(HEAP, TestServer.PATIENCE);
    budget.openRunsHold(HEAP * 45 / 100);

    CompletableFuture<MemoryBudget.Lease> work =
        CompletableFuture.supplyAsync(() -> budget.forWork(HEAP / 4));
    TestServer.until("open runs are asked to shrink", () -> budget.roomForOpenRuns() == HEAP / 4);
    assertThat(work).isNotDone();
    budget.openRunsHold(HEAP / 4);

    assertThat(work).succeedsWithin(TestServer.PATIENCE);
  }

  @Test
  void aRunThatIsReadBackDoesNotGrowIntoWorkUnderWay() {
    MemoryBudget.Lease work = impatient.forWork(HEAP / 4);
    assertThatThrownBy(() -> impatient.openRunsNeed(HEAP * 45 / 100))
        .isInstanceOf(MemoryBudget.Exhausted.class);

    work.close();

    impatient.openRunsNeed(HEAP * 45 / 100);
  }
}
