package dev.benchstream.api.report;

import dev.benchstream.access.Grant;
import dev.benchstream.analyze.link.Link;
import dev.benchstream.analyze.link.Links;
import dev.benchstream.analyze.problem.Diagnosis;
import dev.benchstream.analyze.problem.ProblemHistory;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.api.problem.ProblemRoutes;
import dev.benchstream.api.view.RunView;
import dev.benchstream.catalog.Catalog;
import dev.benchstream.catalog.DecisionReach;
import dev.benchstream.catalog.OnsetFilter;
import dev.benchstream.catalog.OwnerQueries;
import dev.benchstream.catalog.ReaderPool;
import dev.benchstream.catalog.RunFilter;
import dev.benchstream.catalog.SeriesQueries;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.catalog.StoredRun;
import dev.benchstream.http.Call;
import dev.benchstream.http.Lane;
import dev.benchstream.http.Reply;
import dev.benchstream.http.Route;
import dev.benchstream.limit.Page;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.problem.ProblemEvent;
import dev.benchstream.schemas.run.Selector;
import dev.benchstream.schemas.run.Validity;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.schemas.verdict.Ruling;
import dev.benchstream.schemas.verdict.Series;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The review of a week, or of any other time up to now. */
public final class ReportRoutes {
  private static final Duration WEEK = Duration.ofDays(7);
  private static final int PAGE = 500;

  private final Catalog catalog;
  private final Clock clock;
  private final Links links;

  public ReportRoutes(Catalog catalog, Clock clock, Links links) {
    this.links = links;
    this.catalog = catalog;
    this.clock = clock;
  }

  public List<Route> routes() {
    return List.of(Route.get("/api/v1/report", Grant.Need.READ, Lane.SLOW, this::report));
  }

  private Reply report(Call call) {
    call.allowing("since", "cluster", "model", "team", "assignee", "ticket");
    Instant now = clock.instant();
    Instant since = Objects.requireNonNullElse(call.time("since"), now.minus(WEEK));
    if (since.isAfter(now)) {
      throw new UserError("since is in the future");
    }
    return Reply.json(
        catalog.read(
            ReaderPool.SLOW,
            snapshot ->
                new Period(
                        snapshot,
                        call.query("cluster"),
                        call.query("model"),
                        ProblemRoutes.whose(call),
                        since,
                        now)
                    .review(links)));
  }

