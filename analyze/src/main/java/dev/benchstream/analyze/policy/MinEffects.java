package dev.benchstream.analyze.policy;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.benchstream.schemas.metric.Figure;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** By figure, the smallest change in percent that is worth telling anyone about. */
public record MinEffects(@JsonValue Map<String, Double> percents) {
  public static final MinEffects NONE = new MinEffects(Map.of());

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public MinEffects {
    Map<String, Double> checked = new TreeMap<>();
    percents.forEach(
        (name, percent) ->
            checked.put(Figure.parse(name).toString(), Checks.percent(name, percent)));
    percents = Collections.unmodifiableMap(checked);
  }

  /** Null when the figure keeps its default. */
  public @Nullable Double of(Figure figure) {
    return percents.get(figure.toString());
  }

  /** Throws for a figure of the team's own that is not declared. */
  void checkAgainst(DeclaredFigures declared) {
    percents.keySet().stream().map(Figure::parse).forEach(declared::resolve);
  }

  MinEffects overriddenBy(MinEffects others) {
    Map<String, Double> merged = new HashMap<>(percents);
    merged.putAll(others.percents);
    return new MinEffects(merged);
  }
}
