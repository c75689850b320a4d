package dev.benchstream.job;

import dev.benchstream.schemas.job.Job;
import dev.benchstream.schemas.job.Measurement;
import dev.benchstream.schemas.run.Selector;
import dev.benchstream.schemas.verdict.Series;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The bodies that a worker and a server exchange. */
public final class WorkerProtocol {
  private WorkerProtocol() {}

  /** Who is calling; see {@link Worker}. */
  public record Caller(
      String id, String name, String cluster, @Nullable String node, Selector match) {}

  /**
   * One run to make. It holds no command: a worker only ever runs its own.
   *
   * @param run with {@code job}, names it in the worker's later calls
   * @param commit the one to run; for a search, the bad end of the range
   * @param good null unless it is a search
   * @param position for a search, of the commit to run: 0 is {@code good}
   * @param avoidNodes where the doubtful runs were made
   * @param labels those that place a run in the series; one that it must not have is empty
   */
  public record Task(
      String job,
      int run,
      Job.Kind kind,
      String commit,
      @Nullable String good,
      int position,
      Series series,
      List<String> avoidNodes,
      Map<String, String> labels) {}

  /**
   * A worker's call. A claim and a farewell have only {@code worker}, and a heartbeat names its
   * task. So does a result, with {@code failure}, or for a search {@code measurement}, or for a
   * rerun that has been published neither.
   */
  public record Request(
      Caller worker,
      @Nullable String job,
      int run,
      @Nullable String failure,
      @Nullable Measurement measurement) {}
}
