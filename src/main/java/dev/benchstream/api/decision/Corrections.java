package dev.benchstream.api.decision;

import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.http.HttpError;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.run.Labels;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Selector;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Turns a request to withdraw or relabel into a correction of the runs that it names now. */
final class Corrections {
  /** Their ids fit the smallest message that a topic may be set to take. */
  private static final int MOST_RUNS = 25_000;

  private Corrections() {}

  static Decision.Action of(DecisionRequest request, Snapshot catalog) {
    boolean withdraws = DecisionRequest.text("kind", request.kind()).equals("withdraw");
    Map<String, String> labels = labels(request, catalog.policy());
    List<String> removed =
        Objects.requireNonNullElse(request.removeLabels(), List.<String>of()).stream()
            .map(name -> DecisionRequest.text("remove_labels", name))
            .distinct()
            .toList();
    String cluster = request.cluster() == null ? null : Labels.checkedCluster(request.cluster());
    if (!withdraws && cluster == null && labels.isEmpty() && removed.isEmpty()) {
      throw new UserError("relabelling needs a cluster, labels to set, or labels to remove");
    }
    if (!Collections.disjoint(labels.keySet(), removed)) {
      throw new UserError("a label cannot be both set and removed");
    }

    List<String> runs = new DecisionTargets(request, catalog).runs(MOST_RUNS);
    Selector scope = request.scope() == null ? null : Selector.parse(request.scope());
    if (withdraws) {
      return new Decision.Withdraw(runs.size(), runs, scope);
    }
    List<String> changed =
        changedBy(
            new Decision.Relabel(runs.size(), runs, scope, cluster, labels, removed), catalog);
    return new Decision.Relabel(changed.size(), changed, scope, cluster, labels, removed);
  }

  private static Map<String, String> labels(DecisionRequest request, Policy policy) {
    Map<String, String> labels = Objects.requireNonNullElse(request.labels(), Map.of());
    labels.forEach(
        (key, value) -> {
          DecisionRequest.text("the value of label " + Text.quote(key), value);
          if (Policy.isBuiltIn(key)
              && !key.equals("branch")
              && !policy.allIdentityLabels().contains(key)) {
            throw new UserError(
                key
                    + " is not a label; "
                    + (key.equals("cluster")
                        ? "give the new cluster by itself"
                        : "it comes from the run's files, or from the flags of publish"));
          }
        });
    return Labels.checked(labels);
  }

  private static List<String> changedBy(Decision.Relabel relabelling, Snapshot catalog) {
    List<String> changed = new ArrayList<>();
    for (String id : relabelling.runs()) {
      Run before = catalog.runs().withoutProfile(id).orElseThrow().run();
      Run after = relabelling.applyTo(before).orElseThrow();
      Labels.checked(after.labels());
      if (!after.equals(before)) {
        changed.add(id);
      }
    }
    if (changed.isEmpty()) {
      throw new HttpError(409, "that would change no run");
    }
    return changed;
  }
}
