package dev.benchstream.analyze.incident;

import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.schemas.Incident;
import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.Validity;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Joins a series' breaches, run by run, into episodes that follow one another. */
public final class Episodes {
  private final List<Episode> closed = new ArrayList<>();
  private final List<Run> candidatesForGood = new ArrayList<>();
  private @Nullable Episode open;

  /** Takes the next run, and every breach that stands after it. */
  public void add(Run run, List<Breach> breaches) {
    if (!breaches.isEmpty()) {
      open = extended(run, breaches);
    } else if (open != null) {
      close(open, Incident.State.RESOLVED, run);
    }
    if (breaches.isEmpty() && run.validity() == Validity.VALID) {
      candidatesForGood.add(run);
    }
  }

  private Episode extended(Run run, List<Breach> breaches) {
    Episode.Moment now =
        new Episode.Moment(
            run,
            breaches.stream()
                .flatMap(b -> b.comparisons().stream())
                .sorted(Wording.WORST_FIRST)
                .toList());
    Run onset = breaches.stream().map(Breach::onset).min(Run.BY_TIME).orElseThrow();
    if (open == null) {
      return new Episode(lastBefore(onset), onset, List.of(now), now, Incident.State.OPEN, null);
    }
    List<Episode.Moment> alarms = open.alarms();
    Run told = alarms.get(alarms.size() - 1).run();
    // A loss that began before the last alarm is the same news, seen by a slower check.
    if (breaches.stream().anyMatch(breach -> Run.BY_TIME.compare(breach.latestLoss(), told) > 0)) {
      alarms = Stream.concat(alarms.stream(), Stream.of(now)).toList();
    }
    return Run.BY_TIME.compare(onset, open.firstBad()) < 0
        ? new Episode(lastBefore(onset), onset, alarms, now, Incident.State.OPEN, null)
        : new Episode(open.lastGood(), open.firstBad(), alarms, now, Incident.State.OPEN, null);
  }

  private @Nullable Run lastBefore(Run onset) {
    int found = Collections.binarySearch(candidatesForGood, onset, Run.BY_TIME);
    int before = (found < 0 ? -found - 1 : found) - 1;
    return before < 0 ? null : candidatesForGood.get(before);
  }

  /** Ends the open episode because its level is the new normal. */
  public void accept() {
    if (open != null) {
      candidatesForGood.add(open.latest().run());
      close(open, Incident.State.ACCEPTED, null);
    }
  }

  private void close(Episode episode, Incident.State state, @Nullable Run by) {
    closed.add(
        new Episode(
            episode.lastGood(), episode.firstBad(), episode.alarms(), episode.latest(), state, by));
    open = null;
  }

  public @Nullable Episode open() {
    return open;
  }

  /** Oldest first; only the last can be open. */
  public List<Episode> all() {
    return Stream.concat(closed.stream(), Stream.ofNullable(open)).toList();
  }
}
