package dev.benchstream.publish;

import static java.util.Objects.requireNonNull;

import dev.benchstream.schemas.run.Workload;
import java.util.List;
import java.util.Map;

/** What decides where a run that was sent is filed. */
public record Filing(String id, String tool, Workload workload, Map<String, String> labels) {
  public static final int MOST = 1000;

  public Filing {
    requireNonNull(id);
    requireNonNull(tool);
    requireNonNull(workload);
    labels = Map.copyOf(labels);
  }

  /**
   * What a publisher asks the server's opinion of.
   *
   * @param millis how long ago the publisher began, which tells the series that it has started
   */
  public record Question(List<Filing> runs, long millis) {
    public Question {
      runs = List.copyOf(runs);
      millis = Math.max(0, millis);
    }
  }

  static Filing of(SentRun run) {
    return new Filing(run.id(), run.tool(), run.workload(), run.labels());
  }
}
