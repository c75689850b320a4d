package dev.benchstream.api.job;

import dev.benchstream.api.decision.BisectRequest;
import dev.benchstream.schemas.job.Measurement;
import dev.benchstream.schemas.run.Labels;
import dev.benchstream.schemas.text.UserError;
import java.util.Map;
import java.util.Objects;

/** Checks a measurement that a caller has sent. */
final class MeasurementLimits {
  static final int MOST_BYTES = 4 << 20;
  private static final int LONGEST_RANGE = 10_000;
  private static final int MOST_NUMBER = 1000;

  private MeasurementLimits() {}

  static void check(Measurement made) {
    if (made.last() < 1
        || made.last() > LONGEST_RANGE
        || made.position() < 0
        || made.position() > made.last()) {
      throw new UserError("position must be from 0 to last, and last from 1 to " + LONGEST_RANGE);
    }
    if (made.number() < 1 || made.number() > MOST_NUMBER) {
      throw new UserError("number must be from 1 to " + MOST_NUMBER);
    }
    BisectRequest.commit("commit", made.commit());
    Labels.checked(
        Map.of(
            "subject",
            made.subject(),
            "commit_author",
            made.commitAuthor(),
            "node",
            Objects.requireNonNullElse(made.node(), "")));
  }
}
