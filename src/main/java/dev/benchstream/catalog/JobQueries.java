package dev.benchstream.catalog;

import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.series.Sweeps;
import dev.benchstream.limit.Page;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.job.Job;
import dev.benchstream.schemas.job.JobEvent;
import dev.benchstream.schemas.job.Measurement;
import dev.benchstream.schemas.job.Worker;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.run.Commits;
import dev.benchstream.schemas.text.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Jobs and workers: how their records are taken in, and questions about them. */
public final class JobQueries {
  private static final String ACTIVE = "state IN ('wanted', 'running')";
  private static final Duration DAY = Duration.ofDays(1);
  private static final int MOST_OF_A_PROBLEM = 10;

  private final Sql sql;

  JobQueries(Sql sql) {
    this.sql = sql;
  }

  /** Empty if another change of the same version came first. */
  Optional<CatalogChange> fold(JobEvent event, long position) {
    Job job = event.job();
    Job.Order order = job.order();
    if (order.points().isEmpty()
        || job.version() != get(job.id()).map(Job::version).orElse(0) + 1) {
      return Optional.empty();
    }
    sql.update(
        "INSERT INTO job_changes VALUES (?, ?, ?, ?)",
        position,
        order.cluster(),
        job.updated(),
        job.measuring());
    sql.update(
        "INSERT OR REPLACE INTO jobs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        job.id(),
        job.opened(),
        order.kind(),
        job.state(),
        order.cluster(),
        order.problem(),
        Sweeps.idOf(order.points().get(0)),
        Commits.key(order.commit()),
        Codec.JOBS.encode(new JobEvent(job, null)));
    if (event.measurement() != null) {
      sql.update(
          "INSERT OR REPLACE INTO measurements VALUES (?, ?, ?)",
          job.id(),
          event.measurement().number(),
          Codec.JOBS.encode(event));
    }
    return Optional.of(new CatalogChange.JobChanged(job));
  }

  CatalogChange fold(Worker worker) {
    sql.update("DELETE FROM workers WHERE seen < ?", worker.seen().minus(DAY));
    sql.update(
        "INSERT INTO workers VALUES (?1, ?2, ?3, ?4) ON CONFLICT (id) DO UPDATE SET seen = ?3, body = ?4 WHERE ?3 >= seen",
        worker.id(),
        worker.cluster(),
        worker.seen(),
        Codec.WORKERS.encode(worker));
    return new CatalogChange.WorkerSeen(worker);
  }

  /** Whether the record at this offset of the jobs topic counts. */
  public boolean took(long position) {
    return sql.first(row -> true, "SELECT 1 FROM job_changes WHERE position = ?", position)
        .isPresent();
  }

  public Optional<Job> get(String id) {
    return where("id = ?", id).stream().findFirst();
  }

  /** Of one cluster, or for null of all. */
  public List<Job> active(@Nullable String cluster) {
    return where(ACTIVE + " AND (?1 IS NULL OR cluster = ?1)", cluster);
  }

  /** The oldest first. */
  public List<Job> rerunsOf(String sweep, String commit) {
    return where(
        "sweep = ? AND commit_key = ? AND kind = 'rerun' ORDER BY time, id",
        sweep,
        Commits.key(commit));
  }

  /**
   * The searches of these problems, and the reruns of these losses' first bad runs; the latest
   * first.
   */
  public List<Job> about(List<String> problems, List<Loss> losses) {
    List<String> onsets =
        losses.stream()
            .map(loss -> loss.sweep() + Commits.keyOrNull(loss.firstBad().commit()))
            .distinct()
            .toList();
    return where(
        "problem IN (SELECT value FROM json_each(?)) OR (kind = 'rerun' AND sweep IN (SELECT value FROM json_each(?))"
            + " AND sweep || commit_key IN (SELECT value FROM json_each(?))) ORDER BY time DESC, id LIMIT ?",
        Json.write(problems),
        Json.write(losses.stream().map(Loss::sweep).distinct().toList()),
        Json.write(onsets),
        MOST_OF_A_PROBLEM);
  }

  private List<Job> where(String condition, @Nullable Object... values) {
    return sql.list(JobQueries::job, "SELECT body FROM jobs WHERE " + condition, values);
  }

  private static Job job(ResultSet row) throws SQLException {
    return Codec.JOBS.decode(row.getBytes("body")).job();
  }

  public Page<Job> list(
      List<Job.State> states, List<Job.Kind> kinds, @Nullable String cluster, Page.Request page) {
    return new Query("SELECT r.time, r.id, r.body FROM jobs r")
        .among("r.state", states)
        .among("r.kind", kinds)
        .is("r.cluster", cluster)
        .newestFirst(sql, page, JobQueries::job);
  }

  public List<Measurement> measurementsOf(Job job) {
    return sql.list(
        row -> requireNonNull(Codec.JOBS.decode(row.getBytes("body")).measurement()),
        "SELECT body FROM measurements WHERE job = ? ORDER BY number",
        job.id());
  }

  public List<Integer> numbersOf(Job job) {
    return sql.list(
        row -> row.getInt(1), "SELECT number FROM measurements WHERE job = ?", job.id());
  }

  /** How many runs a cluster's workers were handed in the last 24 hours. */
  public int runsHandedOut(String cluster, Instant now) {
    return sql.first(
            row -> row.getInt(1),
            "SELECT count(*) FROM job_changes WHERE cluster = ? AND time > ? AND hands_out",
            cluster,
            now.minus(DAY))
        .orElseThrow();
  }

  public Optional<Worker> worker(String id) {
    return sql.first(Sql.body(Codec.WORKERS), "SELECT body FROM workers WHERE id = ?", id);
  }

  /** Those that are alive, of one cluster or for null of all. */
  public List<Worker> workers(@Nullable String cluster, Instant now) {
    return sql
        .list(
            Sql.body(Codec.WORKERS),
            "SELECT body FROM workers WHERE seen > ?1 AND (?2 IS NULL OR cluster = ?2) ORDER BY cluster, id",
            now.minus(Worker.LEASE),
            cluster)
        .stream()
        .filter(worker -> worker.aliveAt(now))
        .toList();
  }
}
