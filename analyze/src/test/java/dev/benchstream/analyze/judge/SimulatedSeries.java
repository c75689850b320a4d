package dev.benchstream.analyze.judge;

import dev.benchstream.analyze.history.MemoryFleet;
import dev.benchstream.analyze.node.Pools;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.analyze.series.Sweeps;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.run.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A seeded benchmark with the habits of real ones: noise from 0.3% to 8% that carries over between
 * runs, first tokens noisier than the rest, sick nodes, and in a fifth of them a slow mode.
 */
public final class SimulatedSeries {
  private static final double[][] NOISE_RANGES = {
    {0.003, 0.01}, {0.003, 0.01}, {0.01, 0.03}, {0.01, 0.03}, {0.03, 0.08}
  };

  private final Random random;
  private final double noise;
  private final double memory;
  private final double slowShare;
  private final double slowGap;
  private double drift;
  private int day;

  public SimulatedSeries(long seed) {
    random = new Random(new SplittableRandom(seed).nextLong());
    boolean twoModes = random.nextInt(5) == 0;
    double[] range =
        twoModes ? new double[] {0.005, 0.02} : NOISE_RANGES[random.nextInt(NOISE_RANGES.length)];
    noise = range[0] * Math.pow(range[1] / range[0], random.nextDouble());
    memory = random.nextDouble(0.4);
    slowShare = twoModes ? random.nextDouble(0.15, 0.45) : 0;
    slowGap = random.nextDouble(0.04, 0.12);
  }

  /**
   * The next runs, with throughput this many percent under its usual level and latencies to match.
   */
  public List<Run> next(int runs, double lossPercent) {
    return Stream.generate(() -> next(lossPercent).build())
        .limit(runs)
        .collect(Collectors.toCollection(ArrayList::new));
  }

  public TestRuns next(double lossPercent) {
    drift =
        memory * drift
            + Math.sqrt(1 - memory * memory)
                * random.nextGaussian()
                * (random.nextInt(10) == 0 ? 1.8 : 0.87);
    double slowdown =
        noise * drift
            + (random.nextDouble() < slowShare ? slowGap : 0)
            + (random.nextInt(50) == 0 ? random.nextDouble(0.05, 0.5) : 0)
            - Math.log(1 - lossPercent / 100);
    double prefill = slowdown + Math.min(0.12, 2.5 * noise) * random.nextGaussian();
    int today = day++;
    return TestRuns.run("r" + today)
        .day(today)
        .throughput(1000 * Math.exp(-slowdown))
        .figure(
            "inter_token_latency.p50",
            10 * Math.exp(slowdown + 0.2 * noise * random.nextGaussian()))
        .figure("time_to_first_token.p50", 80 * Math.exp(prefill))
        .figure(
            "time_to_first_token.p99",
            240 * Math.exp(prefill + Math.min(0.2, 4 * noise) * random.nextGaussian()));
  }

  /** Ready to judge proposed changes against the sweep of the first of these runs. */
  static Judge.Trial trial(List<Run> runs) {
    MemoryFleet fleet = new MemoryFleet(SeriesKeys.group(runs, Policy.DEFAULT), List.of());
    return new Judge(Policy.DEFAULT, new Pools())
        .trial(
            Sweeps.idOf(SeriesKeys.of(runs.get(0), Policy.DEFAULT)),
            fleet,
            fleet,
            TestRuns.DAY_ZERO);
  }
}
