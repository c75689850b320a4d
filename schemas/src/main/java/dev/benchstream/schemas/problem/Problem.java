package dev.benchstream.schemas.problem;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.benchstream.schemas.text.Word;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The losses that one change caused: what a person is told about, and decides on.
 *
 * @param oneOff it is resolved, and lasted a single build
 * @param waived waivers cover all of it that is active
 * @param mergedInto the problem that has taken its losses over
 * @param lastGood with {@code firstBad}, the range that all its losses have in common
 * @param summary one sentence with the worst figure
 * @param nodes the slow nodes that it is blamed on; empty if it is not blamed on any
 * @param bisection the latest answer of a search for its commit
 */
public record Problem(
    String id,
    State state,
    boolean oneOff,
    boolean waived,
    @Nullable String mergedInto,
    List<String> losses,
    int sweeps,
    List<String> clusters,
    List<String> models,
    @Nullable RunMark lastGood,
    RunMark firstBad,
    double severityPercent,
    String summary,
    List<String> nodes,
    @Nullable BisectResult bisection)
    implements ProblemEvent.Subject {

  /** Where a problem stands: as an incident does, unless it was merged. */
  public enum State implements Word {
    OPEN,
    ACKNOWLEDGED,
    RESOLVED,
    ACCEPTED,
    SUPERSEDED,
    MERGED;

    public boolean active() {
      return this == OPEN || this == ACKNOWLEDGED;
    }
  }

  @JsonProperty(access = JsonProperty.Access.READ_ONLY)
  public List<String> incidents() {
    return losses.stream().map(Loss::incidentOf).distinct().toList();
  }

  @JsonProperty(access = JsonProperty.Access.READ_ONLY)
  public @Nullable String culprit() {
    return bisection == null ? null : bisection.culprit();
  }

  /** The same problem, after its losses have gone to another, or for null, away. */
  public Problem emptiedInto(@Nullable String successor) {
    return new Problem(
        id,
        successor == null ? State.SUPERSEDED : State.MERGED,
        false,
        false,
        successor,
        losses,
        sweeps,
        clusters,
        models,
        lastGood,
        firstBad,
        severityPercent,
        summary,
        nodes,
        bisection);
  }
}
