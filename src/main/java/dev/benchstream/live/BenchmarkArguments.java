package dev.benchstream.live;

import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.schemas.Source;
import dev.benchstream.schemas.UserError;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The little that is taken from a command line of aiperf or genai-perf. The rest may hold keys and
 * prompts, and is never kept.
 */
public final class BenchmarkArguments {
  private static final Set<String> TOOLS = Set.of("aiperf", "genai-perf", "genai_perf");
  private static final Set<String> FOLDER = Set.of("--artifact-dir", "--output-artifact-dir");
  private static final Map<Field, Set<String>> FIELDS =
      Map.of(
          Field.MODEL, Set.of("-m", "--model", "--model-names"),
          Field.ENDPOINT_TYPE, Set.of("--endpoint-type"),
          Field.CONCURRENCY, Set.of("--concurrency"),
          Field.REQUEST_RATE, Set.of("--request-rate"),
          Field.INPUT_TOKENS,
              Set.of("--isl", "--synthetic-input-tokens-mean", "--prompt-input-tokens-mean"),
          Field.OUTPUT_TOKENS,
              Set.of("--osl", "--output-tokens-mean", "--prompt-output-tokens-mean"));
  private static final Source SOURCE = new Source(Source.Kind.COMMAND, "the benchmark's arguments");

  private final List<String> arguments;

  /**
   * The tool may stand behind a launcher, such as {@code srun} or {@code python -m}, whose own
   * options do not count.
   */
  public BenchmarkArguments(List<String> command) {
    arguments =
        command.stream()
            .dropWhile(word -> !TOOLS.contains(word.substring(word.lastIndexOf('/') + 1)))
            // genai-perf hands what follows to perf_analyzer.
            .takeWhile(word -> !word.equals("--"))
            .flatMap(
                word -> word.startsWith("--") ? Stream.of(word.split("=", 2)) : Stream.of(word))
            .toList();
  }

  /** Where the results will be, if the arguments say; else both tools' default. */
  public Path folder() {
    return Path.of(value(FOLDER).orElse("artifacts"));
  }

  /** The fields that have one value for all of the command's runs. */
  public Settings settings() {
    Settings settings =
        new Settings()
            .offer(Field.STREAMING, arguments.contains("--streaming") ? true : null, SOURCE);
    FIELDS.forEach(
        (field, flags) -> {
          try {
            settings.offer(
                field, value(flags).filter(text -> !text.contains(",")).orElse(null), SOURCE);
          } catch (UserError e) {
            // Whether that value is wrong is for the tool to say.
          }
        });
    return settings;
  }

  private Optional<String> value(Set<String> flags) {
    for (int i = arguments.size() - 1; i >= 0; i--) {
      if (flags.contains(arguments.get(i))) {
        List<String> values =
            arguments.stream().skip(i + 1L).takeWhile(word -> !word.startsWith("-")).toList();
        return values.size() == 1 ? Optional.of(values.get(0)) : Optional.empty();
      }
    }
    return Optional.empty();
  }
}
