package dev.benchstream.analyze.loss;

import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.analyze.series.RunLabels;
import dev.benchstream.analyze.series.Sweeps;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.problem.IncidentEvent;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.problem.RunMark;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Difference;
import dev.benchstream.schemas.verdict.Ruling;
import dev.benchstream.schemas.verdict.Series;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A regression as judging finds it. It becomes an {@link Incident} once it has an id.
 *
 * @param alarms its confirmation, and then each time that it got worse
 * @param latest how it stood after its last bad run
 * @param state open, resolved or accepted; or superseded, when its series is retired
 * @param closedBy the run that confirmed its end
 * @param steps the loss behind each alarm
 */
public record Episode(
    @Nullable Run lastGood,
    Run firstBad,
    List<Moment> alarms,
    Moment latest,
    Incident.State state,
    @Nullable Run closedBy,
    List<LossStep> steps) {

  /** The same episode, ended by a run or, for null, by a decision. */
  public Episode endedAs(Incident.State end, @Nullable Run by) {
    return new Episode(lastGood, firstBad, alarms, latest, end, by, steps);
  }

  Episode with(List<LossStep> changed) {
    return new Episode(lastGood, firstBad, alarms, latest, state, closedBy, changed);
  }

  Episode at(Moment now) {
    return new Episode(lastGood, firstBad, alarms, now, state, closedBy, steps);
  }

  /** Its losses that have neither ended nor been accepted. */
  public List<LossStep> lasting() {
    return steps.stream().filter(LossStep::lasts).toList();
  }

  /** The first run since which all of it is over. */
  @Nullable Run goodAgain() {
    return closedBy == null
        ? null
        : steps.stream()
            .flatMap(step -> Stream.ofNullable(step.end()))
            .map(LossStep.End::goodAgain)
            .max(Run.BY_TIME)
            .orElse(closedBy);
  }

  /** The loss as it stood after a run, worst figure first. */
  public record Moment(Run run, List<Comparison> comparisons, Loss.@Nullable Cause cause) {}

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
          new Notice(
              IncidentEvent.Type.RESOLVED,
              new Moment(closedBy, telling().comparisons(), telling().cause())));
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
    return changesOf(steps.get(0).between(lastGood, firstBad));
  }

  private static List<Difference> changesOf(LossStep step) {
    return step.lastGood() == null
        ? List.of()
        : RunDifferences.between(step.lastGood(), step.firstBad()).stream()
            .filter(change -> step.slowNode() == null || !RunLabels.NAMING.contains(change.field()))
            .toList();
  }

  /** A loss that a node brought about names no commit. */
  private static RunMark mark(Run run, LossStep step) {
    return step.slowNode() == null
        ? RunLabels.mark(run)
        : new RunMark(run.id(), run.time(), null, null, RunLabels.node(run));
  }

  /** One sentence on the loss as it stood at a moment, with the worst figure. */
  public String summary(Moment moment) {
    return (moment.cause == null
            ? Wording.describe(moment.comparisons().get(0))
            : moment.cause.summary())
        + (lastGood == null || lastGood.tool().equals(firstBad.tool())
            ? ""
            : "; the change of tool from " + lastGood.tool() + " may be the cause");
  }

  /** Its nth loss, with what people have decided on it. */
  public Loss toLoss(
      String id, int nth, Series series, Handling handling, boolean news, boolean held) {

    LossStep step = steps.get(nth);
    LossStep.End end = step.end();
    boolean active = step.lasts() && state.active();
    return new Loss(
        id,
        Sweeps.idOf(series),
        series,
        step.lastGood() == null ? null : mark(step.lastGood(), step),
        mark(step.firstBad(), step),
        step.confirmed(),
        end == null ? null : mark(end.goodAgain(), step),
        end == null ? null : end.confirmed(),
        active
            ? handling.state()
            : step.accepted()
                ? Incident.State.ACCEPTED
                : end == null ? state : Incident.State.RESOLVED,
        end != null && end.oneOff(),
        step.lasts() && state == Incident.State.SUPERSEDED,
        step.worst(),
        Shapes.of(step.comparisons()),
        changesOf(step),
        active ? handling.waiver() : null,
        news,
        step.cause(),
        step.showing().oneJob(),
        step.capacity(),
        step.span(),
        active ? step.failing() : List.of(),
        step.showing().nodes(),
        active ? handling.unwaived() : null,
        held);
  }

  Incident toIncident(
      String id, Series series, Incident.State shown, Moment moment, @Nullable String waiver) {
    List<Comparison> comparisons = moment.comparisons();
    Run goodAgain = goodAgain();
    return new Incident(
        id,
        series.id(),
        series.name(),
        series.cluster(),
        series.identity().get("model"),
        series.fields(),
        shown,
        summary(moment),
        Shapes.of(comparisons),
        comparisons.stream()
            .filter(c -> c.ruling() == Ruling.REGRESSION)
            .mapToDouble(c -> Wording.sizePercent(c, moment.cause()))
            .max()
            .orElse(0),
        comparisons,
        lastGood == null ? null : reference(lastGood),
        reference(firstBad),
        reference(confirmedBy()),
        goodAgain == null || shown.active() ? null : reference(goodAgain),
        changes(),
        waiver);
  }

  private Incident.RunRef reference(Run run) {
    return new Incident.RunRef(run.id(), run.time(), mark(run, steps.get(0)).commit());
  }
}
