package dev.benchstream.schemas.problem;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.text.Word;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Difference;
import dev.benchstream.schemas.verdict.Series;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A record of the losses topic: one change's effect on one series. An incident's first loss opens
 * it, and each further one worsens it. A later record with the same id supersedes this one.
 *
 * @param id the incident's id, a dot, and a number from 0
 * @param confirmed the time of the run, of any series, that made it certain
 * @param ended the time of the run that showed it to be over
 * @param oneOff it lasted a single build
 * @param retired it is superseded because its series was retired
 * @param worst the figure that shows it best, against the level just before it: what is still lost,
 *     or once it is over, what was lost
 * @param news people are to know of it: it is not merely about the past
 * @param cause null for a plain loss
 * @param oneJob a single job has shown it so far, so a rerun is wanted
 * @param capacity a clause on how the highest load that meets the SLOs fell with it, if it did
 * @param span null in format 2; see {@link #place}
 * @param figures while it is active, all that it makes worse, which a waiver must cover
 * @param nodes the first few on which it has shown
 * @param unwaived a clause on why a waiver that is meant for it does not cover it
 * @param held it is news, but waits for a rerun before anyone is told
 */
public record Loss(
    String id,
    String sweep,
    Series series,
    @Nullable RunMark lastGood,
    RunMark firstBad,
    Instant confirmed,
    @Nullable RunMark goodAgain,
    @Nullable Instant ended,
    Incident.State state,
    boolean oneOff,
    boolean retired,
    Comparison worst,
    Incident.Shape shape,
    List<Difference> changes,
    @Nullable String waiver,
    boolean news,
    @Nullable Cause cause,
    boolean oneJob,
    @Nullable String capacity,
    @Nullable Span span,
    List<Comparison> figures,
    List<String> nodes,
    @Nullable String unwaived,
    boolean held) {

  /** What is lost. Losses of different natures are different problems. */
  public enum Nature implements Word {
    SPEED,
    ERRORS,
    /** Neither, such as accuracy or power. */
    OTHER;

    public static Nature of(Figure figure) {
      return figure.metric() == null
          ? OTHER
          : figure.metric() == Metric.REQUEST_ERROR_RATE ? ERRORS : SPEED;
    }
  }

  /**
   * Where a loss lies among its series' runs. Judging knows no ids, so decisions find losses by
   * this.
   *
   * @param after the time of the run before its first bad one
   * @param from that of its first bad run
   * @param to that of the run with which it was confirmed
   * @param node the one that it is blamed on
   */
  public record Span(
      Instant after, Instant from, Instant to, Nature nature, @Nullable String node) {
    /** Whether it is the loss that was seen, whose onset a late or excluded run may have moved. */
    public boolean continues(Span seen) {
      return Objects.equals(node, seen.node)
          && (nature == Nature.ERRORS) == (seen.nature == Nature.ERRORS)
          && !from.isAfter(seen.to)
          && (from.isAfter(seen.after) || !to.isBefore(seen.from));
    }
  }

  /**
   * What is wrong, where that is more than a new level or a broken limit.
   *
   * @param node the slow one
   * @param summary one sentence, with the worst figure
   */
  public record Cause(Kind kind, @Nullable String node, String summary) {}

  /** What a test, or the node that it ran on, has come to. */
  public enum Kind implements Word {
    NOISE,
    SLOW_MODE,
    NODE
  }

  /** Whether people are to know of it by now. */
  public boolean due() {
    return news && !held;
  }

  /** The node that it is blamed on, if any. */
  public @Nullable String slowNode() {
    return cause == null ? null : cause.node;
  }

  /** Its span; for one that has not been judged since format 2, as well as that can be told. */
  public Span place() {
    return span != null
        ? span
        : new Span(
            firstBad.time(), firstBad.time(), confirmed, Nature.of(worst.metric()), slowNode());
  }

  public static String idOf(String incident, int nth) {
    return incident + "." + nth;
  }

  public static String incidentOf(String id) {
    return id.substring(0, id.lastIndexOf('.'));
  }

  @JsonProperty(access = JsonProperty.Access.READ_ONLY)
  public String incident() {
    return incidentOf(id);
  }

  /** The same loss, before it ended or after it was withdrawn. */
  public Loss in(Incident.State other) {
    return new Loss(
        id, sweep, series, lastGood, firstBad, confirmed, null, null, other, false, false, worst,
        shape, changes, null, news, cause, oneJob, capacity, span, List.of(), nodes, null, false);
  }
}
