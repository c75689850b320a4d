package dev.benchstream.cli.serve;

import dev.benchstream.cli.command.Subcommand;
import dev.benchstream.cli.command.Terminal;
import dev.benchstream.demo.Demo;
import dev.benchstream.demo.Scratch;
import dev.benchstream.server.ServerSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code benchstream demo}. */
@Command(
    description =
        "Serve sample data: push a made-up history through Kafka, show its alert, have a worker find the commit, and keep one run arriving."
            + " Without --data nothing is kept, and a usual port that is busy gives way to a free one.",
    sortOptions = false)
public final class DemoCommand implements Subcommand {
  @Mixin private ServeOptions options;
  @Spec private CommandSpec spec;

  private @Nullable Demo demo;
  private volatile boolean stopping;

  @Override
  public int run(Terminal terminal) throws IOException, InterruptedException {
    Scratch scratch = Scratch.create();
    Shutdown.onSignal(() -> stop(scratch));
    Demo started = start(terminal, scratch);
    try {
      started.play(terminal.out(), scratch.path().resolve("results"));
    } catch (IOException | RuntimeException e) {
      // Ctrl-C takes the broker and the folder away in the midst of publishing; that is no fault.
      if (stopping) {
        return 0;
      }
      throw e;
    }
    terminal
        .out()
        .println(
            "\nThe dashboard is at "
                + started.server().url()
                + ", with "
                + started.server().kafka()
                + ".");
    terminal
        .out()
        .println("All of it is sample data, and one run is arriving live. Ctrl-C ends the demo.");
    terminal.out().flush();
    return Shutdown.await();
  }

  // Synchronized with stop: the folder must not go while the broker is starting in it.
  private synchronized Demo start(Terminal terminal, Scratch scratch) {
    if (options.data == null) {
      options.data = scratch.path().resolve("data");
    }
    if (!spec.commandLine().getParseResult().hasMatchedOption("--port")) {
      options.port = orAnyFree(options.port);
    }
    if (options.kafkaPort == null && !options.kafka.isGiven()) {
      options.kafkaPort = orAnyFree(ServeOptions.USUAL_KAFKA_PORT);
    }
    ServerSettings settings = options.settings(terminal);
    terminal.out().println("Starting Kafka and the pipeline...");
    terminal.out().flush();
    demo = new Demo(settings);
    return demo;
  }

  private synchronized void stop(Scratch scratch) {
    stopping = true;
    try (scratch) {
      if (demo != null) {
        demo.close();
      }
    }
  }

  static int orAnyFree(int port) {
    try {
      new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close();
      return port;
    } catch (IOException busy) {
      return 0;
    }
  }
}
