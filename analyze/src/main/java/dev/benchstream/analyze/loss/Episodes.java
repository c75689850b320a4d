package dev.benchstream.analyze.loss;

import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.analyze.series.RunLabels;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Ruling;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Joins a series' breaches, run by run, into episodes that follow one another. */
public final class Episodes implements Serializable {
  private static final long serialVersionUID = 1;

  private static final int MOST_NODES = 16;

  private final List<Episode> closed = new ArrayList<>();
  private final RecentRulings trail = new RecentRulings();
  private @Nullable Episode open;

  /** Takes the next run, and every breach that stands after it, the oldest of each kind first. */
  public void add(RunOutcome seen, List<Breach> breaches) {
    trail.add(seen.run(), seen.build(), seen.ruling());
    if (!breaches.isEmpty()) {
      open = extended(seen, breaches);
    } else if (open != null) {
      close(open.steps().stream().map(step -> ended(step, seen)).toList(), seen.run());
    }
  }

  private void close(List<LossStep> steps, Run by) {
    closed.add(requireNonNull(open).with(steps).endedAs(Incident.State.RESOLVED, by));
    open = null;
  }

  /** Ends the loss that is blamed on a node, which another series' run may show to be well. */
  public void recover(String node, LossStep.End end) {
    change(step -> node.equals(step.slowNode()) && step.lasts() ? step.ending(end) : step);
    if (open != null && open.lasting().isEmpty()) {
      close(open.steps(), end.goodAgain());
    }
  }

  /** Withdraws the open episode if all that lasts of it is blamed on a node, which has left. */
  public void withdraw(String node) {
    if (open != null && open.lasting().stream().allMatch(step -> node.equals(step.slowNode()))) {
      closed.add(open.endedAs(Incident.State.SUPERSEDED, null));
      open = null;
    }
  }

  private LossStep ended(LossStep step, RunOutcome seen) {
    return step.lasts()
        ? step.ending(trail.end(step.firstBad(), seen.recovery(), seen.known()))
        : step;
  }

