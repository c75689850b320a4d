package dev.benchstream.cli.judge;

import dev.benchstream.analyze.compare.Report;
import dev.benchstream.cli.LocalRuns;
import dev.benchstream.cli.Subcommand;
import dev.benchstream.cli.Terminal;
import dev.benchstream.schemas.Rejection;
import dev.benchstream.schemas.UserError;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The forms in which {@code compare} and {@code gate} give their answer. */
final class ReportOptions {
  @Option(names = "--json", description = "Print one JSON document.")
  private boolean json;

  @Option(
      names = "--markdown",
      paramLabel = "FILE",
      description = "Also write a comment for a pull request.")
  private @Nullable Path markdown;

  @Option(
      names = "--junit",
      paramLabel = "FILE",
      description = "Also write JUnit XML, with one test for each workload.")
  private @Nullable Path junit;

  @Option(
      names = "--require-all",
      description = "A point of the baseline's sweep that is missing makes the verdict incomplete.")
  private boolean requireAll;

  /** Returns the exit code. The candidate is the last of the inputs. */
  int deliver(Terminal terminal, Report judged, List<LocalRuns> read) {
    LocalRuns candidate = read.get(read.size() - 1);
    Report report = judged.lacking(FailedAttempts.among(judged.missing(), candidate), requireAll);
    List<LocalRuns> inputs = read.stream().map(FailedAttempts::withoutTheirRejections).toList();
    List<Rejection> rejected = inputs.stream().flatMap(input -> input.rejected().stream()).toList();
    if (json) {
      terminal.printJson(Json.tree(report).putPOJO("rejected", rejected));
    } else if (!report.points().isEmpty() || !report.missing().isEmpty()) {
      TextReport.print(terminal.out(), report);
    }
    boolean trouble = false;
    for (LocalRuns input : inputs) {
      trouble |= input.reportTrouble(terminal);
    }
    if (markdown != null) {
      write(markdown, MarkdownReport.of(report, rejected));
    }
    if (junit != null) {
      write(junit, JunitReport.of(report, rejected, requireAll));
    }
    return trouble ? Subcommand.TROUBLE : report.verdict().exitCode();
  }

  private static void write(Path file, String text) {
    try {
      Path folder = file.getParent();
      if (folder != null && !Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      Files.writeString(file, text);
    } catch (IOException e) {
      throw new UserError("cannot write " + file + ": " + Faults.describe(e), e);
    }
  }
}
