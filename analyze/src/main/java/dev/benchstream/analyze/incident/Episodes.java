package dev.benchstream.analyze.incident;

import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.analyze.internal.sweep.Sighting;
import dev.benchstream.analyze.internal.sweep.Step;
import dev.benchstream.schemas.Comparison;
import dev.benchstream.schemas.Figure;
import dev.benchstream.schemas.Incident;
import dev.benchstream.schemas.Ruling;
import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.Validity;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Joins a series' breaches, run by run, into episodes that follow one another. */
public final class Episodes implements Serializable {
  private static final long serialVersionUID = 1;

  private final List<Episode> closed = new ArrayList<>();
  private final Trail trail = new Trail();
  private @Nullable Episode open;
  private long runs;

  /** Takes the next run as a build of its own, and every breach that stands after it. */
  public void add(Run run, List<Breach> breaches) {
    Ruling sound = breaches.isEmpty() ? Ruling.PASS : Ruling.REGRESSION;
    Ruling ruling = run.validity() == Validity.VALID ? sound : Ruling.INVALID;
    add(new Sighting(run, runs++, ruling, run.time(), null), breaches);
  }

  /** Takes the next run, and every breach that stands after it, the oldest of each kind first. */
  public void add(Sighting seen, List<Breach> breaches) {
    trail.add(seen.run(), seen.build(), seen.ruling());
    if (!breaches.isEmpty()) {
      open = extended(seen, breaches);
    } else if (open != null) {
      List<Step> steps = open.steps().stream().map(step -> ended(step, seen)).toList();
      closed.add(
          new Episode(
              open.lastGood(),
              open.firstBad(),
              open.alarms(),
              open.latest(),
              Incident.State.RESOLVED,
              seen.run(),
              steps));
      open = null;
    }
  }

  private Step ended(Step step, Sighting seen) {
    return step.end() != null
        ? step
        : step.ending(trail.end(step.firstBad(), seen.recovery(), seen.known()));
  }

  private Episode extended(Sighting seen, List<Breach> breaches) {
    Episode.Moment now = new Episode.Moment(seen.run(), comparisons(breaches));
    List<Episode.Moment> alarms = new ArrayList<>(open == null ? List.of() : open.alarms());
    List<Step> steps = new ArrayList<>(open == null ? List.of() : open.steps());
    // A loss that began before the last alarm is the same news, seen by a slower check.
    List<Breach> news =
        breaches.stream().filter(b -> stepOf(b.latestLoss(), alarms) == alarms.size()).toList();
    if (!news.isEmpty()) {
      Run began = news.stream().map(Breach::latestLoss).min(Run.BY_TIME).orElseThrow();
      steps.add(
          new Step(
              trail.lastGood(began, open != null), began, comparisons(news), seen.known(), null));
      alarms.add(now);
    }
    Run onset = breaches.stream().map(Breach::onset).min(Run.BY_TIME).orElseThrow();
    boolean earlier = open == null || Run.BY_TIME.compare(onset, open.firstBad()) < 0;
    if (earlier) {
      steps.set(0, steps.get(0).between(trail.lastGood(onset, false), onset));
    }
    for (int i = 0; i < steps.size(); i++) {
      int nth = i;
      boolean lasts =
          breaches.stream()
              .anyMatch(
                  b -> stepOf(b.onset(), alarms) == nth || stepOf(b.latestLoss(), alarms) == nth);
      steps.set(i, lasts ? steps.get(i).ending(null) : ended(steps.get(i), seen));
    }
    return new Episode(
        earlier ? steps.get(0).lastGood() : requireNonNull(open).lastGood(),
        earlier ? onset : requireNonNull(open).firstBad(),
        List.copyOf(alarms),
        now,
        Incident.State.OPEN,
        null,
        List.copyOf(steps));
  }

  /** The first alarm that a loss from this run on was part of; their number if none. */
  private static int stepOf(Run began, List<Episode.Moment> alarms) {
    return (int) alarms.stream().filter(a -> Run.BY_TIME.compare(a.run(), began) < 0).count();
  }

  // A second loss of speed repeats the figures of the first, which holds them to the last good
  // level.
  private static List<Comparison> comparisons(List<Breach> breaches) {
    Set<Figure> learned = new HashSet<>();
    List<Comparison> all = new ArrayList<>();
    for (Breach breach : breaches) {
      for (Comparison comparison : breach.comparisons()) {
        if (comparison.limit() != null || learned.add(comparison.metric())) {
          all.add(comparison);
        }
      }
    }
    return all.stream().sorted(Wording.WORST_FIRST).toList();
  }

  /** Gives each open loss the range that a run of an older commit leaves it. */
  public void narrow(UnaryOperator<Step> narrowing) {
    if (open != null) {
      open =
          new Episode(
              open.lastGood(),
              open.firstBad(),
              open.alarms(),
              open.latest(),
              open.state(),
              null,
              open.steps().stream().map(narrowing).toList());
    }
  }

  /** Ends the open episode because its level is the new normal. */
  public void accept() {
    if (open != null) {
      trail.accept();
      closed.add(open.endedAs(Incident.State.ACCEPTED));
      open = null;
    }
  }

  /** Removes and returns the episodes that have ended, oldest first. */
  public List<Episode> removeClosed() {
    List<Episode> removed = List.copyOf(closed);
    closed.clear();
    return removed;
  }

  public @Nullable Episode open() {
    return open;
  }

  /** Oldest first; only the last can be open. */
  public List<Episode> all() {
    return Stream.concat(closed.stream(), Stream.ofNullable(open)).toList();
  }
}
