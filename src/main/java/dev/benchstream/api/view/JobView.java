package dev.benchstream.api.view;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.benchstream.analyze.job.SearchPlan;
import dev.benchstream.job.JobBoard;
import dev.benchstream.schemas.job.Job;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job as the API shows it.
 *
 * @param waitsFor a sentence on why no worker takes it
 * @param measurements a search's runs in order; null in a list of jobs
 */
public record JobView(
    @JsonUnwrapped Job job,
    @Nullable String waitsFor,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<Point> measurements) {

  /** {@code value} is the figure of the job's loss; null if the run gave none. */
  public record Point(
      int number,
      int position,
      int last,
      String commit,
      String subject,
      String commitAuthor,
      @Nullable String node,
      boolean skipped,
      @Nullable Double value) {}

  public static JobView of(Job job, JobBoard board) {
    return new JobView(
        job,
        job.wantsRun() ? board.dispatch(job.order().cluster()).obstacle(job).orElse(null) : null,
        null);
  }

  public static JobView withMeasurements(Job job, JobBoard board) {
    List<Point> points =
        board.catalog().jobs().measurementsOf(job).stream()
            .map(
                one ->
                    new Point(
                        one.number(),
                        one.position(),
                        one.last(),
                        one.commit(),
                        one.subject(),
                        one.commitAuthor(),
                        one.node(),
                        one.skipped(),
                        SearchPlan.valueOf(job.order(), one, board.catalog().policy())))
            .toList();
    return new JobView(job, of(job, board).waitsFor, points);
  }
}
