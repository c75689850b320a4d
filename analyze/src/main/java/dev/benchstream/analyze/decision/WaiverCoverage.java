package dev.benchstream.analyze.decision;

import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.analyze.loss.Assessment;
import dev.benchstream.analyze.loss.Episode;
import dev.benchstream.analyze.loss.Handling;
import dev.benchstream.analyze.loss.LossStep;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Ruling;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What waivers cover of a series. One by scope is held against all that the series has lost, and
 * one that names a loss against that loss alone.
 *
 * @param open the series' open episode
 */
public record WaiverCoverage(@Nullable Episode open, List<Waiver> waivers) {
  /** How many times its noise a single run must be past a bound to end a loss' waiver. */
  private static final double FAR = 3;

  /**
   * A failing figure, which needs a waiver.
   *
   * @param whole against the last good level
   * @param own against the level just before {@code loss}
   * @param slack in percent
   */
  private record Claim(Comparison whole, @Nullable LossStep loss, Comparison own, double slack) {
    @Nullable String whyNot(Waiver waiver) {
      return WaiverRule.whyNot(waiver.terms(), waiver.isByScope() ? whole : own, slack);
    }
  }

  /** Turns a regression or a suspicion into {@code waived} if the waivers cover it. */
  public Assessment apply(Assessment run) {
    if (waivers.isEmpty()
        || (run.ruling() != Ruling.REGRESSION && run.ruling() != Ruling.SUSPECT)) {
      return run;
    }
    // Beside a confirmed loss, a doubt about another figure is not a failure.
    Ruling failure =
        open == null && ruled(Ruling.REGRESSION, run.comparisons()).findAny().isEmpty()
            ? Ruling.SUSPECT
            : Ruling.REGRESSION;
    List<Claim> claims =
        Stream.concat(
                ofLevel().filter(claim -> claim.loss == null || speakers().contains(claim.loss)),
                ruled(failure, run.comparisons()).map(figure -> claim(figure, 0)))
            .toList();
    Waiver waiver = covering(claims);
    if (waiver == null) {
      return waivers.stream()
          .filter(one -> one.isByScope() || speakers().stream().anyMatch(one::isFor))
          .reduce((earlier, later) -> later)
          .map(one -> run.remarking("That is outside " + WaiverRule.describe(one.terms()) + "."))
          .orElse(run);
    }
    String reason =
        Wording.sentence(Wording.describe(run.comparisons().get(0)))
            + " That is within "
            + WaiverRule.describe(waiver.terms())
            + ".";
    return new Assessment(Ruling.WAIVED, reason, run.comparisons(), run.baseline(), waiver.id());
  }

  /**
   * For a lasting loss. Its level decides, or the latest run if that is far past the bound: one
   * that is just past it fails, but pages nobody.
   */
  public Handling handling(LossStep loss, List<Comparison> latestRun, boolean acknowledged) {
    List<Claim> claims =
        Stream.concat(
                ofLevel(),
                ruled(Ruling.REGRESSION, latestRun)
                    .filter(figure -> figure.noisePercent() != null)
                    .map(figure -> claim(figure, FAR * requireNonNull(figure.noisePercent()))))
            .filter(claim -> loss.equals(claim.loss))
            .toList();
    Waiver waiver = covering(claims);
    return waiver != null
        ? new Handling(acknowledged, waiver.id(), null)
        : new Handling(acknowledged, null, whyNot(claims).findFirst().orElse(null));
  }

  /** The waiver by scope of the worst of these figures, if all that fail are covered. */
  public @Nullable Waiver covering(Episode.Moment moment) {
    return covering(
        ruled(Ruling.REGRESSION, moment.comparisons())
            .map(figure -> new Claim(figure, null, figure, 0))
            .toList());
  }

  private @Nullable Waiver covering(List<Claim> claims) {
    return claims.isEmpty() || claims.stream().anyMatch(claim -> covering(claim).isEmpty())
        ? null
        : covering(claims.get(0)).orElseThrow();
  }

