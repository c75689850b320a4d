package dev.benchstream.analyze.judge;

import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.analyze.internal.sweep.Waivers;
import dev.benchstream.schemas.Comparison;
import dev.benchstream.schemas.Decision;
import dev.benchstream.schemas.Ruling;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A standing waiver, with the id and time of its decision. */
record Waiver(String id, Instant granted, Decision.Waive terms) {
  boolean isInForceAt(Instant time) {
    return time.isBefore(terms.expires());
  }

  private boolean covers(Comparison loss) {
    return Waivers.whyNot(terms, loss) == null;
  }

  /**
   * The waiver of the worst loss, if between them the waivers cover every loss; else null.
   *
   * @param ofRun one run's comparisons
   * @param ofLevel those of the open incident after that run, if there is one
   */
  static @Nullable Waiver covering(
      List<Comparison> ofRun, List<Comparison> ofLevel, List<Waiver> waivers) {

    // Beside a confirmed loss, a doubt about another figure is not a failure.
    Ruling failure =
        ofLevel.isEmpty() && ofRun.stream().noneMatch(c -> c.ruling() == Ruling.REGRESSION)
            ? Ruling.SUSPECT
            : Ruling.REGRESSION;
    List<Optional<Waiver>> found =
        Stream.concat(matches(ofLevel, failure, waivers), matches(ofRun, failure, waivers))
            .toList();
    return found.isEmpty() || found.stream().anyMatch(Optional::isEmpty)
        ? null
        : found.get(0).orElseThrow();
  }

  private static Stream<Optional<Waiver>> matches(
      List<Comparison> comparisons, Ruling failure, List<Waiver> waivers) {
    return comparisons.stream()
        .filter(comparison -> comparison.ruling() == failure)
        .map(
            loss ->
                waivers.stream()
                    .filter(w -> w.covers(loss))
                    .max(Comparator.comparing(w -> w.terms.expires())));
  }

  /** Turns a regression or a suspicion into {@code waived} if the waivers cover it. */
  static Assessment apply(Assessment assessment, List<Comparison> ofLevel, List<Waiver> waivers) {
    if (waivers.isEmpty()
        || (assessment.ruling() != Ruling.REGRESSION && assessment.ruling() != Ruling.SUSPECT)) {
      return assessment;
    }
    Waiver waiver = covering(assessment.comparisons(), ofLevel, waivers);
    if (waiver == null) {
      return assessment.remarking(
          "That is outside " + Waivers.describe(waivers.get(waivers.size() - 1).terms) + ".");
    }
    String reason =
        Wording.sentence(Wording.describe(assessment.comparisons().get(0)))
            + " That is within "
            + Waivers.describe(waiver.terms)
            + ".";
    return new Assessment(
        Ruling.WAIVED, reason, assessment.comparisons(), assessment.baseline(), waiver.id);
  }
}
