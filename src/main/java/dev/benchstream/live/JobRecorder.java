package dev.benchstream.live;

import dev.benchstream.ingest.find.FailedAttempt;
import dev.benchstream.ingest.find.FindOptions;
import dev.benchstream.ingest.find.FoundRun;
import dev.benchstream.ingest.find.FoundRuns;
import dev.benchstream.ingest.find.JobRecord;
import dev.benchstream.ingest.find.RunFinder;
import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.read.aiperf.BenchmarkArguments;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Decides what became of a wrapped benchmark's runs, and leaves that beside them for later. */
public final class JobRecorder {
  private final Artifacts artifacts;
  private final FindOptions options;
  private final BenchmarkArguments command;
  private final Clock clock;
  private final Consumer<String> warnings;
  private final Path file;
  private JobRecord record;
  private boolean warned;

  public JobRecorder(
      Artifacts artifacts,
      FindOptions options,
      BenchmarkArguments command,
      Clock clock,
      Consumer<String> warnings) {
    this.artifacts = artifacts;
    this.options = options;
    this.command = command;
    this.clock = clock;
    this.warnings = warnings;
    record = JobRecord.begun(options);
    file = artifacts.root().resolve(record.fileName());
  }

  /**
   * Leaves the labels, in case this process is killed. It is for when the benchmark has written a
   * file: before that, it may insist on making the folder itself.
   */
  public synchronized void begin() {
    if (record.exitCode() == null && !Files.exists(file)) {
      write();
    }
  }

  /** {@code sawRun} is whether any run was found meanwhile, even if its files are gone. */
  public synchronized Ending end(int exit, boolean stopped, boolean sawRun) {
    Ending.How how =
        stopped ? Ending.How.STOPPED : exit == 0 ? Ending.How.SUCCEEDED : Ending.How.FAILED;
    Settings early = command.settings();
    try (FoundRuns finds =
        RunFinder.findAmong(artifacts.root(), artifacts.scan().keySet(), options)) {
      List<FailedAttempt> found =
          finds.attempts().stream().map(attempt -> attempt.knowing(early)).toList();
      List<FailedAttempt> failures =
          switch (how) {
            case STOPPED -> List.of();
            case SUCCEEDED -> found.stream().filter(FailedAttempt::isIdentified).toList();
            case FAILED ->
                failures(found, sawRun || !finds.runs().isEmpty(), "it exited with code " + exit);
          };
      List<JobRecord.Entry> entries = new ArrayList<>();
      for (FoundRun run : finds.runs()) {
        entries.add(
            (run.hasExactSummary() ? run : run.knowing(early))
                .entryIn(record, how != Ending.How.SUCCEEDED, stopped));
      }
      failures.forEach(
          failure ->
              entries.add(
                  new JobRecord.Entry(
                      pathOf(failure),
                      JobRecord.Outcome.FAILED,
                      null,
                      failure.identity(),
                      failure.evidence(),
                      record.ruleFor(failure.settings()))));
      found.stream()
          .filter(
              attempt ->
                  failures.stream()
                      .noneMatch(failure -> failure.identity().equals(attempt.identity())))
          .forEach(
              attempt ->
                  entries.add(
                      new JobRecord.Entry(
                          pathOf(attempt), JobRecord.Outcome.DISMISSED, null, null, null, null)));
      record = record.ended(exit, entries);
      if (!entries.isEmpty() || Files.exists(file)) {
        write();
      }
      return new Ending(how, failures);
    }
  }

  private List<FailedAttempt> failures(List<FailedAttempt> found, boolean leftRun, String how) {
    if (leftRun || found.stream().anyMatch(FailedAttempt::isIdentified)) {
      return found.stream()
          .map(attempt -> attempt.shownBy(how + ", and " + attempt.evidence()))
          .toList();
    }
    try {
      FindOptions said = RunFinder.optionsIn(artifacts.root(), options);
      Settings ended =
          new Settings()
              .offer(
                  Field.TIME,
                  clock.instant(),
                  new Source(Source.Kind.COMMAND, "when the benchmark ended"));
      return command.points().stream()
          .map(
              point ->
                  new FailedAttempt(
                      artifacts.root().toString(),
                      how + " before it wrote a request or a summary",
                      Ids.of(said.occasion(), point.workload().fields().toString()),
                      said.context("", new Settings().offerAll(point).offerAll(ended))))
          .toList();
    } catch (UserError e) {
      warnings.accept("the benchmark's failure is " + Faults.describe(e));
      return List.of();
    }
  }

  private String pathOf(FailedAttempt attempt) {
    String path =
        artifacts
            .root()
            .toAbsolutePath()
            .normalize()
            .relativize(Path.of(attempt.folder()).toAbsolutePath().normalize())
            .toString();
    return path.isEmpty() ? "." : path;
  }

  /** Whole or not at all, since the folder may be copied at any time. */
  private void write() {
    Path draft = file.resolveSibling(file.getFileName() + ".part");
    try {
      if (!Files.isDirectory(artifacts.root())) {
        Files.createDirectories(artifacts.root());
      }
      Files.move(Files.writeString(draft, record.toYaml()), file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      if (!warned) {
        warnings.accept(
            "cannot write "
                + file
                + ": "
                + Faults.describe(e)
                + "; a later publish will need this job's cluster and labels");
      }
      warned = true;
    }
  }
}
