package dev.benchstream.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.alert.StubReceiver;
import dev.benchstream.chaos.Child;
import dev.benchstream.cli.Cli;
import dev.benchstream.cli.Main;
import dev.benchstream.client.ApiClient;
import dev.benchstream.kafka.KafkaSettings;
import dev.benchstream.server.Drain;
import dev.benchstream.server.RunFiles;
import dev.benchstream.server.Subscriber;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.blockhound.BlockHound;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** BlockHound changes its whole JVM, so the server runs in one of its own. */
class NothingBlocksTest {
  private static final String BLOCKED = "BLOCKED ";

  /**
   * Runs the program, and prints each call that blocks an event loop, a timer or a parsing thread.
   */
  public static final class Watched {
    public static void main(String[] args) {
      BlockHound.install(
          hound ->
              hound
                  // Cancelling a timer takes its queue's lock for a moment, as setting one does.
                  .allowBlockingCallsInside(
                      "java.util.concurrent.ScheduledThreadPoolExecutor$DelayedWorkQueue", "remove")
                  .blockingMethodCallback(
                      method ->
                          new Error(BLOCKED + Thread.currentThread().getName() + " " + method)
                              .printStackTrace()));
      // Shows that the watch works.
      Mono.fromRunnable(() -> LockSupport.parkNanos(1))
          .subscribeOn(Schedulers.newSingle("control", true))
          .block();
      Main.main(args);
    }
  }

  @Test
  void fromAnUploadToItsAlertNoThreadBlocksThatMustNot(@TempDir Path folder) throws IOException {
    int port = Child.freePort();
    int kafkaPort = Child.freePort();
    ApiClient api = new ApiClient(URI.create("http://127.0.0.1:" + port), null, null);
    try (StubReceiver hook = new StubReceiver()) {
      List<Object> command =
          new ArrayList<>(
              Child.java(
                  Watched.class,
                  "serve",
                  "--data",
                  folder.resolve("data"),
                  "--port",
                  port,
                  "--kafka-port",
                  kafkaPort,
                  "--webhook",
                  hook.uri("/")));
      command.add(1, "-XX:+AllowRedefinitionToAddDeleteMethods");
      try (Child server = new Child(folder.resolve("log"), command).startServing(api);
          Subscriber stream = new Subscriber(api.server(), "", "")) {
        Path runs = RunFiles.writeStepDown(folder.resolve("runs"), 100);

        assertThat(Cli.run("publish", runs, "--cluster", "east", "--server", api.server()).exit())
            .isZero();
        stream.await("incident", 1);
        Drain.await(new KafkaSettings("127.0.0.1:" + kafkaPort), api);

        assertThat(hook.accepted()).isNotEmpty();
        assertThat(server.output().lines().filter(line -> line.contains(BLOCKED)))
            .as(server.output())
            .singleElement()
            .asString()
            .contains("control");
      }
    }
  }
}
