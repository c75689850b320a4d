package dev.benchstream.api.series;

import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.text.Word;
import dev.benchstream.schemas.verdict.Ruling;
import dev.benchstream.schemas.verdict.Series;
import dev.benchstream.schemas.verdict.SeriesStatus;
import org.jspecify.annotations.Nullable;

/**
 * Where a series stands; {@code status} is null until it is judged, and {@code incident} unless one
 * is active.
 */
record SeriesStanding(
    Series series, @Nullable SeriesStatus status, @Nullable Incident incident, boolean silent) {

  /** What most needs saying about a series, the worst first. */
  enum Health implements Word {
    REGRESSED,
    UNSOUND,
    SUSPECT,
    SILENT,
    WAIVED,
    LEARNING,
    STEADY,
    RETIRED
  }

  Health health() {
    if (incident != null) {
      return incident.waiver() == null ? Health.REGRESSED : Health.WAIVED;
    }
    if (status != null && status.retired()) {
      return Health.RETIRED;
    }
    if (silent) {
      return Health.SILENT;
    }
    Ruling last = status == null ? null : status.lastVerdict();
    return switch (last == null ? Ruling.NO_BASELINE : last) {
      case INVALID, INCOMPLETE -> Health.UNSOUND;
      case SUSPECT -> Health.SUSPECT;
      case NO_BASELINE -> Health.LEARNING;
      // With no incident left, such a loss has been accepted or its run excluded.
      case PASS, IMPROVED, WAIVED, REGRESSION -> Health.STEADY;
    };
  }
}
