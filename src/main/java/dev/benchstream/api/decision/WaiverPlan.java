package dev.benchstream.api.decision;

import dev.benchstream.analyze.owner.SeriesLabels;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.schemas.verdict.Series;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What makes a server's standing waivers of one file agree with that file.
 *
 * @param file its name
 * @param warnings what will not work as its author may expect
 */
public record WaiverPlan(
    String file,
    List<Decision.Granted> added,
    List<Decision.Granted> revoked,
    int unchanged,
    List<String> warnings) {
  private static final int MOST_WARNINGS = 100;

  private record Wish(Decision.Waive terms, String reason) {}

  /** Throws {@link UserError} if any of the file is wrong. */
  static WaiverPlan of(WaiverFile file, Snapshot catalog, Instant now) {
    String name = DecisionRequest.text("name", file.name());
    List<Decision> log = catalog.decisions().all();
    Set<Wish> missing = new LinkedHashSet<>();
    List<String> warnings = new ArrayList<>();
    for (WaiverFile.Entry entry : file.waivers()) {
      Decision.Waive terms = entry.terms(name);
      String which =
          "the waiver "
              + Text.quote(terms.ticket())
              + " on "
              + Text.quote(terms.scope().toString());
      SeriesLabels.checkSelector(which, terms.scope(), catalog.policy());
      if (terms.expires().isAfter(now.plus(DecisionRequest.LONGEST_WAIVER))) {
        throw new UserError(
            which + ": expires must be within a year; to keep a loss for good, accept it");
      }
      missing.add(new Wish(terms, entry.reason()));
      doubts(terms, catalog, now).forEach(doubt -> warnings.add(which + ": " + doubt));
    }
    List<Decision.Granted> revoked = new ArrayList<>();
    int unchanged = 0;
    for (Decision decision : Decision.standing(log)) {
      if (decision.action() instanceof Decision.Waive terms && name.equals(terms.file())) {
        if (missing.remove(new Wish(terms, decision.reason()))) {
          unchanged++;
        } else {
          revoked.add(new Decision.Granted(decision.id(), decision.reason(), terms));
        }
      }
    }
    // Two servers that get the same file at once make the same ids, which count once.
    String version =
        Long.toString(
            log.stream()
                .filter(
                    one ->
                        one.action() instanceof Decision.Waive terms && name.equals(terms.file()))
                .count());
    List<Decision.Granted> added =
        missing.stream()
            .filter(wish -> wish.terms.expires().isAfter(now))
            .map(
                wish ->
                    new Decision.Granted(
                        Ids.of(version, Json.write(wish.terms), wish.reason),
                        wish.reason,
                        wish.terms))
            .toList();
    return new WaiverPlan(name, added, revoked, unchanged, bounded(warnings));
  }

  // None is an error: a file must not become impossible to apply while nobody touches it.
  private static Stream<String> doubts(Decision.Waive terms, Snapshot catalog, Instant now) {
    if (!terms.expires().isAfter(now)) {
      return Stream.of("it has expired; remove it, or give it a new date");
    }
    List<Series> reached = catalog.sweeps().decisions().inScope(terms.scope());
    if (reached.isEmpty()) {
      return Stream.of("it matches no series yet");
    }
    Stream<String> shared =
        reached.stream()
            .filter(
                series ->
                    terms.scope().terms().containsKey(SeriesLabels.TEST)
                        && catalog.owners().recentTests(series).size() > 1)
            .map(
                series ->
                    "series "
                        + series.id()
                        + " has runs of other tests too, which it covers alike; add test to the policy's identity_labels");
    return Stream.concat(shared, Shortfalls.uncovered(terms, catalog)).limit(3);
  }

  private static List<String> bounded(List<String> warnings) {
    return warnings.size() <= MOST_WARNINGS
        ? warnings
        : Stream.concat(
                warnings.stream().limit(MOST_WARNINGS),
                Stream.of("and " + (warnings.size() - MOST_WARNINGS) + " more warnings"))
            .toList();
  }

  /** The one record that carries it out; empty if the server agrees already. */
  Optional<Decision> record(String author, Instant now) {
    Decision.ApplyWaivers action =
        new Decision.ApplyWaivers(added, revoked.stream().map(Decision.Granted::id).toList());
    return added.isEmpty() && revoked.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Decision(Ids.of(Json.write(action)), author, now, "no longer in " + file, action));
  }
}
