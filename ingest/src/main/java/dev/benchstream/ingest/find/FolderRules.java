package dev.benchstream.ingest.find;

import dev.benchstream.ingest.file.Folder;
import dev.benchstream.ingest.file.Head;
import dev.benchstream.ingest.file.SkippedFiles;
import dev.benchstream.ingest.file.SourceFile;
import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.schemas.text.YamlFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The {@code benchstream.yaml} files, each of which describes every run below it. The nearest
 * counts first.
 */
final class FolderRules {

  /** The file's keys. */
  record Rules(
      @Nullable Map<String, @Nullable String> labels,
      @Nullable String model,
      @Nullable String endpointType,
      @Nullable String streaming,
      @Nullable String concurrency,
      @Nullable String requestRate,
      @Nullable String inputTokens,
      @Nullable String outputTokens,
      @Nullable String dataset,
      @Nullable String tool,
      @Nullable String time,
      @Nullable String timezone) {

    Settings settings(Source source) {
      Map<String, String> given = new HashMap<>();
      Objects.requireNonNullElse(labels, Map.<String, @Nullable String>of())
          .forEach(
              (key, value) -> {
                if (value == null) {
                  throw new UserError("label " + Text.quote(key) + " has no value");
                }
                given.put(key, value);
              });
      return new Settings()
          .offerLabels(given, source)
          .offer(Field.MODEL, model, source)
          .offer(Field.ENDPOINT_TYPE, endpointType, source)
          .offer(Field.STREAMING, streaming, source)
          .offer(Field.CONCURRENCY, concurrency, source)
          .offer(Field.REQUEST_RATE, requestRate, source)
          .offer(Field.INPUT_TOKENS, inputTokens, source)
          .offer(Field.OUTPUT_TOKENS, outputTokens, source)
          .offer(Field.DATASET, dataset, source)
          .offer(Field.TOOL, tool, source)
          .offer(Field.TIME, time, source)
          .offer(Field.TIMEZONE, timezone, source);
    }
  }

  private final Map<Folder, Optional<Settings>> byFolder = new HashMap<>();
  private final SkippedFiles ledger;

  FolderRules(SkippedFiles ledger) {
    this.ledger = ledger;
  }

  /**
   * Throws {@link UserError} below a file that cannot be read: without its labels a run would join
   * the wrong series.
   */
  void offerTo(Settings settings, Folder folder) {
    for (Folder each : folder.upwards()) {
      settings.offerAll(
          byFolder
              .computeIfAbsent(each, this::read)
              .orElseThrow(
                  () ->
                      new UserError("left out, since a benchstream.yaml above it cannot be read")));
    }
  }

  private Optional<Settings> read(Folder folder) {
    SourceFile file =
        Head.RULE_NAMES.stream()
            .flatMap(name -> folder.file(name).stream())
            .findFirst()
            .orElse(null);
    if (file == null) {
      return Optional.of(new Settings());
    }
    try (InputStream in = file.content().open()) {
      return Optional.of(
          YamlFile.read(file.shown(), in, Rules.class)
              .settings(new Source(Source.Kind.FOLDER_RULE, folder.name() + "/" + file.name())));
    } catch (YamlFile.Fault e) {
      ledger.reject(file.shown(), e.line(), e.reason());
    } catch (IOException | UserError e) {
      ledger.reject(file.shown(), e);
    }
    return Optional.empty();
  }
}
