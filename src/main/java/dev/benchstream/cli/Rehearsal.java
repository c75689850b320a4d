package dev.benchstream.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchstream.cli.command.Terminal;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.file.PathUtils;

/**
 * Uses the usual commands once, during the build, while the JVM lists the classes that they load.
 * The launcher makes its class-data archives from those lists. It takes a folder of results, and
 * the file for the server's list.
 */
final class Rehearsal {
  private static final Pattern ADDRESSES = Pattern.compile("is at (\\S+), with Kafka at (\\S+)");

  private Rehearsal() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    String results = args[0];
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    Terminal terminal = new Terminal(nowhere, nowhere, false, Map.of(), Clock.systemUTC());
    Benchstream.execute(terminal, "check", results);
    Benchstream.execute(terminal, "check", results, "--json");
    Benchstream.execute(terminal, "compare", results + "/baseline", results + "/baseline");
    Path data = Files.createTempDirectory("benchstream-rehearsal");
    Process server = serve(data, args[1]);
    try {
      Matcher at = ADDRESSES.matcher(String.valueOf(server.inputReader(UTF_8).readLine()));
      if (at.find()) {
        Benchstream.execute(terminal, "publish", results, "--cluster=a", "--kafka", at.group(2));
        Benchstream.execute(terminal, "publish", results, "--cluster=b", "--server", at.group(1));
        Benchstream.execute(terminal, "gate", results, "--cluster=a", "--server", at.group(1));
        Benchstream.execute(terminal, "runs", "--server", at.group(1));
      }
    } finally {
      server.destroy();
      server.waitFor();
      PathUtils.deleteDirectory(data);
    }
    System.exit(0);
  }

  /**
   * Apart, since a broker's classes would make every short command's archive three times as large.
   */
  private static Process serve(Path data, String classList) throws IOException {
    ProcessBuilder server =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:DumpLoadedClassList=" + classList,
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName(),
            "serve",
            "--data=" + data,
            "--port=0",
            "--kafka-port=0");
    // The builder's own settings could name a real Kafka.
    server.environment().keySet().removeIf(name -> name.startsWith("BENCHSTREAM_"));
    return server.redirectError(ProcessBuilder.Redirect.DISCARD).start();
  }
}
