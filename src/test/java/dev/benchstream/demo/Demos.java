package dev.benchstream.demo;

import dev.benchstream.cli.command.Terminal;
import dev.benchstream.cli.serve.ServeOptions;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;

/** Starts demos in this JVM. */
public final class Demos {
  private Demos() {}

  /** Flags are those of {@code serve}, and must say which broker to use. */
  public static Demo start(Path data, List<String> flags) {
    ServeOptions options = new ServeOptions();
    new CommandLine(options)
        .parseArgs(
            Stream.concat(Stream.of("--data", data.toString(), "--port", "0"), flags.stream())
                .toArray(String[]::new));
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    return new Demo(
        options.settings(new Terminal(nowhere, nowhere, false, Map.of(), Clock.systemUTC())));
  }

  /** What it prints. */
  public static String play(Demo demo) throws IOException, InterruptedException {
    StringWriter out = new StringWriter();
    try (Scratch scratch = Scratch.create()) {
      demo.play(new PrintWriter(out), scratch.path());
    }
    return out.toString();
  }
}
