package dev.benchstream.live;

import dev.benchstream.ingest.file.Head;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The folder that a benchmark writes to, which need not exist yet. It is polled, since shared file
 * systems send no notifications.
 */
public final class Artifacts {
  private final Path root;
  private final Map<Path, FileStamp> earlier;

  private Artifacts(Path root, Map<Path, FileStamp> earlier) {
    this.root = root;
    this.earlier = earlier;
  }

  public static Artifacts all(Path root) {
    return new Artifacts(root, Map.of());
  }

  /** Leaves out the files that are there now, until they change. */
  public static Artifacts fromNowOn(Path root) {
    return new Artifacts(root, all(root).scan());
  }

  public Path root() {
    return root;
  }

  static Path folderOf(Path file) {
    return Objects.requireNonNullElse(file.getParent(), Path.of("."));
  }

  SortedMap<Path, FileStamp> scan() {
    SortedMap<Path, FileStamp> files = new TreeMap<>();
    visit(root, files);
    files.entrySet().removeIf(file -> file.getValue().equals(earlier.get(file.getKey())));
    return files;
  }

  private void visit(Path path, Map<Path, FileStamp> files) {
    try {
      BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
      if (attributes.isRegularFile()
          && !String.valueOf(path.getFileName()).startsWith(Head.JOB_PREFIX)) {
        files.put(path, FileStamp.of(attributes));
      } else if (attributes.isDirectory() && (path.equals(root) || !isDetour(path))) {
        try (DirectoryStream<Path> children = Files.newDirectoryStream(path)) {
          children.forEach(child -> visit(child, files));
        }
      }
    } catch (IOException | DirectoryIteratorException e) {
      // Not there yet, or being replaced: the next poll looks again.
    }
  }

  // A link such as "latest" leads to files that are followed anyway.
  private static boolean isDetour(Path folder) {
    return Files.isSymbolicLink(folder) || folder.endsWith(".git");
  }
}
