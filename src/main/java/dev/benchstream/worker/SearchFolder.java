package dev.benchstream.worker;

import dev.benchstream.analyze.problem.BisectPlan;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/**
 * The folder of one search. Each execution of the benchmark has a folder {@code NUMBER-COMMIT} in
 * it, which counts once it holds a file {@code exit-CODE}. Besides a problem's plan, nothing else
 * is stored: the search is worked out again from the results.
 */
public final class SearchFolder implements AutoCloseable {
  private static final Pattern ENTRY = Pattern.compile("(\\d{1,9})-([0-9a-f]{40,64})");
  private static final Pattern ID = Pattern.compile("job-[0-9a-f]+");
  private static final String PLAN = "plan.json";
  private static final Pattern EXIT = Pattern.compile("exit-(\\d{1,3})");

  /** One execution's folder. */
  public record Entry(Path folder, String commit) {
    public int number() {
      return Integer.parseInt(String.valueOf(folder.getFileName()).split("-")[0]);
    }

    public Path results() {
      return folder.resolve("results");
    }

    public Path log() {
      return folder.resolve("output.log");
    }

    public Finished finish(int exit) throws IOException {
      Files.createFile(folder.resolve("exit-" + exit));
      return new Finished(this, exit);
    }
  }

  /** An execution that ran to its end. */
  public record Finished(Entry entry, int exit) {}

  private final Path folder;
  private final FileChannel lock;

  public SearchFolder(Path folder) throws IOException {
    this.folder = Files.createDirectories(folder).toRealPath();
    lock =
        FileChannel.open(
            folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    if (lock.tryLock() == null) {
      lock.close();
      throw new UserError("another search is using " + folder);
    }
  }

  /** Where the work tree goes. */
  public Path tree() {
    return folder.resolve("work-tree");
  }

  /** The plan of the search's first start, since a problem's range may narrow while it goes on. */
  public BisectPlan plan(Supplier<BisectPlan> fresh) throws IOException {
    Path file = folder.resolve(PLAN);
    if (!Files.exists(file) || finished().isEmpty()) {
      Files.writeString(file, Json.write(fresh.get()));
    }
    return Json.MAPPER.readValue(file.toFile(), BisectPlan.class);
  }

  /** In order. */
  public List<Finished> finished() throws IOException {
    List<Finished> finished = new ArrayList<>();
    for (Matcher name : names(folder, ENTRY)) {
      Entry entry = new Entry(folder.resolve(name.group()), name.group(2));
      for (Matcher exit : names(entry.folder, EXIT)) {
        finished.add(new Finished(entry, Integer.parseInt(exit.group(1))));
      }
    }
    return finished;
  }

  public Entry begin(String commit) throws IOException {
    int number =
        names(folder, ENTRY).stream()
            .mapToInt(name -> Integer.parseInt(name.group(1)))
            .max()
            .orElse(0);
    Entry entry = new Entry(folder.resolve(Text.format("%04d-%s", number + 1, commit)), commit);
    Files.createDirectories(entry.results());
    return entry;
  }

  /** Has every execution so far no longer count. Their results stay. */
  public void restart() throws IOException {
    for (Finished done : finished()) {
      Files.delete(done.entry.folder.resolve("exit-" + done.exit));
    }
  }

  /** Deletes what git did not know as a work tree, as after the repository was cloned anew. */
  public void deleteTree() throws IOException {
    delete(tree());
  }

  /** Deletes the searches in {@code parent} that have had no run since a time. */
  static void deleteOlder(Path parent, Instant time) throws IOException {
    for (Matcher name : names(Files.createDirectories(parent), ID)) {
      Path search = parent.resolve(name.group());
      if (Files.exists(search.resolve("lock"))
          && Files.getLastModifiedTime(search).toInstant().isBefore(time)) {
        delete(search);
      }
    }
  }

  private static void delete(Path folder) throws IOException {
    if (Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
      PathUtils.deleteDirectory(folder);
    }
  }

  private static List<Matcher> names(Path parent, Pattern pattern) throws IOException {
    try (Stream<Path> children = Files.list(parent)) {
      return children
          .map(child -> String.valueOf(child.getFileName()))
          .sorted()
          .map(pattern::matcher)
          .filter(Matcher::matches)
          .toList();
    }
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
