package dev.benchstream.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.benchstream.schemas.Decision;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A decision as the API shows it. */
record DecisionView(@JsonUnwrapped Decision decision, boolean revoked) {
  /** The newest first. The list must hold the revocations of its decisions. */
  static List<DecisionView> of(List<Decision> decisions) {
    Set<Decision> standing = new HashSet<>(Decision.standing(decisions));
    List<DecisionView> views =
        new ArrayList<>(
            decisions.stream()
                .map(
                    decision ->
                        new DecisionView(
                            decision,
                            !standing.contains(decision)
                                && !(decision.action() instanceof Decision.Revoke)))
                .toList());
    Collections.reverse(views);
    return views;
  }
}
