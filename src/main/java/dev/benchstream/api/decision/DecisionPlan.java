package dev.benchstream.api.decision;

import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.analyze.problem.Diagnosis;
import dev.benchstream.api.view.Subjects;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Series;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a request would reach if it were sent now.
 *
 * @param refusal why it would be refused; nothing else is then known
 * @param problems the first few that its losses are in
 * @param levels the worst few of its losses
 * @param figures each figure's largest loss, the largest first
 */
record DecisionPlan(
    @Nullable String refusal,
    int decisions,
    int runs,
    int series,
    List<Subjects.Named> problems,
    List<Level> levels,
    List<FigureLoss> figures) {
  private static final int FEW = 3;

  /** From which level to which a series has fallen. */
  record Level(String series, Comparison worst) {}

  /** A waiver that names no figures covers only those of speed. */
  record FigureLoss(Figure metric, double percent, Loss.Nature nature) {}

  static DecisionPlan of(DecisionRequest request, Snapshot catalog, Instant now) {
    List<? extends Decision.Action> actions;
    try {
      actions = request.resolve(catalog, now);
    } catch (UserError e) {
      // A form that is half filled in is no fault.
      return new DecisionPlan(Faults.describe(e), 0, 0, 0, List.of(), List.of(), List.of());
    }
    List<String> runs = actions.stream().flatMap(action -> runsOf(action).stream()).toList();
    List<String> lossIds = actions.stream().flatMap(action -> lossesOf(action).stream()).toList();
    List<Loss> losses =
        catalog.problems().losses(lossIds).stream().sorted(Diagnosis.WORST_FIRST).toList();
    Set<String> series = new HashSet<>(catalog.runs().seriesOf(runs));
    losses.forEach(loss -> series.add(loss.series().id()));
    actions.forEach(action -> series.addAll(seriesOf(action, catalog)));
    return new DecisionPlan(
        null,
        actions.size(),
        runs.size(),
        series.size(),
        catalog.problems().problemsWith(lossIds).stream()
            .flatMap(id -> catalog.problems().get(id).stream())
            .filter(problem -> problem.state().active())
            .limit(FEW)
            .map(problem -> Subjects.Named.of(problem, catalog))
            .toList(),
        losses.stream()
            .limit(FEW)
            .map(loss -> new Level(Subjects.Named.of(loss.series()).name(), loss.worst()))
            .toList(),
        figuresOf(losses));
  }

  private static List<String> runsOf(Decision.Action action) {
    if (action instanceof Decision.Correction correction) {
      return correction.runs();
    } else if (action instanceof Decision.Pin pin) {
      return pin.runs();
    }
    return action instanceof Decision.Exclude exclude ? List.of(exclude.run()) : List.of();
  }

  private static List<String> lossesOf(Decision.Action action) {
    return action instanceof Decision.Regrouping regrouping
        ? regrouping.losses()
        : DecisionList.lossesOf(action).stream().map(Decision.Target::id).toList();
  }

  /** Those that it reaches through neither runs nor losses. */
  private static List<String> seriesOf(Decision.Action action, Snapshot catalog) {
    if (action instanceof Decision.Waive waiver && waiver.losses().isEmpty()) {
      return catalog.sweeps().decisions().inScope(waiver.scope()).stream().map(Series::id).toList();
    }
    return action instanceof Decision.Retire retire ? List.of(retire.series()) : List.of();
  }

  private static List<FigureLoss> figuresOf(List<Loss> losses) {
    return losses.stream()
        .flatMap(loss -> loss.figures().stream())
        .collect(Collectors.toMap(Comparison::metric, Wording::sizePercent, Math::max))
        .entrySet()
        .stream()
        .map(
            largest ->
                new FigureLoss(
                    largest.getKey(), largest.getValue(), Loss.Nature.of(largest.getKey())))
        .sorted(Comparator.comparingDouble(FigureLoss::percent).reversed())
        .toList();
  }
}
