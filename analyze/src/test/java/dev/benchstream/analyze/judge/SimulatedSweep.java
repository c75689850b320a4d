package dev.benchstream.analyze.judge;

import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.run.Run;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * A seeded sweep of ten points, which share some of their noise, or run on one node and share most.
 */
public final class SimulatedSweep {
  public static final List<Integer> LOADS = List.of(1, 2, 4, 8, 16, 32, 64, 128, 256, 512);

  private final String name;
  private final Random random;
  private final boolean oneNode;
  private final double sharedNoise;
  private final SimulatedSeries node;
  private final List<SimulatedSeries> nodes;
  private int build;

  public SimulatedSweep(long seed, boolean oneNode) {
    this.oneNode = oneNode;
    name = "s" + seed;
    random = new Random(new SplittableRandom(seed).nextLong());
    sharedNoise = random.nextDouble(0.01);
    node = new SimulatedSeries(seed);
    nodes = LOADS.stream().map(load -> new SimulatedSeries(1000 * seed + load)).toList();
  }

  /**
   * The next night's runs of these loads, with throughput this many percent under its usual level.
   */
  public List<Run> next(List<Integer> loads, double lossPercent) {
    int night = build++;
    double shared = 100 * sharedNoise * random.nextGaussian();
    Run common = node.next(lossPercent).build();
    return loads.stream()
        .map(
            load ->
                (oneNode ? near(common) : nodes.get(LOADS.indexOf(load)).next(lossPercent + shared))
                    .id(name + "-" + night + "-" + load)
                    .cluster(name)
                    .concurrency(load)
                    .at(Bench.day(night).plusSeconds(load))
                    .label("build", "b" + night)
                    .label("node", night + (oneNode ? "" : "-" + load))
                    .build())
        .toList();
  }

  private TestRuns near(Run common) {
    TestRuns run = TestRuns.run("");
    double own = Math.exp(0.006 * random.nextGaussian());
    for (String name :
        List.of("inter_token_latency.p50", "time_to_first_token.p50", "time_to_first_token.p99")) {
      run.figure(
          name,
          common.value(Figure.parse(name))
              * own
              * Math.exp(name.startsWith("time") ? 0.02 * random.nextGaussian() : 0));
    }
    return run.throughput(common.value(Figure.parse("output_token_throughput")) / own);
  }

  public List<Run> nights(int count, double lossPercent) {
    return Stream.generate(() -> next(LOADS, lossPercent))
        .limit(count)
        .flatMap(List::stream)
        .toList();
  }
}
