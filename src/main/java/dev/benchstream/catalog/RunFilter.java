package dev.benchstream.catalog;

import dev.benchstream.schemas.run.Validity;
import dev.benchstream.schemas.verdict.Ruling;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which runs to list. A null field lets all through, and a label may have any of its values. */
public record RunFilter(
    @Nullable String cluster,
    @Nullable String model,
    @Nullable String series,
    List<Ruling> verdicts,
    List<Validity> validities,
    Map<String, List<String>> labels,
    @Nullable Instant since,
    @Nullable Instant until) {}
