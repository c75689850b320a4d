package dev.benchstream.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.benchstream.chaos.Child;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.server.RunFiles;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;

/**
 * From a line appended to a file that {@code publish --follow} watches, to the first window that
 * counts it at each subscriber. The writer and the subscribers share the cores with the product.
 */
final class LiveBenchmark {
  private static final int RUNS = 50;
  private static final int SUBSCRIBERS = 200;
  private static final int TICKS_PER_SECOND = 20;
  private static final int LINES_PER_TICK = 5;
  private static final int WARM_UP_TICKS = 30 * TICKS_PER_SECOND;
  private static final int TICKS = WARM_UP_TICKS + 40 * TICKS_PER_SECOND;
  private static final Pattern WINDOW = Pattern.compile("\"model\":\"m(\\d+)\".*?\"ok\":(\\d+)");

  /** When each tick was due, so that a writer that falls behind counts against the result. */
  private final AtomicLongArray due = new AtomicLongArray(TICKS);

  private final Histogram millis = new ConcurrentHistogram(600_000, 3);

  private LiveBenchmark() {}

  static void run(Bench bench) throws Exception {
    LiveBenchmark live = new LiveBenchmark();
    Path folder = bench.emptyFolder("live");
    long expected = (long) (TICKS - WARM_UP_TICKS) * RUNS * SUBSCRIBERS;
    try (Bench.Served server = bench.serve();
        Child follower =
            bench
                .command(
                    "publish",
                    "--follow",
                    folder,
                    "--cluster",
                    "live",
                    "--kafka",
                    server.kafka().bootstrap())
                .start()) {
      for (int i = 0; i < SUBSCRIBERS; i++) {
        Thread subscriber = new Thread(() -> live.subscribe(server.api().server()));
        subscriber.setDaemon(true);
        subscriber.start();
      }
      live.append(bench.run(Bench.REQUESTS).resolve(RunFiles.RECORDS), folder);
      await()
          .atMost(Duration.ofMinutes(2))
          .failFast(() -> !follower.isAlive())
          .until(() -> live.millis.getTotalCount() == expected);
    }
    Bench.report("appended to window, p50", live.millis.getValueAtPercentile(50) / 1e3, "s");
    Bench.report("appended to window, p99", live.millis.getValueAtPercentile(99) / 1e3, "s");
    Bench.report("appended to window, most", live.millis.getMaxValue() / 1e3, "s");
  }

  private void append(Path source, Path folder) throws IOException, InterruptedException {
    List<OutputStream> files = new ArrayList<>();
    for (int run = 0; run < RUNS; run++) {
      files.add(
          Files.newOutputStream(
              Files.createDirectories(folder.resolve("m" + run + "-openai-chat-concurrency64"))
                  .resolve(RunFiles.RECORDS)));
    }
    long start = System.nanoTime();
    try (BufferedReader lines = Files.newBufferedReader(source)) {
      for (int tick = 0; tick < TICKS; tick++) {
        String chunk =
            lines.lines().limit(LINES_PER_TICK).collect(Collectors.joining("\n", "", "\n"));
        due.set(tick, start + tick * 1_000_000_000L / TICKS_PER_SECOND);
        TimeUnit.NANOSECONDS.sleep(due.get(tick) - System.nanoTime());
        for (int run = 0; run < RUNS; run++) {
          files
              .get(run)
              .write(
                  chunk
                      .replace("\"x_request_id\":\"", "\"x_request_id\":\"" + run + "-")
                      .getBytes(UTF_8));
        }
      }
    }
    for (OutputStream file : files) {
      file.close();
    }
  }

  // A bare socket and a pattern: 200 clients that parsed all their JSON would starve the server.
  private void subscribe(URI server) {
    int[] ticksSeen = new int[RUNS];
    try (Socket socket = new Socket(server.getHost(), server.getPort())) {
      socket
          .getOutputStream()
          .write("GET /api/v1/events HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(UTF_8));
      BufferedReader lines =
          new BufferedReader(
              new InputStreamReader(socket.getInputStream(), StandardCharsets.ISO_8859_1), 1 << 16);
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        Matcher window = line.startsWith("data: {\"run\"") ? WINDOW.matcher(line) : null;
        if (window != null && window.find()) {
          int run = Integer.parseInt(window.group(1));
          for (;
              ticksSeen[run] < Integer.parseInt(window.group(2)) / LINES_PER_TICK;
              ticksSeen[run]++) {
            if (ticksSeen[run] >= WARM_UP_TICKS) {
              millis.recordValue((System.nanoTime() - due.get(ticksSeen[run])) / 1_000_000);
            }
          }
        }
      }
    } catch (IOException e) {
      System.out.println("  a subscriber was cut off: " + Faults.describe(e));
    }
  }
}
