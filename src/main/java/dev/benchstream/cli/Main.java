package dev.benchstream.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchstream.cli.command.Terminal;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.text.Text;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.time.Clock;
import java.time.ZoneId;
import org.slf4j.LoggerFactory;

/** The process's entry point. */
public final class Main {
  private Main() {}

  @SuppressWarnings("SystemConsoleNull") // On Java 22 to 24, progress is also drawn into a pipe.
  public static void main(String[] args) {
    Thread early = new Thread(Main::loadServices, "early");
    early.setDaemon(true);
    early.start();
    // Not System.out, which would hide a full disk from checkError.
    PrintWriter out =
        new PrintWriter(
            new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8), true);
    PrintWriter err = new PrintWriter(new OutputStreamWriter(System.err, UTF_8), true);
    Terminal terminal =
        new Terminal(out, err, System.console() != null, System.getenv(), Clock.systemUTC());
    // Explicit, since a broker's or a client's threads would keep the process alive.
    System.exit(Benchstream.execute(terminal, args));
  }

  /**
   * Nearly every command needs these, and finding them opens every jar. A core is idle meanwhile.
   */
  private static void loadServices() {
    Ids.of(Text.format("%s %.1f", ZoneId.systemDefault(), 0.0));
    LoggerFactory.getILoggerFactory();
  }
}
