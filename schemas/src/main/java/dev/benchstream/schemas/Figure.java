package dev.benchstream.schemas;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.benchstream.schemas.internal.Strings;
import java.util.Optional;

/** One number of a run: {@code time_to_first_token.p99}, or a bare metric for its average. */
public record Figure(Metric metric, Stat stat) {
  public static Optional<Figure> named(String name) {
    int dot = name.indexOf('.');
    Optional<Stat> stat =
        dot < 0 ? Optional.of(Stat.AVG) : Word.parse(Stat.class, name.substring(dot + 1));
    return Metric.named(dot < 0 ? name : name.substring(0, dot))
        .flatMap(metric -> stat.map(s -> new Figure(metric, s)));
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static Figure parse(String name) {
    return named(name)
        .orElseThrow(
            () ->
                new UserError(
                    "unknown metric "
                        + Strings.quote(name)
                        + "; expected a name such as output_token_throughput or time_to_first_token.p99"));
  }

  /** For people: "TTFT p99". */
  public String title() {
    return stat == Stat.AVG ? metric.title() : metric.title() + " " + stat.word();
  }

  @JsonValue
  @Override
  public String toString() {
    return stat == Stat.AVG ? metric.word() : metric.word() + "." + stat.word();
  }
}
