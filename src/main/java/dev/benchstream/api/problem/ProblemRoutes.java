package dev.benchstream.api.problem;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.benchstream.access.Grant;
import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.analyze.link.Link;
import dev.benchstream.analyze.link.Links;
import dev.benchstream.analyze.owner.Ownership;
import dev.benchstream.analyze.problem.BisectPlan;
import dev.benchstream.analyze.problem.Diagnosis;
import dev.benchstream.analyze.problem.ProblemReport;
import dev.benchstream.api.view.JobView;
import dev.benchstream.catalog.Catalog;
import dev.benchstream.catalog.OwnerQueries;
import dev.benchstream.catalog.ProblemQueries;
import dev.benchstream.catalog.SeriesQueries;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.http.Call;
import dev.benchstream.http.HttpError;
import dev.benchstream.http.Reply;
import dev.benchstream.http.Route;
import dev.benchstream.job.JobBoard;
import dev.benchstream.job.JobSettings;
import dev.benchstream.limit.Page;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.problem.Problem;
import dev.benchstream.schemas.problem.ProblemEvent;
import dev.benchstream.schemas.verdict.Ruling;
import java.time.Clock;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Problems, and the reruns that would settle what is still in doubt. */
public final class ProblemRoutes {
  /** A merged problem's incidents are another's now. */
  public static final List<Problem.State> WITH_INCIDENTS =
      List.copyOf(EnumSet.complementOf(EnumSet.of(Problem.State.MERGED)));

  private final Catalog catalog;
  private final Clock clock;
  private final Links links;
  private final JobSettings jobs;

  private record Row(
      @JsonUnwrapped Problem problem,
      @Nullable String scope,
      @Nullable Figure metric,
      Loss.@Nullable Kind cause,
      @JsonUnwrapped Ownership ownership,
      List<Link> links) {}

  private record Message(ProblemEvent.Type type, Instant time, int series) {}

  private record Detail(
      @JsonUnwrapped ProblemReport report,
      @Nullable Double largestPercent,
      long recovering,
      @Nullable BisectPlan bisect,
      List<JobView> jobs,
      List<Message> messages,
      List<Regrouped> regroupings) {}

  private record Regrouped(
      String id,
      String author,
      Instant time,
      String reason,
      String kind,
      String problem,
      List<String> losses) {
    static Regrouped of(Decision decision) {
      Decision.Regrouping action = (Decision.Regrouping) decision.action();
      return new Regrouped(
          decision.id(),
          decision.author(),
          decision.time(),
          decision.reason(),
          action instanceof Decision.Merge ? "merge" : "split",
          action.problem(),
          action.losses());
    }
  }

  public ProblemRoutes(Catalog catalog, Clock clock, Links links, JobSettings jobs) {
    this.jobs = jobs;
    this.links = links;
    this.catalog = catalog;
    this.clock = clock;
  }

  public List<Route> routes() {
    return List.of(
        Route.get(
            "/api/v1/problems",
            Grant.Need.READ,
            call -> catalog.read(snapshot -> list(call, snapshot))),
        Route.get(
            "/api/v1/problems/{id}",
            Grant.Need.READ,
            call -> catalog.read(snapshot -> detail(call.path("id"), snapshot))),
        Route.get(
            "/api/v1/owners",
            Grant.Need.READ,
            call -> catalog.read(snapshot -> owners(call, snapshot))),
        Route.get(
            "/api/v1/reruns",
            Grant.Need.READ,
            call -> catalog.read(snapshot -> reruns(call, snapshot))));
  }

  /** The filters of a list of problems, here and in the report. */
  public static OwnerQueries.Filter whose(Call call) {
    return new OwnerQueries.Filter(
        call.query("team"), call.query("assignee"), call.query("ticket"));
  }

  private static Reply owners(Call call, Snapshot snapshot) {
    call.allowing();
    return Reply.json(
        Map.of("teams", snapshot.owners().teams(), "assignees", snapshot.owners().assignees()));
  }

  private Reply list(Call call, Snapshot snapshot) {
    call.allowing(
        "state",
        "cluster",
        "model",
        "since",
        "until",
        "commit",
        "team",
        "assignee",
        "ticket",
        "limit",
        "cursor");
    List<Problem.State> states = call.words("state", Problem.State.class);
    Page<Problem> page =
        snapshot
            .incidents()
            .problems(
                states.isEmpty() ? WITH_INCIDENTS : states,
                call.query("cluster"),
                call.query("model"),
                IncidentRoutes.onset(call),
                whose(call),
                call.page());
    return Reply.page(
        "problems",
        new Page<>(
            page.items().stream().map(problem -> row(problem, snapshot)).toList(), page.next()));
  }

  private Row row(Problem problem, Snapshot snapshot) {
    List<Loss> losses = snapshot.problems().losses(problem.losses());
    Ownership ownership = snapshot.owners().of(problem, losses);
    List<Link> ticket = links.ofTicket(ownership).stream().toList();
    if (losses.isEmpty()) {
      return new Row(problem, null, null, null, ownership, ticket);
    }
    Loss worst = Diagnosis.worstOf(losses);
    return new Row(
        problem,
        Diagnosis.scopeOf(losses),
        worst.worst().metric(),
        worst.cause() == null ? null : worst.cause().kind(),
        ownership,
        ticket);
  }

  // With a slow node, a slow mode or more noise, good runs are no sign of an end.
  private static boolean isRecovering(Loss loss, Snapshot snapshot) {
    return loss.state().active()
        && loss.cause() == null
        && snapshot
            .series()
            .get(loss.series().id())
            .map(SeriesQueries.Entry::status)
            .filter(
                status ->
                    status.lastVerdict() == Ruling.PASS || status.lastVerdict() == Ruling.IMPROVED)
            .isPresent();
  }

  private Reply detail(String id, Snapshot snapshot) {
    ProblemQueries problems = snapshot.problems();
    ProblemReport report =
        problems
            .get(id)
            .flatMap(problem -> problems.report(problem, links))
            .orElseThrow(() -> HttpError.notFound("problem", id));
    Set<String> losses = Set.copyOf(report.problem().losses());
    return Reply.json(
        new Detail(
            report,
            report.members().stream()
                .flatMap(loss -> loss.figures().stream())
                .map(Wording::sizePercent)
                .max(Comparator.naturalOrder())
                .orElse(null),
            report.members().stream()
                .filter(loss -> isRecovering(loss, snapshot))
                .map(loss -> loss.series().id())
                .distinct()
                .count(),
            BisectPlan.of(report.problem(), report.members()),
            snapshot.jobs().about(problems.problemsWith(losses), report.members()).stream()
                .map(
                    job ->
                        JobView.withMeasurements(
                            job, new JobBoard(snapshot, jobs, clock.instant(), false)))
                .toList(),
            problems.told(id).stream()
                .map(
                    told ->
                        new Message(
                            told.type(),
                            told.time(),
                            problems.seriesCount(((Problem) told.subject()).losses())))
                .toList(),
            snapshot.decisions().onProblems().stream()
                .filter(one -> one.action() instanceof Decision.Regrouping)
                .map(Regrouped::of)
                .filter(
                    one -> one.problem().equals(id) || !Collections.disjoint(losses, one.losses()))
                .toList()));
  }

  private Reply reruns(Call call, Snapshot snapshot) {
    call.allowing("cluster", "model");
    return Reply.json(
        Map.of(
            "reruns",
            snapshot
                .awaited()
                .reruns(clock.instant(), call.query("cluster"), call.query("model"))));
  }
}
