package dev.benchstream.analyze.decision;

import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.verdict.Comparison;
import java.time.temporal.ChronoUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The one rule for what a waiver covers, and its words. */
public final class WaiverRule {
  private WaiverRule() {}

  /** Whether the waiver is about this figure at all. */
  public static boolean names(Decision.Waive terms, Comparison loss) {
    return terms.metrics().isEmpty()
        ? Loss.Nature.of(loss.metric()) == Loss.Nature.SPEED
        : terms.metrics().contains(loss.metric());
  }

  /** Null when the waiver covers the loss, give or take some slack; else a clause on why not. */
  public static @Nullable String whyNot(
      Decision.Waive terms, Comparison loss, double slackPercent) {
    if (!names(terms, loss)) {

      return "it does not name " + loss.metric();
    }
    // As the figure is shown, so that "20.0% worse" is never outside "up to 20.0%".
    double size = Math.rint(10 * Wording.sizePercent(loss)) / 10;
    return size <= terms.boundPercent() + slackPercent
        ? null
        : loss.metric().title()
            + " is off by "
            + Text.percent(size)
            + ", past its bound of "
            + Text.percent(terms.boundPercent());
  }

  public static String describe(Decision.Waive terms) {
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
