package dev.benchstream.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import dev.benchstream.access.Grant;
import dev.benchstream.analyze.internal.link.Links;
import dev.benchstream.analyze.internal.sweep.Waivers;
import dev.benchstream.catalog.Catalog;
import dev.benchstream.catalog.Page;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.catalog.internal.CorrectionQueries;
import dev.benchstream.http.Call;
import dev.benchstream.http.HttpError;
import dev.benchstream.http.Reply;
import dev.benchstream.http.Route;
import dev.benchstream.pipeline.Wiring;
import dev.benchstream.schemas.Decision;
import dev.benchstream.schemas.Incident;
import dev.benchstream.schemas.Ruling;
import dev.benchstream.schemas.UserError;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.internal.BisectResult;
import dev.benchstream.schemas.internal.Correction;
import dev.benchstream.schemas.internal.Problem;
import dev.benchstream.schemas.internal.Regrouping;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.Text;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;

/** Lists decisions, and records them and the answers of bisections on their topics. */
final class DecisionRoutes {
  private static final int MOST_BYTES = 64 << 10;
  private static final long PATIENCE_SECONDS = 20;

  private final Wiring wiring;
  private final Links links;

  DecisionRoutes(Wiring wiring, Links links) {
    this.links = links;
    this.wiring = wiring;
  }

  List<Route> routes() {
    return List.of(
        Route.get("/api/v1/decisions", Grant.Need.READ, this::list),
        Route.post("/api/v1/decisions", Grant.Need.DECIDE, MOST_BYTES, this::record),
        Route.post(
            "/api/v1/problems/{id}/bisections", Grant.Need.DECIDE, MOST_BYTES, this::bisected));
  }

  private Reply list(Call call) {
    call.allowing("limit", "cursor");
    Page.Request page = call.page();
    List<DecisionView> all = wiring.catalog().read(catalog -> DecisionView.all(catalog, links));
    int from =
        all.stream()
                .map(DecisionView::id)
                .toList()
                .indexOf(Objects.requireNonNullElse(page.cursor(), ""))
            + 1;
    if (from == 0 && page.cursor() != null) {
      throw new UserError("the cursor is not one that this list gave");
    }
    int to = Math.min(all.size(), from + page.limit());
    return Reply.page(
        "decisions",
        new Page<>(all.subList(from, to), to < all.size() ? all.get(to - 1).id() : null));
  }

  private Reply record(Call call, byte[] body) {
    DecisionRequest request = parse(body, DecisionRequest.class);
    Instant now = wiring.clock().instant();
    request.checkFields();
    if (request.corrects()) {
      return correct(
          wiring.catalog().read(catalog -> Corrections.of(request, catalog, call.grant(), now)));
    }
    if (request.regroups()) {
      Regrouping regrouping =
          wiring.catalog().read(catalog -> request.regrouping(catalog, call.grant(), now));
      send(Codec.REGROUPINGS, List.of(regrouping), Regrouping::id);
      return Reply.json(regrouping).withStatus(201);
    }
    List<Decision> decisions =
        wiring.catalog().read(catalog -> request.resolve(catalog, call.grant(), now));
    List<String> warnings = wiring.catalog().read(catalog -> uncovered(decisions, catalog));
    send(Codec.DECISIONS, decisions, Decision::id);
    return Reply.json(
            new Recorded(
                DecisionView.of(decisions.get(0), false, links),
                decisions.stream().map(Decision::id).toList(),
                warnings))
        .withStatus(201);
  }

  private Reply correct(Correction correction) {
    try {
      send(Codec.CORRECTIONS, List.of(correction), Correction::id);
    } catch (Catalog.NotReady e) {
      // Kafka has it, and thousands of runs take a while to move. Nobody is to send it again.
    }
    DecisionView view =
        DecisionView.of(
            new CorrectionQueries.Entry(correction.abridged(), correction.runs().size(), false));
    return Reply.json(new Recorded(view, List.of(correction.id()), List.of())).withStatus(201);
  }

  private Reply bisected(Call call, byte[] body) {
    call.allowing();
    BisectRequest request = parse(body, BisectRequest.class);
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

  /** Why new waivers leave active incidents in their scope as they are. */
  private static List<String> uncovered(List<Decision> decisions, Snapshot catalog) {
    List<Decision.Waive> waivers =
        decisions.stream()
            .map(Decision::action)
            .filter(Decision.Waive.class::isInstance)
            .map(Decision.Waive.class::cast)
            .toList();
    List<String> warnings = new ArrayList<>();
    for (Incident incident :
        waivers.isEmpty() ? List.<Incident>of() : catalog.incidents().active()) {
      waivers.stream()
          .filter(waiver -> waiver.scope().matches(incident.fields()))
          .flatMap(
              waiver ->
                  incident.comparisons().stream()
                      .filter(figure -> figure.ruling() == Ruling.REGRESSION)
                      .flatMap(figure -> Stream.ofNullable(Waivers.whyNot(waiver, figure))))
          .findFirst()
          .ifPresent(
              why ->
                  warnings.add("the waiver does not cover incident " + incident.id() + ": " + why));
    }
    return warnings;
  }

  /** Returns once the catalog has them all. */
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
      wiring.catchUpTo(
          codec.topic(), sent.stream().mapToLong(CompletableFuture::join).max().orElseThrow());
    } catch (CompletionException e) {
      throw new HttpError(
          503,
          "Kafka has not confirmed the decision ("
              + Faults.describe(e)
              + "); list the decisions before trying again");
    }
  }

  private static <T> T parse(byte[] body, Class<T> type) {
    try {
      T request =
          Json.MAPPER
              .readerFor(type)
              .with(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
              .readValue(body);
      if (request != null) {
        return request;
      }
    } catch (UnrecognizedPropertyException e) {
      throw new UserError("unknown field " + Text.quote(e.getPropertyName()), e);
    } catch (IOException e) {
      if (e instanceof JsonMappingException mapping && !mapping.getPath().isEmpty()) {
        throw new UserError(
            "field " + mapping.getPath().get(0).getFieldName() + " has a value of the wrong kind",
            e);
      }
    }
    throw new UserError("the body must be a JSON object");
  }
}
