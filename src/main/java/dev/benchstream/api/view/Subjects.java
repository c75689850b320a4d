package dev.benchstream.api.view;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.benchstream.analyze.problem.Diagnosis;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.problem.Problem;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Series;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a decision is about, by name. It holds only ids, which tell people nothing.
 *
 * @param subject the one thing that it is about, or the first of its runs as that was published
 * @param outcome the problem that a merge kept, or that a split made
 * @param publishedWith for a relabelling of one run, what it had of the labels that were changed
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Subjects(
    @Nullable Named subject, @Nullable Named outcome, Map<String, String> publishedWith) {

  /**
   * Something that has a page.
   *
   * @param list the route below which it is found, such as {@code runs}
   */
  public record Named(String list, String id, String name) {
    public static Named of(Series series) {
      return new Named("series", series.id(), series.name() + " on " + series.cluster());
    }

    public static Named of(Problem problem, Snapshot catalog) {
      List<Loss> losses = catalog.problems().losses(problem.losses());
      return new Named(
          "problems", problem.id(), losses.isEmpty() ? "a problem" : Diagnosis.scopeOf(losses));
    }

    Named at(String otherList, String otherId) {
      return new Named(otherList, otherId, name);
    }
  }

  static Subjects of(Decision.Action action, Snapshot catalog) {
    if (action instanceof Decision.Merge merge) {
      return new Subjects(
          holding(merge.losses(), problem -> merge.problem().equals(problem.mergedInto()), catalog),
          problem(merge.problem(), catalog),
          Map.of());
    }
    if (action instanceof Decision.Split split) {
      return new Subjects(
          problem(split.problem(), catalog),
          holding(
              split.losses(),
              problem ->
                  !problem.id().equals(split.problem())
                      && problem.state() != Problem.State.SUPERSEDED,
              catalog),
          Map.of());
    }
    return new Subjects(
        subjectOf(action, catalog),
        null,
        action instanceof Decision.Relabel relabel && relabel.runCount() == 1
            ? labelsBefore(relabel, catalog)
            : Map.of());
  }

  private static @Nullable Named subjectOf(Decision.Action action, Snapshot catalog) {
    if (action instanceof Decision.Acknowledge acknowledge) {
      return incident(acknowledge.series(), acknowledge.incident(), catalog);
    } else if (action instanceof Decision.Accept accept) {
      return incident(accept.series(), accept.incident(), catalog);
    } else if (action instanceof Decision.Exclude exclude) {
      return run(exclude.run(), catalog);
    } else if (action instanceof Decision.Correction correction) {
      return correction.runs().isEmpty() ? null : run(correction.runs().get(0), catalog);
    } else if (action instanceof Decision.Pin pin) {
      return series(pin.series(), catalog);
    } else if (action instanceof Decision.Retire retire) {
      return series(retire.series(), catalog);
    } else if (action instanceof Decision.Waive waive) {
      return series(waive.scope().terms().getOrDefault("series", ""), catalog);
    }
    return action instanceof Decision.Assign assign ? problem(assign.problem(), catalog) : null;
  }

  private static @Nullable Named series(String id, Snapshot catalog) {
    return catalog.series().get(id).map(entry -> Named.of(entry.series())).orElse(null);
  }

  private static @Nullable Named incident(String series, String id, Snapshot catalog) {
    Named named = series(series, catalog);
    return named == null ? null : named.at("incidents", id);
  }

  private static @Nullable Named run(String id, Snapshot catalog) {
    return catalog
        .runs()
        .asPublished(id)
        .map(run -> Named.of(SeriesKeys.of(run, catalog.policy())).at("runs", id))
        .orElse(null);
  }

  private static @Nullable Named problem(String id, Snapshot catalog) {
    return catalog.problems().get(id).map(one -> Named.of(one, catalog)).orElse(null);
  }

  private static @Nullable Named holding(
      List<String> losses, Predicate<Problem> wanted, Snapshot catalog) {
    return catalog.problems().problemsWith(losses).stream()
        .flatMap(id -> catalog.problems().get(id).stream())
        .filter(wanted)
        .findFirst()
        .map(one -> Named.of(one, catalog))
        .orElse(null);
  }

  private static Map<String, String> labelsBefore(Decision.Relabel relabel, Snapshot catalog) {
    Map<String, String> labels =
        new TreeMap<>(
            catalog.runs().asPublished(relabel.runs().get(0)).map(Run::labels).orElse(Map.of()));
    labels
        .keySet()
        .removeIf(
            name -> !relabel.labels().containsKey(name) && !relabel.removeLabels().contains(name));
    return labels;
  }
}
