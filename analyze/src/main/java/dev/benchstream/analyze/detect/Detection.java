package dev.benchstream.analyze.detect;

import static dev.benchstream.analyze.detect.Tuning.NOISE;

import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.verdict.Ruling;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A change that is confirmed or suspected.
 *
 * @param ruling regression, suspect or improved
 * @param moved the sweep's points that have their share in it
 * @param sweep how many points the build has
 * @param oneJob a single job has shown it, so a sick node would explain it too
 * @param peers what the other sweeps of its commit showed, if it rests on them
 */
public record Detection(
    Change change,
    PointGroup group,
    Ruling ruling,
    List<Tracks> moved,
    int sweep,
    boolean oneJob,
    Peers.@Nullable Support peers) {

  public boolean isConfirmed() {
    return ruling != Ruling.SUSPECT;
  }

  /** What has become of a test that is noisy, or mostly in its slow mode; else null. */
  public @Nullable String habit() {
    String figure = change.gauge().figure().title();
    return switch (change.kind()) {
      case LEVEL -> null;
      case NOISE ->
          Text.format(
              "%s has become noisy: it varies by %s between builds, against %s before",
              figure, Text.percent(100 * change.after()), Text.percent(100 * change.before()));
      case SLOW_MODE ->
          Text.format(
              "a slow mode has taken over: %s is %s worse in %.0f%% of builds, against %.0f%% of them before",
              figure,
              Text.percent(change.gauge().percent(change.size())),
              100 * change.after(),
              100 * change.before());
    };
  }

  /** Sentences on what it rests on, beyond the series itself; null if nothing. */
  public @Nullable String because() {
    String habit = habit();
    if (habit != null) {
      return Wording.sentence(habit);
    }
    if (peers != null) {
      return Text.format(
          "The same commit lost it in %d of %s too.",
          peers.lost(), Text.count(peers.heard(), "other sweep"));
    }
    return group.scope() == PointGroup.Scope.SERIES
        ? null
        : Text.format(
            "%d of the sweep's %d points moved together: over %s, %s is %s %s%s.%s",
            moved.size(),
            sweep,
            group.name(),
            change.gauge().figure().title(),
            Text.percent(change.gauge().percent(change.size())),
            change.size() > 0 ? "worse" : "better",
            change.builds() > 1 ? " in " + change.builds() + " builds" : "",
            oneJob && isConfirmed()
                ? " Only one job has shown it; run it again on another node."
                : "");
  }
}
