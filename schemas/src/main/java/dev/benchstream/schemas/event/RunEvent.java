package dev.benchstream.schemas.event;

import dev.benchstream.schemas.run.Description;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Summary;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The records of the {@code requests} topic. Any of them may arrive more than once. */
public sealed interface RunEvent extends Normalized {
  String runId();

  /**
   * Opens a run. A later one replaces the description, and shows that the run is still alive.
   *
   * @param startRecord it comes from a publisher's start record, not from the headers of some lines
   */
  record Started(String runId, Description description, boolean startRecord) implements RunEvent {}

  /**
   * Some of a run's requests, in any order.
   *
   * @param unreadable a hash for each line that was rejected, so that the run's count still adds up
   */
  record Requests(String runId, List<Request> requests, List<Long> unreadable)
      implements RunEvent {}

  /**
   * Ends a run, once all its records are there.
   *
   * @param records how many distinct requests and unreadable lines were sent; null if not counted
   * @param findings what only the reader of the files can know, such as a cut last line
   */
  record Finished(
      String runId,
      Description description,
      @Nullable Summary summary,
      @Nullable Long records,
      List<Finding> findings)
      implements RunEvent {}
}
