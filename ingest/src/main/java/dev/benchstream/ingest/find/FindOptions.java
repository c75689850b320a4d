package dev.benchstream.ingest.find;

import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.raw.RunContext;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.run.Labels;
import dev.benchstream.schemas.text.UserError;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the user says about the runs to be found.
 *
 * @param namedCluster null to leave it to the folders' rules
 * @param given labels, field overrides, time and time zone, usually from flags; for reading only
 * @param backfill the runs are history, and nobody is to be notified about them
 * @param job when the job began that is making the runs; null for runs that are only found
 */
public record FindOptions(
    @Nullable String namedCluster,
    Settings given,
    @Nullable PathLabels pathLabels,
    boolean backfill,
    @Nullable Instant job) {

  /** Stands for the cluster in commands that involve none. */
  public static final String LOCAL = "local";

  public FindOptions {
    Optional.ofNullable(namedCluster).ifPresent(Labels::checkedCluster);
  }

  public FindOptions(
      @Nullable String cluster, Settings given, @Nullable PathLabels pathLabels, boolean backfill) {
    this(cluster, given, pathLabels, backfill, null);
  }

  public static FindOptions forCluster(String cluster) {
    return new FindOptions(cluster, new Settings(), null, false);
  }

  /** Throws {@link UserError} if none is named. */
  public String cluster() {
    if (namedCluster == null) {
      throw new NoCluster();
    }
    return namedCluster;
  }

  public FindOptions with(Settings other) {
    return new FindOptions(namedCluster, other, pathLabels, backfill, job);
  }

  FindOptions inCluster(@Nullable String other) {
    return new FindOptions(other, given, pathLabels, backfill, job);
  }

  public FindOptions ofJob(Instant began) {
    return new FindOptions(namedCluster, given, pathLabels, backfill, began);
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
        cluster(), new Settings().offerAll(given).offerAll(local), directory, backfill);
  }

  /**
   * A hash of all that is said about a run. It tells one night's crash from the next's, where the
   * files are the same. A file's time would not do, since a copy has another.
   */
  public String occasion() {
    return Ids.of(
        Stream.concat(
                Stream.of(String.valueOf(job)),
                given.all().entrySet().stream()
                    .filter(
                        said ->
                            !said.getKey().equals(Field.TIMEZONE.word())
                                && !said.getValue().value().isEmpty())
                    .map(said -> said.getKey() + "=" + said.getValue().value()))
            .toArray(String[]::new));
  }

  /** Neither a flag nor a rule says where a run was made. */
  static final class NoCluster extends UserError {
    private static final long serialVersionUID = 1;

    NoCluster() {
      super("no cluster is named; give --cluster NAME, or cluster in a benchstream.yaml");
    }
  }
}
