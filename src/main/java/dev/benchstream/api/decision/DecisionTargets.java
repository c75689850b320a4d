package dev.benchstream.api.decision;

import dev.benchstream.catalog.SeriesQueries;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.catalog.StoredRun;
import dev.benchstream.http.HttpError;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.problem.Problem;
import dev.benchstream.schemas.problem.RunMark;
import dev.benchstream.schemas.run.Selector;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.Times;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.schemas.verdict.Series;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The losses, series or runs that a request names: one of them, a problem's, or a selector's. */
public record DecisionTargets(DecisionRequest request, Snapshot catalog) {
  private static final int MOST = 5000;

  /** Some losses of one incident. */
  record OfIncident(String series, String incident, List<Decision.Target> losses) {}

  /** Those of the incident, problem or scope that are active now. */
  List<OfIncident> activeLosses() {
    List<Loss> found;
    if (request.problem() == null && request.scope() == null) {
      found = catalog.problems().lossesOfIncident(activeIncident().id());
    } else {
      only("incident, problem or scope", request.incident(), request.problem(), request.scope());
      found = request.problem() != null ? losses() : lossesInScope();
    }
    Set<String> meant = request.losses() == null ? null : new HashSet<>(request.losses());
    Map<String, List<Loss>> byIncident =
        found.stream()
            .filter(loss -> loss.state().active() && (meant == null || meant.contains(loss.id())))
            .collect(
                Collectors.groupingBy(Loss::incident, LinkedHashMap::new, Collectors.toList()));
    if (byIncident.isEmpty()) {
      throw new HttpError(
          409,
          meant != null || request.incident() != null
              ? "none of those losses is active"
              : "no incident of this "
                  + (request.problem() == null ? "scope" : "problem")
                  + " is active");
    }
    return bounded(
        byIncident.values().stream()
            .map(
                own ->
                    new OfIncident(
                        own.get(0).series().id(),
                        own.get(0).incident(),
                        own.stream()
                            .map(loss -> new Decision.Target(loss.id(), loss.place()))
                            .toList()))
            .toList());
  }

  private List<Loss> lossesInScope() {
    Selector scope = scope();
    Instant before = before();
    return catalog.problems().activeLosses().stream()
        .filter(
            loss ->
                scope.matches(loss.series().fields()) && loss.firstBad().time().isBefore(before))
        .toList();
  }

  List<String> series() {
    if (request.problem() == null && request.scope() == null) {
      String id = DecisionRequest.text("series", request.series());
      return List.of(
          catalog
              .series()
              .get(id)
              .orElseThrow(() -> HttpError.notFound("series", id))
              .series()
              .id());
    }
    only("series, problem or scope", request.series(), request.problem(), request.scope());
    return bounded(
        request.problem() == null
            ? seriesInScope()
            : losses().stream().map(loss -> loss.series().id()).distinct().toList());
  }

  /** A node, those that a problem is blamed on, or else series. */
  List<? extends Decision.Action> retirements() {
    if (request.node() != null) {
      only(
          "series, node, problem or scope",
          request.series(),
          request.node(),
          request.problem(),
          request.scope());
      String cluster = DecisionRequest.text("cluster", request.cluster());
      String node = DecisionRequest.text("node", request.node());
      if (catalog
              .selection()
              .ids(
                  new Selector(Map.of("cluster", cluster, "node", node)),
                  Instant.MIN,
                  Instant.MAX,
                  1)
              .isEmpty()
          || (cluster + node).contains("*")) {
        throw new UserError(
            "no run of the cluster "
                + Text.quote(cluster)
                + " has the label node="
                + Text.quote(node));
      }
      return List.of(new Decision.RetireNode(cluster, node));
    }
    List<String> series = series();
    List<Decision.RetireNode> nodes =
        request.problem() == null
            ? List.of()
            : losses().stream()
                .flatMap(
                    loss ->
                        Stream.ofNullable(loss.slowNode())
                            .map(node -> new Decision.RetireNode(loss.series().cluster(), node)))
                .distinct()
                .toList();
    return nodes.isEmpty() ? series.stream().map(Decision.Retire::new).toList() : nodes;
  }

  /** Only one by scope or series covers losses, and series, that are yet to come. */
  List<Decision.Waive> waivers(Decision.Waive terms) {
    only(
        "incident, series, problem or scope",
        request.incident(),
        request.series(),
        request.problem(),
        request.scope());
    if (request.scope() != null) {
      // A scope that matches nothing is probably misspelt, and is refused.
      if (catalog.sweeps().decisions().inScope(scope()).isEmpty()) {
        throw matchesNothing();
      }
      return List.of(terms.on(scope(), List.of()));
    }
    return request.series() != null
        ? List.of(terms.on(new Selector(Map.of("series", series().get(0))), List.of()))
        : activeLosses().stream()
            .map(one -> terms.on(new Selector(Map.of("series", one.series())), one.losses()))
            .toList();
  }

  /** For a problem, its series' runs from the first bad one until they were good again. */
  List<String> runs() {
    return runs(MOST);
  }

