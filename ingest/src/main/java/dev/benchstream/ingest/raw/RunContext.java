package dev.benchstream.ingest.raw;

import dev.benchstream.ingest.identity.DirectoryName;
import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.record.RecordLine;
import dev.benchstream.schemas.run.Labels;
import dev.benchstream.schemas.run.Source;
import java.util.List;

/**
 * What the publisher knows about a run besides the tool's own documents.
 *
 * @param settings labels and fields from flags and folders, and the file's time; for reading only
 * @param directory the end of the run's folder's path, as far as it says something about the run
 */
public record RunContext(String cluster, Settings settings, String directory, boolean backfill) {
  public RunContext {
    Labels.checkedCluster(cluster);
    Labels.checked(settings.labels());
    directory = DirectoryName.telling(List.of(directory.split("/")));
  }

  /** For a run of plain events, which must not pass for one of aiperf's. */
  public RunContext ofPlainEvents() {
    return new RunContext(
        cluster,
        new Settings()
            .offerAll(settings)
            .offer(
                Field.TOOL,
                RecordLine.UNNAMED_TOOL,
                new Source(Source.Kind.TOOL_DEFAULT, "plain events")),
        directory,
        backfill);
  }
}
