package dev.benchstream.api.compare;

import dev.benchstream.analyze.compare.PresentLevel;
import dev.benchstream.api.decision.DecisionRequest;
import dev.benchstream.api.view.LearnedHistory;
import dev.benchstream.catalog.RunSelection;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.http.Call;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Selector;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One side of a comparison: the latest stored runs of each series that a selector picks. */
final class CompareSide {
  private static final int RUNS_OF_A_SERIES = 30;
  private static final int MOST_RUNS = 3000;
  private static final int MOST_SERIES = 1000;

  /** What was chosen, and the span of its runs' times. */
  record Summary(String selection, int runs, int series, Instant from, Instant to) {}

  private final String name;
  private final String selection;
  private final Selector selector;
  private final Map<String, Latest> bySeries = new LinkedHashMap<>();
  private List<Run> runs = List.of();
  private final List<Run> all = new ArrayList<>();
  private int excluded;
  private int unsound;
  private int older;
  private int proposed;

  /** A series' runs, the latest first. Those of pull requests count only if it has no others. */
  private record Latest(List<RunSelection.Hit> merged, List<RunSelection.Hit> proposed) {}

  private CompareSide(String name, String selection, Selector scope) {
    this.name = name;
    this.selection = selection;
    Map<String, String> terms = new HashMap<>(scope.terms());
    terms.putAll(
        selection.contains("=") ? Selector.parse(selection).terms() : Map.of("run", selection));
    selector = new Selector(terms);
  }

  /** {@code name} is the parameter that holds a selector, or a run's id. */
  static CompareSide read(String name, Call call, Snapshot catalog, LearnedHistory history) {
    CompareSide side =
        new CompareSide(
            name,
            DecisionRequest.text(name, call.query(name)),
            Selector.parse(Objects.requireNonNullElse(call.query("scope"), "")));
    boolean named = side.selector.terms().containsKey("run");
    catalog
        .selection()
        .scan(
            side.selector,
            Objects.requireNonNullElse(call.time("since"), Instant.MIN),
            Objects.requireNonNullElse(call.time("until"), Instant.MAX),
            hit -> {
              side.take(hit, !named && catalog.sweeps().decisions().excludes(hit.id()));
              return true;
            });
    side.load(catalog, history);
    return side;
  }

  private void take(RunSelection.Hit hit, boolean isExcluded) {
    if (isExcluded) {
      excluded++;
      return;
    }
    Latest latest =
        bySeries.computeIfAbsent(
            hit.series(), id -> new Latest(new ArrayList<>(), new ArrayList<>()));
    if (bySeries.size() > MOST_SERIES) {
      throw new UserError(
          "the "
              + name
              + " has more than "
              + MOST_SERIES
              + " series; narrow it with a scope, such as cluster=east");
    }
    List<RunSelection.Hit> hits = hit.pullRequest() ? latest.proposed : latest.merged;
    if (hits.size() == RUNS_OF_A_SERIES) {
      older++;
    } else if (!hit.valid() && hits.stream().anyMatch(RunSelection.Hit::valid)) {
      unsound++;
    } else {
      hits.add(hit);
    }
  }

  private void load(Snapshot catalog, LearnedHistory history) {
    if (bySeries.isEmpty()) {
      throw new UserError(
          "the "
              + name
              + " "
              + Text.quote(selector.toString())
              + " matches no run"
              + (excluded == 0 ? "" : " that is not excluded"));
    }
    int most = MOST_RUNS / bySeries.size();
    for (Latest latest : bySeries.values()) {
      List<RunSelection.Hit> hits = latest.merged.isEmpty() ? latest.proposed : latest.merged;
      proposed += latest.merged.isEmpty() ? 0 : latest.proposed.size();
      older += Math.max(0, hits.size() - most);
      hits.stream()
          .limit(most)
          .forEach(hit -> all.add(catalog.runs().withoutProfile(hit.id()).orElseThrow().run()));
    }
    runs = PresentLevel.of(all, catalog.policy(), history);
  }

  boolean sharesRunsWith(CompareSide other) {
    return !Collections.disjoint(
        all.stream().map(Run::id).collect(Collectors.toSet()),
        other.all.stream().map(Run::id).toList());
  }

  Selector selector() {
    return selector;
  }

  List<Run> runs() {
    return runs;
  }

  Summary summary() {
    return new Summary(
        selection,
        runs.size(),
        bySeries.size(),
        runs.get(0).time(),
        runs.get(runs.size() - 1).time());
  }

  /** What was left out. */
  List<String> notes() {
    int kept = Math.min(RUNS_OF_A_SERIES, MOST_RUNS / bySeries.size());
    return Stream.of(
            Map.entry(older, "before the latest " + kept + " of a series"),
            Map.entry(all.size() - runs.size(), "before the last change of a series"),
            Map.entry(excluded, "excluded by a decision"),
            Map.entry(unsound, "unsound, and followed by a sound one"),
            Map.entry(proposed, "of a pull request"))
        .filter(left -> left.getKey() > 0)
        .map(
            left ->
                "Left out of the "
                    + name
                    + ": "
                    + Text.count(left.getKey(), "run")
                    + " "
                    + left.getValue()
                    + ".")
        .toList();
  }
}