  List<String> runs(int most) {
    if (request.problem() == null && request.scope() == null) {
      return List.of(storedRun(DecisionRequest.text("run", request.run()), catalog).run().id());
    }
    only("run, problem or scope", request.run(), request.problem(), request.scope());
    Set<String> runs = new LinkedHashSet<>();
    if (request.problem() == null) {
      Instant since = request.since() == null ? Instant.MIN : Times.parse("since", request.since());
      runs.addAll(catalog.selection().ids(scope(), since, before(), most + 1));
    } else {
      List<Loss> own = losses();
      Set<String> ids = own.stream().map(Loss::id).collect(Collectors.toSet());
      for (Loss loss : own) {
        catalog
            .selection()
            .scan(
                new Selector(
                    loss.slowNode() == null
                        ? Map.of("series", loss.series().id())
                        : Map.of("series", loss.series().id(), "node", loss.slowNode())),
                loss.firstBad().time(),
                endOf(loss, ids),
                hit -> hit.pullRequest() || !runs.add(hit.id()) || runs.size() <= most);
      }
    }
    if (runs.isEmpty()) {
      throw new UserError("that matches no run");
    }
    return bounded(List.copyOf(runs), most);
  }

  // The runs of another problem's later loss stay, or that would vanish with this one.
  private Instant endOf(Loss loss, Set<String> own) {
    return Stream.concat(
            Stream.ofNullable(loss.goodAgain()),
            catalog.problems().lossesAfter(loss).stream()
                .filter(
                    later ->
                        !own.contains(later.id()) && later.state() != Incident.State.SUPERSEDED)
                .filter(later -> loss.slowNode() == null && later.slowNode() == null)
                .map(Loss::firstBad))
        .map(RunMark::time)
        .min(Comparator.naturalOrder())
        .orElse(Instant.MAX);
  }

  /** A series' runs whose fields match. */
  static List<StoredRun> runsMatching(Selector selector, String series, Snapshot catalog) {
    Map<String, String> terms = new HashMap<>(selector.terms());
    terms.put("series", series);
    return bounded(catalog.selection().ids(new Selector(terms), Instant.MIN, Instant.MAX, MOST + 1))
        .stream()
        .flatMap(id -> catalog.runs().withoutProfile(id).stream())
        .toList();
  }

  private Instant before() {
    return request.before() == null ? Instant.MAX : Times.parse("before", request.before());
  }

  private List<String> seriesInScope() {
    Selector scope = scope();
    List<String> ids =
        catalog.series().all().stream()
            .map(SeriesQueries.Entry::series)
            .filter(one -> scope.matches(one.fields()))
            .map(Series::id)
            .toList();
    if (ids.isEmpty()) {
      throw matchesNothing();
    }
    return ids;
  }

  private UserError matchesNothing() {
    return new UserError("the scope " + Text.quote(scope().toString()) + " matches no series");
  }

  private Selector scope() {
    return Selector.parse(DecisionRequest.text("scope", request.scope()));
  }

  private List<Loss> losses() {
    return catalog.problems().losses(problem("problem", request.problem(), catalog).losses());
  }

  static Problem problem(String field, @Nullable String given, Snapshot catalog) {
    String id = DecisionRequest.text(field, given);
    Problem problem =
        catalog.problems().get(id).orElseThrow(() -> HttpError.notFound("problem", id));
    if (problem.mergedInto() != null) {
      throw new HttpError(409, "problem " + id + " has been merged into " + problem.mergedInto());
    }
    return problem;
  }

  private Incident activeIncident() {
    String id = DecisionRequest.text("incident", request.incident());
    Incident found =
        catalog.incidents().get(id).orElseThrow(() -> HttpError.notFound("incident", id));
    if (!found.state().active()) {
      throw new HttpError(409, "incident " + id + " is " + found.state().word() + " already");
    }
    return found;
  }

  public static StoredRun storedRun(String id, Snapshot catalog) {
    return catalog.runs().get(id).orElseThrow(() -> noRun(id, catalog));
  }

  private static HttpError noRun(String id, Snapshot catalog) {
    List<Decision> standing = catalog.runs().correctionsOf(id);

    if (standing.isEmpty()) {
      return HttpError.notFound("run", id);
    }
    return new HttpError(
        404,
        standing.stream()
            .filter(one -> one.action() instanceof Decision.Withdraw)
            .findFirst()
            .map(
                one ->
                    "run "
                        + id
                        + " was withdrawn by "
                        + one.author()
                        + " in decision "
                        + one.id()
                        + ": "
                        + one.reason())
            .orElse(
                "run "
                    + id
                    + " was relabelled to a cluster that has it already, under another id"));
  }

  private static void only(String names, @Nullable String... given) {
    if (Arrays.stream(given).filter(Objects::nonNull).count() != 1) {
      throw new UserError("the decision needs one of " + names);
    }
  }

  private static <T> List<T> bounded(List<T> targets) {
    return bounded(targets, MOST);
  }

  private static <T> List<T> bounded(List<T> targets, int most) {
    if (targets.size() > most) {
      throw new UserError("one request can decide on " + most + " things at most; narrow it");
    }
    return targets;
  }
}
