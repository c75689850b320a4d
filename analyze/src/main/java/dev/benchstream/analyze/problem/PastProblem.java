package dev.benchstream.analyze.problem;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.benchstream.analyze.clue.Onset;
import dev.benchstream.analyze.clue.Symptoms;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.problem.Problem;
import dev.benchstream.schemas.problem.ProblemEvent;
import dev.benchstream.schemas.problem.RunMark;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A problem of a backtest, with when each series joined it and each message that it would have
 * sent.
 */
public record PastProblem(
    String id,
    Problem.State state,
    boolean oneOff,
    String summary,
    List<String> nodes,
    @Nullable RunMark lastGood,
    RunMark firstBad,
    List<Member> members,
    List<Message> messages,
    @JsonUnwrapped Symptoms symptoms) {
  /** A series by its name, and the time of the run that made its loss certain. */
  public record Member(String series, String seriesId, Instant time) {}

  /** {@code time} is that of the run that brought it about. */
  public record Message(ProblemEvent.Type type, Instant time) {}

  public static List<PastProblem> of(Collection<Loss> losses, Function<Loss, Onset> onsetOf) {
    return LossGrouping.of(losses, List.of()).stream().map(group -> of(group, onsetOf)).toList();
  }

  private static PastProblem of(LossGroup group, Function<Loss, Onset> onsetOf) {
    String id = ProblemLedger.newId(group, taken -> false);
    Problem last = group.toProblem(id, false, null);
    return new PastProblem(
        id,
        last.state(),
        last.oneOff(),
        last.summary(),
        last.nodes(),
        last.lastGood(),
        last.firstBad(),
        group.losses().stream()
            .map(loss -> new Member(loss.series().name(), loss.series().id(), loss.confirmed()))
            .toList(),
        messages(group, id),
        Symptoms.shared(group.losses().stream().sorted(Diagnosis.WORST_FIRST).toList(), onsetOf));
  }

  // Losses are grouped in the order of their confirmation, so each moment's group is a prefix.
  private static List<Message> messages(LossGroup group, String id) {
    NavigableSet<Instant> runs = new TreeSet<>();
    for (Loss loss : group.losses()) {
      runs.add(loss.confirmed());
      Optional.ofNullable(loss.ended()).ifPresent(runs::add);
    }
    NavigableSet<Instant> moments = new TreeSet<>(runs);
    List<Message> messages = new ArrayList<>();
    ProblemHistory history = null;
    for (Instant now = moments.pollFirst(); now != null; now = moments.pollFirst()) {
      LossGroup then = asOf(group, now);
      ProblemHistory.Due due =
          ProblemHistory.due(
              history, then.toProblem(id, false, null), then.losses(), then.hasNews(), now);
      Optional.ofNullable(due.later()).ifPresent(moments::add);
      if (due.problemEvent() != null) {
        history = ProblemHistory.after(history, due.problemEvent());
        if (!due.problemEvent().quiet()) {
          messages.add(new Message(due.problemEvent().type(), requireNonNull(runs.floor(now))));
        }
      }
    }
    return messages;
  }

  private static LossGroup asOf(LossGroup group, Instant time) {
    return LossGroup.of(
        group.losses().stream()
            .filter(loss -> !loss.confirmed().isAfter(time))
            .map(
                loss ->
                    loss.ended() != null && loss.ended().isAfter(time)
                        ? loss.in(Incident.State.OPEN)
                        : loss)
            .toList(),
        null);
  }
}
