package dev.benchstream.cli;

import dev.benchstream.cli.command.Terminal;
import dev.benchstream.cli.serve.ServeOptions;
import dev.benchstream.server.Server;
import java.io.PrintWriter;
import java.io.Writer;
import java.time.Clock;
import java.util.Map;
import picocli.CommandLine;

/**
 * Uses the usual commands once, so that the launcher can have the JVM archive their classes. It
 * takes a folder of results and a scratch folder.
 */
final class Rehearsal {
  private Rehearsal() {}

  public static void main(String[] args) {
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    Terminal terminal = new Terminal(nowhere, nowhere, false, Map.of(), Clock.systemUTC());
    Benchstream.execute(terminal, "check", args[0]);
    Benchstream.execute(terminal, "check", args[0], "--json");
    ServeOptions options = new ServeOptions();
    new CommandLine(options).parseArgs("--data", args[1], "--port", "0", "--kafka-port", "0");
    try (Server server = Server.start(options.settings(terminal))) {
      Benchstream.execute(
          terminal,
          "publish",
          args[0],
          "--cluster",
          "rehearsal",
          "--kafka",
          server.kafka().bootstrap());
      Benchstream.execute(terminal, "runs", "--server", server.url().toString());
    } finally {
      // A broker that failed to start leaves threads behind.
      System.exit(0);
    }
  }
}
