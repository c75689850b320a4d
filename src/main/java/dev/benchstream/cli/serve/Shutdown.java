package dev.benchstream.cli.serve;

import dev.benchstream.live.Signals;
import java.util.concurrent.CountDownLatch;

/** How a command that serves comes to its end. */
final class Shutdown {
  private Shutdown() {}

  /**
   * Runs the action as the process ends. A signal ends it with 0: being told to stop is no failure.
   */
  static void onSignal(Runnable action) {
    Runtime.getRuntime().addShutdownHook(new Thread(action, "benchstream-shutdown"));
    Signals unused = new Signals(name -> System.exit(0));
  }

  /** Blocks until the process ends. */
  static int await() throws InterruptedException {
    new CountDownLatch(1).await();
    return 0;
  }
}
