package dev.benchstream.alert.channel;

import dev.benchstream.schemas.problem.Delivery.Ticket;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How one attempt ended.
 *
 * @param reason for people; never the receiver's own words, which may echo the URL
 * @param retryAfter the wait that the receiver asked for, or zero
 * @param ticket the one that now tells of the subject
 */
public record Attempt(Kind kind, String reason, Duration retryAfter, @Nullable Ticket ticket) {
  /** What follows from a reply. */
  public enum Kind {
    DELIVERED,
    /** The receiver is down or busy, and will probably recover by itself. */
    UNAVAILABLE,
    /** The URL or the secret is wrong. */
    MISCONFIGURED,
    /** The receiver objects to this one payload, and others must not wait behind it. */
    REFUSED
  }

  static Attempt ofStatus(int status, Duration retryAfter) {
    Kind kind =
        switch (status) {
          case 400, 409, 413, 422 -> Kind.REFUSED;
          case 408, 425, 429 -> Kind.UNAVAILABLE;
          default ->
              status / 100 == 2
                  ? Kind.DELIVERED
                  : status >= 500 ? Kind.UNAVAILABLE : Kind.MISCONFIGURED;
        };
    String hint =
        status / 100 == 3
            ? "; redirects are not followed"
            : kind == Kind.MISCONFIGURED ? "; check the URL and the secret" : "";
    return new Attempt(kind, "HTTP " + status + hint, retryAfter, null);
  }

  static Attempt none(String reason, Duration retryAfter) {
    return new Attempt(Kind.UNAVAILABLE, reason, retryAfter, null);
  }

  static Attempt done(@Nullable Ticket ticket) {
    return new Attempt(Kind.DELIVERED, "delivered", Duration.ZERO, ticket);
  }

  Attempt refusing(String why) {
    return new Attempt(Kind.REFUSED, why, retryAfter, null);
  }

  Attempt blamingSettings() {
    return new Attempt(Kind.MISCONFIGURED, reason + "; check the secret", retryAfter, null);
  }

  public boolean delivered() {
    return kind == Kind.DELIVERED;
  }

  /** Whether any other post would fail too, so that all must wait for this one. */
  public boolean holdsUpAll() {
    return kind == Kind.UNAVAILABLE || kind == Kind.MISCONFIGURED;
  }
}
