package dev.benchstream.analyze.problem;

import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.schemas.problem.BisectResult;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.problem.Problem;
import dev.benchstream.schemas.problem.ProblemEvent;
import dev.benchstream.schemas.run.Ids;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What matters of the problem events on one problem.
 *
 * @param told the last that was not quiet
 */
public record ProblemHistory(ProblemEvent latest, @Nullable ProblemEvent told) {
  private static final Duration BETWEEN_UPDATES = Duration.ofHours(1);

  /** How many times as many series, or as large a loss, is worth another message. */
  private static final double GROWTH = 2;

  private static final double LEAST_WORSENING_PERCENT = 5;

  /** The problem event that is due, if any, and when to ask again for one that must wait. */
  record Due(@Nullable ProblemEvent problemEvent, @Nullable Instant later) {}

  public Problem problem() {
    return (Problem) latest.subject();
  }

  /** Whether people have heard of it, and not yet of its end. */
  public boolean isAnnounced() {
    return told != null && told.type() != ProblemEvent.Type.RESOLVED;
  }

  static ProblemHistory after(@Nullable ProblemHistory history, ProblemEvent next) {
    return new ProblemHistory(next, !next.quiet() ? next : history == null ? null : history.told);
  }

  /**
   * One message when a problem opens, at most one an hour as it grows, one when a search has its
   * answer, and one when it ends.
   *
   * @param news some active loss of it is not merely about the past
   */
  static Due due(
      @Nullable ProblemHistory history,
      Problem problem,
      List<Loss> losses,
      boolean news,
      Instant now) {
    ProblemEvent told = history != null && history.isAnnounced() ? history.told : null;
    ProblemEvent.Type loud = null;
    Instant later = null;
    if (told == null) {
      loud = news ? ProblemEvent.Type.OPENED : null;
    } else if (!problem.state().active()) {
      loud = ProblemEvent.Type.RESOLVED;
    } else if (problem.waived() != ((Problem) told.subject()).waived()) {
      loud = problem.waived() ? ProblemEvent.Type.WAIVED : ProblemEvent.Type.OPENED;
    } else if (isNewlyBisected((Problem) told.subject(), problem)) {
      loud = ProblemEvent.Type.BISECTED;
    } else if (!problem.waived() && hasGrown((Problem) told.subject(), problem, losses)) {
      Instant allowed = told.time().plus(BETWEEN_UPDATES);
      loud = now.isBefore(allowed) ? null : ProblemEvent.Type.UPDATED;
      later = now.isBefore(allowed) ? allowed : null;
    }
    if (loud == null && history != null && history.problem().equals(problem)) {
      return new Due(null, later);
    }
    ProblemEvent.Type type = loud != null ? loud : quietType(history, problem);
    String id =
        Ids.of("bulletin", problem.id(), type.word(), history == null ? "" : history.latest.id());
    return new Due(new ProblemEvent(id, type, loud == null, now, problem), later);
  }

  private static boolean isNewlyBisected(Problem told, Problem now) {
    BisectResult answer = now.bisection();
    return answer != null
        && answer.news()
        && (told.bisection() == null || !told.bisection().id().equals(answer.id()));
  }

  private static boolean hasGrown(Problem told, Problem now, List<Loss> losses) {
    // A slow node slows whatever lands on it, which is no news.
    if (!now.nodes().isEmpty()) {
      return false;
    }
    // One further series may have joined by chance, and is no reason to disturb anyone.
    boolean wider =
        now.sweeps() > told.sweeps() || now.incidents().size() >= GROWTH * told.incidents().size();
    // Series that only judging again has added are the past.
    boolean joined =
        losses.stream().anyMatch(loss -> loss.due() && !told.losses().contains(loss.id()));
    // When its worst loss ends, a larger percentage of a spiky figure may take over the headline.
    Loss gravest = Collections.min(losses, Diagnosis.GRAVEST_FIRST);
    return (wider && joined && now.incidents().size() > told.incidents().size() + 1)
        || Math.min(now.severityPercent(), Wording.sizePercent(gravest.worst(), gravest.cause()))
            > Math.max(
                GROWTH * told.severityPercent(), told.severityPercent() + LEAST_WORSENING_PERCENT);
  }

  private static ProblemEvent.Type quietType(@Nullable ProblemHistory history, Problem problem) {
    Problem.State before = history == null ? null : history.problem().state();
    if (problem.state() == before) {
      return ProblemEvent.Type.UPDATED;
    }
    return switch (problem.state()) {
      case OPEN ->
          before != null && before.active() ? ProblemEvent.Type.UPDATED : ProblemEvent.Type.OPENED;
      case ACKNOWLEDGED -> ProblemEvent.Type.ACKNOWLEDGED;
      case RESOLVED, ACCEPTED, SUPERSEDED, MERGED -> ProblemEvent.Type.RESOLVED;
    };
  }
}
