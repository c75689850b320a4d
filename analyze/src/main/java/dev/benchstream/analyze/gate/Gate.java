package dev.benchstream.analyze.gate;

import dev.benchstream.analyze.compare.Candidate;
import dev.benchstream.analyze.compare.ComparisonReport;
import dev.benchstream.analyze.compare.MissingPoint;
import dev.benchstream.analyze.judge.Judge;
import dev.benchstream.analyze.node.Pools;
import dev.benchstream.analyze.node.Visits;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.analyze.series.Sweeps;
import dev.benchstream.analyze.series.Twins;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Series;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges a proposed change's runs against the present level of the branch that it would join. */
public final class Gate {
  private static final List<String> USUAL_BRANCHES = List.of("main", "master");

  /** What the gate needs to know of the stored history. */
  public interface Archive extends Visits {

    /** The stored series that have this one's model. */
    List<Series> relativesOf(Series series);

    /** The decisions that may bear on a series, with their revocations, in the order of the log. */
    List<Decision> decisionsOn(Series series);

    /** The series' last runs up to a time, in benchmark order, without those of pull requests. */
    List<Run> latestOf(Series series, Instant until, int limit);

    /** The series' runs of a commit, which may be abbreviated, in any order. */
    List<Run> runsOfCommit(Series series, String commit);

    /** The runs that the series is pinned to, if the pin holds; it may give others too. */
    List<Run> pinnedRunsOf(Series series);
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
  private final Pools pools = new Pools();

  public Gate(Policy policy, Archive archive) {
    this.policy = policy;
    this.archive = archive;
  }

  public ComparisonReport judge(List<Run> runs, Target target, Instant now) {
    Map<String, List<Candidate>> sweeps = new LinkedHashMap<>();
    SeriesKeys.group(policy.admit(runs), policy)
        .forEach(
            (series, given) -> {
              List<Run> pooled = pooled(series, given);
              Series branch = branchOf(series, pooled, target.branch());
              List<Candidate> sweep =
                  sweeps.computeIfAbsent(Sweeps.idOf(branch), id -> new ArrayList<>());
              // Runs with different branch labels may be on trial for one series.
              List<Run> all = new ArrayList<>(pooled);
              sweep.stream()
                  .filter(other -> other.series().equals(branch))
                  .forEach(other -> all.addAll(other.runs()));
              sweep.removeIf(other -> other.series().equals(branch));
              sweep.add(new Candidate(branch, all));
            });
    List<ComparisonReport.Point> points = new ArrayList<>();
    List<MissingPoint> missing = new ArrayList<>();
    List<Series> proposed =
        sweeps.values().stream().flatMap(List::stream).map(Candidate::series).toList();
    Set<String> mislabelled = new LinkedHashSet<>();
    sweeps.forEach(
        (id, candidates) -> {
          GatedSweep sweep = new GatedSweep(id, candidates, archive, target.base());
          points.addAll(sweep.judge(new Judge(policy, pools), now));
          missing.addAll(sweep.missing());
          candidates.forEach(
              candidate -> mislabelling(candidate, proposed).ifPresent(mislabelled::add));
        });
    points.sort(Comparator.comparing(ComparisonReport.Point::series, SeriesKeys.ORDER));
    return ComparisonReport.of(List.copyOf(points), List.copyOf(mislabelled))
        .lacking(missing, ComparisonReport.IfMissing.NOTHING);
  }

  /** A sentence, if the workload has a history only under labels that no candidate has. */
  private Optional<String> mislabelling(Candidate candidate, List<Series> proposed) {
    Series series = candidate.series();
    if (hasHistory(series, candidate.runs())) {
      return Optional.empty();
    }
    return Twins.of(series, archive.relativesOf(series), policy).stream()
        .filter(
            twin ->
                !proposed.contains(twin.series()) && hasHistory(twin.series(), candidate.runs()))
        .findFirst()
        .map(
            twin ->
                "The target has these workloads only with "
                    + Twins.labelsOf(twin)
                    + ". Give the labels and the branch that its runs have.");
  }

  private boolean hasHistory(Series series, List<Run> onTrial) {
    return archive.latestOf(series, Instant.MAX, onTrial.size() + 1).stream()
        .anyMatch(run -> !isAmong(onTrial, run));
  }

  // Published runs of the same pull request and commit count too, so a retried job adds evidence.
  private List<Run> pooled(Series series, List<Run> given) {
    Optional<List<String>> proposal = SeriesKeys.proposal(given.get(0));
    Set<String> excluded =
        Decision.standing(archive.decisionsOn(series)).stream()
            .flatMap(
                decision ->
                    decision.action() instanceof Decision.Exclude exclude
                        ? Stream.of(exclude.run())
                        : Stream.empty())
            .collect(Collectors.toSet());
    Stream<Run> reruns =
        Candidate.sound(
                proposal.isEmpty()
                    ? List.of()
                    : archive.runsOfCommit(series, proposal.get().get(1)))
            .stream()
            .filter(
                run ->
                    SeriesKeys.proposal(run).equals(proposal)
                        && !excluded.contains(run.id())
                        && !isAmong(given, run));
    return Stream.concat(given.stream(), reruns).toList();
  }

  static boolean isAmong(List<Run> runs, Run run) {
    return runs.stream()
        .anyMatch(
            other -> other.id().equals(run.id()) || other.provenance().sameRunAs(run.provenance()));
  }

  /** The first of the possible target series that has a history, or whose sweep has. */
  private Series branchOf(Series series, List<Run> runs, @Nullable String branch) {
    List<Series> branches = branchesFor(series, branch);
    return branches.stream()
        .filter(one -> hasHistory(one, runs))
        .findFirst()
        .or(
            () ->
                branches.stream()
                    .filter(one -> !GatedSweep.siblingsOf(one, archive).isEmpty())
                    .findFirst())
        .orElse(branches.get(0));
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
}
