package dev.benchstream.ingest.read.format;

import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.identity.Timestamp;
import dev.benchstream.ingest.json.DocNode;
import dev.benchstream.schemas.run.Source;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The span of a run's measured requests, according to its summary. */
public record Period(Timestamp start, Duration length) {
  private static final Duration SLACK = Duration.ofSeconds(1);
  private static final Duration ZONE_STEP = Duration.ofMinutes(15);
  private static final Duration WIDEST_OFFSET = Duration.ofHours(14);

  /**
   * How long after the start a request was sent; empty if it cannot be one of this run's. A start
   * without a zone is given the benefit of every offset that a zone can have.
   */
  public Optional<Duration> lagOf(Instant sent) {
    Duration lag = Duration.between(start.in(ZoneOffset.UTC), sent).plus(SLACK);
    if (start.offset() == null) {
      long steps = Math.floorDiv(lag.toSeconds(), ZONE_STEP.toSeconds());
      long most = WIDEST_OFFSET.dividedBy(ZONE_STEP);
      lag = lag.minus(ZONE_STEP.multipliedBy(Math.max(-most, Math.min(most, steps))));
    }
    return Optional.of(lag)
        .filter(
            found -> !found.isNegative() && found.compareTo(length.plus(SLACK).plus(SLACK)) <= 0);
  }

  /** For a tool that takes its date when the run ends. */
  public static void offerStart(Settings settings, DocNode date, @Nullable Double duration) {
    double seconds = Math.min(Objects.requireNonNullElse(duration, 0.0), 1e8);
    Timestamp.parse(date.word())
        .map(end -> new Timestamp(end.local().minusSeconds(Math.round(seconds)), end.offset()))
        .filter(start -> start.local().getYear() > 1970)
        .ifPresent(
            start ->
                settings.offer(
                    Field.TIME, start, new Source(Source.Kind.FILE, "date less duration")));
  }
}
