package dev.benchstream.catalog;

import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * A run with its place in the catalog.
 *
 * @param verdict null until it is judged
 */
public record StoredRun(Run run, String series, @Nullable Verdict verdict) {}
