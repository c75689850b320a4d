package dev.benchstream.cli.waiver;

import dev.benchstream.api.decision.WaiverFile;
import dev.benchstream.cli.command.Subcommand;
import dev.benchstream.cli.command.Terminal;
import dev.benchstream.schemas.text.Durations;
import dev.benchstream.schemas.text.Times;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.schemas.text.YamlFile;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code benchstream waivers convert}. */
@Command(
    name = "convert",
    description =
        "Print a skip list, such as TensorRT-LLM's waives.txt, as a file of waivers on the label test.")
final class ConvertCommand implements Subcommand {
  @Parameters(
      paramLabel = "FILE",
      description = "Lines of a test's name, SKIP, and a bug's link in brackets.")
  private Path file;

  @Option(
      names = "--bound",
      paramLabel = "PERCENT",
      description = "A larger loss still fails. Default: ${DEFAULT-VALUE}")
  private String bound = "10";

  @Option(
      names = "--expires",
      paramLabel = "WHEN",
      description = "A date, or a duration from today. Default: ${DEFAULT-VALUE}")
  private String expires = "30d";

  @Option(
      names = "--ticket",
      paramLabel = "TEXT",
      description = "For the lines that name no bug, which are otherwise left out.")
  private @Nullable String ticket;

  @Override
  public int run(Terminal terminal) throws IOException {
    WaiverFile.Bound percent = WaiverFile.Bound.parse(bound);
    String until =
        expires.matches("\\d+\\s*[a-z]+")
            ? LocalDate.ofInstant(
                    terminal.clock().instant().plus(Durations.parse(expires)), ZoneOffset.UTC)
                .toString()
            : expires;
    if (!Times.parse("--expires", until).isAfter(terminal.clock().instant())) {
      throw new UserError("--expires must be after today");
    }
    List<WaiverFile.Entry> waivers = new ArrayList<>();
    for (SkipList.Skip skip : SkipList.read(file)) {
      String bug = skip.bug() != null ? skip.bug() : ticket;
      if (bug == null) {
        terminal.warn(
            file + ":" + skip.line() + ": left out, as it names no bug; --ticket gives it one");
      } else {
        String said =
            skip.reason().isEmpty() || skip.reason().equals(bug) ? "" : ": " + skip.reason();
        waivers.add(
            new WaiverFile.Entry(skip.scope(), null, percent, bug, until, "was skipped" + said));
      }
    }
    if (waivers.isEmpty()) {
      throw new UserError(file + " skips no test for a bug");
    }
    terminal.out().print(YamlFile.write(new WaiverFile(null, waivers)));
    return 0;
  }
}
