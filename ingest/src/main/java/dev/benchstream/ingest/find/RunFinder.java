package dev.benchstream.ingest.find;

import dev.benchstream.ingest.file.Folder;
import dev.benchstream.ingest.file.Head;
import dev.benchstream.ingest.file.SkippedFiles;
import dev.benchstream.ingest.file.SourceFile;
import dev.benchstream.ingest.file.Spool;
import dev.benchstream.ingest.file.Walker;
import dev.benchstream.ingest.find.part.Classifier;
import dev.benchstream.ingest.find.part.PartMatching;
import dev.benchstream.ingest.find.part.RunParts;
import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.identity.Timestamp;
import dev.benchstream.ingest.raw.RunContext;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Finds every run below some paths, once, whatever its files are called. */
public final class RunFinder {
  private final Spool spool = new Spool();
  private final SkippedFiles ledger = new SkippedFiles();
  private final Classifier classifier = new Classifier(spool, ledger);
  private final AttemptTraces traces = new AttemptTraces();
  private final Walker walker = new Walker(spool, ledger, this::visit);
  private final FolderRules folderRules = new FolderRules(ledger);
  private final SideFiles sideFiles = new SideFiles(ledger);
  private final Set<String> given = new HashSet<>();
  private final Map<String, SourceFile> givenFiles = new LinkedHashMap<>();
  private final FindOptions options;

  private RunFinder(FindOptions options) {
    this.options = options;
  }

  public static FoundRuns find(List<Path> paths, FindOptions options) {
    RunFinder finder = new RunFinder(options);
    paths.forEach(finder.classifier::name);
    paths.forEach(path -> finder.given.add(path.toString()));
    paths.forEach(finder.walker::walk);
    return finder.finds();
  }

  /**
   * Searches one file, such as an upload, which messages call {@code name}. The folders around it
   * play no part.
   */
  public static FoundRuns findIn(Path file, String name, FindOptions options) {
    RunFinder finder = new RunFinder(options);
    finder.walker.walkAlone(file, name);
    return finder.finds();
  }

  /** As {@link #findIn}, but empty if what it finds would take more than this much heap. */
  public static Optional<FoundRuns> findWithin(
      long mostBytes, Path file, String name, FindOptions options) throws IOException {
    RunFinder finder = new RunFinder(options);
    finder.ledger.limitTo(mostBytes);
    finder.given.add(name);
    try {
      finder.walker.walkAlone(file, name);
      return Optional.of(finder.finds());
    } catch (SkippedFiles.TooMuch e) {
      finder.spool.close();
      return Optional.empty();
    }
  }

  /** Searches only these files below {@code root}, each as a search of the root would. */
  public static FoundRuns findAmong(Path root, Collection<Path> files, FindOptions options) {
    RunFinder finder = new RunFinder(options);
    files.forEach(file -> finder.walker.walkBelow(root, file));
    return finder.finds();
  }

  private void visit(SourceFile file, Head head) {
    if (given.contains(file.shown()) && !head.isJson()) {
      givenFiles.put(file.shown(), file);
    }
    traces.notice(file, head);
    classifier.accept(file, head);
  }

  private FoundRuns finds() {
    List<FoundRun> runs = new ArrayList<>();
    List<RunParts> parts = classifier.parts();
    List<RunParts> found = PartMatching.runs(parts);
    WorkloadGuess guess = new WorkloadGuess(found);
    for (RunParts run : found) {
      try {
        if (run.records == null && run.summary == null) {
          throw new UserError("it describes a run that left neither requests nor a summary");
        }
        run.addPrintedSettings(spool);
        runs.add(described(run, guess));
      } catch (IOException | UserError e) {
        ledger.reject(run.home.shown(), e);
      }
    }
    runs.sort(Comparator.comparing(FoundRun::time).thenComparing(FoundRun::id));
    return new FoundRuns(
        List.copyOf(runs),
        traces.attempts(parts, left -> described(left, guess)),
        others(),
        ledger,
        spool);
  }

  private List<FoundRuns.Named> others() {
    List<FoundRuns.Named> others = new ArrayList<>();
    for (Map.Entry<String, String> skipped : ledger.skipped()) {
      SourceFile file = givenFiles.get(skipped.getKey());
      if (file != null
          && List.of(SkippedFiles.UNRELATED, SkippedFiles.HISTORY).contains(skipped.getValue())) {
        try {
          Settings local = new Settings();
          folderRules.offerTo(local, file.folder());
          others.add(new FoundRuns.Named(file, options.context("", local)));
        } catch (UserError e) {
          ledger.reject(file.shown(), e);
        }
      }
    }
    return List.copyOf(others);
  }

  private FoundRun described(RunParts run, WorkloadGuess guess) {
    List<Finding> findings = new ArrayList<>();
    Settings local = surroundings(run, findings);
    guess.offerTo(local, run);
    ServerMetricsFile.addTo(run, spool).ifPresent(findings::add);
    RunContext context = options.context(run.home.folder().path(), local);
    return new FoundRun(
        run,
        run.records != null && run.records.first().isPlainEvent()
            ? context.ofPlainEvents()
            : context,
        findings);
  }

  private RunContext described(List<AttemptTraces.Trace> left, WorkloadGuess guess) {
    Folder folder = left.get(0).folder();
    Settings local = surroundings(new RunParts(left.get(0).file(), null, null), new ArrayList<>());
    left.stream()
        .map(AttemptTraces.Trace::config)
        .filter(Objects::nonNull)
        .findFirst()
        .ifPresentOrElse(
            config -> local.offerAll(config.settings()), () -> guess.offerTo(local, folder, null));
    return options.context(folder.path(), local);
  }

  /** What flags, the path and the files around a run say about it. */
  private Settings surroundings(RunParts run, List<Finding> findings) {
    Settings local = new Settings().offerAll(options.given());
    PathLabels pathLabels = options.pathLabels();
    if (pathLabels != null
        && !pathLabels.offerTo(local, run.home.relative())
        && !pathLabels.offerTo(local, run.home.shown())) {
      findings.add(
          new Finding(
              "path_unmatched",
              "The run's path does not match --path-labels, so it gave no labels. The pattern starts below the path that is searched."));
    }
    folderRules.offerTo(local, run.home.folder());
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
