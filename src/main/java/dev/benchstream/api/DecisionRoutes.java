package dev.benchstream.api;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import dev.benchstream.access.Grant;
import dev.benchstream.catalog.Page;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.http.Call;
import dev.benchstream.http.HttpError;
import dev.benchstream.http.Reply;
import dev.benchstream.http.Route;
import dev.benchstream.pipeline.Wiring;
import dev.benchstream.schemas.Decision;
import dev.benchstream.schemas.Topic;
import dev.benchstream.schemas.UserError;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.Text;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/** Lists decisions, and records new ones on their topic. */
final class DecisionRoutes {
  private static final int MOST_BYTES = 64 << 10;
  private static final long PATIENCE_SECONDS = 20;

  private final Wiring wiring;

  DecisionRoutes(Wiring wiring) {
    this.wiring = wiring;
  }

  List<Route> routes() {
    return List.of(
        Route.get("/api/v1/decisions", Grant.Need.READ, this::list),
        Route.post("/api/v1/decisions", Grant.Need.DECIDE, MOST_BYTES, this::record));
  }

  private Reply list(Call call) {
    call.allowing("limit", "cursor");
    Page.Request page = call.page();
    List<DecisionView> all = DecisionView.of(wiring.catalog().read(Snapshot::decisions));
    int from =
        all.stream()
                .map(view -> view.decision().id())
                .toList()
                .indexOf(Objects.requireNonNullElse(page.cursor(), ""))
            + 1;
    if (from == 0 && page.cursor() != null) {
      throw new UserError("the cursor is not one that this list gave");
    }
    int to = Math.min(all.size(), from + page.limit());
    return Reply.page(
        "decisions",
        new Page<>(
            all.subList(from, to), to < all.size() ? all.get(to - 1).decision().id() : null));
  }

  private Reply record(Call call, byte[] body) {
    DecisionRequest request = parse(body);
    Decision decision =
        wiring
            .catalog()
            .read(catalog -> request.resolve(catalog, call.grant(), wiring.clock().instant()));
    try {
      long offset =
          wiring
              .sender()
              .send(Codec.DECISIONS, decision.id(), decision, Map.of())
              .orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS)
              .join();
      wiring.catchUpTo(Topic.DECISIONS, offset);
    } catch (CompletionException e) {
      throw new HttpError(
          503,
          "Kafka has not confirmed the decision ("
              + Faults.describe(e)
              + "); list the decisions before trying again");
    }
    return Reply.json(new DecisionView(decision, false)).withStatus(201);
  }

  private static DecisionRequest parse(byte[] body) {
    try {
      DecisionRequest request =
          Json.MAPPER
              .readerFor(DecisionRequest.class)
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
