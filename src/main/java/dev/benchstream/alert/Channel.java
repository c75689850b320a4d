package dev.benchstream.alert;

import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * A receiver's protocol: it turns notices into posts. Routing, sending and retrying are not its
 * job.
 */
interface Channel {
  URI url();

  /** What to send, in order. */
  List<Post> posts(List<Notice> notices);

  /** What to send of a bulletin, in order. */
  List<Post> posts(Announcement announcement);

  /** Whether the words with which the receiver refuses a post blame the settings, not the post. */
  default boolean blamesSettings(String refusal) {
    return false;
  }

  /** The pause between two posts that the receiver's rate limit asks for. */
  default Duration spacing() {
    return Duration.ZERO;
  }

  /**
   * Whether acknowledgements and waivers are wanted; those of incidents come as {@code UPDATED}.
   */
  default boolean tracksAcknowledgements() {
    return false;
  }

  /** For a receiver that forgets: how often it must hear again of what is still open. */
  default Optional<Duration> repeatInterval() {
    return Optional.empty();
  }
}
