package dev.benchstream.schemas.problem;

import dev.benchstream.schemas.verdict.Series;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The runs of one commit on one cluster that would settle some doubts. */
public record Reruns(String id, String cluster, @Nullable String commit, List<Rerun> reruns)
    implements ProblemEvent.Subject {

  /**
   * A series whose latest run is suspect.
   *
   * @param fields the series' {@link Series#fields}, which say what to run
   * @param avoidNode where the suspect run was made; a rerun there proves less
   */
  public record Rerun(
      String series,
      String seriesName,
      String cluster,
      @Nullable String commit,
      Map<String, String> fields,
      String run,
      Instant time,
      @Nullable String avoidNode,
      String reason) {}
}
