package dev.benchstream.server;

import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The folder that one server owns while it runs. */
public final class DataFolder implements AutoCloseable {
  // Locks belong to a process, and closing any channel to a file would release them all.
  private static final Set<Path> HELD_HERE = ConcurrentHashMap.newKeySet();

  private final Path root;
  private final FileChannel lock;

  private DataFolder(Path root, FileChannel lock) {
    this.root = root;
    this.lock = lock;
  }

  public static DataFolder lock(Path folder) {
    try {
      Path root = Files.createDirectories(folder.toAbsolutePath()).toRealPath();
      if (HELD_HERE.add(root)) {
        FileChannel lock = tryLock(root);
        if (lock != null) {
          return new DataFolder(root, lock);
        }
      }
    } catch (IOException e) {
      throw new UserError("cannot use " + folder + " as the data folder: " + Faults.describe(e), e);
    }
    throw new UserError(
        "the data folder "
            + folder
            + " is locked by another benchstream; stop that one, or choose another --data");
  }

  private static @Nullable FileChannel tryLock(Path root) throws IOException {
    FileChannel channel = null;
    try {
      FileChannel opened =
          FileChannel.open(
              root.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (opened.tryLock() == null) {
        opened.close();
      } else {
        channel = opened;
      }
      return channel;
    } finally {
      if (channel == null) {
        HELD_HERE.remove(root);
      }
    }
  }

  public Path kafka() {
    return root.resolve("kafka");
  }

  Path uploads() {
    return root.resolve("uploads");
  }

  Path catalog() {
    return root.resolve("catalog.db");
  }

  @Override
  public void close() throws IOException {
    lock.close();
    HELD_HERE.remove(root);
  }
}
