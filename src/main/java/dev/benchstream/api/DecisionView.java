package dev.benchstream.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.analyze.internal.link.Link;
import dev.benchstream.analyze.internal.link.Links;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.catalog.internal.CorrectionQueries;
import dev.benchstream.schemas.Decision;
import dev.benchstream.schemas.Selector;
import dev.benchstream.schemas.internal.Correction;
import dev.benchstream.schemas.text.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A decision as the API shows it, whichever topic holds it. */
record DecisionView(
    String id,
    String author,
    Instant time,
    String reason,
    JsonNode action,
    boolean revoked,
    List<Link> links) {

  /** {@code runs} are the first few of {@code runCount}. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  private record CorrectionAction(
      Correction.Kind kind,
      int runCount,
      List<String> runs,
      @Nullable Selector scope,
      @Nullable String cluster,
      Map<String, String> labels,
      List<String> removeLabels) {}

  static DecisionView of(Decision decision, boolean revoked, Links templates) {
    return new DecisionView(
        decision.id(),
        decision.author(),
        decision.time(),
        decision.reason(),
        Json.tree(decision.action()),
        revoked,
        templates.ofDecision(decision).stream().toList());
  }

  static DecisionView of(CorrectionQueries.Entry entry) {
    Correction c = entry.correction();
    return new DecisionView(
        c.id(),
        c.author(),
        c.time(),
        c.reason(),
        Json.tree(
            new CorrectionAction(
                c.kind(),
                entry.runs(),
                c.runs(),
                c.scope(),
                c.cluster(),
                c.labels(),
                c.removedLabels())),
        entry.revoked(),
        List.of());
  }

  /** The newest first. The list must hold the revocations of its decisions. */
  static List<DecisionView> of(List<Decision> decisions, Links templates) {
    Set<Decision> standing = new HashSet<>(Decision.standing(decisions));
    List<DecisionView> views = new ArrayList<>();
    for (Decision decision : decisions) {
      views.add(
          of(
              decision,
              !standing.contains(decision) && !(decision.action() instanceof Decision.Revoke),
              templates));
    }
    Collections.reverse(views);
    return views;
  }

  /** Every decision and correction, the newest first. */
  static List<DecisionView> all(Snapshot catalog, Links templates) {
    List<DecisionView> views =
        new ArrayList<>(catalog.corrections().all().stream().map(DecisionView::of).toList());
    Collections.reverse(views);
    views.addAll(0, of(catalog.decisions(), templates));
    views.sort(Comparator.comparing(DecisionView::time).reversed());
    return views;
  }
}
