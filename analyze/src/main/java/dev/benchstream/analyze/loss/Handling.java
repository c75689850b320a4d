package dev.benchstream.analyze.loss;

import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.problem.Loss;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What people have decided on a loss that lasts.
 *
 * @param waiver with {@code unwaived}, as in {@link Loss}
 */
public record Handling(boolean acknowledged, @Nullable String waiver, @Nullable String unwaived) {
  public static final Handling NONE = new Handling(false, null, null);

  /** An incident is acknowledged or waived only if each of its lasting losses is. */
  static Handling ofAll(List<Handling> losses) {
    return losses.isEmpty()
        ? NONE
        : new Handling(
            losses.stream().allMatch(Handling::acknowledged),
            losses.stream().allMatch(loss -> loss.waiver != null) ? losses.get(0).waiver : null,
            null);
  }

  Incident.State state() {
    return acknowledged ? Incident.State.ACKNOWLEDGED : Incident.State.OPEN;
  }
}
