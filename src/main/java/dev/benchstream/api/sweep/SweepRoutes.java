package dev.benchstream.api.sweep;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.benchstream.access.Grant;
import dev.benchstream.analyze.capacity.CapacityHistory;
import dev.benchstream.analyze.capacity.Curve;
import dev.benchstream.analyze.capacity.Divisor;
import dev.benchstream.analyze.capacity.Question;
import dev.benchstream.analyze.capacity.RequestLimits;
import dev.benchstream.analyze.capacity.SweepCsv;
import dev.benchstream.analyze.capacity.SweepCurves;
import dev.benchstream.analyze.compare.PresentLevel;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.policy.Slo;
import dev.benchstream.analyze.series.Builds;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.api.view.LearnedHistory;
import dev.benchstream.api.view.RunView;
import dev.benchstream.catalog.Catalog;
import dev.benchstream.catalog.ReaderPool;
import dev.benchstream.catalog.RunFilter;
import dev.benchstream.catalog.RunQueries;
import dev.benchstream.catalog.SeriesQueries;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.catalog.StoredRun;
import dev.benchstream.http.Call;
import dev.benchstream.http.Lane;
import dev.benchstream.http.Reply;
import dev.benchstream.http.Route;
import dev.benchstream.limit.Page;
import dev.benchstream.schemas.run.Commits;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.schemas.verdict.Series;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One model's curves: as they stand now, or for chosen builds. */
public final class SweepRoutes {
  private static final int MOST_BUILDS = 8;
  private static final int OFFERED_BUILDS = 50;
  private static final Page.Request MANY = new Page.Request(1_000, null);
  private static final String COMMIT = "commit";

  /** The first that the runs have tells their builds apart. */
  private static final List<String> BUILD_LABELS = List.of(COMMIT, "build", "release");

  private static final int FEW = 3;
  private static final int MOST_EARLIER_RUNS = 120;

  private final Catalog catalog;

  /**
   * A sweep with what a reader needs to ask for another.
   *
   * @param labels those of the model's recent runs whose values vary
   * @param builds recent values of the label {@code by}, the latest first
   * @param shownBuilds those that have curves here
   */
  private record View(
      @JsonUnwrapped SweepCurves sweep,
      Set<String> labels,
      List<String> builds,
      List<String> shownBuilds) {}

  /** The runs that a request may draw on. */
  private record Scope(Snapshot snapshot, Policy policy, String model, @Nullable String cluster) {
    // A run's requests expire, but its profile keeps 101 quantiles of them.
    SweepCurves sweep(List<Run> runs, Question question) {
      RequestLimits limits = new RequestLimits(question.slos());
      return SweepCurves.of(
          runs,
          question,
          policy,
          run ->
              limits.limits().isEmpty()
                  ? null
                  : limits.shareByQuantiles(snapshot.runs().get(run.id()).orElseThrow().run()));
    }

    SweepCurves withHistory(SweepCurves sweep, Question question) {
      RunQueries runs = snapshot.runs();
      return new CapacityHistory(
              question,
              policy,
              run ->
                  runs.counted(SeriesKeys.of(run, policy).id(), run.time())
                      .limit(MOST_EARLIER_RUNS)
                      .toList())
          .addTo(sweep, id -> runs.withoutProfile(id).orElseThrow().run());
    }

    /** Those that the policy sets for the model, which must be the same wherever it sets any. */
    List<Slo> slos() {
      List<List<Slo>> sets =
          series()
              .map(entry -> policy.rulesFor(entry.series()).slos())
              .filter(slos -> !slos.isEmpty())
              .distinct()
              .toList();
      if (sets.size() > 1) {
        throw new UserError(
            "the policy has different SLOs for this model's series; choose a cluster, or name the SLOs");
      }
      return sets.isEmpty() ? List.of() : sets.get(0);
    }

    Stream<SeriesQueries.Entry> series() {
      return Page.all(MANY.limit(), page -> snapshot.series().list(cluster, model, page))
          .filter(entry -> entry.status() == null || !entry.status().retired());
    }

    Page<StoredRun> runs(Map<String, List<String>> labels) {
      return snapshot
          .runs()
          .list(
              new RunFilter(cluster, model, null, List.of(), List.of(), labels, null, null), MANY);
    }
  }

  public SweepRoutes(Catalog catalog) {
    this.catalog = catalog;
  }

  public List<Route> routes() {
    return List.of(
        Route.get(
            "/api/v1/sweep",
            Grant.Need.READ,
            Lane.SLOW,
            call -> Reply.json(catalog.read(ReaderPool.SLOW, snapshot -> sweep(call, snapshot)))),
        Route.get("/api/v1/sweep.csv", Grant.Need.READ, Lane.SLOW, this::csv));
  }

  private Reply csv(Call call) {
    String csv =
        SweepCsv.of(catalog.read(ReaderPool.SLOW, snapshot -> sweep(call, snapshot)).sweep());
    return Reply.of("text/csv; charset=utf-8", csv.getBytes(UTF_8))
        .withHeader("Content-Disposition", "attachment; filename=\"sweep.csv\"");
  }

