package dev.benchstream.analyze.policy;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A fixed limit on one figure, written as {@code time_to_first_token.p95<500ms}. */
public record Slo(Figure figure, Relation relation, double limit) {
  private static final Pattern FORM =
      Pattern.compile("([a-z0-9_.]+)\\s*([<>]=?)\\s*(-?\\d[\\d_]*(?:\\.\\d+)?|\\.\\d+)\\s*(\\S*)");
  private static final Map<String, String> MILLIS_PER_UNIT =
      Map.of("us", "0.001", "µs", "0.001", "ms", "1", "s", "1000", "sec", "1000", "min", "60000");
  private static final Map<String, String> SHORT_UNITS =
      Map.of(
          "tok/s", "tokens/sec",
          "tokens/s", "tokens/sec",
          "tok/s/user", "tokens/sec/user",
          "tokens/s/user", "tokens/sec/user",
          "req/s", "requests/sec",
          "requests/s", "requests/sec");

  /** How a value must stand to the limit. */
  public enum Relation {
    BELOW("<"),
    AT_MOST("<="),
    ABOVE(">"),
    AT_LEAST(">=");

    private final String symbol;

    Relation(String symbol) {
      this.symbol = symbol;
    }
  }

  /** A limit without a unit is in the metric's own; any other is converted to it. */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static Slo parse(String text) {
    Matcher match = FORM.matcher(text.strip());
    if (!match.matches()) {
      throw new UserError(
          Text.quote(text) + " is not an SLO such as time_to_first_token.p95<500ms");
    }
    Figure figure = Figure.parse(match.group(1));
    Relation relation =
        Arrays.stream(Relation.values())
            .filter(r -> r.symbol.equals(match.group(2)))
            .findFirst()
            .orElseThrow();
    BigDecimal amount = new BigDecimal(match.group(3).replace("_", ""));
    String unit = match.group(4);
    if (figure.quantity().isCustom()) {
      // Its unit and direction are known only once it is resolved.
      return new Slo(
          new Figure(figure.quantity().declared(unit, Metric.Worse.NEITHER), figure.stat()),
          relation,
          amount.doubleValue());
    }
    if (amount.signum() < 0) {
      throw new UserError(Text.quote(text) + " is not an SLO: " + figure + " is never negative");
    }
    return new Slo(figure, relation, converted(amount, unit, figure)).checked(text);
  }

  /** With the unit and direction that the policy declares for its figure. */
  Slo resolved(DeclaredFigures declared) {
    Figure known = declared.resolve(figure);
    return new Slo(known, relation, converted(BigDecimal.valueOf(limit), figure.unit(), known))
        .checked(toString());
  }

  // Telemetry may be held either way, as by a floor on power that shows idle GPUs.
  private Slo checked(String text) {
    if (!figure.quantity().isTelemetry()
        && figure.worse() == (isCeiling() ? Metric.Worse.LOWER : Metric.Worse.HIGHER)) {
      throw new UserError(
          Text.quote(text)
              + " forbids good values of "
              + figure.title()
              + "; use "
              + (isCeiling() ? ">" : "<"));
    }
    return this;
  }

  private static double converted(BigDecimal amount, String unit, Figure figure) {
    if (unit.isEmpty()
        || unit.equals(figure.unit())
        || figure.unit().equals(SHORT_UNITS.get(unit))) {
      return amount.doubleValue();
    }
    if (unit.equals("%") && figure.unit().equals("ratio")) {
      return amount.movePointLeft(2).doubleValue();
    }
    String given = MILLIS_PER_UNIT.get(unit);
    String own = MILLIS_PER_UNIT.get(figure.unit());
    if (given == null || own == null) {
      throw new UserError(
          figure.quantity().key()
              + " is measured in "
              + figure.unit()
              + ", not in "
              + Text.quote(unit));
    }
    return amount
        .multiply(new BigDecimal(given))
        .divide(new BigDecimal(own), MathContext.DECIMAL64)
        .doubleValue();
  }

  /** Whether the limit is an upper one. */
  public boolean isCeiling() {
    return relation == Relation.BELOW || relation == Relation.AT_MOST;
  }

  /** Takes a value in the metric's unit. */
  public boolean isMetBy(double value) {
    return switch (relation) {
      case BELOW -> value < limit;
      case AT_MOST -> value <= limit;
      case ABOVE -> value > limit;
      case AT_LEAST -> value >= limit;
    };
  }

  @JsonValue
  @Override
  public String toString() {
    return figure + relation.symbol + Text.exact(limit) + figure.unit();
  }
}
