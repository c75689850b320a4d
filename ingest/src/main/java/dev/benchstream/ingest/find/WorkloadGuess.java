package dev.benchstream.ingest.find;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.benchstream.ingest.file.Folder;
import dev.benchstream.ingest.file.SourceFile;
import dev.benchstream.ingest.find.part.DocumentDigest;
import dev.benchstream.ingest.find.part.RecordFile;
import dev.benchstream.ingest.find.part.RunParts;
import dev.benchstream.ingest.identity.DirectoryName;
import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.json.DocNode;
import dev.benchstream.ingest.json.LenientJson;
import dev.benchstream.ingest.sanitize.AllowList;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Works out what a run was meant to do when it failed before writing its settings. It must join its
 * series, or nobody is told that the server is dead. Any other source overrides a guess.
 */
final class WorkloadGuess {
  static final String PROMPTS = "inputs.json";

  private static final Source NEIGHBOURS = Guesses.from("the other points of its sweep");
  private static final Source PAYLOADS = Guesses.from(PROMPTS);
  private static final Source FAILURES = Guesses.from("the failed requests");
  private static final Set<Field> OF_ONE_POINT =
      EnumSet.of(Field.LOAD, Field.CONCURRENCY, Field.REQUEST_RATE, Field.TIME, Field.TIMEZONE);
  private static final int SAMPLE = 20;

  /** A prompt that is generated for a length can be a token or two off. */
  private static final int LENGTH_TOLERANCE = 2;

  private static final AllowList LINE =
      new AllowList().numbers("", "metrics.error_isl.value").presence("", "error");
  private static final AllowList PROMPT =
      new AllowList()
          .text("payload payloads", "model")
          .numbers("payload payloads", "stream max_tokens max_completion_tokens")
          .keys("payload payloads", "messages prompt")
          .keys("", "session_id");

  private final Map<Folder, List<RunParts>> finishedByParent = new HashMap<>();

  WorkloadGuess(List<RunParts> found) {
    for (RunParts run : found) {
      if (run.hasExactSummary() && isNamedByLoad(run.home.folder())) {
        finishedByParent
            .computeIfAbsent(parent(run.home.folder()), unused -> new ArrayList<>())
            .add(run);
      }
    }
  }

  /**
   * Does nothing unless the run has no settings of its own, and began with nothing but failures.
   */
  void offerTo(Settings settings, RunParts run) {
    RecordFile records = run.records;
    if (records == null
        || records.first().succeeded()
        || run.hasExactSummary()
        || run.config != null) {
      return;
    }
    List<DocNode> lines = sample(records.file(), LINE, null);
    if (!lines.isEmpty() && lines.stream().allMatch(line -> line.at("error").isTrue())) {
      offerTo(
          settings, run.home.folder(), usual(lines, LENGTH_TOLERANCE, "metrics.error_isl.value"));
    }
  }

  /** {@code inputTokens} is the length of the prompts that were sent, if they had one. */
  void offerTo(Settings settings, Folder folder, @Nullable Double inputTokens) {
    List<DocNode> prompts =
        folder.file(PROMPTS).map(f -> sample(f, PROMPT, "data")).orElse(List.of());
    List<DocNode> payloads =
        prompts.stream().map(item -> item.first("payloads", "payload").firstItem()).toList();
    if (!prompts.isEmpty()) {
      DocNode payload = payloads.get(0);
      settings
          .offer(Field.TOOL, prompts.get(0).hasAny("session_id") ? null : "genai-perf", PAYLOADS)
          .offer(Field.MODEL, payload.at("model").text(), new Source(Source.Kind.FILE, PROMPTS));
    }
    if (offerNeighbours(settings, folder)) {
      return;
    }
    if (!prompts.isEmpty()) {
      DocNode payload = payloads.get(0);
      String endpoint =
          payload.hasAny("messages") ? "chat" : payload.hasAny("prompt") ? "completions" : null;
      settings
          .offer(Field.ENDPOINT_TYPE, endpoint, PAYLOADS)
          .offer(Field.STREAMING, endpoint == null ? null : payload.at("stream").isTrue(), PAYLOADS)
          .offer(
              Field.OUTPUT_TOKENS,
              usual(payloads, 0, "max_completion_tokens", "max_tokens"),
              PAYLOADS);
    }
    if (settings.get(Field.DATASET).isEmpty()) {
      settings.offer(Field.INPUT_TOKENS, inputTokens, FAILURES);
      if (settings.get(Field.INPUT_TOKENS).isPresent()) {
        settings.offer(Field.DATASET, "synthetic", Guesses.from("the prompts' fixed length"));
      }
    }
  }

  /** Folders that lie side by side and are named by their load are one sweep's. */
  private boolean offerNeighbours(Settings settings, Folder folder) {
    if (!isNamedByLoad(folder)) {
      return false;
    }
    String model = settings.text(Field.MODEL);
    List<Settings> neighbours =
        finishedByParent.getOrDefault(parent(folder), List.of()).stream()
            .filter(run -> withoutNumbers(run.home.folder()).equals(withoutNumbers(folder)))
            .map(run -> shared(Objects.requireNonNull(run.summary)))
            .filter(shared -> model == null || model.equals(shared.text(Field.MODEL)))
            .toList();
    boolean agree = neighbours.stream().map(Settings::all).distinct().count() == 1;
    if (agree) {
      settings.offerAll(neighbours.get(0));
    }
    return agree;
  }

  /** The folder's name up to its load, which the points of one sweep have in common. */
  private static String withoutNumbers(Folder folder) {
    return folder.name().replaceAll("(concurrency|request_rate)[-_]?[\\d.]+", "$1");
  }

  private static Settings shared(DocumentDigest summary) {
    return summary
        .settings()
        .withoutUnlisted()
        .filtered((name, said) -> Field.named(name).filter(OF_ONE_POINT::contains).isEmpty())
        .attributed(source -> NEIGHBOURS)
        .offer(Field.TOOL, summary.tool(), NEIGHBOURS);
  }

  private static boolean isNamedByLoad(Folder folder) {
    return !DirectoryName.telling(List.of(folder.name())).isEmpty();
  }

  private static Folder parent(Folder folder) {
    return folder.upwards().get(1);
  }

  /** The median of a number that every item has; null if it varies by more than the tolerance. */
  private static @Nullable Double usual(List<DocNode> items, int tolerance, String... paths) {
    double[] values =
        items.stream().mapToDouble(item -> item.first(paths).json().asDouble(0)).sorted().toArray();
    double median = values[values.length / 2];
    return values[0] >= 1
            && values[values.length - 1] <= Integer.MAX_VALUE
            && median - values[0] <= tolerance
            && values[values.length - 1] - median <= tolerance
        ? median
        : null;
  }

  /** The first objects of a file's lines, or of the list under a key. */
  private static List<DocNode> sample(SourceFile file, AllowList fields, @Nullable String key) {
    List<DocNode> items = new ArrayList<>();
    try (JsonParser parser = LenientJson.FACTORY.createParser(file.openText())) {
      boolean found =
          key == null
              || (parser.nextToken() == JsonToken.START_OBJECT && LenientJson.seek(parser, key));
      while (found && items.size() < SAMPLE && parser.nextToken() == JsonToken.START_OBJECT) {
        items.add(DocNode.root(fields.filter(parser)));
      }
    } catch (IOException | UserError e) {
      // A file that was cut short tells as much as was read.
    }
    return items;
  }
}
