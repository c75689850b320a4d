package dev.benchstream.api.decision;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.benchstream.analyze.link.Links;
import dev.benchstream.api.view.DecisionView;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.http.Call;
import dev.benchstream.http.HttpError;
import dev.benchstream.limit.Page;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.problem.Problem;
import dev.benchstream.schemas.text.UserError;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Chooses the decisions that a request for a list asks for, the newest first. */
final class DecisionList {
  private static final Duration SOON = Duration.ofDays(7);
  private static final Pattern CURSOR = Pattern.compile("after_(.+)");

  /**
   * One row.
   *
   * @param alongside how many more it stands for, in a list that is grouped
   */
  record Row(@JsonUnwrapped DecisionView decision, int alongside) {}

  private DecisionList() {}

  static Page<Row> of(Call call, Snapshot catalog, Links links, Instant now) {
    call.allowing("problem", "run", "expiring", "grouped", "limit", "cursor");
    List<Decision> all = DecisionView.newestFirst(catalog.decisions().all());
    Set<String> standing =
        Decision.standing(all).stream().map(Decision::id).collect(Collectors.toSet());
    boolean grouped = call.flag("grouped");
    Function<Decision, Object> row =
        one ->
            grouped ? List.of(DecisionView.Request.of(one), standing.contains(one.id())) : one.id();
    Predicate<Decision> wanted = wanted(call, catalog, standing, now);
    List<List<Decision>> rows =
        all.stream()
            .collect(Collectors.groupingBy(row, LinkedHashMap::new, Collectors.toList()))
            .values()
            .stream()
            .filter(group -> group.stream().anyMatch(wanted))
            .toList();

    Page.Request request = call.page();
    int from = request.after(CURSOR).map(last -> after(last.group(1), rows)).orElse(0);
    Page<List<Decision>> page =
        request.of(rows.subList(from, rows.size()), group -> "after_" + group.get(0).id());
    List<DecisionView> views =
        DecisionView.of(page.items().stream().map(group -> group.get(0)).toList(), catalog, links);
    return new Page<>(
        IntStream.range(0, views.size())
            .mapToObj(i -> new Row(views.get(i), page.items().get(i).size() - 1))
            .toList(),
        page.next());
  }

  private static int after(String id, List<List<Decision>> rows) {
    return IntStream.range(0, rows.size())
            .filter(i -> rows.get(i).stream().anyMatch(one -> one.id().equals(id)))
            .findFirst()
            .orElseThrow(() -> new UserError("that cursor's decision has left this list"))
        + 1;
  }

  private static Predicate<Decision> wanted(
      Call call, Snapshot catalog, Set<String> standing, Instant now) {
    Predicate<Decision> wanted = decision -> true;
    String problemId = call.query("problem");
    if (problemId != null) {
      Problem problem =
          catalog
              .problems()
              .get(problemId)
              .orElseThrow(() -> HttpError.notFound("problem", problemId));
      List<Loss> members = catalog.problems().losses(problem.losses());
      wanted = wanted.and(decision -> isAbout(decision, problem, members));
    }
    String run = call.query("run");
    if (run != null) {
      List<String> ids = catalog.runs().correctionsOf(run).stream().map(Decision::id).toList();
      wanted = wanted.and(decision -> ids.contains(decision.id()));
    }
    return !call.flag("expiring")
        ? wanted
        : wanted.and(
            decision ->
                standing.contains(decision.id())
                    && decision.action() instanceof Decision.Waive waiver
                    && waiver.expires().isAfter(now)
                    && waiver.expires().isBefore(now.plus(SOON)));
  }

  private static boolean isAbout(Decision decision, Problem problem, List<Loss> members) {
    Decision.Action action = decision.action();
    if (action instanceof Decision.Assign assign) {
      return assign.problem().equals(problem.id());
    } else if (action instanceof Decision.Regrouping regrouping) {
      return regrouping.problem().equals(problem.id())
          || !Collections.disjoint(regrouping.losses(), problem.losses());
    }
    List<Decision.Target> named = lossesOf(action);
    return named.isEmpty()
        ? members.stream().anyMatch(loss -> isAbout(decision, loss))
        : named.stream().anyMatch(loss -> problem.losses().contains(loss.id()));
  }

  private static boolean isAbout(Decision decision, Loss loss) {
    Decision.Action action = decision.action();
    if (action instanceof Decision.Waive waiver) {
      return decision.id().equals(loss.waiver())
          || (loss.series().id().equals(waiver.scope().terms().get("series"))
              && !decision.time().isBefore(loss.firstBad().time())
              && (loss.ended() == null || !decision.time().isAfter(loss.ended())));
    }
    return (action instanceof Decision.Acknowledge one && one.incident().equals(loss.incident()))
        || (action instanceof Decision.Accept other && other.incident().equals(loss.incident()))
        || action.equals(new Decision.Exclude(loss.firstBad().run()));
  }

  /** Those that an action names one by one. */
  static List<Decision.Target> lossesOf(Decision.Action action) {
    if (action instanceof Decision.Acknowledge acknowledge) {
      return acknowledge.losses();
    } else if (action instanceof Decision.Accept accept) {
      return accept.losses();
    }
    return action instanceof Decision.Waive waiver ? waiver.losses() : List.of();
  }
}
