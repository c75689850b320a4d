package dev.benchstream.ingest.normalize;

import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.raw.RunContext;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.text.UserError;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a client other than benchstream says about a run in a record's headers. */
final class Headers {
  /** The position of a record's first request in its run. */
  static final String FIRST_INDEX = "first-index";

  private Headers() {}

  /** Null without a {@code cluster} header. Throws {@link UserError} for a bad value. */
  static @Nullable RunContext context(Map<String, String> headers) {
    String cluster = headers.get("cluster");
    if (cluster == null) {
      return null;
    }
    Settings settings = new Settings();
    headers.forEach(
        (name, value) -> {
          Source source = new Source(Source.Kind.FLAG, "header " + name);
          if (name.startsWith(Settings.LABEL_PREFIX)) {
            settings.offerLabels(
                Map.of(name.substring(Settings.LABEL_PREFIX.length()), value), source);
          } else {
            Field.named(name.replace('-', '_'))
                .ifPresent(field -> settings.offer(field, value, source));
          }
        });
    return new RunContext(
        cluster,
        settings,
        headers.getOrDefault("directory", ""),
        Boolean.parseBoolean(headers.get("backfill")));
  }

  static @Nullable Long firstIndex(Map<String, String> headers) {
    String index = headers.get(FIRST_INDEX);
    if (index != null && !index.matches("\\d{1,18}")) {
      throw new UserError("header " + FIRST_INDEX + " must be a whole number from 0");
    }
    return index == null ? null : Long.valueOf(index);
  }
}
