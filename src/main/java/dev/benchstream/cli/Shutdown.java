package dev.benchstream.cli;

import java.util.concurrent.CountDownLatch;

/** How a command that serves comes to its end. */
final class Shutdown {
  private Shutdown() {}

  /** On SIGTERM or Ctrl-C, runs the action and exits with 0: being told to stop is no failure. */
  static void onSignal(Runnable action) {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  boolean signalled =
                      Thread.getAllStackTraces().keySet().stream()
                          .anyMatch(
                              thread -> thread.getName().matches("SIG(TERM|INT|HUP) handler"));
                  action.run();
                  if (signalled) {
                    Runtime.getRuntime().halt(0);
                  }
                },
                "benchstream-shutdown"));
  }

  /** Blocks until the process ends. */
  static int await() throws InterruptedException {
    new CountDownLatch(1).await();
    return 0;
  }
}
