package dev.benchstream.alert.message;

import dev.benchstream.schemas.problem.Delivery.Standing;
import dev.benchstream.schemas.problem.ProblemEvent;
import java.time.Instant;

/**
 * One message for one channel, which renders it in its receiver's form.
 *
 * @param change as this channel sees it: what is an update to others may be an opening here
 * @param heard where the channel believes the subject to stand
 * @param since when the subject was announced
 */
public record Notification(
    AlertEvent event, ProblemEvent.Type change, Standing heard, Instant since, Announcement words) {

  /** Such as "incident.worsened". */
  public String type() {
    EventKind kind = event.kind();
    if (kind == EventKind.RERUN) {
      return "rerun.wanted";
    }
    boolean worsened = kind == EventKind.INCIDENT && change == ProblemEvent.Type.UPDATED;
    return kind.word() + "." + (worsened ? "worsened" : change.word());
  }

  public boolean ends() {
    return change == ProblemEvent.Type.RESOLVED;
  }

  /** Where the channel believes the subject to stand once this has arrived. */
  public Standing standing() {
    // Nothing follows a wish for reruns.
    return ends() || event.kind() == EventKind.RERUN ? Standing.OVER : event.standing();
  }

  /** For the log. */
  @Override
  public String toString() {
    return type() + " " + event.subject();
  }
}
