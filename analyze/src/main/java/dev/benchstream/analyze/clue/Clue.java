package dev.benchstream.analyze.clue;

import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.schemas.metric.Distribution;
import dev.benchstream.schemas.metric.Telemetry;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.Text;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A figure of telemetry that moved with a loss. It may be a cause, an effect, or neither.
 *
 * @param noise its usual deviation, in its unit; null if there were too few runs to learn it
 * @param strength the move in multiples of the noise, learned or assumed
 * @param text such as "preemptions went from 0 to 40 a run"
 */
public record Clue(
    String figure,
    String unit,
    double before,
    double after,
    @Nullable Double noise,
    double strength,
    String text) {
  /**
   * How a figure is told, and the smallest move of it that matters.
   *
   * @param share of its earlier level
   * @param amount in its unit
   */
  private record Kind(String title, String suffix, double share, double amount) {
    static Kind ratio(String title, double amount) {
      return new Kind(title, "%", 0, amount);
    }

    String show(double value) {
      return suffix.equals("%")
          ? Text.format("%.0f", 100 * value)
          : Text.exact(new BigDecimal(value, new MathContext(3)).doubleValue());
    }
  }

  private static Kind kindOf(Telemetry figure) {
    return switch (figure) {
      case GPU_POWER -> new Kind("GPU power", " W", 0.04, 1);
      case GPU_ENERGY -> new Kind("GPU energy", " J a run", 0.05, 1);
      case ENERGY_PER_TOKEN -> new Kind("energy per token", " J", 0.05, 1e-6);
      case GPU_UTILIZATION -> Kind.ratio("GPU utilisation", 0.04);
      case GPU_MEMORY_USED -> new Kind("GPU memory in use", " GB", 0.02, 0.1);
      case GPU_CLOCK -> new Kind("GPU clock", " MHz", 0.02, 1);
      case GPU_TEMPERATURE -> new Kind("GPU temperature", " C", 0, 4);
      case GPU_THROTTLING -> new Kind("GPU throttling", " us a run", 0.5, 1_000);
      case KV_CACHE_USAGE -> Kind.ratio("KV-cache use", 0.05);
      case PREEMPTIONS -> new Kind("preemptions", " a run", 0.25, 2);
      case QUEUE_TIME -> new Kind("queue time", " ms", 0.25, 5);
      case WAITING_REQUESTS -> new Kind("waiting requests", "", 0.25, 1);
      case PREFIX_CACHE_HIT_RATE -> Kind.ratio("prefix-cache hits", 0.05);
      case SPECULATIVE_ACCEPTANCE -> Kind.ratio("speculative acceptance", 0.03);
    };
  }

  /** The strongest first. */
  static List<Clue> between(Sides sides) {
    // A run's energy follows its length, so it says nothing that the energy per token does not.
    return Arrays.stream(Telemetry.values())
        .filter(figure -> figure != Telemetry.GPU_ENERGY)
        .flatMap(figure -> Stream.ofNullable(of(figure, sides)))
        .sorted(Comparator.comparingDouble(clue -> -clue.strength))
        .toList();
  }

  private static @Nullable Clue of(Telemetry figure, Sides sides) {
    ToDoubleFunction<Run> average =
        run -> {
          Distribution known = run.metrics().get(figure.key());
          return known == null || known.avg() == null ? Double.NaN : known.avg();
        };
    List<Double> before = Sides.values(sides.before(), average);
    List<Double> after = Sides.values(sides.after(), average);
    if (before.isEmpty() || after.isEmpty()) {
      return null;
    }
    Kind kind = kindOf(figure);
    double least = Math.max(kind.amount, kind.share * Robust.median(before));
    LevelChange change = LevelChange.of(before, after, least, least / 2);
    if (!change.clear()) {
      return null;
    }
    String from = kind.show(change.before()) + (kind.suffix.equals("%") ? "%" : "");
    return new Clue(
        figure.word(),
        figure.unit(),
        change.before(),
        change.after(),
        change.learned() ? change.noise() : null,
        change.strength(),
        kind.title
            + " went from "
            + from
            + " to "
            + kind.show(change.after())
            + kind.suffix
            + (change.learned() ? "" : " (too few runs to know its noise)"));
  }

  Clue remarking(String remark) {
    return new Clue(figure, unit, before, after, noise, strength, text + remark);
  }
}
