package dev.benchstream.api.run;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.benchstream.access.Grant;
import dev.benchstream.analyze.link.Link;
import dev.benchstream.analyze.link.Links;
import dev.benchstream.api.decision.DecisionTargets;
import dev.benchstream.api.view.DecisionView;
import dev.benchstream.api.view.RunView;
import dev.benchstream.catalog.Catalog;
import dev.benchstream.catalog.RunFilter;
import dev.benchstream.catalog.StoredRun;
import dev.benchstream.http.Call;
import dev.benchstream.http.Reply;
import dev.benchstream.http.Route;
import dev.benchstream.limit.Page;
import dev.benchstream.pipeline.LiveRuns;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.run.Labels;
import dev.benchstream.schemas.run.Validity;
import dev.benchstream.schemas.verdict.Ruling;
import dev.benchstream.schemas.verdict.Verdict;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Runs: ended, arriving, and what could not be read. */
public final class RunRoutes {
  private static final int EXPORT_PAGE = 500;
  private static final int LINES_A_CHUNK = 10;

  private final Catalog catalog;
  private final LiveRuns live;
  private final Links links;

  /** One run in full; its present judgement comes first, and those that it superseded follow. */
  private record Detail(
      @JsonUnwrapped RunView run,
      List<Verdict> judgements,
      List<DecisionView> corrections,
      List<Link> links) {}

  public RunRoutes(Catalog catalog, LiveRuns live, Links links) {
    this.links = links;
    this.catalog = catalog;
    this.live = live;
  }

  public List<Route> routes() {
    return List.of(
        Route.get("/api/v1/runs", Grant.Need.READ, this::list),
        Route.get("/api/v1/runs.csv", Grant.Need.READ, this::csv),
        Route.get("/api/v1/runs.jsonl", Grant.Need.READ, this::jsonLines),
        Route.get("/api/v1/runs/{id}", Grant.Need.READ, this::detail),
        Route.get(
            "/api/v1/live", Grant.Need.READ, call -> Reply.json(Map.of("windows", live.windows()))),
        Route.get("/api/v1/rejections", Grant.Need.READ, this::rejections));
  }

  private static RunFilter filter(Call call, String... further) {
    call.allowing(
        Stream.concat(
                Stream.of(
                    "cluster",
                    "model",
                    "series",
                    "verdict",
                    "validity",
                    "label",
                    "since",
                    "until",
                    "limit",
                    "cursor"),
                Stream.of(further))
            .toArray(String[]::new));
    return new RunFilter(
        call.query("cluster"),
        call.query("model"),
        call.query("series"),
        call.words("verdict", Ruling.class),
        call.words("validity", Validity.class),
        call.queries("label").stream()
            .flatMap(pair -> Labels.parse(List.of(pair)).entrySet().stream())
            .collect(
                Collectors.groupingBy(
                    Map.Entry::getKey,
                    Collectors.mapping(Map.Entry::getValue, Collectors.toList()))),
        call.time("since"),
        call.time("until"));
  }

  private Reply list(Call call) {
    RunFilter filter = filter(call, "count");
    return catalog.read(
        snapshot ->
            Reply.page(
                "runs",
                snapshot.runs().list(filter, call.page()).map(RunView::of),
                call.flag("count") ? snapshot.runs().count(filter) : null));
  }

  private Reply csv(Call call) {
    return Reply.streamed("text/csv; charset=utf-8", RunsCsv.lines(runs(filter(call), call)))
        .withHeader("Content-Disposition", "attachment; filename=\"runs.csv\"");
  }

  private Reply jsonLines(Call call) {
    RunFilter filter = filter(call, "figure");
    List<Figure> figures = RunsJsonLines.figures(call.queries("figure"), catalog.policy());
    RunsJsonLines format =
        new RunsJsonLines(
            catalog.read(
                snapshot -> snapshot.runs().labelNames(filter, RunsJsonLines.MOST_LABEL_COLUMNS)),
            figures);
    return Reply.streamed(
            "application/jsonl", runs(filter, call).buffer(LINES_A_CHUNK).map(format::lines))
        .withHeader("Content-Disposition", "attachment; filename=\"runs.jsonl\"");
  }

  /** Every matching run unless a limit is given, read a page at a time as the client takes them. */
  private Flux<StoredRun> runs(RunFilter filter, Call call) {
    Page.Request first = call.page();
    boolean all = call.query("limit") == null;
    Function<@Nullable String, Page<StoredRun>> pageAfter =
        cursor ->
            catalog.read(
                snapshot ->
                    snapshot
                        .runs()
                        .list(filter, new Page.Request(all ? EXPORT_PAGE : first.limit(), cursor)));
    return Mono.just(pageAfter.apply(first.cursor()))
        .expand(
            page ->
                page.next() == null || !all
                    ? Mono.empty()
                    : Mono.fromSupplier(() -> pageAfter.apply(page.next()))
                        .subscribeOn(Schedulers.boundedElastic()))
        .concatMapIterable(Page::items, 1);
  }

  private Reply detail(Call call) {
    return Reply.json(
        catalog.read(
            snapshot -> {
              StoredRun stored = DecisionTargets.storedRun(call.path("id"), snapshot);
              String id = stored.run().id();
              return new Detail(
                  RunView.of(stored),
                  snapshot.runs().verdictsOf(id),
                  snapshot.decisions().correctionsOf(id).stream()
                      .map(one -> DecisionView.of(one, false, 0, snapshot, links))
                      .toList(),
                  links.ofRun(stored.run().fields()));
            }));
  }

  private Reply rejections(Call call) {
    String cluster = call.allowing("cluster", "run", "count", "limit", "cursor").query("cluster");
    String run = call.query("run");
    return catalog.read(
        snapshot ->
            Reply.page(
                "rejections",
                snapshot.rejections(cluster, run, call.page()),
                call.flag("count") ? snapshot.rejectionCount(cluster, run) : null));
  }
}
