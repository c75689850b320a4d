package dev.benchstream.analyze.incident;

import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.schemas.Comparison;
import dev.benchstream.schemas.Difference;
import dev.benchstream.schemas.Incident;
import dev.benchstream.schemas.IncidentEvent;
import dev.benchstream.schemas.Ruling;
import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.Series;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A regression as judging finds it. It becomes an {@link Incident} once it has an id.
 *
 * @param alarms its confirmation, and then each time that it got worse
 * @param latest how it stood after its last bad run
 * @param state open, resolved or accepted
 */
public record Episode(
    @Nullable Run lastGood,
    Run firstBad,
    List<Moment> alarms,
    Moment latest,
    Incident.State state,
    @Nullable Run closedBy) {

  /** The loss as it stood after a run, worst figure first. */
  public record Moment(Run run, List<Comparison> comparisons) {}

  /** Something to tell people. */
  public record Notice(IncidentEvent.Type type, Moment moment) {}

  /** What there is to tell, in order, where nobody waives or accepts anything. */
  public List<Notice> notices() {
    List<Notice> notices = new ArrayList<>();
    alarms.forEach(
        alarm ->
            notices.add(
                new Notice(
                    notices.isEmpty() ? IncidentEvent.Type.OPENED : IncidentEvent.Type.WORSENED,
                    alarm)));
    if (closedBy != null) {
      notices.add(
          new Notice(IncidentEvent.Type.RESOLVED, new Moment(closedBy, telling().comparisons())));
    }
    return notices;
  }

  Run confirmedBy() {
    return alarms.get(0).run();
  }

  /** What describes it best: the present loss, or once that is gone, the loss at its worst. */
  Moment telling() {
    return state == Incident.State.RESOLVED ? alarms.get(alarms.size() - 1) : latest;
  }

  boolean spans(Instant time) {
    Run end = closedBy == null ? latest.run() : closedBy;
    return !time.isBefore(firstBad.time()) && (state.active() || !time.isAfter(end.time()));
  }

  /** Labels, tool version, request counts and findings that differ across the onset. */
  public List<Difference> changes() {
    return lastGood == null ? List.of() : Context.between(lastGood, firstBad);
  }

  Incident toIncident(
      String id, Series series, Incident.State shown, Moment moment, @Nullable String waiver) {
    List<Comparison> comparisons = moment.comparisons();
    return new Incident(
        id,
        series.id(),
        series.name(),
        series.cluster(),
        series.identity().get("model"),
        series.fields(),
        shown,
        Wording.describe(comparisons.get(0)),
        Shapes.of(comparisons),
        comparisons.stream()
            .filter(c -> c.ruling() == Ruling.REGRESSION)
            .mapToDouble(Wording::sizePercent)
            .max()
            .orElse(0),
        comparisons,
        lastGood == null ? null : reference(lastGood),
        reference(firstBad),
        reference(confirmedBy()),
        closedBy == null || shown.active() ? null : reference(closedBy),
        changes(),
        waiver);
  }

  private static Incident.RunRef reference(Run run) {
    return new Incident.RunRef(run.id(), run.time(), SeriesKeys.label(run, "commit"));
  }
}
