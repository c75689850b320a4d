package dev.benchstream.api.view;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.benchstream.catalog.StoredRun;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Ruling;
import dev.benchstream.schemas.verdict.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * A run as the API shows it.
 *
 * @param verdict null until it is judged
 */
public record RunView(
    @JsonUnwrapped Run run,
    String series,
    @Nullable Ruling verdict,
    @Nullable String reason,
    boolean excluded) {
  public static RunView of(StoredRun stored) {
    Verdict verdict = stored.verdict();
    return verdict == null
        ? new RunView(stored.run(), stored.series(), null, null, false)
        : new RunView(
            stored.run(), stored.series(), verdict.verdict(), verdict.reason(), verdict.excluded());
  }
}
