package dev.benchstream.api.decision;

import dev.benchstream.access.Grant;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.http.HttpError;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.UserError;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a request into the decisions to record. One that is sent again with the same idempotency
 * key becomes the same decisions, on whichever server, so that the log counts them once.
 *
 * @param decisions all that the request has become, the first of them first
 * @param unsent those of them that the catalog does not have
 */
public record Recording(List<Decision> decisions, List<Decision> unsent) {
  private static final int LONGEST_KEY = 255;

  public static Recording of(
      DecisionRequest request, @Nullable String key, Grant grant, Snapshot catalog, Instant now) {
    if (key != null && (key.isBlank() || key.length() > LONGEST_KEY)) {
      throw new UserError("Idempotency-Key must have from 1 to " + LONGEST_KEY + " characters");
    }
    String keyId =
        key == null ? null : Ids.of("key", Objects.requireNonNullElse(grant.name(), ""), key);
    String asked = Ids.of("request", Json.write(request));
    List<Decision> earlier = keyId == null ? List.of() : catalog.decisions().withReceipt(keyId);
    Decision.Receipt first = earlier.isEmpty() ? null : earlier.get(0).receipt();
    if (first != null && !first.request().equals(asked)) {
      throw new HttpError(
          422,
          "this Idempotency-Key was used for another request, which became decision "
              + earlier.get(0).id());
    }
    if (first != null && earlier.size() >= first.decisions()) {
      return new Recording(earlier, List.of());
    }

    // If Kafka took only some the first time, the rest join them.
    Instant time = earlier.isEmpty() ? now : earlier.get(0).time();
    List<? extends Decision.Action> actions = request.resolve(catalog, time);
    String by = DecisionRequest.signature(request.author(), grant);
    String why = DecisionRequest.text("reason", request.reason());
    Decision.Receipt receipt =
        first != null || keyId == null ? first : new Decision.Receipt(keyId, asked, actions.size());
    Set<String> stored = earlier.stream().map(Decision::id).collect(Collectors.toSet());
    List<Decision> unsent =
        actions.stream()
            .map(
                action ->
                    new Decision(
                        keyId == null
                            ? Ids.of(by, time.toString(), Json.write(action))
                            : Ids.of(keyId, asked, subjectOf(action)),
                        by,
                        time,
                        why,
                        action,
                        receipt))
            .filter(decision -> !stored.contains(decision.id()))
            .toList();
    return new Recording(Stream.concat(earlier.stream(), unsent.stream()).toList(), unsent);
  }

  /** What tells an action from the others of its request, whenever that is resolved. */
  private static String subjectOf(Decision.Action action) {
    if (action instanceof Decision.Acknowledge acknowledge) {
      return acknowledge.incident();
    } else if (action instanceof Decision.Accept accept) {
      return accept.incident();
    } else if (action instanceof Decision.Waive waive) {
      return waive.scope().toString();
    } else if (action instanceof Decision.Pin pin) {
      return pin.series();
    }
    return action instanceof Decision.Correction || action instanceof Decision.Regrouping
        ? ""
        : Json.write(action);
  }
}
