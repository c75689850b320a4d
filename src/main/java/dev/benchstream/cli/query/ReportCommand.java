package dev.benchstream.cli.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.analyze.problem.ProblemReport;
import dev.benchstream.api.report.PeriodReport;
import dev.benchstream.cli.command.OutputFile;
import dev.benchstream.cli.command.ServerOptions;
import dev.benchstream.cli.command.Subcommand;
import dev.benchstream.cli.command.Terminal;
import dev.benchstream.client.ApiClient;
import dev.benchstream.report.Cells;
import dev.benchstream.report.Document;
import dev.benchstream.schemas.problem.Problem;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.Times;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code benchstream report}. */
@Command(description = "Write up the week: problems, gains, waivers, and tests that need care.")
public final class ReportCommand implements Subcommand {
  private static final DateTimeFormatter MINUTES =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.ROOT).withZone(ZoneOffset.UTC);

  @Mixin private ServerOptions server;

  @Option(
      names = "--since",
      paramLabel = "WHEN",
      description = "A date, a time, or how long ago. Default: 7d")
  private @Nullable String since;

  @Option(names = "--cluster", paramLabel = "NAME", description = "Only this cluster.")
  private @Nullable String cluster;

  @Option(names = "--model", paramLabel = "NAME", description = "Only this model.")
  private @Nullable String model;

  @Mixin private OwnerOptions whose;

  @Option(names = "--markdown", paramLabel = "FILE", description = "Also write it as Markdown.")
  private @Nullable Path markdown;

  @Option(names = "--json", description = "Print the API's answer.")
  private boolean json;

  @Override
  public int run(Terminal terminal) {
    ApiClient client = server.client(terminal);
    String path =
        ApiClient.path(
            "/api/v1/report",
            "since",
            Times.orAgo("--since", since, terminal.clock()),
            "team",
            whose.team,
            "assignee",
            whose.assignee,
            "ticket",
            whose.ticket,
            "cluster",
            cluster,
            "model",
            model);
    JsonNode answer = client.patiently(() -> client.get(path));
    Document document = document(QueryCommand.as(PeriodReport.class, answer));
    if (json) {
      terminal.printJson(answer);
    } else {
      terminal.print(document);
    }
    if (markdown != null) {
      OutputFile.write(markdown, document.markdown());
    }
    return 0;
  }

  private Document document(PeriodReport review) {
    Document document =
        new Document(review.links())
            .title(
                "Benchmarks"
                    + (model == null ? "" : " of " + model)
                    + (cluster == null ? "" : " on " + cluster)
                    + (whose.team == null || whose.team.isEmpty() ? "" : " for " + whose.team)
                    + " from "
                    + time(review.since())
                    + " to "
                    + time(review.until())
                    + " UTC");
    document.paragraph(
        Text.format(
            "%s in %d series. Problems: %d opened, %d closed, %d still open.",
            Text.count(review.runs(), "run"),
            review.series(),
            review.opened().total(),
            review.closed().total(),
            review.stillOpen().total()));
    List<String> problem =
        List.of(
            "Problem", "State", "Opened", "Range", "Team", "Assignee", "Ticket", "Where", "Worst");
    section(document, "Opened", review.opened(), problem, line -> row(line, line.opened()));
    section(
        document,
        "Closed",
        review.closed(),
        List.of(
            "Problem", "State", "Closed", "Range", "Team", "Assignee", "Ticket", "Where", "Worst"),
        line -> row(line, line.closed()));
    section(
        document,
        "Still open from before",
        openFromBefore(review),
        problem,
        line -> row(line, line.opened()));
    section(
        document,
        "Confirmed gains",
        review.gains(),
        List.of("Where", "Confirmed", "At commit", "Largest"),
        line ->
            List.of(
                line.scope(),
                time(line.time()),
                Objects.requireNonNullElse(line.commit(), "-"),
                line.what()));
    section(
        document,
        "Waivers about to expire",
        review.waivers(),
        List.of("Ticket", "Expires", ">Bound", "Decision", "Author", "Reason"),
        line ->
            List.of(
                line.ticket(),
                time(line.expires()) + (line.expires().isAfter(review.until()) ? "" : " (expired)"),
                Text.percent(line.boundPercent()),
                line.decisions().get(0)
                    + (line.decisions().size() == 1
                        ? ""
                        : " and " + (line.decisions().size() - 1) + " more"),
                line.author(),
                line.reason()));
    section(
        document,
        "Silent tests",
        review.silent(),
        List.of("Where", "Last run", "What"),
        line -> List.of(line.scope(), time(line.time()), line.what()));
    section(
        document,
        "Noisy tests",
        review.noisy(),
        List.of("Where", "Worst"),
        line -> List.of(line.scope(), line.what()));
    section(
        document,
        "Unsound tests",
        review.unsound(),
        List.of("Where", "Latest", "Run", "What"),
        line ->
            List.of(
                line.scope(),
                time(line.time()),
                Objects.requireNonNullElse(line.run(), "-"),
                line.what()));
    if (review.costs().total() > 0) {
      section(
          document,
          "Cost per million output tokens",
          review.costs(),
          List.of("Cheapest point that meets the SLOs", "Cluster", ">Before", ">Now", ">Change"),
          line ->
              Stream.concat(
                      Stream.of(line.series().name(), line.series().cluster()),
                      Cells.of(line.cost()).stream())
                  .toList());
    }
    return document;
  }

  private static PeriodReport.Section<PeriodReport.ProblemLine> openFromBefore(
      PeriodReport review) {
    PeriodReport.Section<PeriodReport.ProblemLine> open = review.stillOpen();
    List<PeriodReport.ProblemLine> older =
        open.items().stream().filter(line -> !review.opened().items().contains(line)).toList();
    return new PeriodReport.Section<>(open.total() - open.items().size() + older.size(), older);
  }

  private static <T> void section(
      Document document,
      String title,
      PeriodReport.Section<T> section,
      List<String> headings,
      Function<T, List<String>> row) {
    document.table(
        title + " (" + section.total() + ")", headings, section.items().stream().map(row).toList());
    if (section.total() == 0) {
      document.paragraph(title + ": none.");
    } else if (section.total() > section.items().size()) {
      document.paragraph(
          "And "
              + (section.total() - section.items().size())
              + " more; --cluster and --model narrow the report.");
    }
  }

  private static List<String> row(PeriodReport.ProblemLine line, @Nullable Instant when) {
    Problem problem = line.problem();
    return List.of(
        problem.id(),
        Explanations.state(problem),
        time(when),
        ProblemReport.rangeOf(problem.lastGood(), problem.firstBad()),
        Objects.requireNonNullElse(line.ownership().teamNames(), "-"),
        Objects.requireNonNullElse(line.ownership().assignee(), "-"),
        Objects.requireNonNullElse(line.ownership().ticket(), "-"),
        line.scope(),
        problem.summary() + (line.cost() == null ? "" : "; cost: " + line.cost().summary()));
  }

  private static String time(@Nullable Instant time) {
    return time == null ? "-" : MINUTES.format(time);
  }
}