  private Episode extended(RunOutcome seen, List<Breach> breaches) {
    Episode.Moment now = momentOf(seen.run(), breaches);
    List<Episode.Moment> alarms = new ArrayList<>(open == null ? List.of() : open.alarms());
    List<LossStep> steps = new ArrayList<>(open == null ? List.of() : open.steps());
    List<Breach> news = leading(breachesOf(steps.size(), breaches, steps, alarms));
    if (!news.isEmpty()) {
      Episode.Moment own = momentOf(seen.run(), news);
      steps.add(newStep(onsetOf(news).orElseThrow(), own, seen, steps));
      alarms.add(own.cause() == null ? now : own);
    }
    Run onset = onsetOf(breachesOf(0, breaches, steps, alarms)).orElse(seen.run());
    boolean earlier = open == null || Run.BY_TIME.compare(onset, open.firstBad()) < 0;
    if (earlier) {
      steps.set(0, steps.get(0).between(trail.lastGood(onset, false), onset));
    }
    for (int i = 0; i < steps.size(); i++) {
      List<Breach> own = breachesOf(i, breaches, steps, alarms);
      steps.set(i, own.isEmpty() ? ended(steps.get(i), seen) : lasting(steps.get(i), own, seen));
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

  private static Optional<Run> onsetOf(List<Breach> breaches) {
    return breaches.stream().map(Breach::onset).min(Run.BY_TIME);
  }

  private LossStep newStep(Run began, Episode.Moment own, RunOutcome seen, List<LossStep> earlier) {
    String node = own.cause() == null ? null : own.cause().node();
    // A loss of speed that drags other figures along is still one of speed.
    Loss.Nature nature =
        own.comparisons().stream()
            .filter(c -> c.ruling() == Ruling.REGRESSION)
            .map(c -> Loss.Nature.of(c.metric()))
            .min(Comparator.naturalOrder())
            .orElse(Loss.Nature.of(own.comparisons().get(0).metric()));
    Instant after =
        Stream.concat(
                Stream.of(trail.before(began)), earlier.stream().map(step -> step.span().to()))
            .filter(time -> !time.isAfter(began.time()))
            .max(Comparator.naturalOrder())
            .orElseThrow();
    Stream<Run> bad =
        Stream.concat(Stream.of(began), node == null ? trail.badSince(began) : Stream.of());
    return new LossStep(
        trail.lastGood(began, open != null),
        began,
        new Loss.Span(after, began.time(), seen.run().time(), nature, node),
        own.comparisons(),
        seen.known(),
        own.cause(),
        seen.capacity(),
        new LossStep.Showing(
            own.comparisons(),
            withNodesOf(bad, List.of()),
            own.cause() == null && began.time().equals(seen.run().time())),
        null,
        false);
  }

  private static LossStep lasting(LossStep step, List<Breach> own, RunOutcome seen) {
    boolean shows =
        step.slowNode() == null
            && (seen.ruling() == Ruling.REGRESSION
                || (seen.ruling() == Ruling.INVALID && step.span().nature() == Loss.Nature.ERRORS));
    List<String> nodes = step.showing().nodes();
    // A single run breaks a limit, so only a bad run of another job rules a sick node out.
    boolean limitInOneJob =
        step.showing().oneJob()
            && own.stream().allMatch(Breach::isOfLimit)
            && (!shows || RunLabels.sameJob(step.firstBad(), seen.run()));
    return step.lasting(
        new LossStep.Showing(
            comparisons(own, Breach::own),
            shows ? withNodesOf(Stream.of(seen.run()), nodes) : nodes,
            limitInOneJob || own.stream().anyMatch(Breach::oneJob)));
  }

  private static List<String> withNodesOf(Stream<Run> runs, List<String> known) {
    return Stream.concat(
            known.stream(), runs.flatMap(run -> Stream.ofNullable(RunLabels.node(run))))
        .distinct()
        .limit(MOST_NODES)
        .toList();
  }

  /** Those of the nth step; for the number of steps, those that are of none. */
  private static List<Breach> breachesOf(
      int nth, List<Breach> breaches, List<LossStep> steps, List<Episode.Moment> alarms) {
    return breaches.stream().filter(breach -> stepOf(breach, steps, alarms) == nth).toList();
  }

  // One that began before an alarm of its kind is the same loss, seen by a slower check.
  private static int stepOf(Breach breach, List<LossStep> steps, List<Episode.Moment> alarms) {
    return IntStream.range(0, steps.size())
        .filter(
            i ->
                !steps.get(i).accepted()
                    && Objects.equals(breach.slowNode(), steps.get(i).slowNode())
                    && breach.isOfErrors() == (steps.get(i).span().nature() == Loss.Nature.ERRORS)
                    && Run.BY_TIME.compare(alarms.get(i).run(), breach.onset()) >= 0)
        .findFirst()
        .orElse(steps.size());
  }

  /** Those of errors; else of the series itself; else of one slow node. They are never one loss. */
  private static List<Breach> leading(List<Breach> breaches) {
    if (breaches.stream().anyMatch(Breach::isOfErrors)) {
      return breaches.stream().filter(Breach::isOfErrors).toList();
    }
    String node =
        breaches.isEmpty() || breaches.stream().anyMatch(b -> b.slowNode() == null)
            ? null
            : breaches.get(0).slowNode();
    return breaches.stream().filter(b -> Objects.equals(b.slowNode(), node)).toList();
  }

  /** A plain loss speaks before one of noise, of a slow mode or of a node. */
  private static Episode.Moment momentOf(Run run, List<Breach> breaches) {
    List<Breach> plain = breaches.stream().filter(b -> b.cause() == null).toList();
    Breach first = leading(breaches).get(0);
    return plain.isEmpty()
        ? new Episode.Moment(run, comparisons(List.of(first), Breach::comparisons), first.cause())
        : new Episode.Moment(run, comparisons(plain, Breach::comparisons), null);
  }

  // A second loss repeats the figures of the first, which holds them to the last good level.
  private static List<Comparison> comparisons(
      List<Breach> breaches, Function<Breach, List<Comparison>> which) {

    Set<Figure> learned = new HashSet<>();
    List<Comparison> all = new ArrayList<>();
    for (Breach breach : breaches) {
      for (Comparison comparison : which.apply(breach)) {
        if ((comparison.limit() != null && !Wording.isErrors(comparison))
            || learned.add(comparison.metric())) {
          all.add(comparison);
        }
      }
    }
    return all.stream().sorted(Wording.WORST_FIRST).toList();
  }

  /** Changes each loss of the open episode. */
  public void change(UnaryOperator<LossStep> change) {
    if (open != null) {
      open = open.with(open.steps().stream().map(change).toList());
    }
  }

  /**
   * Accepts the lasting losses that are named, and ends the episode if no other lasts.
   *
   * @param lowerBar takes the breaches of those losses from the watches, and returns what is left
   * @return whether there was any
   */
  public boolean accept(
      Predicate<Loss.Span> named, Function<Predicate<Breach>, List<Breach>> lowerBar) {
    Episode was = open;
    Predicate<LossStep> accepted = step -> step.lasts() && named.test(step.span());
    if (was == null || was.steps().stream().noneMatch(accepted)) {
      return false;
    }
    List<Breach> left =
        lowerBar.apply(
            breach -> {
              int nth = stepOf(breach, was.steps(), was.alarms());
              return nth < was.steps().size() && accepted.test(was.steps().get(nth));
            });
    Episode now =
        was.with(
            was.steps().stream().map(step -> accepted.test(step) ? step.accept() : step).toList());
    if (now.lasting().isEmpty()) {
      trail.accept();
      closed.add(now.endedAs(Incident.State.ACCEPTED, null));
      open = null;
    } else {
      open = left.isEmpty() ? now : now.at(momentOf(was.latest().run(), left));
    }
    return true;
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
