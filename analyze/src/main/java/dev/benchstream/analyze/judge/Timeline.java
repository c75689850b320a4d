package dev.benchstream.analyze.judge;

import dev.benchstream.analyze.incident.Episode;
import dev.benchstream.analyze.incident.Episodes;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.schemas.Comparison;
import dev.benchstream.schemas.Decision;
import dev.benchstream.schemas.Ruling;
import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.Series;
import dev.benchstream.schemas.Validity;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * One series, judged run by run in benchmark order, each run from the earlier ones only. The
 * server, the backtest and the gate all read their answers from here.
 */
public final class Timeline {
  private final Decisions decisions;
  private final Watches watches;
  private final Episodes episodes = new Episodes();
  private final List<Entry> entries = new ArrayList<>();
  private final Map<List<String>, List<Run>> repeatsByProposal = new HashMap<>();
  private final PriorityQueue<Instant> acceptances;
  private @Nullable Instant unusedAcceptance;

  /**
   * A run with its judgement.
   *
   * @param counted it is neither excluded nor of a pull request
   * @param loss the open episode's comparisons after this run; empty when there is none
   */
  public record Entry(Run run, Assessment assessment, boolean counted, List<Comparison> loss) {}

  /** Takes runs in any order, and the whole log of decisions. */
  public Timeline(Series series, List<Run> runs, List<Decision> log, Policy policy) {
    List<Run> ordered = runs.stream().sorted(Run.BY_TIME).toList();
    decisions = new Decisions(series, log);
    watches =
        new Watches(
            series,
            policy.rulesFor(series),
            decisions.pinnedAmong(ordered),
            decisions.pinTolerancePercent());
    acceptances = new PriorityQueue<>(decisions.acceptedThrough());
    for (Run run : ordered) {
      acceptBefore(run.time());
      entries.add(
          decisions.isExcluded(run) || SeriesKeys.isPullRequest(run) ? aside(run) : counted(run));
    }
    acceptBefore(Instant.MAX);
    applyWaivers();
  }

  private Entry counted(Run run) {
    Assessment assessment = watches.observe(run);
    episodes.add(run, watches.breaches());
    Episode open = episodes.open();
    if (open == null) {
      return new Entry(run, assessment, true, List.of());
    }
    // Judging again can put off the confirmation of a loss until after it was accepted.
    if (unusedAcceptance != null && !open.firstBad().time().isAfter(unusedAcceptance)) {
      accept(unusedAcceptance);
    }
    return new Entry(
        run,
        assessment.ruling() == Ruling.PASS
            ? assessment.remarking("The incident stays open until further runs confirm that.")
            : assessment,
        true,
        open.latest().comparisons());
  }

  private Entry aside(Run run) {
    if (run.validity() != Validity.VALID) {
      return new Entry(run, Assessment.unsound(run), false, List.of());
    }
    List<Run> repeats =
        SeriesKeys.proposal(run)
            .filter(proposal -> !decisions.isExcluded(run))
            .map(proposal -> repeatsByProposal.computeIfAbsent(proposal, key -> new ArrayList<>()))
            .orElseGet(ArrayList::new);
    repeats.add(run);
    return new Entry(run, watches.trial(repeats), false, List.of());
  }

  private void acceptBefore(Instant time) {
    while (!acceptances.isEmpty() && acceptances.element().isBefore(time)) {
      accept(acceptances.remove());
    }
  }

  private void accept(Instant through) {
    unusedAcceptance = episodes.open() == null ? through : null;
    watches.accept();
    episodes.accept();
  }

  // A waiver reaches back over the loss that was going on when it was granted, but no further.
  private void applyWaivers() {
    Instant nextCalm = Instant.MAX;
    for (int i = entries.size() - 1; i >= 0 && !decisions.waivers().isEmpty(); i--) {
      Entry entry = entries.get(i);
      if (entry.counted && entry.loss.isEmpty() && entry.assessment.ruling().exitCode() == 0) {
        nextCalm = entry.run.time();
      }
      Instant over = nextCalm;
      List<Waiver> waivers =
          waiversAt(entry.run.time()).stream()
              .filter(waiver -> waiver.granted().isBefore(over))
              .toList();
      entries.set(
          i,
          new Entry(
              entry.run,
              Waiver.apply(entry.assessment, entry.loss, waivers),
              entry.counted,
              entry.loss));
    }
  }

  List<Waiver> waiversAt(Instant time) {
    return decisions.waivers().stream().filter(waiver -> waiver.isInForceAt(time)).toList();
  }

  /** The waiver that covers the open episode's loss at this time. */
  @Nullable Waiver waiverOfOpenEpisode(Instant now) {
    Episode open = episodes.open();
    if (open == null) {
      return null;
    }
    // The level decides, not the last run: one freak run past the bound fails, but pages nobody.
    Instant measured = open.latest().run().time();
    return Waiver.covering(
        List.of(), open.latest().comparisons(), waiversAt(now.isAfter(measured) ? now : measured));
  }

  /** In benchmark order. */
  public List<Entry> entries() {
    return Collections.unmodifiableList(entries);
  }

  /** Oldest first; only the last can be open. */
  public List<Episode> episodes() {
    return episodes.all();
  }

  /** Judges valid repeats of a proposed change, in benchmark order, against the present level. */
  public Assessment trial(List<Run> repeats, Instant now) {
    return Waiver.apply(watches.trial(repeats), List.of(), waiversAt(now));
  }

  Decisions decisions() {
    return decisions;
  }

  Watches watches() {
    return watches;
  }
}
