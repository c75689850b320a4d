package dev.benchstream.alert.message;

import dev.benchstream.schemas.problem.Delivery;
import dev.benchstream.schemas.problem.Delivery.Standing;
import dev.benchstream.schemas.problem.ProblemEvent;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One message for one channel, which renders it in its receiver's form.
 *
 * @param change as this channel sees it: what is an update to others may be an opening here
 * @param heard where the channel believes the subject to stand
 * @param since when the subject was announced
 * @param ticket the one that this channel has opened for the subject
 */
public record Notification(
    AlertEvent event,
    ProblemEvent.Type change,
    Standing heard,
    Instant since,
    Announcement words,
    Delivery.@Nullable Ticket ticket) {

  public Notification(
      AlertEvent event,
      ProblemEvent.Type change,
      Standing heard,
      Instant since,
      Announcement words) {
    this(event, change, heard, since, words, null);
  }

  public Notification on(Delivery.@Nullable Ticket known) {
    return new Notification(event, change, heard, since, words, known);
  }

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
