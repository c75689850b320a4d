package dev.benchstream.analyze.detect;

import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Difference;
import dev.benchstream.schemas.verdict.Ruling;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Comparisons in order of importance and in words, the same wherever they are shown. */
public final class Wording {
  private static final List<Ruling> GRAVITY =
      List.of(Ruling.REGRESSION, Ruling.SUSPECT, Ruling.WAIVED, Ruling.IMPROVED);

  /** By ruling; then errors, then limits, then the change that stands out most from its noise. */
  public static final Comparator<Comparison> WORST_FIRST =
      Comparator.<Comparison>comparingInt(
              c -> c.ruling() == Ruling.PASS ? GRAVITY.size() : GRAVITY.indexOf(c.ruling()))
          .thenComparingDouble(c -> -prominence(c));

  private Wording() {}

  private static double prominence(Comparison c) {
    if (c.ruling() == Ruling.PASS) {
      return c.noisePercent() == null ? 0 : 1;
    }
    if (isErrors(c)) {
      return Double.POSITIVE_INFINITY;
    }
    return c.noisePercent() == null ? Double.MAX_VALUE : sizePercent(c) / c.noisePercent();
  }

  public static boolean isErrors(Comparison c) {
    return c.metric().metric() == Metric.REQUEST_ERROR_RATE;
  }

  /** How far the figure is from its baseline, else from its limit. For errors, the rate itself. */
  public static double sizePercent(Comparison c) {
    if (isErrors(c)) {
      return c.value();
    }
    if (c.changePercent() != null) {
      return Math.abs(c.changePercent());
    }
    return c.limit() == null || c.limit() == 0 ? 100 : 100 * Math.abs(c.value() / c.limit() - 1);
  }

  /** Such as "output throughput is 13.0% worse (870 against 1000 tokens/sec; noise 0.4%)". */
  public static String describe(Comparison c) {
    String title = c.metric().title();
    if (c.noisePercent() == null) {
      return title + " is " + amount(c.value(), c.unit()) + againstLimit(c);
    }
    String change =
        c.direction() == Comparison.Direction.SAME
            ? "the same"
            : (c.changePercent() == null ? "" : Text.percent(sizePercent(c)) + " ")
                + c.direction().word();
    return title
        + " is "
        + change
        + " ("
        + Text.number(c.value())
        + " against "
        + (c.limit() == null ? "" : "the pinned ")
        + amount(Objects.requireNonNull(c.baseline()), c.unit())
        + "; noise "
        + Text.percent(c.noisePercent())
        + ")";
  }

  /** A loss in words, with its worst figure. */
  public static String describe(Loss loss) {
    return loss.cause() == null ? describe(loss.worst()) : loss.cause().summary();
  }

  /** For a test that has become noisy, its noise. */
  public static double sizePercent(Comparison c, Loss.@Nullable Cause cause) {
    return cause != null && cause.kind() == Loss.Kind.NOISE && c.noisePercent() != null
        ? c.noisePercent()
        : sizePercent(c);
  }

  private static String againstLimit(Comparison c) {
    String limit = " the limit of " + amount(Objects.requireNonNull(c.limit()), c.unit());
    String baseline =
        c.baseline() == null ? "" : " (baseline " + amount(c.baseline(), c.unit()) + ")";
    return (c.direction() == Comparison.Direction.WORSE && c.ruling() != Ruling.PASS
            ? ", worse than"
            : ", within")
        + limit
        + baseline;
  }

  public static String amount(double value, String unit) {
    return Text.number(value)
        + switch (unit) {
          case "%" -> unit;
          case "count", "ratio" -> "";
          default -> " " + unit;
        };
  }

  public static String list(List<Difference> differences) {
    return differences.stream().map(Difference::toString).collect(Collectors.joining(", "));
  }

  /** A clause as a sentence. */
  public static String sentence(String clause) {
    return Character.toUpperCase(clause.charAt(0)) + clause.substring(1) + ".";
  }
}
