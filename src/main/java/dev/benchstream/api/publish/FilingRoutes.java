package dev.benchstream.api.publish;

import dev.benchstream.access.Grant;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.analyze.series.Twins;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.http.Call;
import dev.benchstream.http.Reply;
import dev.benchstream.http.Route;
import dev.benchstream.pipeline.Wiring;
import dev.benchstream.publish.Filing;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.schemas.verdict.Series;
import java.io.IOException;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Warns a publisher of runs that will not be filed as it may expect. */
public final class FilingRoutes {
  private static final int MOST_BYTES = 8 << 20;
  private static final int MOST_WARNINGS = 20;

  private final Wiring wiring;

  public FilingRoutes(Wiring wiring) {
    this.wiring = wiring;
  }

  public List<Route> routes() {
    return List.of(
        Route.post("/api/v1/live/warnings", Grant.Need.PUBLISH, MOST_BYTES, this::answer));
  }

  private Reply answer(Call call, byte[] body) {
    String cluster = Publishing.cluster(call.allowing("cluster"));
    Filing.Question asked = parse(body);
    return Reply.json(
        Map.of(
            "warnings",
            warnings(cluster, asked.runs(), wiring.clock().instant().minusMillis(asked.millis()))));
  }

  private static Filing.Question parse(byte[] body) {
    String form = "the body must have millis, and runs with their id, tool, workload and labels";
    try {
      return Optional.ofNullable(Json.MAPPER.readValue(body, Filing.Question.class))
          .orElseThrow(() -> new UserError(form));
    } catch (IOException e) {
      throw new UserError(form, e);
    }
  }

  /** {@code began} is when the first of the runs was sent. */
  List<String> warnings(String cluster, List<Filing> runs, Instant began) {
    return wiring
        .catalog()
        .read(
            catalog -> {
              List<Filing> some = runs.stream().limit(Filing.MOST).toList();
              Set<Series> sent =
                  some.stream()
                      .filter(run -> !run.labels().containsKey("pr"))
                      .map(
                          run ->
                              SeriesKeys.of(
                                  cluster,
                                  run.tool(),
                                  run.workload(),
                                  run.labels(),
                                  catalog.policy()))
                      .collect(Collectors.toCollection(LinkedHashSet::new));
              return Stream.concat(
                      sent.stream()
                          .flatMap(series -> ofLabels(series, sent, began, catalog).stream()),
                      some.stream().flatMap(run -> ofDecisions(run.id(), catalog)))
                  .distinct()
                  .limit(MOST_WARNINGS)
                  .toList();
            });
  }

  private static Optional<String> ofLabels(
      Series series, Set<Series> sent, Instant began, Snapshot catalog) {
    return catalog.runs().hadArrived(series.id(), began)
        ? Optional.empty()
        : Twins.of(series, catalog.series().relativesOf(series), catalog.policy()).stream()
            .filter(
                twin ->
                    !sent.contains(twin.series())
                        && catalog.runs().hadArrived(twin.series().id(), began))
            .findFirst()
            .map(
                twin ->
                    "This starts new series, without a baseline. The existing ones have "
                        + Twins.labelsOf(twin)
                        + "; if that is a mistake, publish again with their labels.");
  }

  private static Stream<String> ofDecisions(String run, Snapshot catalog) {
    return catalog.runs().correctionsOf(run).stream()
        .map(
            decision ->
                "Run "
                    + run
                    + (decision.action() instanceof Decision.Withdraw
                        ? " stays withdrawn"
                        : " stays relabelled, whatever was sent now,")
                    + " by decision "
                    + decision.id()
                    + "; `benchstream revoke` takes that back.");
  }
}
