package dev.benchstream.live;

import dev.benchstream.ingest.find.FindOptions;
import dev.benchstream.ingest.find.FoundRuns;
import dev.benchstream.ingest.find.RunFinder;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.publish.Destination;
import dev.benchstream.publish.Publication;
import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.text.UserError;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Publishes the runs in a folder while a benchmark writes them, one step at a time, on one thread.
 * A step throws {@link UserError} if the destination fails; the next makes up for it.
 */
public final class Follower implements AutoCloseable {
  private final Artifacts artifacts;
  private final FindOptions options;
  private final LazyDestination link;
  private final Clock clock;
  private final FollowedRuns runs;
  private final ChangedFolders changes;

  /** Null if only its folders can show how the benchmark ended. */
  private volatile @Nullable Ending ending;

  private volatile boolean sawRun;
  private Runnable onFiles = () -> {};

  /** {@code early} describes runs until their summary does. */
  public Follower(
      Artifacts artifacts,
      FindOptions options,
      Settings early,
      Supplier<Destination> connect,
      Clock clock) {
    this.artifacts = artifacts;
    this.options = options;
    this.clock = clock;

    link = new LazyDestination(connect);
    runs = new FollowedRuns(early, clock);
    changes = new ChangedFolders(clock.instant());
  }

  /** Has this done at each step that finds files, before anything is sent. Call it first. */
  public void whenThereAreFiles(Runnable action) {
    onFiles = action;
  }

  /** Whether any run has been found so far. */
  public boolean sawRun() {
    return sawRun;
  }

  public void benchmarkEnded(Ending how) {
    ending = how;
    if (how.how() != Ending.How.SUCCEEDED) {
      runs.benchmarkWasCutShort();
    }
  }

  /** Sends what is new, and finishes each run whose summary has come. */
  void poll() {
    Instant now = clock.instant();
    Map<Path, FileStamp> files = artifacts.scan();
    if (!files.isEmpty()) {
      onFiles.run();
    }
    changes.observe(files, runs.tailed(), now);
    try {
      runs.advance(link).forEach(file -> changes.recall(file, now));
      Map<Path, Phase> due = changes.due(now);
      for (Map.Entry<Path, Phase> folder : due.entrySet()) {
        Map<Path, FileStamp> own = new TreeMap<>(files);
        own.keySet().removeIf(file -> !Artifacts.folderOf(file).equals(folder.getKey()));
        changes.searched(
            folder.getKey(), folder.getValue(), search(own, folder.getValue()).skipped());
      }
      link.flush();
    } catch (UserError e) {
      throw startOver(e);
    }
  }

  /**
   * The last step.
   *
   * @param over the benchmark has ended, so a run without a summary will not get one; else such a
   *     run is left open
   */
  Publication conclude(boolean over) {
    try {
      runs.advance(link);
      Publication result = search(artifacts.scan(), over ? Phase.OVER : Phase.SETTLED);
      link.flush();
      return result;
    } catch (UserError e) {
      throw startOver(e);
    }
  }

  private Publication search(Map<Path, FileStamp> files, Phase phase) {
    try (FoundRuns finds = RunFinder.findAmong(artifacts.root(), files.keySet(), options)) {
      Ending end = ending;
      if (finds.runs().stream().anyMatch(run -> !run.isCrash())) {
        sawRun = true;
      }
      // A benchmark that was stopped, or is left running, has not failed.
      finds.runs().stream()
          .filter(run -> !run.isCrash() || end == null || end.how() != Ending.How.STOPPED)
          .forEach(run -> runs.consider(run, files, phase, link));
      if (phase == Phase.OVER) {
        (end == null ? finds.failures() : end.failures())
            .forEach(attempt -> runs.fail(attempt, link));
      }
      // Until the end, a file that cannot be read may be one that is being written.
      List<Rejection> unreadable = phase == Phase.OVER ? finds.rejections() : List.of();
      return new Publication(
          runs.sent(),
          finds.skipped(),
          Stream.concat(unreadable.stream(), runs.rejected().stream()).toList());
    }
  }

  private UserError startOver(UserError failure) {
    runs.tailed().forEach(file -> changes.recall(file, clock.instant()));
    runs.forgetOpen();
    link.close();
    return failure;
  }

  /**
   * Whether no more is to be expected: {@code linger} after every run has finished, or after {@code
   * idle} without a change.
   */
  boolean isOver(Duration linger, Duration idle) {
    Duration quiet = changes.quietFor(clock.instant());
    boolean finished = !runs.sent().isEmpty() && runs.tailed().isEmpty() && !changes.expectsMore();
    return quiet.compareTo(idle) >= 0 || (finished && quiet.compareTo(linger) >= 0);
  }

  @Override
  public void close() {
    link.close();
  }
}
