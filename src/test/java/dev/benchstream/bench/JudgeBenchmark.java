package dev.benchstream.bench;

import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.api.gate.GateRequest;
import dev.benchstream.kafka.Sender;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.server.Drain;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * What one new run costs the judge, and what four calls of the gate cost, by the length of history.
 */
final class JudgeBenchmark {
  private static final int[] HISTORIES = {500, 20_000};
  private static final int ROUNDS = 21;

  private final Bench.Served server;
  private final Sender sender;
  private final Run model;
  private final Random random = new Random(1);

  private JudgeBenchmark(Bench.Served server, Sender sender, Run model) {
    this.server = server;
    this.sender = sender;
    this.model = model;
  }

  static void run(Bench bench) throws Exception {
    try (Bench.Served server = bench.serve();
        Sender sender = new Sender(server.kafka())) {
      new JudgeBenchmark(server, sender, Nights.model(bench, server).withProfile(null)).measure();
    }
  }

  private void measure() throws Exception {
    double[][] judging = new double[HISTORIES.length][ROUNDS];
    for (int i = 0; i < HISTORIES.length; i++) {
      store(i, 0, HISTORIES[i]);
    }
    for (int round = 0; round < ROUNDS; round++) {
      for (int i = 0; i < HISTORIES.length; i++) {
        double before = Drain.metric(server.api(), "benchstream_judging_seconds_sum");
        store(i, HISTORIES[i] + round, HISTORIES[i] + round + 1);
        judging[i][round] = Drain.metric(server.api(), "benchstream_judging_seconds_sum") - before;
      }
    }
    report("judging one new run", Arrays.stream(judging).mapToDouble(Robust::median).toArray());
    report("four gates at once", Bench.medians(ROUNDS, () -> gates(0), () -> gates(1)));
  }

  private static void report(String what, double[] seconds) {
    for (int i = 0; i < HISTORIES.length; i++) {
      Bench.report(what + ", after " + HISTORIES[i] + " runs", seconds[i] * 1e3, "ms");
    }
    Bench.report("  the ratio", seconds[1] / seconds[0], "");
  }

  private Run run(int which, int nth) {
    int later = HISTORIES[which] + ROUNDS + 1 - nth;
    return new Nights(model, 0)
        .run(100 * which, nth, Duration.ofHours(later), 1 + random.nextGaussian() / 100);
  }

  private void store(int which, int from, int until) {
    Nights.send(sender, IntStream.range(from, until).mapToObj(nth -> run(which, nth)).toList());
    Drain.await(server.kafka(), server.api());
  }

  private void gates(int which) {
    GateRequest request =
        new GateRequest(List.of(run(which, HISTORIES[which] + ROUNDS)), null, null);
    Flux.range(0, 4)
        .flatMap(
            call ->
                Mono.fromCallable(() -> server.api().post("/api/v1/gate", request))
                    .subscribeOn(Schedulers.boundedElastic()))
        .blockLast();
  }
}
