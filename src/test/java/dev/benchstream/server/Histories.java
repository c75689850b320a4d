package dev.benchstream.server;

import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.event.Window;
import dev.benchstream.schemas.run.Activity;
import dev.benchstream.schemas.run.RequestCounts;
import dev.benchstream.schemas.run.Run;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** Made-up series for tests of the server. */
public final class Histories {
  private Histories() {}

  /**
   * One run a day, about 1000 tokens/s, with ids such as {@code east-3} and commits such as {@code
   * c3}.
   */
  public static TestRuns day(String cluster, int day, double speed) {
    return TestRuns.run(cluster + "-" + day)
        .cluster(cluster)
        .day(day)
        .label("commit", "c" + day)
        .requests(200, 0)
        .throughput(speed * (1000 + new Random(31L * day * day + 7).nextInt(7) - 3))
        .figure("time_to_first_token.p50", 80 / speed);
  }

  /** Twelve steady runs, and then this many that are 15% slower. */
  public static List<Run> stepDown(String cluster, int slowRuns) {
    return IntStream.range(0, 12 + slowRuns)
        .mapToObj(day -> day(cluster, day, day < 12 ? 1 : 0.85).build())
        .toList();
  }

  /** A sweep of three loads, each on a node of its own, on each of some days. */
  public static List<Run> sweep(String cluster, String model, int from, int until, double speed) {
    List<Run> runs = new ArrayList<>();
    for (int day = from; day < until; day++) {
      for (int load : List.of(2, 8, 32)) {
        runs.add(
            day(cluster, day, speed)
                .id(String.join("-", cluster, model, "" + day, "" + load))
                .model(model)
                .concurrency(load)
                .label("node", cluster + "-" + load)
                .build());
      }
    }
    return runs;
  }

  /** Sends a run's first window until the server, which replays none, has taken it. */
  public static void arrive(TestServer server, String run) {
    TestServer.until(
        "the run arrives",
        () -> {
          sendWindow(server, run, 1, false);
          return server.get("/api/v1/live/" + run).has("trail");
        });
  }

  /** A window whose token rate is a hundred times its second. */
  public static void sendWindow(TestServer server, String run, int second, boolean last) {
    Activity activity = new Activity(10, 5, 0.5, 100.0 * second, 0.0, 8.0, null, null, null);
    send(server, run, second, activity, last);
  }

  /** Sends it until the server has taken it. */
  public static void sendStall(TestServer server, String run) {
    TestServer.until(
        "the run stalls",
        () -> {
          send(server, run, 1, Activity.silence(Duration.ofSeconds(10)), false);
          return server.get("/api/v1/live/" + run).at("/window/stalled").asBoolean();
        });
  }

  private static void send(
      TestServer server, String run, int second, Activity activity, boolean last) {
    Window window =
        new Window(
            run,
            "east",
            "acme/Demo-8B",
            8,
            TestRuns.DAY_ZERO.plusSeconds(second),
            server.clock().instant(),
            new RequestCounts(5L, 0L, 0L, 0L),
            null,
            activity,
            activity,
            activity,
            last,
            TestRuns.DAY_ZERO.plusSeconds(second - 3));
    server.sender().send(Codec.WINDOWS, run, window, Map.of()).join();
  }
}
