package dev.benchstream.api.decision;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.benchstream.access.Grant;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.api.view.DecisionView;
import dev.benchstream.api.view.RunView;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.catalog.StoredRun;
import dev.benchstream.http.HttpError;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.problem.Problem;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Selector;
import dev.benchstream.schemas.run.Validity;
import dev.benchstream.schemas.text.Durations;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.Times;
import dev.benchstream.schemas.text.UserError;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a person asks for. Which fields apply depends on the kind.
 *
 * @param scope a selector of series; of runs, to exclude, withdraw or relabel
 * @param before with a scope: only the incidents or runs that began before this date or time
 * @param since with a scope of runs: only those from this date or time on
 * @param cluster for a relabelling: the cluster that the runs move to; or that of a node
 * @param node for a retirement, in place of a series
 * @param into for a merge: the problem that takes the other over
 * @param incidents for a split: those that leave the problem
 * @param losses with an incident or a problem: the only ones of it that are meant, such as those
 *     that were on the screen
 * @param all for a revocation: also the decisions that were made together with that one
 * @param release for a pin: the series' valid runs that match, such as {@code release=v1.2}
 * @param expires an ISO 8601 time or date, or a duration from now such as {@code 7d}
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record DecisionRequest(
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
    @Nullable String expires,
    @Nullable String problem,
    @Nullable String before,
    @Nullable String into,
    @Nullable List<String> incidents,
    @Nullable Boolean all,
    @Nullable String since,
    @Nullable String cluster,
    @Nullable Map<String, String> labels,
    @Nullable List<String> removeLabels,
    @Nullable String node,
    @Nullable List<String> losses,
    @Nullable String assignee) {

  private static final int LONGEST_TEXT = 2_000;
  private static final double USUAL_TOLERANCE_PERCENT = 5;
  static final Duration LONGEST_WAIVER = Duration.ofDays(366);

  /** Refuses a field that its kind would ignore, where that would widen or change the decision. */
  void checkFields() {
    boolean onRuns = Set.of("exclude", "withdraw", "relabel").contains(text("kind", kind));
    if (before != null
        && (scope == null || !(onRuns || Set.of("acknowledge", "accept").contains(kind)))) {
      throw new UserError(
          "before goes with a scope, to acknowledge or accept, or to exclude, withdraw or relabel");
    }
    if (since != null && (scope == null || !onRuns)) {
      throw new UserError("since goes with a scope, to exclude, withdraw or relabel");
    }
    if (losses != null
        && ((incident == null && problem == null)
            || !Set.of("acknowledge", "accept", "waive").contains(kind))) {
      throw new UserError(
          "losses goes with an incident or a problem, to acknowledge, accept or waive");
    }
    if (assignee != null && !"assign".equals(kind)) {
      throw new UserError("assignee goes with assign");
    }
    if (node != null && !"retire".equals(kind)) {
      throw new UserError("node goes with retire; a scope such as node=n17 chooses runs");
    }
    if (!"relabel".equals(kind)
        && ((cluster != null && node == null) || labels != null || removeLabels != null)) {
      throw new UserError(
          "cluster, labels and remove_labels go with relabel; a scope such as cluster=east chooses runs");
    }
  }

  /**
   * Checks the request against the catalog, and fills in what only the catalog knows. One about a
   * problem or a selector becomes an action for each incident, series or run.
   */
  List<? extends Decision.Action> resolve(Snapshot catalog, Instant now) {
    DecisionTargets targets = new DecisionTargets(this, catalog);
    return switch (text("kind", kind)) {
      case "acknowledge" ->
          targets.activeLosses().stream()
              .map(one -> new Decision.Acknowledge(one.series(), one.incident(), one.losses()))
              .toList();
      case "accept" -> targets.activeLosses().stream().map(one -> accept(one, catalog)).toList();
      case "exclude" -> targets.runs().stream().map(Decision.Exclude::new).toList();
      case "withdraw", "relabel" -> List.of(Corrections.of(this, catalog));
      case "pin" -> pins(targets, catalog);
      case "retire" -> targets.retirements();
      case "waive" -> targets.waivers(terms(now));
      case "assign" -> List.of(assignment(catalog));
      case "merge" -> List.of(merge(catalog));
      case "split" -> List.of(split(DecisionTargets.problem("problem", problem, catalog)));
      case "revoke" -> revoked(catalog).stream().map(Decision.Revoke::new).toList();
      default ->
          throw new UserError(
              "kind must be acknowledge, accept, exclude, withdraw, relabel, pin, retire, waive, assign, merge, split or revoke");
    };
  }

  private Decision.Assign assignment(Snapshot catalog) {
    if (assignee == null && ticket == null) {
      throw new UserError("assign needs an assignee, a ticket or both; empty text clears either");
    }
    return new Decision.Assign(
        DecisionTargets.problem("problem", problem, catalog).id(),
        clearable("assignee", assignee),
        clearable("ticket", ticket));
  }

  private static @Nullable String clearable(String field, @Nullable String value) {
    return value == null ? null : value.isBlank() ? "" : text(field, value);
  }

  private Decision.Merge merge(Snapshot catalog) {
    Problem from = DecisionTargets.problem("problem", problem, catalog);
    Problem kept = DecisionTargets.problem("into", into, catalog);
    if (from.id().equals(kept.id())) {
      throw new UserError("a problem cannot be merged into itself");
    }
    return new Decision.Merge(
        kept.id(), Stream.concat(kept.losses().stream(), from.losses().stream()).toList());
  }

  private Decision.Split split(Problem from) {
    List<String> leaving = Objects.requireNonNullElse(incidents, List.of());
    for (String id : leaving) {
      if (!from.incidents().contains(text("incidents", id))) {
        throw new UserError("incident " + Text.quote(id) + " is not in problem " + from.id());
      }
    }
    List<String> taken =
        from.losses().stream().filter(loss -> leaving.contains(Loss.incidentOf(loss))).toList();
    if (taken.isEmpty() || taken.size() == from.losses().size()) {
      throw new UserError("incidents must name some of the problem's incidents, but not all");
    }
    return new Decision.Split(from.id(), taken);
  }

  // Anyone can type a name; the token's is the part that the server knows to be true.
  public static String signature(@Nullable String author, Grant grant) {
    if (grant.name() == null) {
      return text("author", author);
    }
    return author == null || author.isBlank() || author.equals(grant.name())
        ? grant.name()
        : text("author", author) + " (token " + grant.name() + ")";
  }

  private static Decision.Accept accept(DecisionTargets.OfIncident accepted, Snapshot catalog) {
    Instant through =
        Stream.concat(
                catalog.runs().latestValid(accepted.series()).map(Run::time).stream(),
                accepted.losses().stream().map(loss -> loss.span().to()))
            .max(Comparator.naturalOrder())
            .orElseThrow();
    return new Decision.Accept(accepted.series(), accepted.incident(), through, accepted.losses());
  }

  private List<Decision.Pin> pins(DecisionTargets targets, Snapshot catalog) {
    if ((runs == null || runs.isEmpty()) == (release == null)) {
      throw new UserError("a pin needs either runs or a release, such as release=v1.2");
    }
    double tolerance =
        percent(
            "tolerance_percent",
            Objects.requireNonNullElse(tolerancePercent, USUAL_TOLERANCE_PERCENT));
    List<Decision.Pin> pins =
        targets.series().stream()
            .map(id -> new Decision.Pin(id, runsToPin(id, catalog), tolerance))
            .filter(pin -> !pin.runs().isEmpty())
            .toList();
    if (pins.isEmpty()) {
      throw new UserError("the series has no valid run with " + release);
    }
    return pins;
  }

  private List<String> runsToPin(String id, Snapshot catalog) {
    List<StoredRun> chosen =
        runs == null || runs.isEmpty()
            ? DecisionTargets.runsMatching(Selector.parse(text("release", release)), id, catalog)
                .stream()
                .filter(DecisionRequest::isFitToPin)
                .sorted(Comparator.comparing(StoredRun::run, Run.BY_TIME))
                .toList()
            : runs.stream()
                .map(each -> DecisionTargets.storedRun(text("runs", each), catalog))
                .toList();
    for (StoredRun stored : chosen) {
      if (!stored.series().equals(id) || !isFitToPin(stored)) {
        throw new UserError(
            "run "
                + stored.run().id()
                + " cannot be pinned: it must be a valid run of this series, neither excluded nor a pull request's");
      }
    }
    return chosen.stream().map(stored -> stored.run().id()).distinct().toList();
  }

  private static boolean isFitToPin(StoredRun stored) {
    return stored.run().validity() == Validity.VALID
        && !SeriesKeys.isPullRequest(stored.run())
        && !RunView.of(stored).excluded();
  }

  private Decision.Waive terms(Instant now) {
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
        Selector.ALL, figures, percent("bound_percent", boundPercent), text("ticket", ticket), end);
  }

  private List<String> revoked(Snapshot catalog) {
    String id = text("decision", decision);
    Decision revoked =
        catalog.decisions().get(id).orElseThrow(() -> HttpError.notFound("decision", id));
    List<String> together =
        Decision.standing(catalog.decisions().all()).stream()
            .filter(
                other -> DecisionView.Request.of(other).equals(DecisionView.Request.of(revoked)))
            .map(Decision::id)
            .toList();
    List<String> ids =
        Boolean.TRUE.equals(all) ? together : together.stream().filter(id::equals).toList();
    if (ids.isEmpty() || revoked.action() instanceof Decision.Revoke) {
      throw new HttpError(409, "decision " + id + " is a revocation, or has been revoked already");
    }
    return ids;
  }

  public static String text(String field, @Nullable String value) {
    if (value == null || value.isBlank() || value.length() > LONGEST_TEXT) {
      throw new UserError(field + " is needed, and may have up to " + LONGEST_TEXT + " characters");
    }
    return value.strip();
  }

  static double percent(String field, @Nullable Double value) {
    if (value == null || !(value > 0 && value <= 1000)) {
      throw new UserError(field + " is needed, as a number above 0 and up to 1000");
    }
    return value;
  }
}
