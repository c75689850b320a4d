package dev.benchstream.ingest.read.telemetry;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.identity.SettingsTable;
import dev.benchstream.ingest.json.DocNode;
import dev.benchstream.ingest.sanitize.AllowList;
import dev.benchstream.schemas.metric.Distribution;
import dev.benchstream.schemas.metric.Telemetry;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The few figures that stand in a summary, under {@code telemetry}, for all that was collected.
 * Telemetry must never cost a run, so whatever is not a number counts as absent.
 */
public final class TelemetryDigest {
  public static final AllowList ALLOWED =
      new AllowList()
          .numbers(
              Arrays.stream(Telemetry.values())
                  .map(Telemetry::key)
                  .collect(Collectors.joining(" ")),
              "avg max")
          .text("", "telemetry.gpu_name");

  private static final String FIELD = "telemetry";

  private final ObjectNode figures = JsonNodeFactory.instance.objectNode();

  /** NaN stands for a statistic that is unknown. The first source to give a figure stays. */
  void put(Telemetry figure, double avg, double max) {
    if (Double.isFinite(avg) && avg >= 0 && !figures.has(figure.word())) {
      ObjectNode block = figures.putObject(figure.word()).put("avg", avg);
      if (Double.isFinite(max)) {
        block.put("max", max);
      }
    }
  }

  void name(String gpus) {
    figures.put("gpu_name", gpus);
  }

  /** NaN unless the place holds a number. */
  static double number(DocNode place) {
    return place.json().isNumber() ? place.json().doubleValue() : Double.NaN;
  }

  /** A copy of the summary, with these figures beside those that it has. */
  public ObjectNode addedTo(ObjectNode summary) {
    ObjectNode copy = summary.objectNode().setAll(summary);
    if (!figures.isEmpty()) {
      ObjectNode all = copy.putObject(FIELD);
      summary.path(FIELD).forEachEntry(all::set);
      all.setAll(figures);
    }
    return copy;
  }

  /** The figures in a summary, by their keys. */
  public static Map<String, Distribution> metrics(DocNode summary, @Nullable Double outputTokens) {
    Map<String, Distribution> metrics = new TreeMap<>();
    for (Telemetry figure : Telemetry.values()) {
      double avg = number(summary.at(figure.key() + ".avg"));
      double max = number(summary.at(figure.key() + ".max"));
      if (figure == Telemetry.ENERGY_PER_TOKEN && outputTokens != null) {
        avg = number(summary.at(Telemetry.GPU_ENERGY.key() + ".avg")) / outputTokens;
      }
      if (Double.isFinite(avg)) {
        metrics.put(
            figure.key(),
            Distribution.outsideCatalogue(figure.unit(), avg, Double.isNaN(max) ? null : max));
      }
    }
    return metrics;
  }

  public static Settings labels(DocNode summary) {
    DocNode name = summary.at("telemetry.gpu_name");
    return name.word().isEmpty()
        ? new Settings()
        : new Settings()
            .offerLabels(Map.of("gpu_name", SettingsTable.shortened(name.word())), name.source());
  }
}