  private Optional<Waiver> covering(Claim claim) {
    return waivers.stream()
        .filter(waiver -> waiver.isFor(claim.loss) && claim.whyNot(waiver) == null)
        .max(Comparator.comparing(waiver -> waiver.terms().expires()));
  }

  /** For each waiver that a figure has outgrown. */
  private Stream<String> whyNot(List<Claim> claims) {
    return claims.stream()
        .filter(claim -> covering(claim).isEmpty())
        .flatMap(
            claim ->
                waivers.stream()
                    .filter(
                        waiver ->
                            waiver.isFor(claim.loss)
                                && (!waiver.isByScope()
                                    || WaiverRule.names(waiver.terms(), claim.whole)))
                    .map(
                        waiver ->
                            "the waiver "
                                + Text.quote(waiver.terms().ticket())
                                + " does not cover it: "
                                + (claim.slack > 0 ? "in the latest run, " : "")
                                + claim.whyNot(waiver)));
  }

  private Stream<Claim> ofLevel() {
    if (open == null) {
      return Stream.of();
    }
    List<Comparison> level = open.latest().comparisons();
    return Stream.concat(
        ruled(Ruling.REGRESSION, level).map(figure -> claim(figure, 0)),
        open.lasting().stream()
            .flatMap(
                loss ->
                    (loss.failing().isEmpty()
                            ? List.of(loss.showing().comparisons().get(0))
                            : loss.failing())
                        .stream()
                            .map(
                                own ->
                                    new Claim(
                                        speakers().contains(loss)
                                            ? like(own, level).orElse(own)
                                            : own,
                                        loss,
                                        own,
                                        0))));
  }

  /** The lasting losses that runs are held to: noise and slow nodes only if there is no other. */
  private List<LossStep> speakers() {
    List<LossStep> all = open == null ? List.of() : open.lasting();
    List<LossStep> ofLevel =
        all.stream()
            .filter(loss -> loss.cause() == null || loss.cause().kind() == Loss.Kind.SLOW_MODE)
            .toList();
    return ofLevel.isEmpty() ? all : ofLevel;
  }

  /** A figure that fails is put down to the latest loss that has made it worse. */
  private Claim claim(Comparison figure, double slack) {
    List<LossStep> having =
        speakers().stream()
            .filter(loss -> like(figure, loss.showing().comparisons()).isPresent())
            .toList();
    if (having.isEmpty()) {
      return new Claim(figure, null, figure, slack);
    }
    LossStep loss =
        having.stream()
            .filter(one -> like(figure, one.failing()).isPresent())
            .reduce((earlier, later) -> later)
            .orElse(having.get(having.size() - 1));
    Double good = like(figure, having.get(0).showing().comparisons()).orElseThrow().baseline();
    Double before = like(figure, loss.showing().comparisons()).orElseThrow().baseline();
    return new Claim(
        figure,
        loss,
        figure.limit() != null || good == null || before == null || good <= 0
            ? figure
            : rebased(figure, before / good),
        slack);
  }

  /** Against a baseline that is this many times its own; no change if it is no worse than that. */
  private static Comparison rebased(Comparison c, double factor) {
    if (c.baseline() == null || c.changePercent() == null || factor <= 0) {
      return c;
    }
    double baseline = c.baseline() * factor;
    double change = 100 * (c.value() - baseline) / baseline;
    return new Comparison(
        c.metric(),
        c.unit(),
        c.value(),
        baseline,
        change * c.changePercent() > 0 ? change : 0,
        c.noisePercent(),
        null,
        c.direction(),
        c.ruling());
  }

  /** The one of the same figure that is held against a limit if this one is, or else learned. */
  private static Optional<Comparison> like(Comparison one, List<Comparison> others) {
    return others.stream()
        .filter(
            other ->
                other.metric().equals(one.metric())
                    && (other.limit() == null) == (one.limit() == null))
        .findFirst();
  }

  private static Stream<Comparison> ruled(Ruling ruling, List<Comparison> comparisons) {
    return comparisons.stream().filter(comparison -> comparison.ruling() == ruling);
  }
}
