package dev.benchstream.cli.judge;

import static dev.benchstream.analyze.detect.Tuning.HISTORY;

import dev.benchstream.analyze.backtest.Backtest;
import dev.benchstream.analyze.problem.PastProblem;
import dev.benchstream.analyze.problem.ProblemReport;
import dev.benchstream.report.Cells;
import dev.benchstream.report.Document;
import dev.benchstream.report.Table;
import dev.benchstream.schemas.problem.IncidentEvent;
import dev.benchstream.schemas.problem.ProblemEvent;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.verdict.Difference;
import dev.benchstream.schemas.verdict.SeriesStatus;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A backtest for a terminal: what would have been sent, and then what each series can see. */
final class BacktestText {
  private BacktestText() {}

  static Document of(Backtest backtest, List<String> labelColumns) {
    Map<String, String> titles = titles(backtest.series());
    Table sent = new Table("SERIES", "TIME", ">RUN", ">ONSET", "TYPE", "WHAT");
    for (Backtest.Notification note : backtest.notifications()) {
      sent.row(
          titles.get(note.seriesId()),
          note.time(),
          note.run(),
          note.onset(),
          note.type(),
          what(note));
    }
    Document out = new Document().table(sent).table(problems(backtest.problems()));
    for (PastProblem problem : backtest.problems()) {
      List<String> symptoms = problem.symptoms().lines(Integer.MAX_VALUE);
      if (!symptoms.isEmpty()) {
        out.paragraph(
            "With " + ProblemReport.rangeOf(problem.lastGood(), problem.firstBad()) + ":");
        symptoms.forEach(out::item);
      }
    }
    Table series = new Table("SERIES", ">RUNS", ">NOISE", ">DETECTS", "IN", "NOW", "NOTES");
    backtest.series().forEach(outcome -> row(series, titles.get(outcome.seriesId()), outcome));
    out.table(series);
    if (!labelColumns.isEmpty()) {
      out.line("Read as labels, not judged: " + String.join(", ", labelColumns) + ".");
    }
    long alerts =
        backtest.notifications().stream()
            .filter(note -> note.type() != IncidentEvent.Type.RESOLVED)
            .count();
    out.line(
        Text.count(alerts, "alert")
            + " in "
            + Text.count(backtest.series().stream().mapToLong(Backtest.Outcome::runs).sum(), "run")
            + " of "
            + backtest.series().size()
            + " series; "
            + backtest.series().stream().filter(Backtest.Outcome::regressed).count()
            + " still regressed.");
    return out.line(
        "A person would have had "
            + Text.count(
                backtest.problems().stream().mapToLong(BacktestText::messages).sum(), "message")
            + " on "
            + Text.count(backtest.problems().size(), "problem")
            + ", not counting their ends.");
  }

  private static long messages(PastProblem problem) {
    return problem.messages().stream()
        .filter(message -> message.type() != ProblemEvent.Type.RESOLVED)
        .count();
  }

  private static Table problems(List<PastProblem> problems) {
    Table table = new Table("PROBLEM TOLD", "RANGE", ">SERIES", "STATE", "WORST");
    problems.forEach(
        problem ->
            table.row(
                problem.members().get(0).time(),
                ProblemReport.rangeOf(problem.lastGood(), problem.firstBad()),
                problem.members().size(),
                problem.oneOff() ? "one-off" : problem.state().word(),
                problem.summary()));
    return table;
  }

  /** By series id. Series of one name are told apart by the fields in which they differ. */
  private static Map<String, String> titles(List<Backtest.Outcome> outcomes) {
    Map<String, List<Backtest.Outcome>> byName =
        outcomes.stream().collect(Collectors.groupingBy(Backtest.Outcome::series));
    Map<String, String> titles = new HashMap<>();
    byName.forEach(
        (name, namesakes) ->
            namesakes.forEach(
                outcome -> titles.put(outcome.seriesId(), name + distinction(outcome, namesakes))));
    return titles;
  }

  private static String distinction(Backtest.Outcome outcome, List<Backtest.Outcome> namesakes) {
    return outcome.fields().entrySet().stream()
        .filter(field -> !field.getKey().equals("series"))
        .filter(
            field ->
                namesakes.stream()
                    .anyMatch(
                        other -> !field.getValue().equals(other.fields().get(field.getKey()))))
        .map(field -> ", " + field)
        .collect(Collectors.joining());
  }

  private static String what(Backtest.Notification note) {
    if (note.type() == IncidentEvent.Type.RESOLVED) {
      return note.metric().title() + " is back";
    }
    boolean explained = note.type() == IncidentEvent.Type.OPENED && !note.changes().isEmpty();
    return note.summary()
        + (explained ? "; " + Cells.joined(note.changes(), Difference::toString) : "");
  }

  private static void row(Table table, @Nullable String title, Backtest.Outcome outcome) {
    Optional<SeriesStatus.Level> keenest =
        outcome.levels().stream()
            .min(Comparator.comparingDouble(SeriesStatus.Level::detectablePercent));
    table.row(
        title,
        outcome.runs(),
        keenest.map(level -> Text.percent(level.noisePercent())).orElse(null),
        keenest.map(level -> Text.percent(level.detectablePercent())).orElse(null),
        keenest.map(level -> level.metric().title()).orElse(null),
        outcome.regressed()
            ? "regressed"
            : keenest.isEmpty() || outcome.runs() <= HISTORY.warmUp() ? "no baseline" : "steady",
        Cells.joined(outcome.notes(), Finding::code));
  }
}
