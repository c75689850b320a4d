package dev.benchstream.cli.query;

import static dev.benchstream.cli.query.QueryCommand.as;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.analyze.clue.Symptoms;
import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.analyze.link.Link;
import dev.benchstream.analyze.owner.Ownership;
import dev.benchstream.analyze.policy.CustomFigures;
import dev.benchstream.analyze.problem.Diagnosis;
import dev.benchstream.analyze.problem.ProblemReport;
import dev.benchstream.report.Document;
import dev.benchstream.report.Table;
import dev.benchstream.schemas.job.Job;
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
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The API's detailed answers, as text. */
final class Explanations {
  private final Document out;

  Explanations(Document out) {
    this.out = out;
  }

  void problem(JsonNode answer) {
    Problem problem = as(Problem.class, answer);
    Diagnosis diagnosis = as(Diagnosis.class, answer);
    out.fact("Problem", problem.id() + ", " + state(problem));
    out.fact("Where", diagnosis.scope());
    out.fact("Worst", problem.summary());
    out.fact("Range", ProblemReport.rangeOf(problem.lastGood(), problem.firstBad()));
    as(Ownership.class, answer).describe(out::fact);
    out.fact("Cost", answer.at("/cost/summary").asText());
    out.fact("In common", pairs(diagnosis.common()));
    diagnosis.changes().forEach(change -> out.fact("Changed", change.toString()));
    out.fact(
        "Unmoved",
        Objects.requireNonNullElse(diagnosis.spared(), "nothing else ran it and passed"));
    out.fact("Cause", diagnosis.pointer());
    out.fact("Rerun", Objects.requireNonNullElse(diagnosis.rerun(), ""));
    leads(answer);
    for (JsonNode node : answer.path("bisections")) {
      BisectResult result = as(BisectResult.class, node);
      out.fact(
          "Bisected",
          result.finding() + ", by " + result.author() + " in " + Text.count(result.runs(), "run"));
    }
    boolean searching =
        answer
            .path("jobs")
            .valueStream()
            .map(job -> as(Job.class, job))
            .anyMatch(
                job -> job.state() == Job.State.RUNNING && job.order().kind() == Job.Kind.BISECT);
    if (answer.hasNonNull("bisect") && answer.path("bisections").isEmpty() && !searching) {
      out.fact("Next", "benchstream bisect --problem " + problem.id() + " --git DIR -- COMMAND");
    }
    answer.path("waivers").forEach(waiver -> out.fact("Waived by", waiver.asText()));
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
    out.table(table).table(JobsCommand.table(answer.path("jobs").valueStream()));
  }

  static String state(Problem problem) {
    return problem.state().word()
        + (problem.mergedInto() == null ? "" : " into " + problem.mergedInto())
        + (problem.oneOff() ? ", a one-off" : "")
        + (problem.waived() ? ", waived" : "");
  }

  void incident(JsonNode answer) {
    Incident incident = as(Incident.class, answer);
    out.fact("Incident", incident.id() + ", " + state(incident));
    out.fact(
        "Series",
        incident.seriesName() + " on " + incident.cluster() + " (" + incident.series() + ")");
    answer.path("problems").forEach(problem -> out.fact("Problem", problem.asText()));
    out.fact("What", incident.summary());
    out.fact("Shape", incident.shape().word());
    runLine("Last good", incident.lastGood());
    runLine("First bad", incident.firstBad());
    runLine("Confirmed", incident.confirmedBy());
    runLine("Good again", incident.closedBy());
    incident.changes().forEach(change -> out.fact("Changed", change.toString()));
    leads(answer);
    answer
        .path("moved_with")
        .valueStream()
        .map(node -> as(Incident.class, node))
        .forEach(
            other ->
                out.fact(
                    "Moved too",
                    other.seriesName() + " on " + other.cluster() + " (" + other.id() + ")"));
    comparisons(incident.comparisons());
    out.table(decisions(answer.path("decisions")));
  }

  void run(JsonNode answer) {
    Run run = as(Run.class, answer);
    out.fact(
        "Run",
        run.id()
            + " on "
            + run.cluster()
            + " at "
            + run.time().truncatedTo(ChronoUnit.SECONDS)
            + ", by "
            + run.tool());
    out.fact("Workload", pairs(run.workload().fields()));
    out.fact("Labels", pairs(run.labels()));
    answer.path("corrections").forEach(one -> decisionLine(one, "relabel"));

    out.fact(
        "Requests",
        Text.format(
            "%s ok, %s failed",
            Objects.toString(run.requests().ok(), "unknown"),
            Objects.toString(run.requests().failed(), "unknown")));
    out.fact("Figures", CustomFigures.describe(run));
    out.fact("Soundness", run.validity().word());
    run.findings()
        .forEach(finding -> out.fact("Finding", finding.code() + ": " + finding.message()));
    out.fact("Series", answer.path("series").asText());
    leads(answer);
    List<Verdict> verdicts =
        answer.path("judgements").valueStream().map(node -> as(Verdict.class, node)).toList();
    if (verdicts.isEmpty()) {
      out.fact("Verdict", "not judged yet");
      return;
    }
    Verdict verdict = verdicts.get(0);
    out.fact(
        "Verdict",
        verdict.verdict().word()
            + (verdict.excluded() ? " (excluded)" : "")
            + ": "
            + verdict.reason());
    out.fact("Baseline", String.join(" ", verdict.baselineRuns()));
    verdicts.stream()
        .skip(1)
        .forEach(
            earlier -> out.fact("Earlier", earlier.verdict().word() + ": " + earlier.reason()));
    comparisons(verdict.comparisons());
  }

  void series(JsonNode answer) {
    Series series = as(Series.class, answer);
    out.fact("Series", series.name() + " (" + series.id() + ")");
    out.fact("Fields", pairs(series.fields()));
    for (JsonNode sibling : answer.path("siblings")) {
      out.fact(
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
                out.fact(
                    "Incident",
                    incident.id() + ", " + state(incident) + ": " + incident.summary()));
    if (answer.hasNonNull("status")) {
      SeriesStatus status = as(SeriesStatus.class, answer.get("status"));
      out.fact("Runs", Integer.toString(status.runs()));
      out.fact("Marks", SeriesCommand.marks(answer, status));
      status.notes().forEach(note -> out.fact("Note", note.message()));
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
      out.table(table);
    }
    out.table(decisions(answer.path("decisions")));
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
      as(Symptoms.class, answer).describe(out::fact);
    }
    answer
        .path("links")
        .valueStream()
        .map(node -> as(Link.class, node))
        .filter(link -> !link.url().equals(answer.path("ticket").asText()))
        .forEach(link -> out.fact(link.kind().title(), link.url()));
  }

  private void decisionLine(JsonNode one, String kind) {
    out.fact(
        "Decision",
        one.path("id").asText()
            + ", "
            + kind
            + " by "
            + one.path("author").asText()
            + ": "
            + one.path("reason").asText());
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
    out.table(table);
  }

  private void runLine(String title, Incident.@Nullable RunRef run) {
    if (run != null) {
      out.fact(
          title,
          run.run()
              + " at "
              + run.time().truncatedTo(ChronoUnit.SECONDS)
              + (run.commit() == null ? "" : ", commit " + run.commit()));
    }
  }

  private static String pairs(Map<String, String> fields) {
    return fields.entrySet().stream().map(Object::toString).collect(Collectors.joining(" "));
  }
}
