package dev.benchstream.api.decision;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.benchstream.access.Grant;
import dev.benchstream.analyze.link.Links;
import dev.benchstream.api.view.DecisionView;
import dev.benchstream.catalog.Catalog;
import dev.benchstream.catalog.ReaderPool;
import dev.benchstream.http.Bodies;
import dev.benchstream.http.Call;
import dev.benchstream.http.HttpError;
import dev.benchstream.http.Lane;
import dev.benchstream.http.Reply;
import dev.benchstream.http.Route;
import dev.benchstream.limit.Page;
import dev.benchstream.pipeline.Wiring;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.problem.BisectResult;
import dev.benchstream.schemas.problem.Problem;
import dev.benchstream.schemas.text.Faults;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Lists decisions, and records them and the answers of bisections on their topics. */
public final class DecisionRoutes {
  private static final int MOST_BYTES = 64 << 10;
  private static final int MOST_BYTES_OF_WAIVERS = 768 << 10;
  private static final Pattern WAIVER_CURSOR = Pattern.compile("\\d{12}_.+");
  private static final long PATIENCE_SECONDS = 20;

  private final Wiring wiring;
  private final Links links;

  public DecisionRoutes(Wiring wiring, Links links) {
    this.links = links;
    this.wiring = wiring;
  }

  public List<Route> routes() {
    return List.of(
        Route.get("/api/v1/decisions", Grant.Need.READ, this::list),
        Route.post("/api/v1/decisions", Grant.Need.DECIDE, MOST_BYTES, this::record),
        Route.post("/api/v1/decisions/plan", Grant.Need.DECIDE, MOST_BYTES, this::preview),
        Route.get("/api/v1/waivers", Grant.Need.READ, Lane.SLOW, this::waivers),
        Route.post("/api/v1/waivers", Grant.Need.DECIDE, MOST_BYTES_OF_WAIVERS, this::apply),
        Route.post(
            "/api/v1/waivers/plan",
            Grant.Need.READ,
            Lane.SLOW,
            MOST_BYTES_OF_WAIVERS,
            (call, body) -> Reply.json(plan(body))),
        Route.post(
            "/api/v1/problems/{id}/bisections", Grant.Need.DECIDE, MOST_BYTES, this::bisected));
  }

  private Reply list(Call call) {
    return wiring
        .catalog()
        .read(
            catalog ->
                Reply.page(
                    "decisions", DecisionList.of(call, catalog, links, wiring.clock().instant())));
  }

  private Reply preview(Call call, byte[] body) {
    DecisionRequest request = Bodies.parse(body, DecisionRequest.class);
    request.checkFields();
    return Reply.json(
        wiring
            .catalog()
            .read(catalog -> DecisionPlan.of(request, catalog, wiring.clock().instant())));
  }

  private Reply record(Call call, byte[] body) {
    DecisionRequest request = Bodies.parse(body, DecisionRequest.class);
    request.checkFields();
    String key = call.header("Idempotency-Key");
    if (key != null) {
      // Another server may have taken it the first time.
      wiring.catchUp(Topic.DECISIONS);
    }
    Instant now = wiring.clock().instant();
    Recording recording =
        wiring.catalog().read(catalog -> Recording.of(request, key, call.grant(), catalog, now));
    List<Decision> decisions = recording.decisions();
    List<String> warnings = wiring.catalog().read(catalog -> Shortfalls.of(decisions, catalog));
    DecisionView first =
        wiring
            .catalog()
            .read(
                catalog ->
                    DecisionView.of(decisions.get(0), false, decisions.size() - 1, catalog, links));
    send(Codec.DECISIONS, recording.unsent(), Decision::id);
    return Reply.json(new Recorded(first, decisions.stream().map(Decision::id).toList(), warnings))
        .withStatus(201);
  }

  private Reply waivers(Call call) {
    List<WaiverReview.Status> wanted =
        call.allowing("status", "limit", "cursor").words("status", WaiverReview.Status.class);
    Page.Request page = call.page();
    String after = page.after(WAIVER_CURSOR).map(MatchResult::group).orElse("");
    List<WaiverReview> rows =
        wiring
            .catalog()
            .read(ReaderPool.SLOW, catalog -> WaiverReview.all(catalog, wiring.clock().instant()))
            .stream()
            .filter(
                one ->
                    (wanted.isEmpty() || wanted.contains(one.status()))
                        && one.cursor().compareTo(after) > 0)
            .toList();
    return Reply.page("waivers", page.of(rows, WaiverReview::cursor));
  }

  private WaiverPlan plan(byte[] body) {
    WaiverFile file = Bodies.parse(body, WaiverFile.class);
    // Another server may have applied the file a moment ago.
    wiring.catchUp(Topic.DECISIONS);
    return wiring
        .catalog()
        .read(ReaderPool.SLOW, catalog -> WaiverPlan.of(file, catalog, wiring.clock().instant()));
  }

  private Reply apply(Call call, byte[] body) {
    String author =
        DecisionRequest.signature(call.allowing("author").query("author"), call.grant());
    WaiverPlan plan = plan(body);
    send(
        Codec.DECISIONS,
        plan.record(author, wiring.clock().instant()).stream().toList(),
        Decision::id);
    return Reply.json(plan);
  }

  private Reply bisected(Call call, byte[] body) {
    call.allowing();
    BisectRequest request = Bodies.parse(body, BisectRequest.class);
    String id = call.path("id");
    Problem problem =
        wiring
            .catalog()
            .read(catalog -> catalog.problems().get(id))
            .orElseThrow(() -> HttpError.notFound("problem", id));
    BisectResult result = request.resolve(problem, call.grant(), wiring.clock().instant());
    send(Codec.BISECTIONS, List.of(result), BisectResult::problem);
    return Reply.json(result).withStatus(201);
  }

  /** The first of the decisions that a request became, and the ids of all. */
  private record Recorded(
      @JsonUnwrapped DecisionView first, List<String> decisions, List<String> warnings) {}

  /** Returns once Kafka has them all and, unless that takes long, the catalog too. */
  private <T> void send(Codec<T> codec, List<T> records, Function<T, String> key) {
    try {
      List<CompletableFuture<Long>> sent =
          records.stream()
              .map(
                  one ->
                      wiring
                          .sender()
                          .send(codec, key.apply(one), one, Map.of())
                          .orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS))
              .toList();
      sent.stream()
          .mapToLong(CompletableFuture::join)
          .max()
          .ifPresent(offset -> wiring.catchUpTo(codec.topic(), offset));
    } catch (Catalog.NotReady e) {
      // Thousands of runs take a while to move. Nobody is to send it again.
    } catch (CompletionException e) {
      throw new HttpError(
          503,
          "Kafka has not confirmed the decision ("
              + Faults.describe(e)
              + "); send it again with the same Idempotency-Key, or list the decisions first");
    }
  }
}
