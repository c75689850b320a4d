package dev.benchstream.ingest.file;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A folder on disk or in an archive. There is one object for each. */
public final class Folder {
  private final @Nullable Folder parent;
  private final String name;
  private final @Nullable Path directory;
  private final Map<String, Folder> children = new HashMap<>();
  private final Map<String, SourceFile> entries = new HashMap<>();

  private Folder(@Nullable Folder parent, String name, @Nullable Path directory) {
    this.parent = parent;
    this.name = name;
    this.directory = directory;
  }

  /** Holds nothing of the disk. */
  static Folder detached() {
    return new Folder(null, "", null);
  }

  /** The folder for a directory, below this detached one. */
  Folder onDisk(Path path) {
    Path absolute = path.toAbsolutePath().normalize();
    Path above = absolute.getParent();
    Folder holder = above == null ? this : onDisk(above);
    String last = String.valueOf(above == null ? absolute : absolute.getFileName());
    // By URI, since names that the locale cannot decode all look alike as text.
    return holder.children.computeIfAbsent(
        absolute.toUri().toString(), unused -> new Folder(holder, last, absolute));
  }

  Folder inArchive(String child) {
    return children.computeIfAbsent(child, unused -> new Folder(this, child, null));
  }

  void addEntry(SourceFile entry) {
    entries.put(entry.name(), entry);
  }

  /** One of its files, whether or not the search was asked to look at it. */
  public Optional<SourceFile> file(String fileName) {
    if (directory == null) {
      return Optional.ofNullable(entries.get(fileName));
    }
    Path path = directory.resolve(fileName);
    return Optional.of(path)
        .filter(Files::isRegularFile)
        .map(
            found ->
                new SourceFile(
                    this,
                    fileName,
                    found.toString(),
                    fileName,
                    Instant.EPOCH,
                    0,
                    () ->
                        Streams.decompressed(
                            Files.newInputStream(found),
                            new UnpackLimit(found.toFile().length()))));
  }

  /** As {@link #file}, for each whose name passes; none if the folder may not be listed. */
  public List<SourceFile> files(Predicate<String> names) {
    String[] listed =
        directory == null ? entries.keySet().toArray(String[]::new) : directory.toFile().list();
    return Stream.ofNullable(listed)
        .flatMap(Stream::of)
        .filter(names)
        .sorted()
        .flatMap(each -> file(each).stream())
        .toList();
  }

  public boolean isOnDisk() {
    return directory != null;
  }

  public String name() {
    return name;
  }

  /** This folder, then those above it. */
  public List<Folder> upwards() {
    List<Folder> folders = new ArrayList<>();
    for (Folder folder = this; folder != null; folder = folder.parent) {
      folders.add(folder);
    }
    return folders;
  }

  public String path() {
    return parent == null ? name : parent.path() + "/" + name;
  }
}
