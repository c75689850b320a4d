package dev.benchstream.ingest.find;

import dev.benchstream.ingest.file.Folder;
import dev.benchstream.ingest.file.SourceFile;
import dev.benchstream.ingest.find.part.RunParts;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.text.UserError;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Puts together what flags, paths, the job that made it and the folders above it say of a run. */
final class RunOrigins {
  /**
   * What is said of one run.
   *
   * @param claim null unless a job's record has it
   * @param warnings where the flags do not fit it
   */
  record Origin(FindOptions said, FolderRules.@Nullable Claim claim, List<Finding> warnings) {
    JobRecord.@Nullable Entry entry() {
      return claim == null ? null : claim.entry();
    }

    /** Tells a crash from others that left the same files. */
    String occasion() {
      JobRecord.Entry entry = entry();
      return entry != null && entry.identity() != null ? entry.identity() : said.occasion();
    }

    boolean is(JobRecord.Outcome outcome) {
      JobRecord.Entry entry = entry();
      return entry != null && entry.outcome() == outcome;
    }

    boolean wasKilled() {
      return claim != null && claim.entry() == null;
    }
  }

  private final FindOptions options;
  private final FolderRules rules;

  RunOrigins(FindOptions options, FolderRules rules) {
    this.options = options;
    this.rules = rules;
  }

  Origin of(RunParts run) {
    Folder folder = run.home.folder();
    if (options.job() != null) {
      return origin(run.home, null);
    }
    List<FolderRules.Claim> claims = rules.listing(folder, run.marks().get(0));
    // Two jobs' crashes may have the same content, and then only their places tell them apart.
    String place = folder.path() + "/" + run.home.name();
    return origin(
        run.home,
        claims.stream()
            .filter(claim -> claim.place().equals(place))
            .findFirst()
            .or(() -> claims.stream().findFirst())
            .or(() -> rules.killedJob(folder, startOf(run)))
            .orElse(null));
  }

  /** Of a folder with no result, of which {@code trace} is one file. */
  Origin of(Folder folder, SourceFile trace) {
    return origin(
        trace,
        options.job() != null
            ? null
            : rules.listing(folder, folder.path()).stream()
                .findFirst()
                .or(() -> rules.killedJob(folder, trace.modified()))
                .orElse(null));
  }

  /** Of a run that only its job's record has. */
  FindOptions of(FolderRules.Claim claim) {
    return filled(options.with(flags(claim)), claim, claim.file().folder());
  }

  /** A tool that appends to its file has the last job's runs before this job's. */
  boolean isOfEarlierJob(RunParts run) {
    if (options.job() == null || run.secondsOfLaterRuns == 0) {
      return false;
    }
    try {
      return rules.listing(run.home.folder(), run.marks().get(0)).stream()
          .anyMatch(claim -> !claim.job().start().equals(options.job()));
    } catch (UserError e) {
      return false; // That record has been rejected, and this job knows its own labels.
    }
  }

  private Origin origin(SourceFile file, FolderRules.@Nullable Claim claim) {
    Settings given = flags(claim);
    PathLabels pattern = options.pathLabels();
    List<Finding> warnings = new ArrayList<>();
    if (pattern != null
        && !pattern.offerTo(given, file.relative())
        && !pattern.offerTo(given, file.shown())) {
      warnings.add(
          new Finding(
              "path_unmatched",
              "The run's path does not match --path-labels, so it gave no labels. The pattern starts below the path that is searched."));
    }
    FindOptions said = filled(options.with(given), claim, file.folder());
    String ruled = filled(options.inCluster(null), claim, file.folder()).namedCluster();
    if (ruled != null
        && !ruled.equals(said.namedCluster())
        && !FindOptions.LOCAL.equals(said.namedCluster())) {
      warnings.add(
          new Finding(
              "other_cluster",
              "Its folder says that it ran on cluster "
                  + ruled
                  + ", but it is filed under "
                  + said.namedCluster()
                  + ", which was given."));
    }
    return new Origin(said, claim, warnings);
  }

  /**
   * The job that publishes another job's runs did not make them, so its own labels are not theirs.
   */
  private Settings flags(FolderRules.@Nullable Claim claim) {
    return options
        .given()
        .filtered((name, said) -> claim == null || said.source().kind() != Source.Kind.COMMAND);
  }

  private FindOptions filled(FindOptions flags, FolderRules.@Nullable Claim claim, Folder folder) {
    return rules.fill(claim == null ? flags : claim.fill(flags), folder);
  }

  private Instant startOf(RunParts run) {
    return Optional.ofNullable(run.records)
        .flatMap(records -> records.first().sentAt())
        .or(
            () ->
                Optional.ofNullable(run.summary)
                    .flatMap(
                        summary ->
                            new Settings()
                                .offerAll(options.given())
                                .offerAll(summary.settings())
                                .time()))
        .orElse(run.home.modified());
  }
}
