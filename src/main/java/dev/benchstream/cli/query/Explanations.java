package dev.benchstream.cli.query;

import static dev.benchstream.cli.query.QueryCommand.as;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.analyze.clue.Symptoms;
import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.analyze.link.Link;
import dev.benchstream.analyze.policy.CustomFigures;
import dev.benchstream.analyze.problem.Diagnosis;
import dev.benchstream.analyze.problem.ProblemReport;
import dev.benchstream.report.Table;
import dev.benchstream.schemas.problem.BisectResult;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.problem.Problem;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Series;
import dev.benchstream.schemas.verdict.SeriesStatus;
import dev.benchstream.schemas.verdict.Verdict;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The API's detailed answers, as text. */
final class Explanations {
  private final PrintWriter out;

  Explanations(PrintWriter out) {
    this.out = out;
  }

  void problem(JsonNode answer) {
    Problem problem = as(Problem.class, answer);
    Diagnosis diagnosis = as(Diagnosis.class, answer);
    line("Problem", problem.id() + ", " + state(problem));
    line("Where", diagnosis.scope());
    line("Worst", problem.summary());
    line("Range", ProblemReport.rangeOf(problem.lastGood(), problem.firstBad()));
    line("In common", pairs(diagnosis.common()));
    diagnosis.changes().forEach(change -> line("Changed", change.toString()));
    line(
        "Unmoved",
        Objects.requireNonNullElse(diagnosis.spared(), "nothing else ran it and passed"));
    line("Cause", diagnosis.pointer());
    line("Rerun", Objects.requireNonNullElse(diagnosis.rerun(), ""));
    leads(answer);
    for (JsonNode node : answer.path("bisections")) {
      BisectResult result = as(BisectResult.class, node);
      line(
          "Bisected",
          result.finding() + ", by " + result.author() + " in " + Text.count(result.runs(), "run"));
    }
    if (answer.hasNonNull("bisect") && answer.path("bisections").isEmpty()) {
      line("Next", "benchstream bisect --problem " + problem.id() + " --git DIR -- COMMAND");
    }
    answer.path("waivers").forEach(waiver -> line("Waived by", waiver.asText()));
    for (JsonNode node : answer.path("regroupings")) {
      decisionLine(node, node.path("kind").asText());
    }
    Table table = new Table("INCIDENT", "STATE", "CLUSTER", "SERIES", "NODE", "WHAT");
    for (JsonNode node : answer.path("members")) {
      Loss loss = as(Loss.class, node);
      table.row(
          loss.incident(),
          loss.state(),
          loss.series().cluster(),
          loss.series().name(),
          loss.firstBad().node(),
          Wording.describe(loss));
    }
    section(table, true);
  }

  static String state(Problem problem) {
    return problem.state().word()
        + (problem.mergedInto() == null ? "" : " into " + problem.mergedInto())
        + (problem.oneOff() ? ", a one-off" : "")
        + (problem.waived() ? ", waived" : "");
  }

  void incident(JsonNode answer) {
    Incident incident = as(Incident.class, answer);
    line("Incident", incident.id() + ", " + state(incident));
    line(
        "Series",
        incident.seriesName() + " on " + incident.cluster() + " (" + incident.series() + ")");
    answer.path("problems").forEach(problem -> line("Problem", problem.asText()));
    line("What", incident.summary());
    line("Shape", incident.shape().word());
    runLine("Last good", incident.lastGood());
    runLine("First bad", incident.firstBad());
    runLine("Confirmed", incident.confirmedBy());
    runLine("Good again", incident.closedBy());
    incident.changes().forEach(change -> line("Changed", change.toString()));
    leads(answer);
    answer
        .path("moved_with")
        .valueStream()
        .map(node -> as(Incident.class, node))
        .forEach(
            other ->
                line(
                    "Moved too",
                    other.seriesName() + " on " + other.cluster() + " (" + other.id() + ")"));
    comparisons(incident.comparisons());
    decisionsIfAny(answer);
  }

  void run(JsonNode answer) {
    Run run = as(Run.class, answer);
    line(
        "Run",
        run.id()
            + " on "
            + run.cluster()
            + " at "
            + run.time().truncatedTo(ChronoUnit.SECONDS)
            + ", by "
            + run.tool());
    line("Workload", pairs(run.workload().fields()));
    line("Labels", pairs(run.labels()));
    answer.path("corrections").forEach(one -> decisionLine(one, "relabel"));

    line(
        "Requests",
        Text.format(
            "%s ok, %s failed",
            Objects.toString(run.requests().ok(), "unknown"),
            Objects.toString(run.requests().failed(), "unknown")));
    line("Figures", CustomFigures.describe(run));
    line("Soundness", run.validity().word());
    run.findings().forEach(finding -> line("Finding", finding.code() + ": " + finding.message()));
    line("Series", answer.path("series").asText());
    leads(answer);
    List<Verdict> verdicts =
        answer.path("judgements").valueStream().map(node -> as(Verdict.class, node)).toList();
    if (verdicts.isEmpty()) {
      line("Verdict", "not judged yet");
      return;
    }
    Verdict verdict = verdicts.get(0);
    line(
        "Verdict",
        verdict.verdict().word()
            + (verdict.excluded() ? " (excluded)" : "")
            + ": "
            + verdict.reason());
    line("Baseline", String.join(" ", verdict.baselineRuns()));
    verdicts.stream()
        .skip(1)
        .forEach(earlier -> line("Earlier", earlier.verdict().word() + ": " + earlier.reason()));
    comparisons(verdict.comparisons());
  }

