package dev.benchstream.ingest.find;

import static java.util.Objects.requireNonNull;

import dev.benchstream.ingest.file.Folder;
import dev.benchstream.ingest.file.Head;
import dev.benchstream.ingest.file.SkippedFiles;
import dev.benchstream.ingest.file.SourceFile;
import dev.benchstream.ingest.file.Spool;
import dev.benchstream.ingest.find.part.PartMatching;
import dev.benchstream.ingest.find.part.RunParts;
import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.identity.Timestamp;
import dev.benchstream.ingest.raw.RunContext;
import dev.benchstream.ingest.raw.RunEncoder;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Makes runs and failed attempts of what a search has seen, each with all that is known of it. */
final class RunAssembly {
  private final AttemptTraces traces = new AttemptTraces();
  private final Map<String, SourceFile> givenFiles = new LinkedHashMap<>();
  private final Set<Folder> withJobs = new LinkedHashSet<>();
  private final List<String> withoutCluster = new ArrayList<>();
  private final FindOptions options;
  private final Spool spool;
  private final SkippedFiles ledger;
  private final FolderRules folderRules;
  private final RunOrigins origins;
  private final SideFiles sideFiles;

  RunAssembly(FindOptions options, Spool spool, SkippedFiles ledger) {
    this.options = options;
    this.spool = spool;
    this.ledger = ledger;
    folderRules = new FolderRules(ledger);
    origins = new RunOrigins(options, folderRules);
    sideFiles = new SideFiles(ledger);
  }

  /** {@code given} is whether the user named this very file. */
  void notice(SourceFile file, Head head, boolean given) {
    if (given && (!head.isJson() || head.isDashboardData())) {
      givenFiles.put(file.shown(), file);
    }
    if (Head.isJobRecord(file.name())) {
      withJobs.add(file.folder());
    }
    traces.notice(file, head);
  }

  FoundRuns finds(List<RunParts> parts) {
    parts.stream().filter(RunParts::isUndatedCrash).forEach(this::tellFromOtherNights);
    List<RunParts> found = PartMatching.runs(parts);
    WorkloadGuess guess = new WorkloadGuess(found);
    List<FoundRun> runs = new ArrayList<>();
    for (RunParts run : found) {
      unlessRejected(run.home, () -> described(run, guess).ifPresent(runs::add));
    }
    runs.sort(Comparator.comparing(FoundRun::time).thenComparing(FoundRun::id));

    Map<String, FailedAttempt> attempts = new LinkedHashMap<>();
    for (AttemptTraces.Leftovers left : traces.withoutResults(parts)) {
      unlessRejected(
          left.file(),
          () ->
              described(left, guess)
                  .ifPresent(attempt -> attempts.putIfAbsent(attempt.identity(), attempt)));
    }
    List<FailedAttempt> failures =
        new ArrayList<>(attempts.values().stream().filter(FailedAttempt::isIdentified).toList());
    Set<String> marks =
        parts.stream().flatMap(part -> part.marks().stream()).collect(Collectors.toSet());
    for (Folder folder : withJobs) {
      List<FolderRules.Claim> jobs = folderRules.jobsOf(folder);
      for (FolderRules.Claim job : jobs) {
        noteLostRuns(job, marks);
        unlessRejected(
            job.file(),
            () -> {
              List<FailedAttempt> recorded = failuresOf(job);
              failures.addAll(recorded);
              // An earlier job's failure says nothing of the results that are in the folder now.
              if (job.equals(jobs.get(0))) {
                recorded.forEach(attempt -> attempts.put(attempt.identity(), attempt));
              }
            });
      }
    }
    List<FoundRuns.Named> others = others();
    rejectThoseWithoutCluster();
    return new FoundRuns(
        List.copyOf(runs),
        List.copyOf(attempts.values()),
        List.copyOf(failures),
        others,
        ledger,
        spool);
  }

  private interface Step {
    void run() throws IOException;
  }

  private void unlessRejected(SourceFile file, Step step) {
    try {
      step.run();
    } catch (FindOptions.NoCluster e) {
      withoutCluster.add(file.shown());
    } catch (IOException | UserError e) {
      ledger.reject(file.shown(), e);
    }
  }

  /** One forgotten flag is one fault, however many runs there are. */
  private void rejectThoseWithoutCluster() {
    if (!withoutCluster.isEmpty()) {
      int more = withoutCluster.size() - 1;
      ledger.reject(
          withoutCluster.get(0),
          null,
          new FindOptions.NoCluster().getMessage()
              + (more == 0 ? "" : " (the same for " + Text.count(more, "other result") + ")"));
    }
  }

  /** Before copies are matched, as the logs of two nights may be the same to the byte. */
  private void tellFromOtherNights(RunParts crash) {
    try {
      crash.crashedOn(origins.of(crash).occasion(), spool);
    } catch (IOException | UserError e) {
      // It is rejected when it is described.
    }
  }

