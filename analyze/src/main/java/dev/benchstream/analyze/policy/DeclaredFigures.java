package dev.benchstream.analyze.policy;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Quantity;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The policy's {@code figures}: a team's own, and those of the telemetry that are to be judged. */
public record DeclaredFigures(@JsonValue Map<String, Declaration> byName) {
  public static final DeclaredFigures NONE = new DeclaredFigures(Map.of());

  /** A figure of the telemetry needs neither. */
  public record Declaration(@Nullable String unit, Metric.@Nullable Worse worse) {}

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public DeclaredFigures {
    if (byName.size() > Quantity.MOST_CUSTOM) {
      throw new UserError(
          byName.size() + " figures are more than the limit of " + Quantity.MOST_CUSTOM);
    }
    Map<String, Declaration> checked = new TreeMap<>();
    byName.forEach(
        (name, given) -> {
          Quantity quantity =
              checked(name, Objects.requireNonNullElse(given, new Declaration(null, null)));
          if (checked.put(quantity.key(), new Declaration(quantity.unit(), quantity.worse()))
              != null) {
            throw new UserError(quantity.key() + " is declared twice");
          }
        });
    byName = Collections.unmodifiableMap(checked);
  }

  private static Quantity checked(String name, Declaration given) {
    Quantity known =
        Quantity.named(name)
            .or(() -> Quantity.named(Quantity.CUSTOM + name))
            .orElseThrow(
                () ->
                    new UserError(
                        Text.quote(name)
                            + " must be up to 48 lower-case letters, digits or '_', and start with a letter"));
    if (known.metric() != null) {
      throw new UserError(name + " is built in; to judge it, name it in metrics");
    }
    if (!known.isCustom()) {
      if (given.unit != null && !given.unit.equals(known.unit())) {
        throw new UserError(
            name + " is measured in " + known.unit() + ", not in " + Text.quote(given.unit));
      }
      if (given.worse == null && known.worse() == Metric.Worse.NEITHER) {
        throw new UserError(
            name + " is neither better nor worse when it moves; give worse: higher or lower");
      }
      return known.declared(known.unit(), Objects.requireNonNullElse(given.worse, known.worse()));
    }
    if (given.unit == null || given.worse == null) {
      throw new UserError(
          name + " needs a unit and a direction, as in {unit: \"%\", worse: lower}");
    }
    if (!Quantity.isUnit(given.unit)) {
      throw new UserError(
          "the unit of " + name + " must be one short word, such as %, ratio or tokens/step");
    }
    return known.declared(given.unit, given.worse);
  }

  /** The figure with its declared unit and direction. A team's own must have been declared. */
  public Figure resolve(Figure figure) {
    Declaration declared = byName.get(figure.quantity().key());
    if (declared == null && figure.quantity().isCustom()) {
      throw new UserError(
          figure.quantity().key()
              + " is not declared; add it to the policy's figures, with its unit and direction");
    }
    return declared == null
        ? figure
        : new Figure(
            figure
                .quantity()
                .declared(requireNonNull(declared.unit), requireNonNull(declared.worse)),
            figure.stat());
  }

  /** The average of each. */
  public List<Figure> all() {
    return byName.keySet().stream().map(Figure::parse).map(this::resolve).toList();
  }

  /** The unit of each of the team's own, by its name without the prefix. */
  public Map<String, String> customUnits() {
    Map<String, String> units = new TreeMap<>();
    byName.forEach(
        (key, declared) -> {
          if (key.startsWith(Quantity.CUSTOM)) {
            units.put(key.substring(Quantity.CUSTOM.length()), requireNonNull(declared.unit));
          }
        });
    return units;
  }
}
