package dev.benchstream.analyze.policy;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.benchstream.schemas.Figure;
import dev.benchstream.schemas.Metric;
import dev.benchstream.schemas.UserError;
import dev.benchstream.schemas.text.Text;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A fixed limit on one figure, written as {@code time_to_first_token.p95<500ms}. */
public record Slo(Figure figure, Relation relation, double limit) {
  private static final Pattern FORM =
      Pattern.compile("([a-z0-9_.]+)\\s*([<>]=?)\\s*(\\d[\\d_]*(?:\\.\\d+)?|\\.\\d+)\\s*(\\S*)");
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
    Slo slo = new Slo(figure, relation, converted(amount, match.group(4), figure.metric()));
    if (figure.metric().worse() == (slo.isCeiling() ? Metric.Worse.LOWER : Metric.Worse.HIGHER)) {
      throw new UserError(
          Text.quote(text)
              + " forbids good values of "
              + figure.title()
              + "; use "
              + (slo.isCeiling() ? ">" : "<"));
    }
    return slo;
  }

  private static double converted(BigDecimal amount, String unit, Metric metric) {
    if (unit.isEmpty() || SHORT_UNITS.getOrDefault(unit, unit).equals(metric.unit())) {
      return amount.doubleValue();
    }
    String given = MILLIS_PER_UNIT.get(unit);
    String own = MILLIS_PER_UNIT.get(metric.unit());
    if (given == null || own == null) {
      throw new UserError(
          metric.word() + " is measured in " + metric.unit() + ", not in " + Text.quote(unit));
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
    return figure + relation.symbol + Text.exact(limit) + figure.metric().unit();
  }
}