  private record Period(
      Snapshot catalog,
      @Nullable String cluster,
      @Nullable String model,
      OwnerQueries.Filter whose,
      Instant since,
      Instant now) {
    PeriodReport review(Links templates) {
      List<SeriesQueries.Entry> all =
          catalog
              .series()
              .list(cluster, model, new Page.Request(Integer.MAX_VALUE - 1, null))
              .items()
              .stream()
              .filter(
                  entry ->
                      whose.team() == null
                          || catalog
                              .owners()
                              .teamOf(entry.series())
                              .orElse("")
                              .equals(whose.team()))
              .toList();
      Map<String, Series> series =
          all.stream()
              .map(SeriesQueries.Entry::series)
              .collect(Collectors.toMap(Series::id, one -> one));
      Map<String, Integer> runs = new HashMap<>();
      catalog
          .selection()
          .scan(
              Selector.ALL,
              since,
              Instant.MAX,
              hit -> {
                runs.merge(hit.series(), 1, Integer::sum);
                return true;
              });
      runs.keySet().retainAll(series.keySet());
      List<PeriodReport.ProblemLine> problems = problems();
      ReportedSeries tests = new ReportedSeries(series);
      eachRun(series.keySet(), List.of(Ruling.IMPROVED), List.of(), tests::gained);
      eachRun(
          series.keySet(),
          List.of(),
          List.of(Validity.INVALID, Validity.INCOMPLETE),
          tests::unsound);
      all.stream()
          .flatMap(entry -> Stream.ofNullable(entry.status()))
          .forEach(status -> tests.standing(status, now));
      PeriodReport.Section<PeriodReport.Waivers> waivers =
          PeriodReport.Section.of(waivers(series.keySet()));
      return new PeriodReport(
          since,
          now,
          runs.values().stream().mapToInt(count -> count).sum(),
          runs.size(),
          those(
              problems,
              line ->
                  !line.opened().isBefore(since)
                      && (line.closed() != null || line.problem().state().active())),
          those(problems, line -> line.closed() != null && !line.closed().isBefore(since)),
          those(problems, line -> line.problem().state().active()),
          tests.gains(),
          waivers,
          tests.silent(),
          tests.noisy(),
          tests.unsound(),
          PeriodReport.Section.of(
              catalog.costs().ofSweeps(runs.keySet().stream().map(series::get).toList(), since)),
          links(problems, waivers, templates));
    }

    private List<Link> links(
        List<PeriodReport.ProblemLine> problems,
        PeriodReport.Section<PeriodReport.Waivers> waivers,
        Links templates) {
      return Stream.concat(
              PeriodReport.Section.of(problems).items().stream()
                  .flatMap(
                      line ->
                          Stream.concat(
                              catalog.leads().range(line.problem(), templates).stream(),
                              templates.ofTicket(line.ownership()).stream())),
              waivers.items().stream().flatMap(one -> templates.ofTicket(one.ticket()).stream()))
          .distinct()
          .toList();
    }

    private static PeriodReport.Section<PeriodReport.ProblemLine> those(
        List<PeriodReport.ProblemLine> lines, Predicate<PeriodReport.ProblemLine> wanted) {
      return PeriodReport.Section.of(lines.stream().filter(wanted).toList());
    }

    /** Those that are active or have changed in the period, the worst first. */
    private List<PeriodReport.ProblemLine> problems() {
      List<PeriodReport.ProblemLine> lines = new ArrayList<>();
      each(
          page ->
              catalog
                  .incidents()
                  .problems(
                      ProblemRoutes.WITH_INCIDENTS, cluster, model, OnsetFilter.ANY, whose, page),
          problem -> {
            ProblemHistory history = catalog.problems().history(problem.id()).orElseThrow();
            boolean recent = problem.state().active() || !history.latest().time().isBefore(since);
            List<Loss> losses = recent ? catalog.problems().losses(problem.losses()) : List.of();
            if (!losses.isEmpty()) {
              lines.add(
                  new PeriodReport.ProblemLine(
                      problem,
                      Diagnosis.describe(losses.stream().map(Loss::series).distinct().toList()),
                      Collections.min(losses.stream().map(Loss::confirmed).toList()),
                      closed(history, losses),
                      catalog.owners().of(problem, losses),
                      catalog.costs().of(losses)));
            }
          });
      lines.sort(Comparator.comparingDouble(line -> -line.problem().severityPercent()));
      return lines;
    }

    /** Null also for a problem that judging took back before anybody heard of it. */
    private static @Nullable Instant closed(ProblemHistory history, List<Loss> losses) {
      ProblemEvent told = history.told();
      Instant decided =
          told != null && told.type() == ProblemEvent.Type.RESOLVED
              ? told.time()
              : history.latest().time();
      return switch (history.problem().state()) {
        case OPEN, ACKNOWLEDGED, MERGED -> null;
        // By the runs' own time, so that loading old history closes nothing this week.
        case RESOLVED ->
            losses.stream()
                .flatMap(loss -> Stream.ofNullable(loss.ended()))
                .max(Comparator.naturalOrder())
                .orElse(decided);
        case ACCEPTED -> decided;
        case SUPERSEDED -> told == null ? null : decided;
      };
    }

    private boolean hasOutlivedItsLosses(Decision.Waive waiver) {
      List<String> named = waiver.losses().stream().map(Decision.Target::id).toList();
      return !named.isEmpty()
          && catalog.problems().losses(named).stream().noneMatch(loss -> loss.state().active());
    }

    private List<PeriodReport.Waivers> waivers(Set<String> series) {
      Map<PeriodReport.Waivers, List<String>> together = new LinkedHashMap<>();
      for (Decision decision : Decision.standing(catalog.decisions().all())) {
        if (decision.action() instanceof Decision.Waive waive
            && !waive.expires().isBefore(since)
            && !waive.expires().isAfter(now.plus(WEEK))
            && !hasOutlivedItsLosses(waive)
            && !Collections.disjoint(series, DecisionReach.series(decision, catalog))) {
          together
              .computeIfAbsent(
                  new PeriodReport.Waivers(
                      List.of(),
                      waive.ticket(),
                      waive.boundPercent(),
                      waive.expires(),
                      decision.author(),
                      decision.reason()),
                  terms -> new ArrayList<>())
              .add(decision.id());
        }
      }
      List<PeriodReport.Waivers> waivers = new ArrayList<>();
      together.forEach(
          (w, ids) ->
              waivers.add(
                  new PeriodReport.Waivers(
                      ids, w.ticket(), w.boundPercent(), w.expires(), w.author(), w.reason())));
      waivers.sort(Comparator.comparing(PeriodReport.Waivers::expires));
      return waivers;
    }

    private void eachRun(
        Set<String> series,
        List<Ruling> verdicts,
        List<Validity> validities,
        Consumer<StoredRun> visitor) {
      RunFilter filter =
          new RunFilter(cluster, model, null, verdicts, validities, Map.of(), since, null);
      each(
          page -> catalog.runs().list(filter, page),
          stored -> {
            if (series.contains(stored.series())
                && !SeriesKeys.isPullRequest(stored.run())
                && !RunView.of(stored).excluded()) {
              visitor.accept(stored);
            }
          });
    }

    private static <T> void each(Function<Page.Request, Page<T>> list, Consumer<T> visitor) {
      Page.all(PAGE, list).forEachOrdered(visitor);
    }
  }
}
