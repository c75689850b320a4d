package dev.benchstream.dashboard;

import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.server.TestServer;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** A server and a browser that the tests of one class share, each with its own cluster. */
@Tag("external")
abstract class ViewFixture {
  @TempDir static Path folder;
  static Browser browser;
  static TestServer server;

  @BeforeAll
  static void start() {
    server = TestServer.start(folder);
    browser = new Browser();
  }

  @AfterAll
  static void stop() {
    browser.close();
    server.close();
  }

  @BeforeEach
  void startAfresh() {
    browser.leave();
    browser.setWidth(1400);
  }

  static void open(String view) {
    browser.open(server.url(), view);
  }

  static List<Run> days(int count, IntFunction<TestRuns> day) {
    return IntStream.range(0, count).mapToObj(each -> day.apply(each).build()).toList();
  }

  static TestRuns point(String model, int day, int load, double speed) {
    return TestRuns.run(model + day + "-" + load)
        .model(model)
        .cluster(model)
        .day(day)
        .concurrency(load)
        .label("gpus", "1")
        .label("commit", "c" + day)
        .throughput(100 * load * speed)
        .figure("output_token_throughput_per_user", speed * (200 - load))
        .figure("time_to_first_token.p95", 1000 / speed);
  }
}
