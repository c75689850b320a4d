package dev.benchstream.analyze.loss;

import dev.benchstream.analyze.detect.Gauge;
import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Validity;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Ruling;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What judging makes of one run, or of repeats that are judged together.
 *
 * @param comparisons worst first
 * @param baseline the runs that they were held against
 * @param waiver the id of the decision that waives the loss
 */
public record Assessment(
    Ruling ruling,
    String reason,
    List<Comparison> comparisons,
    List<Run> baseline,
    @Nullable String waiver) {

  /** For runs that cannot be held against anything; {@code why} is a clause. */
  public static Assessment noBaseline(String why) {
    return new Assessment(Ruling.NO_BASELINE, Wording.sentence(why), List.of(), List.of(), null);
  }

  /** For a run that is not valid, with the finding that says why. */
  public static Assessment unsound(Run run) {
    Ruling ruling = run.validity() == Validity.INVALID ? Ruling.INVALID : Ruling.INCOMPLETE;
    return new Assessment(ruling, "The run is " + flawOf(run) + ".", List.of(), List.of(), null);
  }

  /** Such as "invalid (short_outputs): replies are ...". */
  public static String flawOf(Run run) {
    return run.validity().word()
        + run.findings().stream()
            .filter(finding -> finding.effect() == run.validity())
            .findFirst()
            .map(
                finding ->
                    " (" + finding.code() + "): " + finding.message().replaceFirst("\\.$", ""))
            .orElse("");
  }

  /**
   * Lets the worst comparison speak.
   *
   * @param gap a clause on what could not be judged; with one, the ruling is never a pass
   */
  public static Assessment of(List<Comparison> found, List<Run> baseline, @Nullable String gap) {
    List<Comparison> comparisons = found.stream().sorted(Wording.WORST_FIRST).toList();
    Ruling ruling = Ruling.worst(comparisons.stream().map(Comparison::ruling).toList());
    if (ruling == Ruling.NO_BASELINE || (gap != null && ruling.exitCode() == 0)) {
      String why = Objects.requireNonNullElse(gap, "there is no figure to compare");
      return new Assessment(Ruling.NO_BASELINE, Wording.sentence(why), comparisons, baseline, null);
    }
    Comparison worst = comparisons.get(0);
    String clause = Wording.describe(worst);
    String reason =
        switch (ruling) {
          case PASS ->
              "No loss beyond noise against "
                  + Text.count(baseline.size(), "run")
                  + ": "
                  + clause
                  + ".";
          case SUSPECT -> Wording.sentence(clause) + " That may be noise; run it again.";
          default ->
              Wording.sentence(clause)
                  + (Wording.isErrors(worst)
                      ? " Speed is not judged, as it covers only the requests that succeeded."
                      : "");
        };
    return new Assessment(
        ruling,
        gap == null ? reason : reason + " " + Wording.sentence(gap),
        comparisons,
        baseline,
        null);
  }

  /** Adds a sentence to the reason. */
  public Assessment remarking(String sentence) {
    return new Assessment(ruling, reason + " " + sentence, comparisons, baseline, waiver);
  }

  /** Tokens that come bunched into chunks shorten the gaps that are measured, and nothing else. */
  public static List<Comparison> withoutFalseGains(List<Comparison> comparisons, List<Run> runs) {
    boolean bunched =
        runs.stream()
            .flatMap(run -> run.findings().stream())
            .anyMatch(finding -> finding.code().equals(Finding.TOKENS_BUNCHED));
    return comparisons.stream()
        .filter(
            c -> !(bunched && c.ruling() == Ruling.IMPROVED && Gauge.isDecode(c.metric().metric())))
        .toList();
  }
}
