package dev.benchstream.ingest.history;

import dev.benchstream.ingest.record.Units;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Quantity;
import dev.benchstream.schemas.metric.Stat;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.schemas.text.Word;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What one chart of a dashboard shows, going by its unit, its tool and the words in its name.
 *
 * @param series the name without the words for the figure, so that one run's charts share it
 * @param conversion brings a value to the figure's unit
 */
record Bench(String name, String series, Figure figure, DoubleUnaryOperator conversion) {
  /** The directions of github-action-benchmark's tools. */
  private static final Set<String> BIGGER_IS_BETTER =
      Set.of("customBiggerIsBetter", "benchmarkjs", "pytest");

  private static final Set<String> SMALLER_IS_BETTER =
      Set.of(
          "customSmallerIsBetter",
          "cargo",
          "go",
          "benchmarkluau",
          "googlecpp",
          "catch2",
          "julia",
          "jmh",
          "benchmarkdotnet");

  private static final String STAT =
      "mean|avg|average|median|min|max|std|p(?:1|5|10|25|50|75|90|95|99)(?!\\.\\d)";
  private static final String RATE =
      "(?:(?:tokens? )?(?:throughput|tput)|tok(?:en)?s? (?:per )?s(?:ec|econd)?|tps)";
  private static final String EDGE = "[\\s_:,|/-]";

  /** The first that fits the unit and the name counts. */
  private static final List<Map.Entry<Metric, Pattern>> NAMES =
      List.of(
          words(Metric.TIME_TO_FIRST_TOKEN, "(?:ttft|(?:time to )?first token)(?: latency)?"),
          words(Metric.INTER_TOKEN_LATENCY, "(?:tpot|time per (?:output )?token)(?: latency)?"),
          words(Metric.INTER_CHUNK_LATENCY, "(?:itl|inter token)(?: latency)?"),
          words(Metric.REQUEST_LATENCY, "(?:e2e |end to end |request )?latency|e2el"),
          words(Metric.OUTPUT_TOKEN_THROUGHPUT_PER_USER, "(?:output )?" + RATE + "(?: per user)?"),
          words(Metric.TOTAL_TOKEN_THROUGHPUT, "total " + RATE),
          words(Metric.INPUT_TOKEN_THROUGHPUT, "(?:input|prompt|prefill) " + RATE),
          words(Metric.OUTPUT_TOKEN_THROUGHPUT, "(?:output |decode |generation )?" + RATE),
          words(Metric.GOODPUT, "(?:request )?goodput"),
          words(Metric.REQUEST_THROUGHPUT, "(?:request )?throughput"));

  /** For a name that does not say. */
  private static final List<Metric> BY_UNIT =
      List.of(
          Metric.REQUEST_LATENCY,
          Metric.OUTPUT_TOKEN_THROUGHPUT,
          Metric.OUTPUT_TOKEN_THROUGHPUT_PER_USER,
          Metric.REQUEST_THROUGHPUT);

  // The Max of Qwen3-Max is no statistic.
  private static Map.Entry<Metric, Pattern> words(Metric metric, String phrase) {
    return Map.entry(
        metric,
        Pattern.compile(
            "(?<![a-z0-9])(?:(?<![a-z0-9]-)(?<before>"
                + STAT
                + ")[ _-])?(?:"
                + phrase.replace(" ", "[ _/-]")
                + ")"
                + "(?:[ _.-]\\(?(?<after>"
                + STAT
                + ")\\)?)?(?:_[mun]?s)?(?![a-z0-9])",
            Pattern.CASE_INSENSITIVE));
  }

  /** Throws {@link UserError} if nothing tells whether more of it is better. */
  static Bench of(String name, String unit, String tool) {
    String bare = name.replace("(" + unit + ")", "").replace("[" + unit + "]", "");
    for (Map.Entry<Metric, Pattern> known : NAMES) {
      Optional<DoubleUnaryOperator> conversion = Units.conversion(unit, known.getKey().unit());
      Matcher words = known.getValue().matcher(bare);
      if (conversion.isPresent() && words.find()) {
        String series = joined(bare.substring(0, words.start()), bare.substring(words.end()));
        return new Bench(name, series, new Figure(known.getKey(), statOf(words)), conversion.get());
      }
    }
    for (Metric metric : BY_UNIT) {
      Optional<DoubleUnaryOperator> conversion = Units.conversion(unit, metric.unit());
      // A time of which more is better is no latency.
      if (conversion.isPresent()
          && !(metric == Metric.REQUEST_LATENCY && BIGGER_IS_BETTER.contains(tool))) {
        return new Bench(name, bare.strip(), new Figure(metric, Stat.AVG), conversion.get());
      }
    }
    return new Bench(
        name, name.strip(), new Figure(own(unit, tool), Stat.AVG), DoubleUnaryOperator.identity());
  }

  private static String joined(String before, String after) {
    return (before.replaceFirst(EDGE + "{1,9}$", "")
            + " "
            + after.replaceFirst("^" + EDGE + "+", ""))
        .strip();
  }

  private static Stat statOf(Matcher words) {
    String word =
        Stream.of("before", "after")
            .map(words::group)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse("")
            .toLowerCase(Locale.ROOT);
    return word.equals("median") ? Stat.P50 : Word.parse(Stat.class, word).orElse(Stat.AVG);
  }

  /**
   * Named by unit and direction, since a policy has room for few figures, and the series has the
   * rest.
   */
  private static Quantity own(String unit, String tool) {
    if (!BIGGER_IS_BETTER.contains(tool) && !SMALLER_IS_BETTER.contains(tool)) {
      throw new UserError(
          "neither the unit "
              + Text.quote(unit)
              + " nor the tool "
              + Text.quote(tool)
              + " tells whether more is better");
    }
    // Go reports MB/s among its costs.
    boolean score =
        BIGGER_IS_BETTER.contains(tool) || (!tool.startsWith("custom") && unit.endsWith("/s"));
    String word = Quantity.isUnit(unit) ? unit : "units";
    String key =
        (score ? "score_" : "cost_")
            + word.toLowerCase(Locale.ROOT)
                .replaceFirst("%", "percent")
                .replaceAll("[^a-z0-9]", "_");
    return Quantity.named(Quantity.CUSTOM + key)
        .orElseThrow()
        .declared(word, score ? Metric.Worse.LOWER : Metric.Worse.HIGHER);
  }
}
