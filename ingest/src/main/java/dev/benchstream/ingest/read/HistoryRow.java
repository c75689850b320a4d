package dev.benchstream.ingest.read;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.json.DocNode;
import dev.benchstream.ingest.read.format.Format;
import dev.benchstream.ingest.read.format.ReportedRun;
import dev.benchstream.ingest.sanitize.AllowList;
import dev.benchstream.schemas.metric.Distribution;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.metric.Quantity;
import dev.benchstream.schemas.metric.SoundnessFigure;
import dev.benchstream.schemas.metric.Stat;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.run.Plan;
import dev.benchstream.schemas.run.RequestCounts;
import dev.benchstream.schemas.run.Summary;
import dev.benchstream.schemas.text.UserError;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A history's row as the summary of a finish record, which says all else about the run. */
public final class HistoryRow implements Format {
  private static final String ROOT = "history_row";
  private static final AllowList ALLOWED =
      new AllowList()
          .text(ROOT, "id tool figures.unit")
          .names(ROOT, "figures.name")
          .numbers(ROOT, "figures.value");

  /** {@code id} is the same for each import of the row. */
  public static ToolDocument of(String id, @Nullable String tool, Map<Figure, Double> figures) {
    ObjectNode document = JsonNodeFactory.instance.objectNode();
    ArrayNode list = document.putObject(ROOT).put("id", id).put("tool", tool).putArray("figures");
    figures.forEach(
        (figure, value) ->
            list.addObject()
                .put("name", figure.toString())
                .put("value", value)
                .put("unit", figure.quantity().isCustom() ? figure.unit() : null));
    return ToolDocument.of(document);
  }

  /** The figures as a run holds them. */
  public static Map<String, Distribution> metrics(Map<Figure, Double> figures) {
    Map<Quantity, Map<Stat, Double>> stats = new HashMap<>();
    figures.forEach(
        (figure, value) ->
            stats
                .computeIfAbsent(figure.quantity(), unused -> new EnumMap<>(Stat.class))
                .put(figure.stat(), value));
    Map<String, Distribution> metrics = new HashMap<>();
    stats.forEach(
        (quantity, known) ->
            metrics.put(quantity.key(), Distribution.inUnit(quantity.unit(), known)));
    return Map.copyOf(metrics);
  }

  @Override
  public AllowList allowList() {
    return ALLOWED;
  }

  @Override
  public boolean recognises(DocNode document) {
    return document.hasAny(ROOT + ".id");
  }

  @Override
  public ReportedRun read(DocNode document) {
    DocNode row = document.at(ROOT);
    Map<Figure, Double> figures = new HashMap<>();
    for (DocNode item : row.at("figures").items()) {
      Figure figure =
          Figure.named(item.at("name").word())
              .orElseThrow(() -> new UserError(item.path() + " names no figure"));
      String unit = item.at("unit").word();
      Double value = item.at("value").number();
      if (value != null) {
        figures.put(
            figure.quantity().isCustom() && Quantity.isUnit(unit)
                ? new Figure(figure.quantity().declared(unit, figure.worse()), figure.stat())
                : figure,
            value);
      }
    }
    Map<String, Distribution> metrics = new HashMap<>(metrics(figures));
    if (metrics.keySet().stream().filter(key -> key.startsWith(Quantity.CUSTOM)).count()
        > Quantity.MOST_CUSTOM) {
      throw new UserError(
          "the row has more figures of its own than the limit of " + Quantity.MOST_CUSTOM);
    }
    metrics.put(
        SoundnessFigure.IMPORTED.key(),
        Distribution.outsideCatalogue(SoundnessFigure.IMPORTED.unit(), 1, null));
    Settings settings = new Settings().offer(Field.TOOL, row.at("tool"));
    return new ReportedRun(
        Objects.requireNonNullElse(settings.text(Field.TOOL), "history"),
        null,
        settings,
        Plan.UNKNOWN,
        new Summary(
            Ids.of(ROOT, row.at("id").word()),
            metrics,
            RequestCounts.UNKNOWN,
            Map.of(),
            false,
            false),
        null,
        List.of());
  }
}
