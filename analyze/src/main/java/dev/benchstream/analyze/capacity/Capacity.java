package dev.benchstream.analyze.capacity;

import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.Word;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The highest measured load that meets every SLO. Nothing is interpolated.
 *
 * @param load null unless the outcome is {@code found}
 * @param summary the answer in words, with what limits it
 * @param costPerMillionTokens at that load
 * @param since null unless a server was asked for the history
 */
public record Capacity(
    Outcome outcome,
    @Nullable Double load,
    String summary,
    @Nullable Double costPerMillionTokens,
    @Nullable Since since) {

  /**
   * The first build of those that have all given this answer.
   *
   * @param build its value of the label that the curves are told apart by, or else its commit
   * @param outcomeBefore with {@code loadBefore}, the answer of the build before; null if none was
   *     looked at
   */
  public record Since(
      Instant time,
      @Nullable String build,
      @Nullable Outcome outcomeBefore,
      @Nullable Double loadBefore) {}

  /** Whether there is such a load. */
  public enum Outcome implements Word {
    FOUND,
    /** Every load breaks an SLO. */
    NONE,
    /** No load is known to meet them, and some lack a figure. */
    UNKNOWN
  }

  /** Takes at least one point, the lowest load that was asked for first. */
  static Capacity of(String axis, List<Point> points) {
    int best = -1;
    for (int i = 0; i < points.size(); i++) {
      // A higher rate that was asked for may have been served at a lower one.
      if (Boolean.TRUE.equals(points.get(i).meets())
          && (best < 0 || points.get(i).load() > points.get(best).load())) {
        best = i;
      }
    }
    if (best >= 0) {
      return found(axis, points, best);
    }
    return points.stream()
        .filter(point -> point.meets() == null)
        .findFirst()
        .map(
            point ->
                new Capacity(
                    Outcome.UNKNOWN,
                    null,
                    "Cannot tell: " + obstacle(axis, point) + ".",
                    null,
                    null))
        .orElseGet(
            () ->
                new Capacity(
                    Outcome.NONE,
                    null,
                    "No load meets the SLO: " + obstacle(axis, points.get(0)) + ".",
                    null,
                    null));
  }

  private static Capacity found(String axis, List<Point> points, int index) {
    Point best = points.get(index);
    StringBuilder summary = new StringBuilder("Meets the SLO up to ").append(name(axis, best));
    summary.append(
        index + 1 < points.size()
            ? "; " + obstacle(axis, points.get(index + 1)) + "."
            : best.offeredLoad() != null
                ? "."
                : ", the highest load with a sound run; the limit may be higher.");
    points.subList(0, index).stream()
        .filter(lower -> Boolean.FALSE.equals(lower.meets()))
        .findFirst()
        .ifPresent(
            lower ->
                summary
                    .append(" A lower load breaks it, so measure again: ")
                    .append(obstacle(axis, lower))
                    .append('.'));
    Double cost = best.costPerMillionTokens();
    if (cost != null) {
      summary
          .append(" At that load, a million output tokens cost ")
          .append(Text.number(cost))
          .append('.');
    }
    return new Capacity(Outcome.FOUND, best.load(), summary.toString(), cost, null);
  }

  private static String obstacle(String axis, Point point) {
    if (Boolean.TRUE.equals(point.meets())) {
      return "asking for more gave " + name(axis, point);
    }
    Point.Check check =
        point.checks().stream()
            .filter(each -> Objects.equals(each.met(), point.meets()))
            .findFirst()
            .orElseThrow();
    Double value = check.value();
    return "at "
        + name(axis, point)
        + ", "
        + check.slo().figure().title()
        + " is "
        + (value == null
            ? "not reported"
            : Text.number(value)
                + " "
                + check.unit()
                + " (limit "
                + Text.number(check.slo().limit())
                + ")");
  }

  private static String name(String axis, Point point) {
    String load = Text.exact(point.load());
    if (point.offeredLoad() != null) {
      return load + " req/s (served, of " + Text.exact(point.offeredLoad()) + " asked for)";
    }
    return axis.equals(Deployment.RATE) ? load + " req/s" : "concurrency " + load;
  }
}
