package dev.benchstream.schemas.event;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One record of the {@code raw} topic: a start record, record lines, or a finish record.
 *
 * @param key names the run; null only when a foreign client left it out
 * @param value JSON as the tools write it; null only from a foreign client
 * @param sent when the record reached the log
 */
@SuppressWarnings("ArrayRecordComponent") // A megabyte that is passed along and never compared.
public record RawRecord(
    @Nullable String key, Map<String, String> headers, byte @Nullable [] value, Instant sent) {}
