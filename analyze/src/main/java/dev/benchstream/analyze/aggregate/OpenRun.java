package dev.benchstream.analyze.aggregate;

import dev.benchstream.analyze.stats.RequestTimeline;
import dev.benchstream.analyze.stats.RunStatistics;
import dev.benchstream.schemas.event.LongSet;
import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.event.RunEvent;
import dev.benchstream.schemas.event.Window;
import dev.benchstream.schemas.run.Activity;
import dev.benchstream.schemas.run.Description;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Summary;
import dev.benchstream.schemas.text.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The events of one run, until it ends. */
final class OpenRun {
  private final String id;
  private final long mostBytes;
  private final RunStatistics statistics = new RunStatistics();
  private final LongSet unreadable = new LongSet();
  private final StartRecords starts = new StartRecords();
  private final StallWatch stall = new StallWatch();
  private RunEvent.@Nullable Finished finished;
  private boolean overflowed;
  private boolean expired;

  OpenRun(String id, long mostBytes) {
    this.id = id;
    this.mostBytes = mostBytes;
  }

  /** Returns how many of the event's requests had been counted before. */
  int accept(RunEvent event) {
    if (event instanceof RunEvent.Started start) {
      starts.add(start.description(), start.startRecord());
    } else if (event instanceof RunEvent.Finished finish) {
      finished =
          new RunEvent.Finished(
              id,
              starts.complete(finish.description()),
              finish.summary(),
              finish.records(),
              finish.findings());

    } else if (event instanceof RunEvent.Requests batch) {
      overflowed |= bytes() > mostBytes;
      if (!overflowed) {
        batch.unreadable().forEach(unreadable::add);
        int duplicates = 0;
        for (Request request : batch.requests()) {
          duplicates += statistics.add(request) ? 0 : 1;
        }
        return duplicates;
      }
    }
    return 0;
  }

  /** The finish record has come, with as many records as it announced. */
  boolean isWhole() {
    return finished != null
        && (overflowed || finished.records() == null || received() >= finished.records());
  }

  /** Nothing more of this run can be anywhere else. */
  boolean isProvenWhole() {
    return isWhole() && finished != null && finished.records() != null;
  }

  /** Some of its events may have left the log before they were read. */
  void markExpired() {
    expired = true;
  }

  // Only a count can show that what expired was not needed, as when the run was published again.
  private boolean mayLackExpired() {
    if (!expired || isProvenWhole()) {
      return false;
    }
    Summary summary = finished == null ? null : finished.summary();
    if (summary == null || received() == 0) {
      // A summary alone stands for its run.
      return summary == null;
    }
    Long ok = summary.requests().ok();
    Long failed = summary.requests().failed();
    return ok == null || received() - statistics.warmup() < ok + (failed == null ? 0 : failed);
  }

  long bytes() {
    return statistics.bytes() + unreadable.bytes();
  }

  Window window(Instant now, boolean last) {
    Description description = description();
    RequestTimeline timeline = statistics.timeline();
    boolean failures = description.recordsFailures();
    boolean timed = !timeline.isEmpty();
    Instant knownUntil = !timed ? null : last ? timeline.end() : timeline.knownUntil();
    Activity soFar = timed ? timeline.soFar(failures, knownUntil) : null;
    boolean stalled = !last && stall.observe(received(), soFar, now);
    Function<Duration, @Nullable Activity> trailing =
        span ->
            stalled
                ? Activity.silence(span)
                : timed ? timeline.trailing(span, failures, knownUntil) : null;
    return new Window(
        id,
        description.cluster(),
        description.workload().model(),
        description.workload().concurrency(),
        timed ? timeline.end() : null,
        now,
        RunAssembly.counts(statistics, description, finished == null ? null : finished.summary()),
        description.plan().requests(),
        trailing.apply(Duration.ofSeconds(10)),
        trailing.apply(Duration.ofSeconds(60)),
        soFar,
        last,
        knownUntil);
  }

  /** Whether a window is due although nothing has come. */
  boolean hasNewlyStalled(Instant now) {
    return stall.isDue(now);
  }

  /** Whether it is of the past and has no requests, like a history's row: nothing to watch. */
  boolean isImportedSummary() {
    return description().backfill() && received() == 0;
  }

  /** Whether there is anything to make a run of. */
  boolean hasContent() {
    return finished != null || starts.latest() != null || statistics.records() > 0;
  }

  Run close(Instant now, boolean withProfile) {
    List<Finding> findings = new ArrayList<>(finished == null ? List.of() : finished.findings());
    Summary summary = finished == null ? null : finished.summary();
    shortfall(summary).ifPresent(message -> findings.add(new Finding(Finding.TRUNCATED, message)));
    if (unreadable.size() > 0) {
      findings.add(
          new Finding(
              "unreadable_lines",
              Text.count(unreadable.size(), "line") + " could not be read; see the rejections."));
    }
    return new RunAssembly(description(), statistics, summary)
        .run(id, findings, isWhole() && !overflowed && !mayLackExpired(), now, withProfile);
  }

  private Optional<String> shortfall(@Nullable Summary summary) {
    if (overflowed) {
      return Optional.of(
          "Only the first "
              + received()
              + " requests fit in memory. Raise the heap with JAVA_OPTS=-Xmx..., and read the run again.");
    }
    if (mayLackExpired()) {
      return Optional.of(
          "The run's first records expired from Kafka while it was open, so only "
              + received()
              + " are counted. Publish its files again, or raise topics.requests_retention.");
    }
    if (finished == null) {
      return Optional.of(
          "The run went silent after "
              + Text.count(received(), "record")
              + ". Publish its files to complete it.");
    }
    if (!isWhole()) {
      return Optional.of(
          "Only "
              + received()
              + " of "
              + finished.records()
              + " records arrived. Publish its files again.");
    }
    Long planned = finished.description().plan().requests();
    long measured = received() - statistics.warmup();
    if (summary == null && planned != null && measured > 0 && measured < planned) {
      return Optional.of(
          "There are "
              + measured
              + " of "
              + planned
              + " planned requests and no summary: the benchmark did not finish.");
    }
    return Optional.empty();
  }

  private long received() {
    return statistics.records() + unreadable.size();
  }

  private Description description() {
    if (finished != null) {
      return finished.description();
    }
    return Objects.requireNonNullElseGet(starts.latest(), Descriptions::unknown);
  }
}
