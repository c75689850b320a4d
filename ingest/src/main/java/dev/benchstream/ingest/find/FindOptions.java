package dev.benchstream.ingest.find;

import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.raw.RunContext;
import dev.benchstream.ingest.raw.RunEncoder;
import dev.benchstream.schemas.run.Labels;
import org.jspecify.annotations.Nullable;

/**
 * What the user says about the runs to be found.
 *
 * @param given labels, field overrides, time and time zone, usually from flags; for reading only
 * @param backfill the runs are history, and nobody is to be notified about them
 */
public record FindOptions(
    String cluster, Settings given, @Nullable PathLabels pathLabels, boolean backfill) {
  public FindOptions {
    Labels.checkedCluster(cluster);
  }

  public static FindOptions forCluster(String cluster) {
    return new FindOptions(cluster, new Settings(), null, false);
  }

  /**
   * The context of one run, as {@link RunEncoder} needs it.
   *
   * @param directory the path or name of the run's folder, with "/" between names; "" if there is
   *     none
   * @param local what else is known about this run
   */
  public RunContext context(String directory, Settings local) {
    return new RunContext(
        cluster, new Settings().offerAll(given).offerAll(local), directory, backfill);
  }
}