  private static View sweep(Call call, Snapshot snapshot) {
    call.allowing(
        "model",
        "cluster",
        "slo",
        "per",
        "by",
        "build",
        "all_builds",
        "policy_slos",
        "history",
        "gpu_hour_cost");
    String model = call.query("model");
    if (model == null) {
      throw new UserError("parameter model is needed");
    }
    Policy policy = snapshot.policy().pricedAt(call.query("gpu_hour_cost"));
    Scope scope =
        new Scope(
            snapshot,
            policy,
            policy.modelAliases().getOrDefault(model, model),
            call.query("cluster"));
    Question question = question(call, scope);
    String by = question.by();
    Map<String, Set<String>> values = labelValues(scope.runs(Map.of()).items());
    List<String> builds =
        by == null
            ? List.of()
            : values.getOrDefault(by, Set.of()).stream().limit(OFFERED_BUILDS).toList();
    List<String> shown =
        call.queries("build").isEmpty()
            ? builds.stream().limit(call.flag("all_builds") ? MOST_BUILDS : 2).toList()
            : call.queries("build").stream().distinct().toList();
    SweepCurves sweep =
        by == null ? present(scope, question) : scope.sweep(ofBuilds(scope, by, shown), question);
    values.values().removeIf(seen -> seen.size() < 2);
    return new View(
        call.flag("history") ? scope.withHistory(sweep, question) : sweep,
        values.keySet(),
        builds,
        shown);
  }

  private static Question question(Call call, Scope scope) {
    List<Divisor> per = call.words("per", Divisor.class);
    if (per.size() > 1) {
      throw new UserError("per takes one word: an axis cannot mix the two");
    }
    if (call.queries("build").size() > (call.query("by") == null ? 0 : MOST_BUILDS)) {
      throw new UserError(
          "build names up to "
              + MOST_BUILDS
              + " values of the label in by, as in by=commit&build=3f9c2ab");
    }
    return new Question(
        call.flag("policy_slos") && call.queries("slo").isEmpty()
            ? scope.slos()
            : call.queries("slo").stream().map(Slo::parse).toList(),
        per.isEmpty() ? Divisor.GPU : per.get(0),
        call.query("by"));
  }

  private static Map<String, Set<String>> labelValues(List<StoredRun> newestFirst) {
    Map<String, Set<String>> values = new TreeMap<>();
    newestFirst.forEach(
        stored ->
            stored
                .run()
                .labels()
                .forEach(
                    (key, value) ->
                        values.computeIfAbsent(key, unused -> new LinkedHashSet<>()).add(value)));
    return values;
  }

  private static List<Run> ofBuilds(Scope scope, String label, List<String> builds) {
    LearnedHistory history = new LearnedHistory(scope.snapshot());
    return builds.stream()
        .flatMap(
            build ->
                PresentLevel.of(ofBuild(scope, label, build), scope.snapshot().policy(), history)
                    .stream())
        .toList();
  }

  /** Pull requests count only if the build is nothing else, as when one's commit is asked for. */
  private static List<Run> ofBuild(Scope scope, String label, String build) {
    List<Run> all =
        scope.runs(Map.of(label, List.of(build))).items().stream()
            .filter(stored -> !RunView.of(stored).excluded())
            .map(StoredRun::run)
            .toList();
    List<Run> merged = all.stream().filter(run -> !SeriesKeys.isPullRequest(run)).toList();
    return merged.isEmpty() && Set.of(COMMIT, "pr", "branch", "build").contains(label)
        ? all
        : merged;
  }

  /** Each series' latest run. A curve that would join the points of several commits is split. */
  private static SweepCurves present(Scope scope, Question question) {
    Policy policy = scope.snapshot().policy();
    Map<String, Run> runs = new LinkedHashMap<>();
    List<Run> latest = latest(scope);
    Optional<String> named =
        BUILD_LABELS.stream()
            .filter(name -> latest.stream().anyMatch(run -> SeriesKeys.label(run, name) != null))
            .findFirst();
    String label = named.orElse("build");
    (named.isPresent() ? latest : Builds.labelledByNight(latest, policy))
        .forEach(run -> runs.put(run.id(), run));
    SweepCurves plain = scope.sweep(List.copyOf(runs.values()), question);
    boolean mixed = false;

    for (Curve curve : plain.curves()) {
      List<Run> drawn =
          curve.points().stream()
              .flatMap(point -> point.runs().stream())
              .map(id -> Objects.requireNonNull(runs.get(id)))
              .toList();
      Stream<String> values =
          drawn.stream().flatMap(run -> Stream.ofNullable(SeriesKeys.label(run, label)));
      List<String> builds =
          label.equals(COMMIT) ? Commits.distinct(values) : values.distinct().toList();
      // Some teams give each point a job of its own, and call that its build.
      if (builds.size() > 1 && !(label.equals("build") && builds.size() == drawn.size())) {
        mixed = true;
        // The earlier builds get back the loads that a later one has run again.
        Set<Series> own = SeriesKeys.group(drawn, policy).keySet();
        ofBuilds(scope, label, builds.stream().limit(MOST_BUILDS).toList()).stream()
            .filter(run -> own.contains(SeriesKeys.of(run, policy)))
            .forEach(run -> runs.put(run.id(), run));
      }
    }
    return mixed
        ? scope.sweep(
            List.copyOf(runs.values()), new Question(question.slos(), question.divisor(), label))
        : plain;
  }

  private static List<Run> latest(Scope scope) {
    return scope
        .series()
        .flatMap(entry -> latestOf(scope.snapshot(), entry.series()).stream())
        .toList();
  }

  /**
   * An unsound run is reported rather than replaced by an older one, which may be of another build.
   */
  private static Optional<Run> latestOf(Snapshot snapshot, Series series) {
    RunFilter filter =
        new RunFilter(null, null, series.id(), List.of(), List.of(), Map.of(), null, null);
    return Page.all(FEW, page -> snapshot.runs().list(filter, page))
        .filter(stored -> !RunView.of(stored).excluded() && !SeriesKeys.isPullRequest(stored.run()))
        .map(StoredRun::run)
        .findFirst();
  }
}
