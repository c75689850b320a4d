package dev.benchstream.analyze.series;

import dev.benchstream.schemas.problem.RunMark;
import dev.benchstream.schemas.run.Commits;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Run;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The labels that say which job, code and machine a run came from. */
public final class RunLabels {

  /** Those that differ from one build to the next as a matter of course. */
  public static final Set<String> NAMING =
      Set.of("build", "commit", "commit_time", "ci_job", "ci_url");

  private RunLabels() {}

  /** Whether the run is of this commit. */
  public static boolean isCommit(String wanted, Run run) {
    return Commits.same(wanted, commit(run));
  }

  public static @Nullable String build(Run run) {
    return SeriesKeys.label(run, "build");
  }

  public static @Nullable String commit(Run run) {
    return SeriesKeys.label(run, "commit");
  }

  public static @Nullable String node(Run run) {
    return SeriesKeys.label(run, "node");
  }

  /** Null if it is absent, unreadable, or so late that it would make all later commits look old. */
  public static @Nullable Instant commitTime(Run run) {
    String text = SeriesKeys.label(run, "commit_time");
    try {
      Instant time = text == null ? null : OffsetDateTime.parse(text).toInstant();
      return time == null || time.isAfter(run.time().plus(Duration.ofDays(1))) ? null : time;
    } catch (DateTimeParseException e) {
      return null;
    }
  }

  /** Whether its time is so implausible that it has no place among the others. */
  public static boolean isMisdated(Run run) {
    return run.findings().stream().anyMatch(f -> f.code().equals(Finding.IMPLAUSIBLE_TIME));
  }

  /** Whether a later run of a series is a repeat within the same job. */
  public static boolean sameJob(Run first, Run later) {
    return Objects.equals(build(first), build(later))
        && Objects.equals(node(first), node(later))
        && Objects.equals(commit(first), commit(later))
        && later
            .time()
            .isBefore(first.time().plus(Duration.ofHours(build(first) == null ? 1 : 12)));
  }

  public static RunMark mark(Run run) {
    return new RunMark(run.id(), run.time(), commit(run), commitTime(run), node(run));
  }
}
