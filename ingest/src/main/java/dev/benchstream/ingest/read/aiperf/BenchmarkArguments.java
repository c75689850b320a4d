package dev.benchstream.ingest.read.aiperf;

import static dev.benchstream.ingest.read.aiperf.ToolFlags.DATASET;
import static dev.benchstream.ingest.read.aiperf.ToolFlags.PHASE;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.json.DocNode;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.text.UserError;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The little that is taken from a command line of aiperf or genai-perf. The rest may hold keys and
 * prompts, and is never kept.
 */
public final class BenchmarkArguments {
  private static final Set<String> TOOLS = Set.of("aiperf", "genai-perf", "genai_perf");
  private static final List<String> FOLDER = List.of("--artifact-dir", "--output-artifact-dir");

  /** With any of these, what the flags leave out may be set elsewhere, or swept. */
  private static final Set<String> ELSEWHERE = Set.of("--config", "-f", "--file", "analyze");

  private static final Set<String> SWEPT =
      Set.of(
          PHASE + "concurrency",
          PHASE + "rate",
          DATASET + "prompts/isl/mean",
          DATASET + "prompts/osl/mean");
  private static final int MOST_POINTS = 256;
  private static final Source SOURCE = new Source(Source.Kind.COMMAND, "the benchmark's arguments");

  private static final AiperfRunConfig READER = new AiperfRunConfig();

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
    return Path.of(values(FOLDER).stream().findFirst().orElse("artifacts"));
  }

  /** The fields that have one value for all of the command's runs. */
  public Settings settings() {
    List<Settings> points = points();
    return points
        .get(0)
        .filtered(
            (name, said) -> points.stream().allMatch(point -> said.equals(point.all().get(name))));
  }

  /** What the summary of each of the command's runs will say. Never empty. */
  public List<Settings> points() {
    List<Map<String, String>> points = List.of(Map.of());
    for (ToolFlags.Flag flag : ToolFlags.ALL) {
      List<String> values = values(flag.names());
      if (!values.isEmpty()) {
        String all = String.join(",", values);
        List<String> choices = SWEPT.contains(flag.place()) ? split(all) : List.of(all);
        points =
            points.stream()
                .flatMap(point -> choices.stream().map(value -> with(point, flag.place(), value)))
                .limit(MOST_POINTS)
                .toList();
      }
    }
    return points.stream().map(this::described).toList();
  }

  private static List<String> split(String list) {
    return List.of(list.split(",", -1));
  }

  private static Map<String, String> with(Map<String, String> point, String place, String value) {
    Map<String, String> wider = new HashMap<>(point);
    wider.put(place, value);
    return wider;
  }

  private Settings described(Map<String, String> point) {
    Settings settings = new Settings();
    if (arguments.isEmpty()) {
      return settings;
    }
    settings.offer(Field.TOOL, isAiperf() ? null : "genai-perf", SOURCE);
    boolean complete = arguments.stream().noneMatch(ELSEWHERE::contains);
    try {
      settings.offerAll(
          READER
              .read(DocNode.root(READER.allowList().filter(runConfig(point))))
              .settings()
              .withoutUnlisted()
              .filtered(
                  (name, said) -> complete || said.source().kind() != Source.Kind.TOOL_DEFAULT)
              .attributed(source -> source.kind() == Source.Kind.FILE ? SOURCE : source));
    } catch (UserError e) {
      // Whether a value is wrong is for the tool to say.
    }
    return settings;
  }

  private boolean isAiperf() {
    return arguments.get(0).endsWith("aiperf");
  }

  private ObjectNode runConfig(Map<String, String> flags) {
    Map<String, String> point = new HashMap<>(flags);
    String file = point.getOrDefault(DATASET + "path", "");
    if (file.startsWith("synthetic:")) {
      point.remove(DATASET + "path");
    }
    if (arguments.contains("--fixed-schedule") || file.startsWith("payload:")) {
      point.put(PHASE + "type", "fixed_schedule");
    } else if (arguments.contains("--user-centric-rate")) {
      point.put(PHASE + "type", "user_centric");
    } else if (point.containsKey(PHASE + "rate")) {
      point.putIfAbsent(PHASE + "type", isAiperf() ? "poisson" : "constant");
    } else if (!point.getOrDefault(DATASET + "format", "").contains("trace")) {
      point.put(PHASE + "type", "concurrency");
    }
    point.computeIfPresent(DATASET + "path", (place, path) -> path.replaceFirst("^payload:", ""));
    if (!isAiperf() && arguments.stream().noneMatch(ELSEWHERE::contains)) {
      point.putIfAbsent(ToolFlags.ENDPOINT, "kserve");
    }
    if (arguments.contains("--streaming")) {
      point.put("/endpoint/streaming", "true");
    }
    ObjectNode document = JsonNodeFactory.instance.objectNode().put("benchmark_id", "planned");
    ObjectNode config = document.putObject("cfg");
    config.withObject("/phases/0").put("name", "profiling");
    point.forEach((place, value) -> put(config, place, value));
    extraInputs().forEach(config.withArray("/endpoint/extra")::add);
    return document;
  }

  private static void put(ObjectNode config, String place, String value) {
    if (place.equals(ToolFlags.MODELS)) {
      split(value).forEach(model -> config.withArray(place).addObject().put("name", model));
    } else {
      JsonPointer pointer = JsonPointer.compile(place);
      config.withObject(pointer.head()).put(pointer.last().getMatchingProperty(), value);
    }
  }

  /** The flag may be repeated. Only what the allow-list knows of its pairs is kept. */
  private List<String> extraInputs() {
    List<String> pairs = new ArrayList<>();
    positionsOf(List.of("--extra-inputs")).forEach(position -> pairs.addAll(valuesAt(position)));
    return pairs;
  }

  private List<String> values(List<String> flags) {
    return positionsOf(flags).reduce((first, last) -> last).map(this::valuesAt).orElse(List.of());
  }

  private Stream<Integer> positionsOf(List<String> flags) {
    return IntStream.range(0, arguments.size())
        .filter(i -> flags.contains(arguments.get(i)))
        .boxed();
  }

  private List<String> valuesAt(int flag) {
    return arguments.stream().skip(flag + 1L).takeWhile(word -> !word.startsWith("-")).toList();
  }
}
