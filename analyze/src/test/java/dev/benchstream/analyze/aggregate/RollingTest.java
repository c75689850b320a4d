package dev.benchstream.analyze.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.event.RunEvent;
import dev.benchstream.schemas.event.Window;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.run.Activity;
import dev.benchstream.schemas.run.Profile;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleSupplier;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Rolling figures of requests that take seconds, against a count of every token. */
class RollingTest {
  private static final int USERS = 64;
  private static final double MILLIS_PER_TOKEN = 40;
  private static final Instant NOW = Instant.parse("2026-01-02T00:00:00Z");

  /** Users who are always busy for five minutes. */
  private static List<Request> busyUsers(DoubleSupplier latencyMillis) {
    List<Request> requests = new ArrayList<>();
    for (int user = 0; user < USERS; user++) {
      for (double sent = 0; sent < 300_000; ) {
        double latency = latencyMillis.getAsDouble();
        requests.add(
            Events.request(requests.size(), sent, latency)
                .set(Metric.TIME_TO_FIRST_TOKEN, 200)
                .set(Metric.OUTPUT_SEQUENCE_LENGTH, Math.rint(latency / MILLIS_PER_TOKEN))
                .build());
        sent += latency;
      }
    }
    return requests;
  }

  private static OpenRun endedBy(long second, List<Request> requests) {
    OpenRun run = new OpenRun("r", Long.MAX_VALUE);
    long end = Events.START + second * Events.SECOND;
    run.accept(new RunEvent.Started("r", Events.describe(USERS), false));
    run.accept(
        new RunEvent.Requests(
            "r", requests.stream().filter(each -> each.endNanos() <= end).toList(), List.of()));
    return run;
  }

  /** Against all requests, whether they had ended or not. */
  private static void assertTrue(
      Activity actual, List<Request> all, long since, long to, double percent) {
    long from = Math.max(Events.START, since);
    double seconds = (to - from) / 1e9;
    double tokens = 0;
    double busy = 0;
    for (Request request : all) {
      long overlap = Math.min(to, request.endNanos()) - Math.max(from, request.startNanos());
      busy += Math.max(0, overlap) / 1e9;
      double firstToken = request.startNanos() - from + request.timeToFirstToken() * 1e6;
      double gap = (request.endNanos() - from - firstToken) / request.outputSequenceLength();
      for (int token = 0; overlap > 0 && token < request.outputSequenceLength(); token++) {
        double at = firstToken + (token + 0.5) * gap;
        tokens += at > 0 && at <= to - from ? 1 : 0;
      }
    }
    assertThat(actual.inFlight()).isCloseTo(busy / seconds, withinPercentage(percent));
    assertThat(actual.tokenRate())
        .isCloseTo(tokens / seconds, within(2 + percent / 100 * tokens / seconds));
  }

  @Property(seed = "1", tries = 40)
  void anArrivingRunShowsItsTrueLoadAndTokenRate(@ForAll Random random, @ForAll boolean inStep) {
    List<Request> requests =
        busyUsers(() -> inStep ? random.nextInt(24_900, 25_100) : random.nextInt(10_000, 30_000));
    Collections.shuffle(requests, random);
    Window window = endedBy(random.nextInt(60, 300), requests).window(NOW, false);
    long known = Duration.between(Instant.EPOCH, window.knownUntil()).toNanos();

    assertTrue(window.last10s(), requests, known - 10 * Events.SECOND, known, 2);
    assertTrue(window.last60s(), requests, known - 60 * Events.SECOND, known, 2);
    assertTrue(window.soFar(), requests, Events.START, known, 2);
  }

  @Test
  void aSlowdownShowsNoSpikeAndARunBeginsWithNoRamp() {
    Random random = new Random(3);
    List<Request> requests = new ArrayList<>();
    for (int user = 0; user < USERS; user++) {
      for (double sent = 0; sent < 200_000; ) {
        double latency = random.nextInt(4_000, 6_000) * (sent < 60_000 ? 1 : 4);
        requests.add(
            Events.request(requests.size(), sent, latency)
                .set(Metric.TIME_TO_FIRST_TOKEN, 200)
                .set(Metric.OUTPUT_SEQUENCE_LENGTH, 480)
                .build());
        sent += latency;
      }
    }

    assertThat(endedBy(6, requests).window(NOW, false).last10s().inFlight()).isNull();
    for (int second = 10; second < 200; second++) {
      Window window = endedBy(second, requests).window(NOW, false);
      long known = Duration.between(Instant.EPOCH, window.knownUntil()).toNanos();
      assertTrue(window.last10s(), requests, known - 10 * Events.SECOND, known, 3);
    }
  }

  @Test
  void requestsWithoutDurationsGiveNoLoad() {
    List<Request> instants = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      instants.add(Events.request(i, 1000 * i, 0).build());
    }

    assertThat(endedBy(100, instants).window(NOW, false).last10s().inFlight()).isNull();
  }

  @Property(seed = "2", tries = 10)
  void aTimelineCountsTokensWhenTheyWereMade(@ForAll Random random) {
    List<Request> requests = busyUsers(() -> random.nextInt(10_000, 30_000));
    Profile profile = endedBy(1000, requests).close(NOW, true).profile();
    Collections.shuffle(requests, random);

    assertThat(profile.timeline()).hasSize(60);
    for (Profile.Step step : profile.timeline()) {
      long to = Events.START + Math.round(step.second() * 1e9);
      assertTrue(
          step.activity(), requests, to - Math.round(step.activity().seconds() * 1e9), to, 0.5);
    }
    assertThat(endedBy(1000, requests).close(NOW, true).profile()).isEqualTo(profile);
  }

  @Test
  void aRunStallsWhenItsPaceNoLongerExplainsTheWaitAndRecovers() {
    OpenRun run = endedBy(100, busyUsers(() -> 20_000));
    assertThat(run.window(NOW, false).stalled()).isFalse();

    assertThat(run.hasNewlyStalled(NOW.plusSeconds(30))).isFalse();
    // A publisher's heartbeat is no progress.
    run.accept(new RunEvent.Started("r", Events.describe(USERS), false));
    assertThat(run.window(NOW.plusSeconds(30), false).stalled()).isFalse();
    assertThat(run.hasNewlyStalled(NOW.plusSeconds(31))).isTrue();

    Window stalled = run.window(NOW.plusSeconds(31), false);
    assertThat(stalled.stalled()).isTrue();
    assertThat(stalled.last10s().tokenRate()).isNull();
    assertThat(stalled.soFar().tokenRate()).isPositive();
    assertThat(run.hasNewlyStalled(NOW.plusSeconds(32))).isFalse();

    run.accept(
        new RunEvent.Requests("r", List.of(Events.request(-1, 1e5, 2e4).build()), List.of()));
    assertThat(run.window(NOW.plusSeconds(40), false).stalled()).isFalse();
  }

  @Test
  void linesThatAreWrittenInHundredsAreWaitedFor() {
    List<Request> oneASecond = new ArrayList<>();
    for (int i = 0; i < 101; i++) {
      oneASecond.add(Events.request(i, 1000 * i, 1000).build());
    }
    OpenRun hundred = endedBy(100, oneASecond);
    OpenRun odd = endedBy(101, oneASecond);
    hundred.window(NOW, false);
    odd.window(NOW, false);

    assertThat(hundred.hasNewlyStalled(NOW.plusSeconds(110))).isFalse();
    assertThat(odd.hasNewlyStalled(NOW.plusSeconds(16))).isTrue();
  }
}
