package dev.benchstream.cli.judge;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.analyze.compare.ComparisonReport;
import dev.benchstream.cli.command.LocalRuns;
import dev.benchstream.cli.command.OutputFile;
import dev.benchstream.cli.command.Subcommand;
import dev.benchstream.cli.command.Terminal;
import dev.benchstream.report.ComparisonDocuments;
import dev.benchstream.report.Document;
import dev.benchstream.report.FailedAttempts;
import dev.benchstream.report.JunitReport;
import dev.benchstream.report.SignOff;
import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.text.Json;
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
      description = "Also write a comment for a pull request; for stored runs, a sign-off.")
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
  int deliver(
      Terminal terminal,
      ComparisonReport judged,
      ComparisonReport.IfMissing usually,
      List<LocalRuns> read) {
    ComparisonReport.IfMissing ifMissing =
        requireAll ? ComparisonReport.IfMissing.INCOMPLETE : usually;
    LocalRuns candidate = read.get(read.size() - 1);
    ComparisonReport report =
        judged.lacking(
            FailedAttempts.among(judged.missing(), candidate.runs(), candidate.attempts()),
            ifMissing);
    List<LocalRuns> inputs =
        read.stream()
            .map(
                input ->
                    new LocalRuns(
                        input.entries(),
                        FailedAttempts.withoutTheirRejections(
                            input.rejected(), input.runs(), input.attempts()),
                        input.skipped(),
                        input.attempts()))
            .toList();
    List<Rejection> rejected = inputs.stream().flatMap(input -> input.rejected().stream()).toList();
    if (json) {
      terminal.printJson(Json.tree(report).putPOJO("rejected", rejected));
    } else if (!report.points().isEmpty() || !report.missing().isEmpty()) {
      terminal.print(ComparisonDocuments.forLog(report));
    }
    boolean trouble = false;
    for (LocalRuns input : inputs) {
      trouble |= input.reportTrouble(terminal);
    }
    if (markdown != null) {
      OutputFile.write(markdown, ComparisonDocuments.forPullRequest(report, rejected).markdown());
    }
    if (junit != null) {
      OutputFile.write(junit, JunitReport.of(report, rejected, ifMissing));
    }
    report.mislabelled().forEach(terminal::warn);
    return trouble ? Subcommand.TROUBLE : report.exitCode();
  }

  /** The same for a server's comparison of its stored runs. */
  int deliver(Terminal terminal, JsonNode answer, ComparisonReport.IfMissing usually) {
    ComparisonReport.IfMissing ifMissing =
        requireAll ? ComparisonReport.IfMissing.INCOMPLETE : usually;
    ComparisonReport judged = Json.MAPPER.convertValue(answer, ComparisonReport.class);
    ComparisonReport report = judged.lacking(judged.missing(), ifMissing);
    Document signOff = SignOff.of(report, answer);
    if (json) {
      terminal.printJson(Json.tree(answer).put("verdict", report.verdict().word()));
    } else {
      terminal.print(signOff);
    }
    if (markdown != null) {
      OutputFile.write(markdown, signOff.markdown());
    }
    if (junit != null) {
      OutputFile.write(junit, JunitReport.of(report, List.of(), ifMissing));
    }
    return report.verdict().exitCode();
  }
}
