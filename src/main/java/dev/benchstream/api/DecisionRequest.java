package dev.benchstream.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.benchstream.access.Grant;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.catalog.StoredRun;
import dev.benchstream.http.HttpError;
import dev.benchstream.schemas.Decision;
import dev.benchstream.schemas.Figure;
import dev.benchstream.schemas.Ids;
import dev.benchstream.schemas.Incident;
import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.Selector;
import dev.benchstream.schemas.UserError;
import dev.benchstream.schemas.Validity;
import dev.benchstream.schemas.text.Durations;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a person asks for. Which fields apply depends on the kind.
 *
 * @param release for a pin: the series' valid runs that match, such as {@code release=v1.2}
 * @param expires an ISO 8601 time or date, or a duration from now such as {@code 7d}
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
record DecisionRequest(
    @Nullable String kind,
    @Nullable String author,
    @Nullable String reason,
    @Nullable String incident,
    @Nullable String run,
    @Nullable String series,
    @Nullable String decision,
    @Nullable List<String> runs,
    @Nullable String release,
    @Nullable Double tolerancePercent,
    @Nullable String scope,
    @Nullable List<String> metrics,
    @Nullable Double boundPercent,
    @Nullable String ticket,
    @Nullable String expires) {

  private static final int LONGEST_TEXT = 2_000;
  private static final double USUAL_TOLERANCE_PERCENT = 5;
  private static final Duration LONGEST_WAIVER = Duration.ofDays(366);

  /** Checks the request against the catalog, and fills in what only the catalog knows. */
  Decision resolve(Snapshot catalog, Grant grant, Instant now) {
    Decision.Action action =
        switch (text("kind", kind)) {
          case "acknowledge" ->
              new Decision.Acknowledge(
                  activeIncident(catalog).series(), text("incident", incident));
          case "accept" -> accept(catalog);
          case "exclude" -> new Decision.Exclude(storedRun(catalog, text("run", run)).run().id());
          case "pin" -> pin(catalog);
          case "retire" -> new Decision.Retire(knownSeries(catalog));
          case "waive" -> waive(catalog, now);
          case "revoke" -> revoke(catalog);
          default ->
              throw new UserError(
                  "kind must be acknowledge, accept, exclude, pin, retire, waive or revoke");
        };
    String by = signature(grant);
    return new Decision(
        Ids.of(by, now.toString(), Json.write(action)), by, now, text("reason", reason), action);
  }

  // Anyone can type a name; the token's is the part that the server knows to be true.
  private String signature(Grant grant) {
    if (grant.name() == null) {
      return text("author", author);
    }
    return author == null || author.isBlank() || author.equals(grant.name())
        ? grant.name()
        : text("author", author) + " (token " + grant.name() + ")";
  }

  private Decision.Action accept(Snapshot catalog) {
    Incident accepted = activeIncident(catalog);
    Instant through =
        catalog
            .runs()
            .latestValid(accepted.series())
            .map(Run::time)
            .filter(time -> time.isAfter(accepted.confirmedBy().time()))
            .orElse(accepted.confirmedBy().time());
    return new Decision.Accept(accepted.series(), accepted.id(), through);
  }

  private Decision.Action pin(Snapshot catalog) {
    String id = knownSeries(catalog);
    if ((runs == null || runs.isEmpty()) == (release == null)) {
      throw new UserError("a pin needs either runs or a release, such as release=v1.2");
    }
    List<StoredRun> chosen;
    if (runs != null && !runs.isEmpty()) {
      chosen = runs.stream().map(each -> storedRun(catalog, text("runs", each))).toList();
    } else {
      Selector selector = Selector.parse(text("release", release));
      chosen =
          catalog.runs().ofSeries(id).stream()
              .filter(stored -> isFitToPin(stored) && selector.matches(stored.run().fields()))
              .toList();
    }
    if (chosen.isEmpty()) {
      throw new UserError("the series has no valid run with " + release);
    }
    for (StoredRun stored : chosen) {
      if (!stored.series().equals(id) || !isFitToPin(stored)) {
        throw new UserError(
            "run "
                + stored.run().id()
                + " cannot be pinned: it must be a valid run of this series, neither excluded nor a pull request's");
      }
    }
    return new Decision.Pin(
        id,
        chosen.stream().map(stored -> stored.run().id()).distinct().toList(),
        percent(
            "tolerance_percent",
            Objects.requireNonNullElse(tolerancePercent, USUAL_TOLERANCE_PERCENT)));
  }

  private static boolean isFitToPin(StoredRun stored) {
    return stored.run().validity() == Validity.VALID
        && !stored.run().labels().containsKey("pr")
        && !RunView.of(stored).excluded();
  }

  private Decision.Action waive(Snapshot catalog, Instant now) {
    if (Stream.of(incident, series, scope).filter(Objects::nonNull).count() != 1) {
      throw new UserError("a waiver needs one of incident, series or scope");
    }
    Selector selector =
        scope != null
            ? Selector.parse(text("scope", scope))
            : new Selector(
                Map.of(
                    "series",
                    incident != null ? activeIncident(catalog).series() : knownSeries(catalog)));
    if (catalog.series().all().stream()
        .noneMatch(entry -> selector.matches(entry.series().fields()))) {
      throw new UserError("the scope " + Text.quote(selector.toString()) + " matches no series");
    }
    String until = text("expires", expires);
    Instant end =
        until.matches("\\d+\\s*[a-z]+")
            ? now.plus(Durations.parse(until))
            : Times.parse("expires", until);
    if (!end.isAfter(now) || end.isAfter(now.plus(LONGEST_WAIVER))) {
      throw new UserError(
          "expires must be in the future, and within a year; to keep a loss for good, accept it");
    }
    List<Figure> figures =
        metrics == null
            ? List.of()
            : metrics.stream().map(name -> Figure.parse(text("metrics", name))).toList();
    return new Decision.Waive(
        selector, figures, percent("bound_percent", boundPercent), text("ticket", ticket), end);
  }

  private Decision.Action revoke(Snapshot catalog) {
    String id = text("decision", decision);
    Decision revoked = catalog.decision(id).orElseThrow(() -> HttpError.notFound("decision", id));
    if (!Decision.standing(catalog.decisions()).contains(revoked)) {
      throw new HttpError(409, "decision " + id + " is a revocation, or has been revoked already");
    }
    return new Decision.Revoke(id);
  }

  private Incident activeIncident(Snapshot catalog) {
    String id = text("incident", incident);
    Incident found =
        catalog.incidents().get(id).orElseThrow(() -> HttpError.notFound("incident", id));
    if (!found.state().active()) {
      throw new HttpError(409, "incident " + id + " is " + found.state().word() + " already");
    }
    return found;
  }

  private String knownSeries(Snapshot catalog) {
    String id = text("series", series);
    return catalog
        .series()
        .get(id)
        .orElseThrow(() -> HttpError.notFound("series", id))
        .series()
        .id();
  }

  private static StoredRun storedRun(Snapshot catalog, String id) {
    return catalog.runs().get(id).orElseThrow(() -> HttpError.notFound("run", id));
  }

  private static String text(String field, @Nullable String value) {
    if (value == null || value.isBlank() || value.length() > LONGEST_TEXT) {
      throw new UserError(field + " is needed, and may have up to " + LONGEST_TEXT + " characters");
    }
    return value.strip();
  }

  private static double percent(String field, @Nullable Double value) {
    if (value == null || !(value > 0 && value <= 1000)) {
      throw new UserError(field + " is needed, as a number above 0 and up to 1000");
    }
    return value;
  }
}
