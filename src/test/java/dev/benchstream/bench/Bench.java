package dev.benchstream.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.awaitility.pollinterval.IterativePollInterval.iterative;

import dev.benchstream.chaos.Child;
import dev.benchstream.client.ApiClient;
import dev.benchstream.kafka.KafkaSettings;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.server.Drain;
import dev.benchstream.server.RunFiles;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** What the benchmarks share: input files, the launcher in a 512 MB heap, and a stopwatch. */
final class Bench {
  static final int REQUESTS = 200_000;
  static final int REAL_REQUESTS = 150_000;
  static final int ROUNDS = 5;
  static final Path ROOT = Path.of(System.getProperty("project.root"));

  private final Path work = ROOT.resolve("src/target/bench");

  interface Work {
    void run() throws Exception;
  }

  /** {@code serve} as a process on an empty folder, which is deleted afterwards. */
  record Served(Child process, ApiClient api, KafkaSettings kafka, Path data)
      implements AutoCloseable {
    void stop() throws IOException {
      process.signal("TERM");
      process.awaitExit();
    }

    void start() throws IOException {
      process.startServing(api);
      drain();
    }

    /**
     * Returns once it has nothing left to do. Its metrics are costly, so they are asked for less
     * and less often.
     */
    void drain() {
      await()
          .atMost(Duration.ofHours(1))
          .pollInterval(
              iterative(
                  gap -> Collections.min(List.of(gap.plusMillis(20), Duration.ofSeconds(1))),
                  Duration.ZERO))
          .ignoreExceptions()
          .until(
              () ->
                  Drain.metric(api, "benchstream_lag_records|benchstream_judge_backlog_series")
                      == 0);
      Drain.await(kafka, api);
    }

    @Override
    public void close() throws IOException {
      process.kill();
      delete(data);
    }
  }

  /** A run of 150 tokens a request, about 2 kB each; kept between runs of the benchmark. */
  Path run(int requests) throws IOException {
    Path folder = work.resolve("run-" + requests);
    return Files.exists(folder.resolve(RunFiles.SUMMARY))
        ? folder
        : new RunFiles(1, TestRuns.DAY_ZERO, requests, 150, 64, 1, 0).write(folder);
  }

  /** A run of lines that aiperf wrote, with no summary; kept likewise. */
  Path realRun(int requests) throws IOException {
    Path folder = Files.createDirectories(work.resolve("real-" + requests));
    if (!Files.exists(folder.resolve(RunFiles.RECORDS))) {
      Path partial = work.resolve("real.partial");
      RealLines.write(partial, requests);
      Files.move(partial, folder.resolve(RunFiles.RECORDS));
    }
    return folder;
  }

  Path emptyFolder(String name) throws IOException {
    delete(work.resolve(name));
    return Files.createDirectories(work.resolve(name));
  }

  Child command(Object... args) throws IOException {
    String options = "JAVA_OPTS=-Xmx512m " + System.getenv().getOrDefault("JAVA_OPTS", "");
    return new Child(
        Files.createDirectories(work).resolve(args[0] + ".log"),
        Stream.concat(Stream.of("env", options, ROOT.resolve("benchstream")), Stream.of(args))
            .toList());
  }

  void succeed(Object... args) throws IOException {
    Child child = command(args).start();
    assertThat(child.awaitExit()).as(List.of(args) + " failed; see " + work).isZero();
  }

  Served serve() throws IOException {
    int kafkaPort = Child.freePort();
    Served served = start("data", "127.0.0.1:" + kafkaPort, "--kafka-port=" + kafkaPort);
    served.drain();
    return served;
  }

  /** On a broker that is running, beside the other servers that use it. */
  Served serve(String name, String broker, Served... others) throws IOException {
    Served served = start(name, broker, "--kafka=" + broker);
    Drain.await(
        served.kafka(),
        Stream.concat(Stream.of(served), Stream.of(others))
            .map(Served::api)
            .toArray(ApiClient[]::new));
    return served;
  }

  private Served start(String name, String broker, String flag) throws IOException {
    int port = Child.freePort();
    Path data = emptyFolder(name);
    ApiClient api = new ApiClient(URI.create("http://127.0.0.1:" + port), null, null);
    return new Served(
        command("serve", "--data", data, "--port", port, flag).startServing(api),
        api,
        new KafkaSettings(broker),
        data);
  }

  static double seconds(Work work) throws Exception {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e9;
  }

  /** The median time of each, taking turns so that all meet the same machine. */
  static double[] medians(int rounds, Work... works) throws Exception {
    double[][] times = new double[works.length][rounds];
    for (int round = 0; round < rounds; round++) {
      for (int i = 0; i < works.length; i++) {
        times[i][round] = seconds(works[i]);
      }
    }
    return Stream.of(times)
        .mapToDouble(each -> DoubleStream.of(each).sorted().toArray()[rounds / 2])
        .toArray();
  }

  static void report(String what, double value, String unit) {
    System.out.println(Text.format("  %-62s %8.2f %s", what, value, unit));
  }

  static void compare(
      String what, String one, double first, String other, double second, String unit) {
    System.out.println(
        Text.format(
            "  %-50s %s %.2f %s, %s %.2f %s: %.2f x",
            what, one, first, unit, other, second, unit, second / first));
  }

  private static void delete(Path folder) throws IOException {
    if (Files.exists(folder)) {
      PathUtils.deleteDirectory(folder);
    }
  }
}
