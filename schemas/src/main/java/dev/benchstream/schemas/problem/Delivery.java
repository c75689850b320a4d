package dev.benchstream.schemas.problem;

import dev.benchstream.schemas.text.Word;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record of the deliveries topic: one step of an alert channel.
 *
 * @param place how far the channel has got
 * @param outage why its receiver takes nothing at present
 * @param receipts those that this step changed
 */
public record Delivery(
    String channel, Place place, @Nullable Failure outage, List<Receipt> receipts) {

  /**
   * In place of a channel's name, which this cannot be: the history up to the place was restored.
   */
  public static final String RESTORED = "(restored)";

  /** The first offsets of the incidents and the problems topic that are not dealt with. */
  public record Place(long incidents, long problems) {
    public static final Place START = new Place(0, 0);

    public Place orLater(Place other) {
      return new Place(Math.max(incidents, other.incidents), Math.max(problems, other.problems));
    }
  }

  /** Where an incident, a problem or a silence stands, as far as a channel cares. */
  public enum Standing implements Word {
    OPEN,
    ACKNOWLEDGED,
    WAIVED,
    /** Also of what the channel has never heard of. */
    OVER
  }

  /**
   * What a channel knows of one subject.
   *
   * @param heard by the last message that arrived
   * @param refused a later message that is kept, to be tried again
   * @param ticket kept after the subject's end, in case it opens again
   */
  public record Receipt(
      String subject, Standing heard, @Nullable Refusal refused, @Nullable Ticket ticket) {

    /** Whether the channel knows of the subject, or is owed a message on it. */
    public boolean live() {
      return heard != Standing.OVER || refused != null;
    }

    /** Whether there is nothing to remember. */
    public boolean blank() {
      return !live() && ticket == null;
    }
  }

  /** The issue that a channel has opened. {@code url} is its page. */
  public record Ticket(String repository, long number, String url) {}

  /** A message that the receiver objected to, by its event's offset. */
  public record Refusal(long position, Failure failure) {}

  /** The reason is in our words, since a receiver's own may echo a secret. */
  public record Failure(Instant since, String reason) {}
}
