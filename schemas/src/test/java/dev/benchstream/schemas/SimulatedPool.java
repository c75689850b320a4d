package dev.benchstream.schemas;

import dev.benchstream.schemas.run.Run;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * A seeded pool of nodes n0, n1 and so on, which differ for good. Each night, at commits c0, c1 and
 * so on, the sweep of each of the models m0, m1 and m2 takes a free node.
 */
public final class SimulatedPool {
  public static final List<Integer> LOADS = List.of(1, 4, 16, 64, 128, 256);
  public static final int MODELS = 3;
  private static final double JOB_NOISE = 0.008;
  private static final double POINT_NOISE = 0.006;

  private final Random random;
  private final double[] offsets;
  private boolean labelled = true;
  private double sickShare;
  private String cluster = "east";
  private int serial;

  /** The share of its usual speed that a job has. */
  public interface Speed {
    Speed STEADY = (model, night, node) -> 1;

    double of(int model, int night, int node);
  }

  /** {@code spread} is the standard deviation of the nodes' offsets. */
  public SimulatedPool(long seed, int nodes, double spread) {
    random = new Random(new SplittableRandom(seed).nextLong());
    offsets =
        IntStream.range(0, nodes).mapToDouble(node -> spread * random.nextGaussian()).toArray();
  }

  public SimulatedPool on(String name) {
    cluster = name;
    return this;
  }

  public SimulatedPool unlabelled() {
    labelled = false;
    return this;
  }

  /** This share of the jobs loses 5% to 40% to a sick node. */
  public SimulatedPool sick(double share) {
    sickShare = share;
    return this;
  }

  /** A node's throughput against the average node's. */
  public double percentOf(int node) {
    return 100 * Math.expm1(Arrays.stream(offsets).average().orElseThrow() - offsets[node]);
  }

  public List<Run> nights(int from, int until, Speed speed) {
    List<Run> runs = new ArrayList<>();
    for (int night = from; night < until; night++) {
      List<Integer> free = new ArrayList<>(IntStream.range(0, offsets.length).boxed().toList());
      Collections.shuffle(free, random);
      for (int model = 0; model < Math.min(MODELS, free.size()); model++) {
        runs.addAll(job(model, night, free.get(model), speed.of(model, night, free.get(model))));
      }
    }
    return runs;
  }

  /** A node beyond the pool's is an average one. */
  public List<Run> job(int model, int night, int node, double speed) {
    double sickness =
        random.nextDouble() < sickShare ? 0.05 * Math.pow(10, random.nextDouble()) : 0;
    double cost =
        (node < offsets.length ? offsets[node] : 0)
            + JOB_NOISE * random.nextGaussian()
            + sickness
            - Math.log(speed);
    int job = serial++;
    return LOADS.stream()
        .map(
            load -> {
              double slow = Math.exp(cost + POINT_NOISE * random.nextGaussian());
              TestRuns run =
                  TestRuns.run(cluster + job + "-" + load)
                      .cluster(cluster)
                      .model("m" + model)
                      .concurrency(load)
                      .at(
                          TestRuns.DAY_ZERO
                              .plus(Duration.ofDays(night))
                              .plusSeconds(60L * job % 3600 + load / 8))
                      .label("commit", "c" + night)
                      .label("build", "b" + job)
                      .throughput(100 * load / slow)
                      .figure("inter_token_latency.p50", 10 * slow);
              return (labelled ? run.label("node", "n" + node) : run).build();
            })
        .toList();
  }
}
