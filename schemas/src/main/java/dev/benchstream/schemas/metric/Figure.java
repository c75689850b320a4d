package dev.benchstream.schemas.metric;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.schemas.text.Word;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One number of a run: {@code time_to_first_token.p99}, {@code telemetry.gpu_power} or {@code
 * custom.accuracy}. A name without a statistic means the average.
 *
 * <p>Only the name is stored, so figures are equal by name. One that was parsed lacks what a policy
 * declares about it.
 */
public record Figure(Quantity quantity, Stat stat) {
  public Figure(Metric metric, Stat stat) {
    this(Quantity.of(metric), stat);
  }

  public static Optional<Figure> named(String name) {
    int dot = name.lastIndexOf('.');
    Optional<Figure> average = Quantity.named(name).map(quantity -> new Figure(quantity, Stat.AVG));
    if (average.isPresent() || dot < 0) {
      return average;
    }
    return Quantity.named(name.substring(0, dot))
        .flatMap(
            quantity ->
                Word.parse(Stat.class, name.substring(dot + 1))
                    .filter(quantity::has)
                    .map(stat -> new Figure(quantity, stat)));
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static Figure parse(String name) {
    return named(name)
        .orElseThrow(
            () ->
                new UserError(
                    "unknown metric "
                        + Text.quote(name)
                        + "; expected a name such as output_token_throughput or time_to_first_token.p99, telemetry.kv_cache_usage.max, or custom.NAME for a figure of your own"));
  }

  /** Null for a figure of the telemetry, and for a team's own. */
  public @Nullable Metric metric() {
    return quantity.metric();
  }

  public String unit() {
    return quantity.unit();
  }

  public Metric.Worse worse() {
    return quantity.worse();
  }

  /** For people: "TTFT p99". */
  public String title() {
    return stat == Stat.AVG ? quantity.title() : quantity.title() + " " + stat.word();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Figure figure
        && stat == figure.stat
        && quantity.key().equals(figure.quantity.key());
  }

  @Override
  public int hashCode() {
    return 31 * quantity.key().hashCode() + stat.name().hashCode();
  }

  @JsonValue
  @Override
  public String toString() {
    return stat == Stat.AVG ? quantity.key() : quantity.key() + "." + stat.word();
  }
}
