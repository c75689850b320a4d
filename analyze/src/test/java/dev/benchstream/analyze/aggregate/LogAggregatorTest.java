package dev.benchstream.analyze.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.benchstream.schemas.ManualClock;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.event.RunEvent;
import dev.benchstream.schemas.event.Window;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Plan;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Validity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class LogAggregatorTest {
  private static final Duration SILENCE = Duration.ofMinutes(15);

  /** A one-partition log, the results stored from it, and an aggregator that can be killed. */
  private static final class World implements EventLog, LogAggregator.Output {
    final List<RunEvent> log = new ArrayList<>();
    final Map<String, Run> runs = new HashMap<>();
    final Map<String, OffsetRange> spans = new HashMap<>();
    final List<Window> windows = new ArrayList<>();
    final ManualClock clock = new ManualClock(TestRuns.DAY_ZERO);
    final LogAggregator.Limits limits;
    LogAggregator aggregator;
    final List<String> failures = new ArrayList<>();
    int expiredBefore;
    int replays;
    int duplicates;

    World(long memoryBytes, int openRuns) {
      limits = new LogAggregator.Limits(SILENCE, memoryBytes, openRuns);
      aggregator = new LogAggregator(this, limits, clock, this);
    }

    void append(List<RunEvent> events) {
      for (RunEvent event : events) {
        log.add(event);
        aggregator.accept(event, 0, log.size() - 1, log.size() - 1);
      }
    }

    /** Starts again from the committed offset, or from further back if a commit was lost. */
    void crash(int lostCommits) {
      long from = Math.max(0, aggregator.oldestNeeded(0).orElse(log.size()) - lostCommits);
      aggregator = new LogAggregator(this, limits, clock, this);
      for (int offset = (int) from; offset < log.size(); offset++) {
        aggregator.accept(log.get(offset), 0, offset, offset);
      }
    }

    void fallSilent() {
      clock.advance(SILENCE);
      aggregator.endSilentRuns();
    }

    @Override
    public Optional<OffsetRange> spanOfResult(String runId) {
      return Optional.ofNullable(spans.get(runId));
    }

    @Override
    public void replay(String runId, OffsetRange span, Consumer<RunEvent> events) {
      replays++;
      log.subList(Math.max(expiredBefore, (int) span.first()), (int) span.last() + 1).stream()
          .filter(event -> event.runId().equals(runId))
          .forEach(events);
    }

    @Override
    public boolean hasExpired(OffsetRange span) {
      return span.first() < expiredBefore;
    }

    @Override
    public void failed(String runId, RuntimeException cause) {
      failures.add(runId);
    }

    @Override
    public void window(Window window) {
      windows.add(window);
    }

    @Override
    public void run(Run run, OffsetRange span) {
      runs.merge(run.id(), run, Copies::merge);
      spans.put(run.id(), span);
    }

    @Override
    public void counted(int fresh, int repeated) {
      duplicates += repeated;
    }
  }

  private static List<RunEvent> events(String id) {
    return Events.whole(id, Events.describe(8), Events.closedLoop(id.hashCode(), 200), 25);
  }

  private static World roomy() {
    return new World(Long.MAX_VALUE, 100);
  }

  private static Run undisturbed(String id) {
    World world = roomy();
    world.append(events(id));
    assertThat(world.replays).isZero();
    return world.runs.get(id);
  }

  @Property(seed = "1", tries = 150)
  void crashesRepeatsSilenceAndShortMemoryChangeNoResult(
      @ForAll long seed, @ForAll boolean shortOfMemory) {
    Random random = new Random(seed);
    World world = shortOfMemory ? new World(60_000, 3) : roomy();
    List<String> ids = List.of("a", "b", "c", "d", "e");
    Map<String, Integer> sent =
        new TreeMap<>(ids.stream().collect(Collectors.toMap(id -> id, id -> 0)));
    Map<String, List<RunEvent>> all =
        ids.stream().collect(Collectors.toMap(id -> id, LogAggregatorTest::events));
    while (!sent.isEmpty()) {
      String id = List.copyOf(sent.keySet()).get(random.nextInt(sent.size()));
      int next = sent.get(id);
      world.append(List.of(all.get(id).get(next)));
      // A writer that failed sends again from some way back.
      int after = random.nextInt(12) == 0 ? random.nextInt(next + 1) : next + 1;
      sent.compute(id, (key, old) -> after == all.get(id).size() ? null : after);
      switch (random.nextInt(25)) {
        case 0, 1 -> world.crash(random.nextInt(10));
        case 2 -> world.fallSilent();
        default -> {}
      }
    }

    assertThat(world.runs)
        .isEqualTo(
            ids.stream().collect(Collectors.toMap(id -> id, LogAggregatorTest::undisturbed)));
  }

  @Test
  void aSilentRunEndsIncompleteOnTheDotAndItsRestCompletesIt() {
    World world = roomy();
    world.append(events("a").subList(0, 5));
    world.clock.advance(SILENCE.minusMillis(1));
    world.aggregator.endSilentRuns();
    assertThat(world.runs).isEmpty();
    assertThat(world.aggregator.oldestNeeded(0)).hasValue(0);

    world.clock.advance(Duration.ofMillis(1));
    world.aggregator.endSilentRuns();
    assertThat(world.runs.get("a").validity()).isEqualTo(Validity.INCOMPLETE);
    assertThat(world.runs.get("a").provenance().records()).isEqualTo(100);
    assertThat(world.aggregator.oldestNeeded(0)).isEmpty();

    world.append(events("a").subList(5, 10));
    assertThat(world.runs.get("a")).isEqualTo(undisturbed("a"));
  }

  @Test
  void aFinishThatOvertakesItsRecordsWaitsForThem() {
    World world = roomy();
    List<RunEvent> events = events("a");
    world.append(List.of(events.get(0), events.get(1), events.get(9)));
    assertThat(world.runs).isEmpty();

    world.append(events.subList(1, 9));

    assertThat(world.runs.get("a")).isEqualTo(undisturbed("a"));
    assertThat(world.duplicates).isEqualTo(25);
  }

  @Test
  void publishingAgainRelabelsButACutCopyReplacesNothing() {
    World world = roomy();
    List<Request> requests = Events.closedLoop(1, 200);
    world.append(
        Events.whole(
            "a", Events.describe("aiperf", 8, Plan.UNKNOWN, Map.of("typo", "x")), requests, 50));
    world.append(
        Events.whole(
            "a",
            Events.describe("aiperf", 8, Plan.UNKNOWN, Map.of("commit", "abc")),
            requests,
            50));
    world.append(Events.whole("a", Events.describe(8), requests.subList(0, 60), 50));

    assertThat(world.runs.get("a").labels()).isEqualTo(Map.of("commit", "abc"));
    assertThat(world.runs.get("a").provenance().records()).isEqualTo(200);
  }

  @Test
  void aRunTooLargeForMemorySaysSoAndIsNotValid() {
    World world = new World(5_000, 100);
    world.append(events("a"));

    assertThat(world.runs.get("a").validity()).isEqualTo(Validity.INCOMPLETE);
    assertThat(world.runs.get("a").findings().get(0).message()).contains("fit in memory");
  }

  @Test
  void windowsComeWhileARunChangesAndOnceAtItsEnd() {
    World world = roomy();
    world.append(events("a").subList(0, 2));
    world.aggregator.publishWindows(0);
    world.append(events("a").subList(2, 3));
    world.aggregator.publishWindows(Events.SECOND / 10);
    world.append(events("a").subList(3, 4));
    world.aggregator.publishWindows(Events.SECOND / 2);
    world.aggregator.publishWindows(2 * Events.SECOND);
    world.append(events("a").subList(4, 10));

    assertThat(world.windows)
        .extracting(Window::last, window -> window.soFar().requests())
        .containsExactly(tuple(false, 25L), tuple(false, 75L), tuple(true, 200L));
  }

  private static RunEvent uncountedFinish(String id) {
    return new RunEvent.Finished(id, Events.describe(8), null, null, List.of());
  }

  @Test
  void aRunWhoseBeginningExpiredWhileItWasSetAsideIsIncomplete() {
    World world = roomy();
    List<RunEvent> events = events("a");
    world.append(events.subList(0, 4));
    world.aggregator.shrinkTo(0);
    assertThat(world.aggregator.bytes()).isZero();
    world.expiredBefore = 3;

    world.append(events.subList(4, events.size() - 1));
    world.append(List.of(uncountedFinish("a")));

    assertThat(world.runs.get("a").validity()).isEqualTo(Validity.INCOMPLETE);
    assertThat(world.runs.get("a").findings())
        .extracting(Finding::message)
        .anyMatch(message -> message.contains("expired"));
  }

  @Test
  void aRunThatIsCountedWholeIsNotDoubtedAfterAGap() {
    World world = roomy();
    List<RunEvent> events = events("a");
    for (int i = 0; i < events.size(); i++) {
      world.aggregator.accept(events.get(i), 0, 10 + i, 9);
    }

    assertThat(world.runs.get("a")).isEqualTo(undisturbed("a"));
  }

  @Test
  void aRunOnWhichTheStatisticsFailStopsNoOther() {
    World world = roomy();
    world.append(
        List.of(
            new RunEvent.Requests("bad", Collections.singletonList(null), List.of()),
            uncountedFinish("bad")));
    world.append(events("a"));

    assertThat(world.failures).containsExactly("bad");
    assertThat(world.runs).containsOnlyKeys("a");
  }
}
