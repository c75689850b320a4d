package dev.benchstream.api.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.api.view.RunView;
import dev.benchstream.catalog.StoredRun;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.metric.UsualFigures;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.UserError;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs as flat JSON objects for data frames, one a line, with every value as it is stored. */
final class RunsJsonLines {
  /** Past this many, a line has only the labels of its own run. */
  static final int MOST_LABEL_COLUMNS = 128;

  private static final int MOST_FIGURES = 300;

  private final List<String> labels;
  private final List<Figure> figures;

  /** Every line has these labels, since readers take their columns from the first lines. */
  RunsJsonLines(List<String> labels, List<Figure> figures) {
    this.labels = labels;
    this.figures = figures;
  }

  /**
   * Names may be repeated, or separated by commas; none stands for the usual and the declared
   * figures.
   */
  static List<Figure> figures(List<String> names, Policy policy) {
    List<Figure> chosen =
        names.stream()
            .flatMap(name -> Arrays.stream(name.split(",")))
            .map(String::strip)
            .map(Figure::parse)
            .distinct()
            .toList();
    if (chosen.size() > MOST_FIGURES) {
      throw new UserError("an export takes up to " + MOST_FIGURES + " figures");
    }
    return chosen.isEmpty()
        ? Stream.concat(UsualFigures.ALL.stream(), policy.figures().all().stream())
            .distinct()
            .toList()
        : chosen;
  }

  byte[] lines(List<StoredRun> runs) {
    return runs.stream().map(run -> row(run) + "\n").collect(Collectors.joining()).getBytes(UTF_8);
  }

  private ObjectNode row(StoredRun stored) {
    Run run = stored.run();
    RunView view = RunView.of(stored);
    ObjectNode row =
        Json.MAPPER
            .createObjectNode()
            .put("run", run.id())
            .put("time", run.time().toString())
            .put("series", stored.series())
            .put("cluster", run.cluster())
            .put("tool", run.tool())
            .put("tool_version", run.toolVersion());
    row.setAll(Json.tree(run.workload()));
    row.put("validity", run.validity().word())
        .put("verdict", view.verdict() == null ? null : view.verdict().word())
        .put("excluded", view.excluded());
    row.setAll(Json.tree(run.requests()));
    labels.forEach(name -> row.putNull("label." + name));
    run.labels().forEach((name, value) -> row.put("label." + name, value));
    figures.forEach(figure -> row.put(figure.toString(), run.value(figure)));
    return row;
  }
}
