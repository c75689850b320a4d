package dev.benchstream.ingest.find;

import dev.benchstream.ingest.file.Head;
import dev.benchstream.ingest.file.SkippedFiles;
import dev.benchstream.ingest.file.SourceFile;
import dev.benchstream.ingest.file.Spool;
import dev.benchstream.ingest.file.Walker;
import dev.benchstream.ingest.find.part.Classifier;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Finds every run below some paths, once, whatever its files are called. */
public final class RunFinder {
  private final Spool spool = new Spool();
  private final SkippedFiles ledger = new SkippedFiles();
  private final Classifier classifier = new Classifier(spool, ledger);

  private final Walker walker = new Walker(spool, ledger, this::visit);
  private final RunAssembly assembly;

  private RunFinder(FindOptions options) {
    assembly = new RunAssembly(options, spool, ledger);
  }

  public static FoundRuns find(List<Path> paths, FindOptions options) {
    RunFinder finder = new RunFinder(options);
    paths.forEach(path -> finder.classifier.name(path.toString()));
    paths.forEach(finder.walker::walk);
    return finder.finds();
  }

  /**
   * Searches one file, such as an upload, which messages call {@code name}. The folders around it
   * play no part. Empty if what it finds would take more than this much heap.
   */
  public static Optional<FoundRuns> findWithin(
      long mostBytes, Path file, String name, FindOptions options) throws IOException {
    RunFinder finder = new RunFinder(options);
    finder.ledger.limitTo(mostBytes);
    finder.classifier.name(name);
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

  /** The options with a folder's rules. Throws {@link UserError} if those cannot be read. */
  public static FindOptions optionsIn(Path folder, FindOptions options) {
    RunFinder finder = new RunFinder(options);
    return new FolderRules(finder.ledger).fill(options, finder.walker.folder(folder));
  }

  private void visit(SourceFile file, Head head) {
    assembly.notice(file, head, classifier.isNamed(file));
    classifier.accept(file, head);
  }

  private FoundRuns finds() {
    return assembly.finds(classifier.parts());
  }
}
