package dev.benchstream.analyze.judge;

import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.schemas.Comparison;
import dev.benchstream.schemas.Decision;
import dev.benchstream.schemas.Figure;
import dev.benchstream.schemas.Ruling;
import dev.benchstream.schemas.text.Text;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A standing waiver, with the id and time of its decision. */
record Waiver(String id, Instant granted, Decision.Waive terms) {
  // One run may stray past the bound by chance while the level stays within it.
  private static final double NOISE_ALLOWANCE = 2;

  boolean isInForceAt(Instant time) {
    return time.isBefore(terms.expires());
  }

  private boolean covers(Comparison loss, double noiseAllowance) {
    boolean inScope =
        terms.metrics().isEmpty()
            ? !Wording.isErrors(loss)
            : terms.metrics().contains(loss.metric());
    double allowance = loss.noisePercent() == null ? 0 : noiseAllowance * loss.noisePercent();
    return inScope && Wording.sizePercent(loss) <= terms.boundPercent() + allowance;
  }

  /**
   * The waiver of the worst loss, if between them the waivers cover every loss; else null.
   *
   * @param ofRun one run's comparisons
   * @param ofLevel those of the open incident after that run, if there is one
   */
  static @Nullable Waiver covering(
      List<Comparison> ofRun, List<Comparison> ofLevel, List<Waiver> waivers) {
    double allowance = ofLevel.isEmpty() ? 0 : NOISE_ALLOWANCE;
    // Beside a confirmed loss, a doubt about another figure is not a failure.
    Ruling failure =
        ofLevel.isEmpty() && ofRun.stream().noneMatch(c -> c.ruling() == Ruling.REGRESSION)
            ? Ruling.SUSPECT
            : Ruling.REGRESSION;
    List<Optional<Waiver>> found =
        Stream.concat(
                matches(ofLevel, failure, 0, waivers), matches(ofRun, failure, allowance, waivers))
            .toList();
    return found.isEmpty() || found.stream().anyMatch(Optional::isEmpty)
        ? null
        : found.get(0).orElseThrow();
  }

  private static Stream<Optional<Waiver>> matches(
      List<Comparison> comparisons, Ruling failure, double allowance, List<Waiver> waivers) {
    return comparisons.stream()
        .filter(comparison -> comparison.ruling() == failure)
        .map(
            loss ->
                waivers.stream()
                    .filter(w -> w.covers(loss, allowance))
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
          "That is outside " + waivers.get(waivers.size() - 1).describe() + ".");
    }
    String reason =
        Wording.sentence(Wording.describe(assessment.comparisons().get(0)))
            + " That is within "
            + waiver.describe()
            + ".";
    return new Assessment(
        Ruling.WAIVED, reason, assessment.comparisons(), assessment.baseline(), waiver.id);
  }

  private String describe() {
    String figures =
        terms.metrics().isEmpty()
            ? "speed"
            : terms.metrics().stream().map(Figure::title).collect(Collectors.joining(", "));
    return "the waiver "
        + Text.quote(terms.ticket())
        + " ("
        + figures
        + ", up to "
        + Text.percent(terms.boundPercent())
        + ", until "
        + terms.expires().truncatedTo(ChronoUnit.SECONDS)
        + ")";
  }
}
