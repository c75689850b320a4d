package dev.benchstream.schemas.event;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.benchstream.schemas.run.Activity;
import dev.benchstream.schemas.run.RequestCounts;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Rolling statistics of a run that is arriving. The spans end at the latest request's end.
 *
 * @param eventTime the latest request's end, by the runner's clock
 * @param publishedAt when these figures were computed, by the server's clock
 * @param plannedRequests how many measured requests the run is to have
 * @param last no more windows will follow
 * @param knownUntil where the spans end for requests in flight and the token rate, since requests
 *     that have not ended are missing after it; null while those two are unknown
 */
public record Window(
    String run,
    String cluster,
    @Nullable String model,
    @Nullable Integer concurrency,
    @Nullable Instant eventTime,
    Instant publishedAt,
    RequestCounts requests,
    @Nullable Long plannedRequests,
    @JsonProperty("last_10s") @Nullable Activity last10s,
    @JsonProperty("last_60s") @Nullable Activity last60s,
    @Nullable Activity soFar,
    boolean last,
    @Nullable Instant knownUntil) {

  /** No request has come for longer than the run's pace explains, so its recent spans are empty. */
  @JsonProperty(access = JsonProperty.Access.READ_ONLY)
  public boolean stalled() {
    return last10s != null && last10s.equals(Activity.silence(Duration.ofSeconds(10)));
  }
}
