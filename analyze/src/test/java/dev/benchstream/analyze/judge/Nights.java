package dev.benchstream.analyze.judge;

import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.run.Run;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Makes a fleet's nightlies: commits c0, c1 and so on, each point within 0.4% of its speed. */
public final class Nights {
  public static final List<Integer> LOADS = List.of(1, 4, 16, 32, 64, 128);

  private final Random random = new Random(7);
  private int serial;

  /** One point of one night, on a node of its own, at this share of its usual speed. */
  public TestRuns point(String cluster, String model, int load, int night, double speed) {
    return TestRuns.run("r" + serial++)
        .cluster(cluster)
        .model(model)
        .concurrency(load)
        .at(Bench.day(night).plusSeconds(10L * load))
        .label("commit", "c" + night)
        .label("node", cluster + "-" + model + "-" + load)
        .requests(200, 0)
        .throughput(100 * load * speed * Math.exp(0.004 * random.nextGaussian()));
  }

  /** A sweep on each of some nights, by the speed of each night and load. */
  public List<Run> sweep(
      String cluster, String model, int nights, Speed speed, UnaryOperator<TestRuns> change) {
    List<Run> runs = new ArrayList<>();
    for (int night = 0; night < nights; night++) {
      for (int load : LOADS) {
        runs.add(change.apply(point(cluster, model, load, night, speed.of(night, load))).build());
      }
    }
    return runs;
  }

  public List<Run> sweep(String cluster, String model, int nights, Speed speed) {
    return sweep(cluster, model, nights, speed, run -> run);
  }

  /** One series on each of some nights. */
  public List<Run> series(String cluster, String model, int nights, IntToDoubleFunction speed) {
    return IntStream.range(0, nights)
        .mapToObj(night -> point(cluster, model, 8, night, speed.applyAsDouble(night)).build())
        .toList();
  }

  public static int nightOf(Instant time) {
    return (int) Duration.between(TestRuns.DAY_ZERO, time).toDays();
  }

  /** The share of its usual speed that a point has. */
  public interface Speed {
    double of(int night, int load);
  }
}
