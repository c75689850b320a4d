package dev.benchstream.schemas.event;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * A file, line or record that could not be read. It never holds any of the payload.
 *
 * @param file a file's name, or a position in a topic
 * @param line from 1; null when the whole file is at fault
 */
public record Rejection(
    String file,
    @Nullable Long line,
    String reason,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String run,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String cluster)
    implements Normalized {

  public Rejection(String file, @Nullable Long line, String reason) {
    this(file, line, reason, null, null);
  }

  @Override
  public String toString() {
    return file + (line == null ? "" : ":" + line) + ": " + reason;
  }
}