  void series(JsonNode answer) {
    Series series = as(Series.class, answer);
    line("Series", series.name() + " (" + series.id() + ")");
    line("Fields", pairs(series.fields()));
    for (JsonNode sibling : answer.path("siblings")) {
      line(
          "Sibling",
          sibling.at("/series/id").asText()
              + ": "
              + sibling
                  .path("differences")
                  .valueStream()
                  .map(
                      node ->
                          node.path("field").asText() + "=" + node.path("before").asText("(none)"))
                  .collect(Collectors.joining(", ")));
    }
    answer
        .path("incidents")
        .valueStream()
        .map(node -> as(Incident.class, node))
        .forEach(
            incident ->
                line(
                    "Incident",
                    incident.id() + ", " + state(incident) + ": " + incident.summary()));
    if (answer.hasNonNull("status")) {
      SeriesStatus status = as(SeriesStatus.class, answer.get("status"));
      line("Runs", Integer.toString(status.runs()));
      line("Marks", SeriesCommand.marks(answer, status));
      status.notes().forEach(note -> line("Note", note.message()));
      Table table = new Table("METRIC", ">BASELINE", "UNIT", ">NOISE", ">SMALLEST LOSS SEEN");
      status
          .levels()
          .forEach(
              level ->
                  table.row(
                      level.metric().title(),
                      level.baseline(),
                      level.unit(),
                      Text.percent(level.noisePercent()),
                      Text.percent(level.detectablePercent())));
      section(table, !status.levels().isEmpty());
    }
    decisionsIfAny(answer);
  }

  static String state(Incident incident) {
    return incident.state().word()
        + (incident.state().active() && incident.waiver() != null ? ", waived" : "");
  }

  static Table decisions(JsonNode list) {
    Table table = new Table("DECISION", "TIME", "AUTHOR", "KIND", "ABOUT", "REASON");
    for (JsonNode node : list) {
      String about =
          node.path("action")
              .propertyStream()
              .filter(field -> !field.getKey().equals("kind"))
              // A scope says more than the first few of its runs.
              .filter(field -> !(field.getKey().equals("runs") && node.path("action").has("scope")))
              .filter(field -> !(field.getKey().equals("losses") && field.getValue().isEmpty()))
              .map(field -> field.getKey() + "=" + brief(field.getKey(), field.getValue()))
              .collect(Collectors.joining(" "));
      table.row(
          node.path("id").asText(),
          as(Instant.class, node.path("time")),
          node.path("author").asText(),
          node.at("/action/kind").asText() + (node.path("revoked").asBoolean() ? " (revoked)" : ""),
          about,
          node.path("reason").asText());
    }
    return table;
  }

  private static String brief(String field, JsonNode value) {
    if (field.equals("losses")) {
      return Integer.toString(value.size());
    }
    return value.isValueNode() ? value.asText() : value.toString();
  }

  /** Clues, slices and links, as far as the answer has them. */
  private void leads(JsonNode answer) {
    if (answer.has("clues")) {
      as(Symptoms.class, answer).describe(this::line);
    }
    answer
        .path("links")
        .valueStream()
        .map(node -> as(Link.class, node))
        .forEach(link -> line(link.kind().title(), link.url()));
  }

  private void decisionLine(JsonNode one, String kind) {
    line(
        "Decision",
        one.path("id").asText()
            + ", "
            + kind
            + " by "
            + one.path("author").asText()
            + ": "
            + one.path("reason").asText());
  }

  private void decisionsIfAny(JsonNode answer) {
    section(decisions(answer.path("decisions")), !answer.path("decisions").isEmpty());
  }

  private void comparisons(List<Comparison> comparisons) {
    Table table =
        new Table(
            "METRIC", ">VALUE", ">BASELINE", "UNIT", ">CHANGE", "", ">NOISE", ">LIMIT", "VERDICT");
    for (Comparison figure : comparisons) {
      table.row(
          figure.metric().title(),
          figure.value(),
          figure.baseline(),
          figure.unit(),
          figure.changePercent() == null ? null : Text.format("%+.1f%%", figure.changePercent()),
          figure.direction(),
          figure.noisePercent() == null ? null : Text.percent(figure.noisePercent()),
          figure.limit(),
          figure.ruling());
    }
    section(table, !comparisons.isEmpty());
  }

  private void section(Table table, boolean hasRows) {
    if (hasRows) {
      out.println();
      table.print(out);
    }
  }

  private void runLine(String title, Incident.@Nullable RunRef run) {
    if (run != null) {
      line(
          title,
          run.run()
              + " at "
              + run.time().truncatedTo(ChronoUnit.SECONDS)
              + (run.commit() == null ? "" : ", commit " + run.commit()));
    }
  }

  private void line(String title, String text) {
    if (!text.isEmpty()) {
      out.println(Text.format("%-10s %s", title, Text.printable(text)));
    }
  }

  private static String pairs(Map<String, String> fields) {
    return fields.entrySet().stream().map(Object::toString).collect(Collectors.joining(" "));
  }
}
