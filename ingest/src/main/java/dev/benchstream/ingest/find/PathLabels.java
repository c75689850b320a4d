package dev.benchstream.ingest.find;

import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.NamePattern;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.text.UserError;
import java.util.Map;
import java.util.Optional;

/**
 * A pattern such as {@code {backend}/{date}_{commit}/**} that takes labels from the start of a
 * run's path. A name that is a field's, such as {@code {model}} or {@code {time}}, sets the field.
 */
public final class PathLabels {

  private static final Source SOURCE = new Source(Source.Kind.FOLDER_RULE, "--path-labels");

  private final NamePattern pattern;

  /** Throws {@link UserError} for a pattern that makes no sense. */
  public PathLabels(String text) {
    pattern = NamePattern.ofPaths(text);
  }

  /**
   * False if the path does not match. Throws {@link UserError} if it gives a field a value that it
   * cannot have.
   */
  boolean offerTo(Settings settings, String path) {
    Optional<Map<String, String>> values = pattern.match(path);
    values
        .orElse(Map.of())
        .forEach(
            (name, value) ->
                Field.named(name)
                    .ifPresentOrElse(
                        field -> settings.offer(field, value, SOURCE),
                        () -> settings.offerLabels(Map.of(name, value), SOURCE)));
    return values.isPresent();
  }
}
