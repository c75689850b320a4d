package dev.benchstream.pipeline;

import dev.benchstream.analyze.judge.Checkpoint;
import dev.benchstream.analyze.judge.Rejudged;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.Faults;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Where the judge may take each sweep up again. The states wait in files, so the heap holds little
 * for each sweep. They are a cache: without one, a sweep is judged from its start.
 */
final class Checkpoints {
  private static final Logger LOG = LoggerFactory.getLogger(Checkpoints.class);

  private final Path folder;
  private final Map<String, Saved> saved = new ConcurrentHashMap<>();

  private record Saved(Run after, List<Object> constants, long checksum) {}

  /** Empties the folder, which is this process's own. */
  Checkpoints(Path folder) {
    this.folder = folder;
    empty();
  }

  @Nullable Checkpoint of(String sweep) {
    Saved found = saved.get(sweep);
    try {
      if (found == null) {
        return null;
      }
      byte[] state = Files.readAllBytes(folder.resolve(sweep));
      if (checksum(state) != found.checksum) {
        throw new IOException("it is damaged");
      }
      return new Checkpoint(found.after, state, found.constants);
    } catch (IOException e) {
      saved.remove(sweep);
      LOG.warn(
          "sweep {} is judged from its start, as its checkpoint is lost: {}",
          sweep,
          Faults.describe(e));
      return null;
    }
  }

  /** Takes a pass over a sweep, once all that it found is published. */
  void keep(String sweep, Rejudged pass) {

    Checkpoint checkpoint = pass.checkpoint();
    if (checkpoint != null) {
      try {
        Files.write(Files.createDirectories(folder).resolve(sweep), checkpoint.state());
        saved.put(
            sweep,
            new Saved(checkpoint.after(), checkpoint.constants(), checksum(checkpoint.state())));
      } catch (IOException e) {
        saved.remove(sweep);
        LOG.warn("the checkpoint of sweep {} cannot be saved: {}", sweep, Faults.describe(e));
      }
    }
  }

  private static long checksum(byte[] state) {
    CRC32 sum = new CRC32();
    sum.update(state);
    return sum.getValue();
  }

  /** Drops the sweep's checkpoint if a change from this time on reaches back into it. */
  void dropFrom(String sweep, Instant time) {
    saved.computeIfPresent(
        sweep, (same, found) -> found.after.time().isBefore(time) ? found : null);
  }

  private void empty() {
    try (Stream<Path> files = Files.exists(folder) ? Files.list(folder) : Stream.empty()) {
      for (Path file : files.toList()) {
        Files.deleteIfExists(file);
      }
    } catch (IOException e) {
      LOG.warn("{} cannot be emptied: {}", folder, Faults.describe(e));
    }
  }
}
