package dev.benchstream.analyze.compare;

import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.analyze.judge.Assessment;
import dev.benchstream.analyze.judge.Timeline;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.analyze.series.Siblings;
import dev.benchstream.schemas.Decision;
import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.Series;
import dev.benchstream.schemas.text.Text;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges a proposed change's runs against the present level of the branch that it would join. */
public final class Gate {
  private static final List<String> USUAL_BRANCHES = List.of("main", "master");
  private static final int SHORTEST_COMMIT = 7;

  /** What the gate needs to know of the stored history. */
  public interface Archive {
    /** In any order; empty for an unknown series. */
    List<Run> runsOf(Series series);

    /** The stored series that have this one's model. */
    List<Series> relativesOf(Series series);

    /** The whole log, in its order. */
    List<Decision> decisions();
  }

  /**
   * Where the change would land.
   *
   * @param branch null for main, else master, else the runs that have no branch label
   * @param base judge against the level as of the branch's last run of this commit
   */
  public record Target(@Nullable String branch, @Nullable String base) {}

  private final Policy policy;
  private final Archive archive;

  public Gate(Policy policy, Archive archive) {
    this.policy = policy;
    this.archive = archive;
  }

  public Report judge(List<Run> runs, Target target, Instant now) {
    return Report.of(
        SeriesKeys.group(runs, policy).entrySet().stream()
            .map(group -> point(pooled(group.getKey(), group.getValue()), target, now))
            .toList(),
        List.of());
  }

  // Published runs of the same pull request and commit count too, so a retried job adds evidence.
  private Candidate pooled(Series series, List<Run> given) {
    Optional<List<String>> proposal = SeriesKeys.proposal(given.get(0));
    Set<String> excluded =
        Decision.standing(archive.decisions()).stream()
            .flatMap(
                decision ->
                    decision.action() instanceof Decision.Exclude exclude
                        ? Stream.of(exclude.run())
                        : Stream.empty())
            .collect(Collectors.toSet());
    Stream<Run> reruns =
        Candidate.sound(proposal.isEmpty() ? List.of() : archive.runsOf(series)).stream()
            .filter(
                run ->
                    SeriesKeys.proposal(run).equals(proposal)
                        && !excluded.contains(run.id())
                        && !isAmong(given, run));
    return new Candidate(series, Stream.concat(given.stream(), reruns).toList());
  }

  private static boolean isAmong(List<Run> runs, Run run) {
    return runs.stream()
        .anyMatch(
            other -> other.id().equals(run.id()) || other.provenance().sameRunAs(run.provenance()));
  }

  private Report.Point point(Candidate candidate, Target target, Instant now) {
    List<Series> branches = branchesFor(candidate.series(), target.branch());
    for (Series branch : branches) {
      // Runs that were published before they were gated must not be their own baseline.
      List<Run> history =
          archive.runsOf(branch).stream()
              .filter(run -> !SeriesKeys.isPullRequest(run) && !isAmong(candidate.runs(), run))
              .sorted(Run.BY_TIME)
              .toList();
      if (!history.isEmpty()) {
        return against(history, new Candidate(branch, candidate.runs()), target.base(), now);
      }
    }
    return against(List.of(), new Candidate(branches.get(0), candidate.runs()), null, now);
  }

  private static List<Series> branchesFor(Series series, @Nullable String branch) {
    List<Series> branches = new ArrayList<>();
    (branch == null ? USUAL_BRANCHES : List.of(branch))
        .forEach(name -> branches.add(SeriesKeys.onBranch(series, name)));
    if (branch == null || USUAL_BRANCHES.contains(branch)) {
      branches.add(SeriesKeys.onBranch(series, null));
    }
    return branches;
  }

  private Report.Point against(
      List<Run> history, Candidate candidate, @Nullable String base, Instant now) {
    int end = history.size();
    while (base != null && end > 0 && !isCommit(base, history.get(end - 1))) {
      end--;
    }
    if (base != null && end == 0) {
      return candidate.refused(
          "the branch has no run of this workload with the commit " + Text.quote(base));
    }
    Timeline timeline =
        new Timeline(candidate.series(), history.subList(0, end), archive.decisions(), policy);
    Optional<String> remark =
        history.isEmpty() ? nearestSibling(candidate.series()) : standingLoss(timeline);
    return candidate.judged(
        (sound, more) -> {
          Assessment assessment = timeline.trial(Candidate.repeated(sound, more), now);
          return remark.map(assessment::remarking).orElse(assessment);
        },
        List.of());
  }

  private static boolean isCommit(String wanted, Run run) {
    String commit = SeriesKeys.label(run, "commit");
    if (commit == null) {
      return false;
    }
    int shared = Math.min(wanted.length(), commit.length());
    return commit.equals(wanted)
        || (shared >= SHORTEST_COMMIT && commit.regionMatches(true, 0, wanted, 0, shared));
  }

  private Optional<String> nearestSibling(Series series) {
    return Siblings.nearest(series, archive.relativesOf(series), 1).stream()
        .findFirst()
        .map(
            sibling ->
                "The nearest series differs in " + Wording.list(sibling.differences()) + ".");
  }

  private static Optional<String> standingLoss(Timeline timeline) {
    return timeline.episodes().stream()
        .filter(episode -> episode.state().active())
        .findFirst()
        .map(
            episode ->
                "The branch is itself regressed, which is not held against this change: "
                    + Wording.describe(episode.latest().comparisons().get(0))
                    + ".");
  }
}
