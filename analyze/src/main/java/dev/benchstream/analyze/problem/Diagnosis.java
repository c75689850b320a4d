package dev.benchstream.analyze.problem;

import dev.benchstream.analyze.detect.Gauge;
import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.analyze.series.Sweeps;
import dev.benchstream.schemas.problem.BisectResult;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.run.WorkloadSetting;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.Word;
import dev.benchstream.schemas.verdict.Difference;
import dev.benchstream.schemas.verdict.Series;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a problem's losses have in common, what was spared, and what that points to.
 *
 * @param common the fields, and the node, that all its series share
 * @param loads those of its series, lowest first
 * @param changes what differs across the onset in every one of its series; if it was merged, in
 *     every series of a part
 * @param scope a clause on what moved, such as "6 series of acme/A on east, at loads 8 to 64"
 * @param spared a clause on what ran the same commit and did not move; null if nothing did
 * @param why a clause on the reason for {@code pointsTo}
 * @param rerun a clause that asks for one, if a single job is all that has shown it
 */
public record Diagnosis(
    Loss worst,
    Map<String, String> common,
    List<Double> loads,
    List<Difference> changes,
    String scope,
    List<Unmoved> unmoved,
    @Nullable String spared,
    Suspect pointsTo,
    String why,
    @Nullable String rerun) {

  private static final int MOST_NAMED = 3;

  /** A series that passed on the night, with the commit, on which the others lost. */
  public record Unmoved(Series series, @Nullable String node) {}

  /** Where to look first. */
  public enum Suspect implements Word {
    CODE,
    MACHINES,
    TOOL,
    UNKNOWN
  }

  /** {@code losses} is not empty. A search has the last word on the cause. */
  public static Diagnosis of(
      List<Loss> losses, List<Unmoved> unmoved, @Nullable BisectResult search) {
    List<Series> moved = losses.stream().map(Loss::series).distinct().toList();
    Map<String, String> common = new TreeMap<>(placeOf(losses.get(0)));
    losses.forEach(loss -> common.entrySet().retainAll(placeOf(loss).entrySet()));
    Map.Entry<Suspect, String> cause =
        search == null ? causeOf(losses, common, unmoved) : causeOf(search);
    return new Diagnosis(
        worstOf(losses),
        common,
        loadsOf(moved),
        LossGrouping.partsOf(losses).stream().flatMap(Diagnosis::sharedChanges).distinct().toList(),
        scopeOf(losses)
            + (common.containsKey("node") && losses.get(0).slowNode() == null
                ? ", all on node " + common.get("node")
                : ""),
        unmoved,
        unmoved.isEmpty() ? null : describe(unmoved.stream().map(Unmoved::series).toList()),
        cause.getKey(),
        cause.getValue(),
        rerunWanted(losses));
  }

  private static Stream<Difference> sharedChanges(List<Loss> losses) {
    return losses.get(0).changes().stream()
        .filter(change -> losses.stream().allMatch(loss -> loss.changes().contains(change)));
  }

  /** Those that are still active; once none is, all. */
  static List<Loss> telling(List<Loss> losses) {
    List<Loss> active = losses.stream().filter(loss -> loss.state().active()).toList();
    return active.isEmpty() ? losses : active;
  }

  private static List<String> nodesOf(List<Loss> losses) {
    return losses.stream()
        .flatMap(
            loss -> Stream.concat(Stream.ofNullable(loss.firstBad().node()), loss.nodes().stream()))
        .distinct()
        .toList();
  }

  /** Such as "Points to code: it came with a new commit on 2 clusters". */
  public String pointer() {
    return (pointsTo == Suspect.UNKNOWN
            ? "Code or machines"
            : "Points to " + (pointsTo == Suspect.TOOL ? "the tool" : pointsTo.word()))
        + ": "
        + why;
  }

  private static @Nullable String rerunWanted(List<Loss> losses) {
    List<Loss> active = losses.stream().filter(loss -> loss.state().active()).toList();
    List<String> nodes = nodesOf(active);
    if (active.isEmpty() || nodes.size() > 1 || !active.stream().allMatch(Loss::oneJob)) {
      return null;
    }
    return (nodes.isEmpty()
            ? "only one job, perhaps on one node,"
            : "only one node, " + nodes.get(0) + ",")
        + " has seen this, so "
        + (active.stream().anyMatch(Loss::held)
            ? "nobody is told before a rerun has been made"
            : "a rerun on another node is wanted");
  }

  /** What is still lost comes first; then errors; then the largest loss in a steady figure. */
  public static Loss worstOf(List<Loss> losses) {
    return Collections.min(losses, WORST_FIRST);
  }

  /** Whether or not they are over. */
  static final Comparator<Loss> GRAVEST_FIRST =
      Comparator.comparing((Loss loss) -> !Wording.isErrors(loss.worst()))
          .thenComparing(loss -> loss.cause() != null)
          .thenComparing(
              loss ->
                  Gauge.isTail(loss.worst().metric())
                      || Gauge.isPrefill(loss.worst().metric().metric()))
          .thenComparingDouble(loss -> -Wording.sizePercent(loss.worst(), loss.cause()))
          .thenComparing(loss -> loss.series().id());

  public static final Comparator<Loss> WORST_FIRST =
      Comparator.comparing((Loss loss) -> !loss.state().active())
          .thenComparing(loss -> loss.waiver() != null)
          .thenComparing(loss -> loss.state() != Incident.State.ACCEPTED)
          .thenComparing(GRAVEST_FIRST);

  private static Map<String, String> placeOf(Loss loss) {
    Map<String, String> fields = new HashMap<>(loss.series().fields());
    fields.remove("series");
    List<String> nodes = nodesOf(List.of(loss));
    if (nodes.size() == 1) {
      fields.put("node", nodes.get(0));
    }
    return fields;
  }

  private static Map.Entry<Suspect, String> causeOf(BisectResult search) {
    return search.outcome() == BisectResult.Outcome.NO_LOSS
        ? Map.entry(Suspect.MACHINES, "a search found no loss between its commits")
        : Map.entry(Suspect.CODE, "a search found the loss between two commits");
  }

  private static Map.Entry<Suspect, String> causeOf(
      List<Loss> losses, Map<String, String> common, List<Unmoved> unmoved) {
    if (losses.stream().allMatch(loss -> loss.slowNode() != null)) {
      return Map.entry(
          Suspect.MACHINES,
          "sweeps that are slow on node "
              + losses.get(0).slowNode()
              + " are as fast as ever on the others");
    }
    if (losses.stream()
        .allMatch(loss -> loss.changes().stream().anyMatch(d -> d.field().equals("tool")))) {
      return Map.entry(Suspect.TOOL, "it began when the benchmark tool changed");
    }
    List<String> settings =
        sharedChanges(losses)
            .map(Difference::field)
            .filter(field -> field.startsWith(WorkloadSetting.UNLISTED))
            .toList();
    // Beside a new commit it is only named, as some such settings differ in every run.
    if (!settings.isEmpty()
        && losses.stream().noneMatch(loss -> OnsetRange.of(loss).spansCommits())) {
      boolean ofServer = settings.stream().anyMatch(WorkloadSetting::isOfServer);
      return Map.entry(
          ofServer ? Suspect.UNKNOWN : Suspect.TOOL,
          "it began when "
              + (ofServer ? "the server's " : "the benchmark's own ")
              + some(settings.stream(), "setting")
              + " changed");
    }
    if (losses.stream()
        .anyMatch(
            loss -> loss.firstBad().commit() != null && !OnsetRange.of(loss).spansCommits())) {
      return Map.entry(Suspect.MACHINES, "the same commit was good before");
    }
    Set<String> workloads =
        losses.stream().map(loss -> loss.series().workloadId()).collect(Collectors.toSet());
    Set<String> sweeps = losses.stream().map(Loss::sweep).collect(Collectors.toSet());
    String node = common.get("node");
    if (node != null
        && losses.size() > 1
        && unmoved.stream().noneMatch(other -> node.equals(other.node()))
        && unmoved.stream()
            .anyMatch(
                other -> other.node() != null && sweeps.contains(Sweeps.idOf(other.series())))) {
      return Map.entry(
          Suspect.MACHINES, "all of it ran on one node, and the same sweep did not move on others");
    }
    if (common.containsKey("cluster")
        && unmoved.stream()
            .anyMatch(
                other ->
                    workloads.contains(other.series().workloadId())
                        && !other.series().cluster().equals(common.get("cluster")))) {
      return Map.entry(Suspect.MACHINES, "the same workload did not move on another cluster");
    }
    if (losses.stream().anyMatch(loss -> loss.firstBad().commit() == null)) {
      return Map.entry(Suspect.UNKNOWN, "the runs have no commit label");
    }
    long clusters = losses.stream().map(loss -> loss.series().cluster()).distinct().count();
    long nodes = nodesOf(losses).size();
    if (clusters > 1 || nodes > 1) {
      return Map.entry(
          Suspect.CODE,
          "it came with a new commit on "
              + (clusters > 1 ? Text.count(clusters, "cluster") : Text.count(nodes, "node")));
    }
    return Map.entry(
        Suspect.UNKNOWN,
        nodes == 0
            ? "it came with a new commit, but the runs have no node label to rule out one machine"
            : "it came with a new commit, and has been seen on one node only");
  }

  private static List<Double> loadsOf(List<Series> series) {
    return series.stream()
        .map(Sweeps::loadOf)
        .filter(Double::isFinite)
        .distinct()
        .sorted()
        .toList();
  }

  /** The slow node that these losses are blamed on, or else the series that still have them. */
  public static String scopeOf(List<Loss> losses) {
    Loss first = losses.get(0);
    return losses.stream()
            .allMatch(loss -> loss.slowNode() != null && loss.slowNode().equals(first.slowNode()))
        ? "node " + first.slowNode() + " on " + first.series().cluster()
        : describe(telling(losses).stream().map(Loss::series).distinct().toList());
  }

  /** Such as "6 series of acme/A on east, at loads 8 to 64"; a lone series by its name. */
  public static String describe(List<Series> series) {
    String clusters = some(series.stream().map(Series::cluster), "cluster");
    String where = clusters.isEmpty() ? "" : " on " + clusters;
    if (series.size() == 1) {
      return series.get(0).name() + where;
    }
    List<Double> loads = loadsOf(series);
    String at =
        switch (loads.size()) {
          case 0 -> "";
          case 1 -> ", at load " + Text.exact(loads.get(0));
          default ->
              ", at loads "
                  + Text.exact(loads.get(0))
                  + " to "
                  + Text.exact(loads.get(loads.size() - 1));
        };
    return series.size()
        + " series of "
        + some(
            series.stream().map(each -> each.identity().getOrDefault("model", "an unknown model")),
            "model")
        + where
        + at;
  }

  private static String some(Stream<String> names, String noun) {
    List<String> distinct = names.distinct().sorted().toList();
    int last = distinct.size() - 1;
    if (last < 1) {
      return String.join("", distinct);
    }
    return last >= MOST_NAMED
        ? Text.count(distinct.size(), noun)
        : String.join(", ", distinct.subList(0, last)) + " and " + distinct.get(last);
  }
}
