package dev.benchstream.ingest.file;

import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Visits every file below some paths, in order of name, following links and looking into archives.
 */
public final class Walker {
  private final Folder root = Folder.detached();
  private final Set<Path> visited = new HashSet<>();
  private final Spool spool;
  private final SkippedFiles ledger;
  private final BiConsumer<SourceFile, Head> visitor;

  public Walker(Spool spool, SkippedFiles ledger, BiConsumer<SourceFile, Head> visitor) {
    this.spool = spool;
    this.ledger = ledger;
    this.visitor = visitor;
  }

  public void walk(Path path) {
    visit(path, "");
  }

  public void walkBelow(Path top, Path path) {
    visit(path, top.relativize(path).toString().replace(File.separatorChar, '/'));
  }

  public Folder folder(Path directory) {
    return root.onDisk(directory);
  }

  /** A file that is known by another name, and has nothing to do with the folder that it is in. */
  public void walkAlone(Path path, String name) {
    try {
      file(
          new SourceFile(
              root,
              name,
              name,
              name,
              Files.getLastModifiedTime(path).toInstant(),
              Files.size(path),
              () -> Files.newInputStream(path)),
          true);
    } catch (IOException e) {
      ledger.reject(name, e);
    }
  }

  private void visit(Path path, String relative) {
    boolean named = relative.isEmpty();
    String name = String.valueOf(path.getFileName());
    try {
      BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
      if (attributes.isDirectory()) {
        directory(path, relative);
      } else if (attributes.isRegularFile() || named) {
        Folder folder = root.onDisk(requireNonNull(path.toAbsolutePath().getParent()));
        long before = spool.size();
        Content content =
            attributes.isRegularFile() ? () -> Files.newInputStream(path) : piped(path);
        file(
            new SourceFile(
                folder,
                name,
                path.toString(),
                named ? name : relative,
                attributes.lastModifiedTime().toInstant(),
                Math.max(attributes.size(), spool.size() - before),
                content),
            named);
      }
    } catch (IOException | DirectoryIteratorException e) {
      if (named || Files.isDirectory(path) || Head.mayHoldResults(name)) {
        ledger.reject(path.toString(), e);
      } else {
        ledger.skip(path.toString(), SkippedFiles.describe(e));
      }
    }
  }

  // A pipe can be read only once.
  private Content piped(Path path) throws IOException {
    try (InputStream in =
        new UnpackLimit(Integer.MAX_VALUE).counting(new FileInputStream(path.toFile()))) {
      return spool.store(in);
    }
  }

  private void directory(Path path, String relative) throws IOException {
    if (!visited.add(path.toRealPath()) || (path.endsWith(".git") && !relative.isEmpty())) {
      return;
    }
    List<Path> children = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(path)) {
      entries.forEach(children::add);
    }
    // Links last, so that a run is reported and labelled under its own path rather than as
    // "latest".
    children.sort(
        Comparator.<Path, Boolean>comparing(Files::isSymbolicLink)
            .thenComparing(Comparator.naturalOrder()));
    for (Path child : children) {
      visit(child, (relative.isEmpty() ? "" : relative + "/") + child.getFileName());
    }
  }

  private void file(SourceFile stored, boolean named) throws IOException {
    UnpackLimit allowance = new UnpackLimit(stored.size());
    try (BufferedInputStream in = Streams.decompressed(stored.content().open(), allowance)) {
      byte[] head = Streams.peek(in, Head.BYTES);
      if (Archive.isArchive(head, named ? ".zip" : stored.name())) {
        new Archive(spool, ledger, allowance, visitor).read(in, stored, named);
      } else {
        visitor.accept(
            stored.withContent(
                () ->
                    Streams.decompressed(stored.content().open(), new UnpackLimit(stored.size()))),
            new Head(stored.name(), head));
      }
    }
  }
}
