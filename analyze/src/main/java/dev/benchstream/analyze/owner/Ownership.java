package dev.benchstream.analyze.owner;

import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Whose a problem is.
 *
 * @param teams those of its series, by name
 * @param ticket the one that a person gave, or else the issue that a channel opened
 */
public record Ownership(List<String> teams, @Nullable String assignee, @Nullable String ticket) {
  public static final Ownership NONE = new Ownership(List.of(), null, null);

  /** Its teams as one text; null if it has none. */
  public @Nullable String teamNames() {
    return teams.isEmpty() ? null : String.join(", ", teams);
  }

  /** Gives a title and a text for each part that is known. */
  public void describe(BiConsumer<String, String> fact) {
    Optional.ofNullable(teamNames()).ifPresent(names -> fact.accept("Team", names));
    Optional.ofNullable(assignee).ifPresent(name -> fact.accept("Assignee", name));
    Optional.ofNullable(ticket).ifPresent(name -> fact.accept("Ticket", name));
  }
}
