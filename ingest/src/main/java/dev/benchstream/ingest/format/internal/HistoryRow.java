package dev.benchstream.ingest.format.internal;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.ingest.format.Account;
import dev.benchstream.ingest.format.Format;
import dev.benchstream.ingest.format.ToolDocument;
import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.json.AllowList;
import dev.benchstream.ingest.json.Node;
import dev.benchstream.schemas.Distribution;
import dev.benchstream.schemas.Figure;
import dev.benchstream.schemas.Ids;
import dev.benchstream.schemas.Plan;
import dev.benchstream.schemas.RequestCounts;
import dev.benchstream.schemas.Stat;
import dev.benchstream.schemas.Summary;
import dev.benchstream.schemas.UserError;
import dev.benchstream.schemas.internal.Quantity;
import dev.benchstream.schemas.internal.SoundnessFigure;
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
  public boolean recognises(Node document) {
    return document.hasAny(ROOT + ".id");
  }

  @Override
  public Account read(Node document) {
    Node row = document.at(ROOT);
    Map<Figure, Double> figures = new HashMap<>();
    for (Node item : row.at("figures").items()) {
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
    Settings settings =
        new Settings().offer(Field.TOOL, row.at("tool").text(), row.at("tool").source());
    return new Account(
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
