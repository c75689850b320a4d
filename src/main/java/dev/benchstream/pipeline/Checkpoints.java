package dev.benchstream.pipeline;

import dev.benchstream.analyze.internal.sweep.Checkpoint;
import dev.benchstream.analyze.internal.sweep.Fleet;
import dev.benchstream.analyze.internal.sweep.Inquiry;
import dev.benchstream.analyze.internal.sweep.Rejudged;
import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.text.Faults;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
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

  /** By sweep, in the order of their time. */
  private final Map<String, List<Inquiry>> inquiries = new HashMap<>();

  private record Saved(Run after, List<Object> constants) {}

  /** Empties the folder, which is this process's own. */
  Checkpoints(Path folder) {
    this.folder = folder;
    empty();
  }

  @Nullable Checkpoint of(String sweep) {
    Saved found = saved.get(sweep);
    try {
      return found == null
          ? null
          : new Checkpoint(found.after, Files.readAllBytes(folder.resolve(sweep)), found.constants);
    } catch (IOException e) {
      LOG.warn(
          "sweep {} is judged from its start, as its checkpoint is lost: {}",
          sweep,
          Faults.describe(e));
      return null;
    }
  }

  /** Takes a pass over a sweep, once all that it found is published. */
  void keep(String sweep, Rejudged pass) {
    inquiries.put(
        sweep, pass.inquiries().stream().sorted(Comparator.comparing(Inquiry::time)).toList());
    Checkpoint checkpoint = pass.checkpoint();
    if (checkpoint != null) {
      try {
        Files.write(Files.createDirectories(folder).resolve(sweep), checkpoint.state());
        saved.put(sweep, new Saved(checkpoint.after(), checkpoint.constants()));
      } catch (IOException e) {
        saved.remove(sweep);
        LOG.warn("the checkpoint of sweep {} cannot be saved: {}", sweep, Faults.describe(e));
      }
    }
  }

  /**
   * Drops the checkpoints that some changes reach back into.
   *
   * @param changed by sweep, the time of the earliest run that is affected
   * @return the other sweeps whose doubts these changes may settle or bring back
   */
  Set<String> invalidate(Map<String, Instant> changed, Fleet fleet) {
    changed.forEach(this::dropFrom);
    Instant earliest = changed.values().stream().min(Comparator.naturalOrder()).orElse(Instant.MAX);
    Set<String> dependent = new HashSet<>();
    inquiries.forEach(
        (sweep, own) -> {
          for (int i = own.size() - 1; i >= 0 && !own.get(i).until().isBefore(earliest); i--) {
            if (isAffected(sweep, own.get(i), changed, fleet)) {
              dropFrom(sweep, own.get(i).time());
              dependent.add(sweep);
            }
          }
        });
    return dependent;
  }

  private static boolean isAffected(
      String sweep, Inquiry inquiry, Map<String, Instant> changed, Fleet fleet) {
    Predicate<String> hasChanged =
        other ->
            !other.equals(sweep)
                && !changed.getOrDefault(other, Instant.MAX).isAfter(inquiry.until());
    return changed.keySet().stream().anyMatch(hasChanged)
        && (inquiry.asked().stream().anyMatch(hasChanged)
            || fleet.reportsOf(inquiry.commit(), inquiry.from(), inquiry.until()).stream()
                .anyMatch(report -> hasChanged.test(report.sweep())));
  }

  private void dropFrom(String sweep, Instant time) {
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
