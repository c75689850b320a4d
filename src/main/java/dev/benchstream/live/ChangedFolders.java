package dev.benchstream.live;

import dev.benchstream.ingest.find.FoundRuns;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Keeps track of which folders are worth searching again. */
final class ChangedFolders {
  /** aiperf may write its last lines just after its summary. */
  private static final Duration SETTLING = Duration.ofSeconds(2);

  /**
   * A file that is no result after this many changes is a log or telemetry, which may never stop
   * growing.
   */
  private static final int CHANCES = 3;

  private static final Pattern SIDE_FILE =
      Pattern.compile(
          ".*(raw|telemetry|server_metrics|network_latency|accuracy)(_export)?\\.jsonl");

  private final Map<Path, Instant> unsettled = new HashMap<>();
  private final Map<Path, Integer> timesSkipped = new HashMap<>();
  private final Set<Path> unsearched = new HashSet<>();
  private Map<Path, FileStamp> files = Map.of();
  private Instant latest;

  ChangedFolders(Instant now) {
    latest = now;
  }

  /** {@code tailed} files are read without a search. */
  void observe(Map<Path, FileStamp> current, Set<Path> tailed, Instant now) {
    current.forEach(
        (file, stamp) -> {
          if (!stamp.equals(files.get(file)) && timesSkipped.getOrDefault(file, 0) < CHANCES) {
            latest = now;
            unsettled.put(Artifacts.folderOf(file), now);
            if (!tailed.contains(file)) {
              unsearched.add(file);
            }
          }
        });
    files = current;
  }

  /** The folders to search now. */
  Map<Path, Phase> due(Instant now) {
    Map<Path, Phase> due = new TreeMap<>();
    unsearched.forEach(file -> due.put(Artifacts.folderOf(file), Phase.CHANGING));
    unsettled.forEach(
        (folder, changed) -> {
          if (!now.isBefore(changed.plus(SETTLING))) {
            due.put(folder, Phase.SETTLED);
          }
        });
    return due;
  }

  void searched(Path folder, Phase phase, List<FoundRuns.Skipped> skipped) {
    skipped.stream()
        .map(FoundRuns.Skipped::file)
        .collect(Collectors.toSet())
        .forEach(
            name ->
                unsearched.stream()
                    .filter(file -> file.toString().equals(name))
                    .forEach(file -> timesSkipped.merge(file, 1, Integer::sum)));
    unsearched.removeIf(file -> Artifacts.folderOf(file).equals(folder));
    if (phase == Phase.SETTLED) {
      unsettled.remove(folder);
    }
  }

  /** Has a file's folder searched again, as if the file were new. */
  void recall(Path file, Instant now) {
    unsearched.add(file);
    unsettled.putIfAbsent(Artifacts.folderOf(file), now);
  }

  /**
   * Whether a run has ended or begun, and not been dealt with. aiperf creates its JSONL empty when
   * it starts.
   */
  boolean expectsMore() {
    return !unsettled.isEmpty()
        || files.entrySet().stream()
            .anyMatch(
                file -> file.getValue().size() == 0 && isRequestFile(file.getKey().toString()));
  }

  private static boolean isRequestFile(String name) {
    return name.endsWith(".jsonl") && !SIDE_FILE.matcher(name).matches();
  }

  Duration quietFor(Instant now) {
    return Duration.between(latest, now);
  }
}
