package dev.benchstream.api.view;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.analyze.link.Link;
import dev.benchstream.analyze.link.Links;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.text.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A decision as the API shows it.
 *
 * @param others how many more that stand were made with it, for a problem or a scope
 * @param revokes for a revocation, the decision that it takes back
 */
public record DecisionView(
    String id,
    String author,
    Instant time,
    String reason,
    JsonNode action,
    boolean revoked,
    int others,
    List<Link> links,
    @JsonUnwrapped Subjects subjects,
    @Nullable DecisionView revokes) {

  /** What the decisions of one request have in common. */
  public record Request(Instant time, String author, String reason) {
    public static Request of(Decision decision) {
      return new Request(decision.time(), decision.author(), decision.reason());
    }
  }

  /** Takes decisions in the order of the log. */
  public static List<Decision> newestFirst(List<Decision> decisions) {
    List<Decision> sorted = new ArrayList<>(decisions);
    Collections.reverse(sorted);
    sorted.sort(Comparator.comparing(Decision::time).reversed());
    return sorted;
  }

  /** In the order given. */
  public static List<DecisionView> of(List<Decision> decisions, Snapshot catalog, Links templates) {

    List<Decision> standing =
        decisions.isEmpty() ? List.of() : Decision.standing(catalog.decisions().all());
    Set<String> ids = standing.stream().map(Decision::id).collect(Collectors.toSet());
    Map<Request, Long> sizes =
        standing.stream().collect(Collectors.groupingBy(Request::of, Collectors.counting()));
    List<DecisionView> views = new ArrayList<>();
    for (Decision decision : decisions) {
      boolean stands = ids.contains(decision.id());
      views.add(
          of(
              decision,
              !stands && !(decision.action() instanceof Decision.Revoke),
              sizes.getOrDefault(Request.of(decision), 0L).intValue() - (stands ? 1 : 0),
              catalog,
              templates));
    }

    return views;
  }

  public static DecisionView of(
      Decision decision, boolean revoked, int others, Snapshot catalog, Links templates) {
    return new DecisionView(
        decision.id(),
        decision.author(),
        decision.time(),
        decision.reason(),
        Json.tree(decision.abridged().action()),
        revoked,
        others,
        templates.ofDecision(decision).stream().toList(),
        Subjects.of(decision.action(), catalog),
        decision.action() instanceof Decision.Revoke revoke
            ? catalog
                .decisions()
                .get(revoke.decision())
                .map(earlier -> of(earlier, true, 0, catalog, templates))
                .orElse(null)
            : null);
  }
}
