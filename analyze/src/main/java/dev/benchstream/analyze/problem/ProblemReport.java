package dev.benchstream.analyze.problem;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.benchstream.analyze.clue.Symptoms;
import dev.benchstream.analyze.link.Link;
import dev.benchstream.analyze.owner.Ownership;
import dev.benchstream.schemas.problem.BisectResult;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.problem.Problem;
import dev.benchstream.schemas.problem.RunMark;
import dev.benchstream.schemas.run.Commits;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A problem with all that is shown of it.
 *
 * @param members its losses, the worst first
 * @param waivers those that cover some of it, in words
 * @param bisections the latest first
 */
public record ProblemReport(
    @JsonUnwrapped Problem problem,
    List<Loss> members,
    @JsonUnwrapped Diagnosis diagnosis,
    List<String> waivers,
    @JsonUnwrapped Symptoms symptoms,
    List<BisectResult> bisections,
    List<Link> links,
    @JsonUnwrapped Ownership ownership,
    @Nullable ProblemCost cost) {
  private static final int MOST_IN_A_MESSAGE = 25;

  /** With only its worst members, and a few of the series that did not move. */
  public ProblemReport abridged() {
    Diagnosis d = diagnosis;
    return new ProblemReport(
        problem,
        members.stream().limit(MOST_IN_A_MESSAGE).toList(),
        new Diagnosis(
            d.worst(),
            d.common(),
            d.loads(),
            d.changes(),
            d.scope(),
            d.unmoved().stream().limit(MOST_IN_A_MESSAGE).toList(),
            d.spared(),
            d.pointsTo(),
            d.why(),
            d.rerun()),
        waivers,
        symptoms,
        bisections,
        links,
        ownership,
        cost);
  }

  /** Such as "commits 3f9c2ab..77d01e4", or without commits the times. */
  public static String rangeOf(@Nullable RunMark lastGood, RunMark firstBad) {
    String good = lastGood == null ? null : lastGood.commit();
    if (firstBad.commit() == null) {
      return (lastGood == null ? "by " : "between " + seconds(lastGood) + " and ")
          + seconds(firstBad);
    }
    return good == null || Commits.same(good, firstBad.commit())
        ? "commit " + firstBad.commit() + " at " + seconds(firstBad)
        : "commits " + good + ".." + firstBad.commit();
  }

  private static Instant seconds(RunMark mark) {
    return mark.time().truncatedTo(ChronoUnit.SECONDS);
  }
}
