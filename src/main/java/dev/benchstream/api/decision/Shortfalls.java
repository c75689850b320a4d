package dev.benchstream.api.decision;

import dev.benchstream.analyze.decision.WaiverRule;
import dev.benchstream.api.view.DecisionView;
import dev.benchstream.catalog.OnsetFilter;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.limit.Page;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.run.Selector;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Ruling;
import java.util.List;
import java.util.stream.Stream;

/** What the decisions of one request leave as it is, although a person may expect otherwise. */
final class Shortfalls {
  private Shortfalls() {}

  /** A clause for each. {@code decisions} is not empty. */
  static List<String> of(List<Decision> decisions, Snapshot catalog) {
    if (decisions.get(0).action() instanceof Decision.Revoke revoke) {
      return leftStanding(revoke.decision(), decisions, catalog).toList();
    }
    return decisions.stream()
        .flatMap(
            decision ->
                decision.action() instanceof Decision.Waive waiver
                    ? uncovered(waiver, catalog)
                    : Stream.of())
        .toList();
  }

  private static Stream<String> leftStanding(
      String revoked, List<Decision> revocations, Snapshot catalog) {
    DecisionView.Request request =
        DecisionView.Request.of(catalog.decisions().get(revoked).orElseThrow());
    long left =
        Decision.standing(
                Stream.concat(catalog.decisions().all().stream(), revocations.stream()).toList())
            .stream()
            .filter(other -> DecisionView.Request.of(other).equals(request))
            .count();
    return left == 0
        ? Stream.of()
        : Stream.of(
            "that leaves "
                + Text.count(left, "decision")
                + " of the same request standing; revoke "
                + revoked
                + " --all takes back the rest");
  }

  static Stream<String> uncovered(Decision.Waive waiver, Snapshot catalog) {
    return waiver.losses().isEmpty()
        ? incidentsIn(waiver.scope(), catalog)
            .flatMap(incident -> whyNot(waiver, incident.id(), incident.comparisons()))
        : catalog
            .problems()
            .losses(waiver.losses().stream().map(Decision.Target::id).toList())
            .stream()
            .flatMap(loss -> whyNot(waiver, loss.incident(), loss.figures()));
  }

  private static Stream<Incident> incidentsIn(Selector scope, Snapshot catalog) {
    return catalog.sweeps().decisions().inScope(scope).stream()
        .flatMap(
            series ->
                catalog
                    .incidents()
                    .list(
                        List.of(Incident.State.OPEN, Incident.State.ACKNOWLEDGED),
                        null,
                        null,
                        series.id(),
                        OnsetFilter.ANY,
                        new Page.Request(1, null))
                    .items()
                    .stream());
  }

  private static Stream<String> whyNot(
      Decision.Waive waiver, String incident, List<Comparison> figures) {
    return figures.stream()
        .filter(figure -> figure.ruling() == Ruling.REGRESSION)
        .flatMap(figure -> Stream.ofNullable(WaiverRule.whyNot(waiver, figure, 0)))
        .limit(1)
        .map(why -> "the waiver does not cover incident " + incident + ": " + why);
  }
}
