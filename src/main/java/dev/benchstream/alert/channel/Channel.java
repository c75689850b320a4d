package dev.benchstream.alert.channel;

import dev.benchstream.alert.message.Notification;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;

/**
 * A receiver's protocol: it renders notifications. Routing, sending and retrying are not its job.
 */
public interface Channel {
  URI url();

  /** Empty if the receiver is to be left alone. */
  Optional<Post> render(Notification notification);

  /** Whether the words with which the receiver refuses a post blame the settings, not the post. */
  default boolean blamesSettings(String refusal) {
    return false;
  }

  /** The pause between two posts that the receiver's rate limit asks for. */
  default Duration spacing() {
    return Duration.ZERO;
  }

  /** Whether every change of standing is wanted, such as an acknowledgement. */
  default boolean followsStanding() {
    return false;
  }

  /** For a receiver that forgets: how often it must hear again of what is still open. */
  default Optional<Duration> repeatInterval() {
    return Optional.empty();
  }
}
