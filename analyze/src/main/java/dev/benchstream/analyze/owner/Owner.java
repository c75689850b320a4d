package dev.benchstream.analyze.owner;

import dev.benchstream.schemas.run.Selector;
import dev.benchstream.schemas.text.UserError;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One entry of {@code owners} in the settings: the team of the series that match. */
public record Owner(String team, Selector match) {
  public Owner(@Nullable String team, @Nullable Selector match) {
    if (team == null || team.isBlank() || match == null) {
      throw new UserError(
          "an owner needs a team and a match, such as {team: runtime, match: {model: Qwen*}}");
    }
    this.team = team.strip();
    this.match = match;
  }

  /** A series' own label decides, and else the last entry that matches, as in CODEOWNERS. */
  public static Optional<String> teamOf(Map<String, String> fields, List<Owner> owners) {
    return Optional.ofNullable(fields.get(SeriesLabels.TEAM))
        .or(
            () ->
                owners.stream()
                    .filter(owner -> owner.match.matches(fields))
                    .map(Owner::team)
                    .reduce((earlier, later) -> later));
  }
}