  private List<FoundRuns.Named> others() {
    List<FoundRuns.Named> others = new ArrayList<>();
    for (Map.Entry<String, String> skipped : ledger.skipped()) {
      SourceFile file = givenFiles.get(skipped.getKey());
      if (file != null
          && List.of(SkippedFiles.UNRELATED, SkippedFiles.HISTORY).contains(skipped.getValue())) {
        unlessRejected(
            file,
            () -> others.add(new FoundRuns.Named(file, folderRules.fill(options, file.folder()))));
      }
    }
    return List.copyOf(others);
  }

  private Optional<FoundRun> described(RunParts run, WorkloadGuess guess) throws IOException {
    if (run.records == null && run.summary == null) {
      throw new UserError("it describes a run that left neither requests nor a summary");
    }
    RunOrigins.Origin origin = origins.of(run);
    if (origin.is(JobRecord.Outcome.DISMISSED)) {
      ledger.skip(run.home.shown(), "a benchmark that was stopped");
      return Optional.empty();
    }
    if (origins.isOfEarlierJob(run)) {
      return Optional.empty();
    }
    run.addPrintedSettings(spool);
    List<Finding> findings = new ArrayList<>(origin.warnings());
    if (run.lacksItsSummary() && (origin.wasKilled() || origin.is(JobRecord.Outcome.UNFINISHED))) {
      findings.add(RunEncoder.NO_SUMMARY);
    }
    Settings local = surroundings(run, origin);
    guess.offerTo(local, run);
    ServerMetricsFile.addTo(run, spool).ifPresent(findings::add);
    RunContext context = origin.said().context(run.home.folder().path(), local);
    return Optional.of(
        new FoundRun(
            run,
            run.records != null && run.records.first().isPlainEvent()
                ? context.ofPlainEvents()
                : context,
            findings));
  }

  /** Empty if a job's record says what became of it. */
  private Optional<FailedAttempt> described(AttemptTraces.Leftovers left, WorkloadGuess guess) {
    RunOrigins.Origin origin = origins.of(left.folder(), left.file());
    if (origin.entry() != null) {
      return Optional.empty();
    }
    Settings local = surroundings(new RunParts(left.file(), null, null), origin);
    left.config()
        .ifPresentOrElse(
            config -> local.offerAll(config.settings()),
            () -> guess.offerTo(local, left.folder(), null));
    RunContext context = origin.said().context(left.folder().path(), local);
    return Optional.of(
        new FailedAttempt(
            left.shown(),
            left.evidence(),
            left.identity(context.directory(), origin.occasion()),
            context));
  }

  private static String shown(FolderRules.Claim job, JobRecord.Entry entry) {
    return entry.below(job.file().shown().replaceFirst("/[^/]*$", ""));
  }

  /** A tool writes over the results of the last job in its folder, published or not. */
  private void noteLostRuns(FolderRules.Claim job, Set<String> found) {
    job.job().runs().stream()
        .filter(
            entry ->
                entry.outcome() != JobRecord.Outcome.DISMISSED
                    && entry.content() != null
                    && Collections.disjoint(found, entry.content()))
        .forEach(
            entry ->
                ledger.skip(shown(job, entry) + " of " + job.job().began(), SkippedFiles.GONE));
  }

  private List<FailedAttempt> failuresOf(FolderRules.Claim job) {

    return job.job().runs().stream()
        .filter(entry -> entry.outcome() == JobRecord.Outcome.FAILED)
        .map(
            entry ->
                new FailedAttempt(
                    shown(job, entry),
                    requireNonNull(entry.evidence()),
                    requireNonNull(entry.identity()),
                    origins
                        .of(new FolderRules.Claim(job.file(), job.job(), entry))
                        .context("", new Settings())))
        .toList();
  }

  /** What is said of a run, and what the files around it add. */
  private Settings surroundings(RunParts run, RunOrigins.Origin origin) {
    Settings local = new Settings().offerAll(origin.said().given());
    if (run.records != null
        && (run.summary == null || run.summary.settings().get(Field.TIME).isEmpty())) {
      // The file's order tells where a run began even if its clock stepped back.
      local.offer(
          Field.TIME,
          run.records
              .first()
              .sentAt()
              .flatMap(sent -> Timestamp.ofEpochSeconds(sent.toEpochMilli() / 1e3))
              .orElse(null),
          new Source(Source.Kind.RECORDS, "the first request"));
    }
    sideFiles.offerTo(local, run);
    local.offer(
        Field.TIME,
        Timestamp.ofEpochSeconds(run.home.modified().toEpochMilli() / 1e3 - run.secondsOfLaterRuns)
            .orElse(null),
        new Source(
            Source.Kind.FILE_TIME,
            "when the file was last changed"
                + (run.secondsOfLaterRuns > 0 ? ", less the runs that follow in it" : "")));
    return local;
  }
}
