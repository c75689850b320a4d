package dev.benchstream.live;

import static java.util.Objects.requireNonNull;

import dev.benchstream.ingest.find.FailedAttempt;
import dev.benchstream.ingest.find.FoundRun;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.publish.Destination;
import dev.benchstream.publish.SentRun;
import dev.benchstream.schemas.event.RawRecord;
import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.run.Summary;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The runs of a followed folder: those that are being sent, and those that have been. */
final class FollowedRuns {
  /** A summary that is older than the last line by more than this is an earlier run's. */
  private static final Duration LAST_LINES_DELAY = Duration.ofMinutes(1);

  /** An acknowledged run, and the state that its files were in. */
  private record Done(SentRun run, List<Rejection> rejected, Map<String, FileStamp> files) {}

  private final Map<String, LiveRun> open = new LinkedHashMap<>();
  private final Map<String, Done> done = new LinkedHashMap<>();

  private final Settings early;
  private final Clock clock;
  private volatile boolean cutShort;

  FollowedRuns(Settings early, Clock clock) {

    this.early = early;
    this.clock = clock;
  }

  /**
   * Sends the new lines of open runs. Returns the files that have been replaced, whose runs it
   * ends.
   */
  List<Path> advance(Destination destination) {
    List<Path> replaced = new ArrayList<>();
    for (LiveRun live : List.copyOf(open.values())) {
      if (!live.advance(destination)) {
        abandon(live, Map.of(), destination);
        replaced.add(live.file());
      }
    }
    return replaced;
  }

  /** Opens or ends a run that a search has found, unless it is as it was when it was sent. */
  void consider(FoundRun run, Map<Path, FileStamp> stamps, Phase phase, Destination destination) {
    Map<String, FileStamp> files = stampsOf(run, stamps);
    Done before = done.get(run.id());
    if (before != null && before.files.equals(files)) {
      return;
    }
    LiveRun live =
        open.computeIfAbsent(run.id(), id -> LiveRun.of(run.knowing(early), clock).orElse(null));
    if (live != null && !live.advance(destination)) {
      return;
    }
    boolean over = phase == Phase.OVER;
    if (over
        || (phase == Phase.SETTLED
            && run.hasExactSummary()
            && (live == null || !summaryIsOld(live, files)))) {
      end(run, live, files, over, destination);
    }
  }

  // A summary is complete. What was guessed before it must not fill its gaps, or the same files
  // published later would join another series.
  private void end(
      FoundRun found,
      @Nullable LiveRun live,
      Map<String, FileStamp> files,
      boolean over,
      Destination destination) {
    FoundRun run = found.hasExactSummary() ? found : found.knowing(early);
    List<Rejection> rejected = Collections.synchronizedList(new ArrayList<>());
    AtomicReference<RawRecord> finish = new AtomicReference<>();
    SentRun whole = SentRun.send(run, finish::set, clock, rejected::add).orElse(null);
    boolean needsSummary = !found.isPlainEvents() || cutShort;
    if (live != null
        && (whole == null || (whole.summary() == null && needsSummary) || isAnothers(whole))) {
      if (over) {
        abandon(live, files, destination);
      }
    } else if (whole != null && !isAnothers(whole)) {
      if (live != null && live.requests() == whole.records()) {
        destination.send(requireNonNull(finish.get()));
      } else {
        SentRun.send(run, destination, clock, repeated -> {});
      }
      destination.flush();
      open.remove(run.id());
      done.put(run.id(), new Done(whole, rejected, files));
    }
  }

  /** The benchmark failed or was stopped, which nothing in a file of plain events would show. */
  void benchmarkWasCutShort() {
    cutShort = true;
  }

  /** Records a benchmark that left no result, once. */
  void fail(FailedAttempt attempt, Destination destination) {
    if (!done.containsKey(attempt.identity())) {
      List<Rejection> rejected = new ArrayList<>();
      Optional<SentRun> sent = SentRun.send(attempt, destination, clock, rejected::add);
      destination.flush();
      sent.ifPresent(run -> done.put(attempt.identity(), new Done(run, rejected, Map.of())));
    }
  }

  private void abandon(LiveRun live, Map<String, FileStamp> files, Destination destination) {
    Optional<SentRun> sent = live.abandon(destination);
    destination.flush();
    open.values().remove(live);
    sent.ifPresent(run -> done.put(run.id(), new Done(run, live.rejected(), files)));
  }

  /**
   * Whether the run's summary has already ended a run with other requests: it stays until a rerun
   * replaces it.
   */
  private boolean isAnothers(SentRun run) {
    Summary summary = run.summary();
    return summary != null
        && sent().stream()
            .anyMatch(
                other ->
                    !other.id().equals(run.id())
                        && other.records() > 0
                        && other.summary() != null
                        && other.summary().fingerprint().equals(summary.fingerprint()));
  }

  private static boolean summaryIsOld(LiveRun live, Map<String, FileStamp> files) {
    FileStamp lines = files.get(live.file().toString());
    return lines == null
        || files.entrySet().stream()
            .filter(
                file ->
                    !file.getKey().endsWith(".jsonl") && !file.getKey().endsWith("run_config.json"))
            .allMatch(
                file ->
                    file.getValue().modified().plus(LAST_LINES_DELAY).isBefore(lines.modified()));
  }

  private static Map<String, FileStamp> stampsOf(FoundRun run, Map<Path, FileStamp> stamps) {
    Set<String> names =
        run.files().stream().map(name -> name.split("!/", 2)[0]).collect(Collectors.toSet());
    return stamps.entrySet().stream()
        .filter(file -> names.contains(file.getKey().toString()))
        .collect(Collectors.toMap(file -> file.getKey().toString(), Map.Entry::getValue));
  }

  /** The files of the open runs. */
  Set<Path> tailed() {
    return open.values().stream().map(LiveRun::file).collect(Collectors.toSet());
  }

  /**
   * After a failed send, nobody knows which lines arrived. They are all sent again, and counted
   * once.
   */
  void forgetOpen() {
    open.clear();
  }

  List<SentRun> sent() {
    return done.values().stream().map(Done::run).toList();
  }

  List<Rejection> rejected() {
    return done.values().stream().flatMap(run -> run.rejected.stream()).toList();
  }
}
