package dev.benchstream.ingest.find;

import dev.benchstream.ingest.identity.DirectoryName;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.raw.Envelope;
import dev.benchstream.ingest.raw.RunContext;
import dev.benchstream.ingest.raw.RunEncoder;
import dev.benchstream.schemas.event.RawRecord;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.run.Workload;
import java.time.Clock;
import java.util.List;
import java.util.Map;

/**
 * A benchmark that was started, and left neither a request nor a summary.
 *
 * @param folder as messages name it
 * @param evidence what shows the attempt, as a clause: "its folder holds only inputs.json"
 * @param identity tells it from other attempts; its run's id is made from it
 */
public record FailedAttempt(String folder, String evidence, String identity, RunContext context) {

  /** As far as flags, the folder's name, its files and its neighbours reveal it. */
  public Workload workload() {
    return settings().workload();
  }

  public Settings settings() {
    Settings settings = new Settings().offerAll(context.settings());
    DirectoryName.offerTo(settings, context.directory());
    return settings;
  }

  /** Whether enough is known to place it in a series. */
  public boolean isIdentified() {
    Workload workload = workload();
    return workload.model() != null && workload.load() != null && workload.dataset() != null;
  }

  /** The same attempt, with more said about it. */
  public FailedAttempt knowing(Settings more) {
    return new FailedAttempt(folder, evidence, identity, Guesses.refine(context, more));
  }

  public FailedAttempt shownBy(String other) {
    return new FailedAttempt(folder, other, identity, context);
  }

  /** The finish record of a run in which nothing succeeded, and whose requests are unknown. */
  public RawRecord toRecord(Clock clock) {
    String key = Ids.of("attempt", identity);
    Finding finding =
        new Finding(
            Finding.ALL_FAILED,
            "The benchmark left no result: "
                + evidence
                + ". Check the job's log, and that the server was up.");
    return new RawRecord(
        RunEncoder.runIdOfRequest(context.cluster(), key),
        Map.of(RunEncoder.IDENTITY, key),
        new Envelope(Envelope.Kind.FINISH, context, null, null, 0L, List.of(finding)).toJson(),
        clock.instant());
  }
}
