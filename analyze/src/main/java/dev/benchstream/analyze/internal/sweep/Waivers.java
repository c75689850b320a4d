package dev.benchstream.analyze.internal.sweep;

import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.schemas.Comparison;
import dev.benchstream.schemas.Decision;
import dev.benchstream.schemas.Figure;
import dev.benchstream.schemas.text.Text;
import java.time.temporal.ChronoUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The one rule for what a waiver covers, and its words. */
public final class Waivers {
  private Waivers() {}

  /** Null when the waiver covers the loss; else a clause on why it does not. */
  public static @Nullable String whyNot(Decision.Waive terms, Comparison loss) {
    if (terms.metrics().isEmpty()
        ? Wording.isErrors(loss) || loss.metric().metric() == null
        : !terms.metrics().contains(loss.metric())) {
      return "it does not name " + loss.metric();
    }
    // As the figure is shown, so that "20.0% worse" is never outside "up to 20.0%".
    double size = Math.rint(10 * Wording.sizePercent(loss)) / 10;
    return size <= terms.boundPercent()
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
