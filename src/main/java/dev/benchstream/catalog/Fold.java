package dev.benchstream.catalog;

import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.problem.ProblemLedger;
import dev.benchstream.analyze.series.Lineage;
import dev.benchstream.analyze.series.Sweeps;
import dev.benchstream.kafka.Message;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.problem.IncidentEvent;
import dev.benchstream.schemas.run.Commits;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.verdict.SeriesStatus;
import dev.benchstream.schemas.verdict.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Takes records into the tables. The outcome depends only on each topic's own order. */
final class Fold {

  private final Sql sql;
  private final Policy policy;
  private final RunFold runs;
  private final ProblemFold problems;
  private final List<CatalogChange> changes = new ArrayList<>();

  Fold(Sql sql, Policy policy) {
    this.sql = sql;
    this.policy = policy;
    runs = new RunFold(sql, policy);
    problems = new ProblemFold(sql);
  }

  List<CatalogChange> all(List<Message> messages) {
    Map<Topic, Long> next = new EnumMap<>(Topic.class);
    for (Message message : messages) {
      if (!message.isFiller()) {
        one(message);
      }
      next.put(message.topic(), message.offset() + 1);
    }
    next.forEach(
        (topic, offset) ->
            sql.update("INSERT OR REPLACE INTO positions VALUES (?, ?)", topic, offset));
    return changes;
  }

  private void one(Message message) {
    switch (message.topic()) {
      case RUNS ->
          decoded(Codec.RUNS, message)
              .flatMap(run -> runs.store(policy.admit(run), message))
              .ifPresent(changes::add);
      case DECISIONS ->
          decoded(Codec.DECISIONS, message)
              .ifPresent(record -> record.parts().forEach(decision -> decision(decision, message)));
      case VERDICTS ->
          decoded(Codec.VERDICTS, message).ifPresent(verdict -> verdict(verdict, message));
      case SERIES -> decoded(Codec.SERIES, message).ifPresent(status -> status(status, message));
      case INCIDENTS ->
          decoded(Codec.INCIDENTS, message).ifPresent(event -> incident(event, message));
      case LOSSES ->
          decoded(Codec.LOSSES, message)
              .flatMap(loss -> problems.loss(loss, message))
              .ifPresent(changes::add);
      case PROBLEMS ->
          decoded(Codec.PROBLEMS, message)
              .flatMap(problemEvent -> problems.problemEvent(problemEvent, message))
              .ifPresent(changes::add);

      case BISECTIONS ->
          decoded(Codec.BISECTIONS, message)
              .map(result -> problems.bisection(result, message))
              .ifPresent(changes::add);
      case JOBS ->
          decoded(Codec.JOBS, message)
              .flatMap(event -> new JobQueries(sql).fold(event, message.offset()))
              .ifPresent(changes::add);
      case WORKERS ->
          decoded(Codec.WORKERS, message).map(new JobQueries(sql)::fold).ifPresent(changes::add);
      case DELIVERIES ->
          decoded(Codec.DELIVERIES, message)
              .ifPresent(step -> new Deliveries(sql).fold(step, message.offset()));
      case REJECTED ->
          decoded(Codec.REJECTED, message)
              .ifPresent(rejection -> rejection(rejection, message.time()));
      default -> throw new IllegalArgumentException("the catalog does not hold " + message.topic());
    }
  }

  private <T> Optional<T> decoded(Codec<T> codec, Message message) {
    try {
      return Optional.of(codec.decode(message.value()));
    } catch (Codec.Unreadable e) {
      rejection(new Rejection(message.place(), null, Faults.describe(e)), message.time());
      return Optional.empty();
    }
  }

  private void rejection(Rejection rejection, Instant time) {
    sql.update(
        "INSERT OR IGNORE INTO rejections VALUES (?, ?, ?, ?, ?)",
        Ids.of(rejection.toString(), String.valueOf(rejection.run())),
        time,
        rejection.cluster(),
        rejection.run(),
        Codec.REJECTED.encode(rejection));
  }

  private void decision(Decision decision, Message message) {
    long position = message.offset();
    Decision.Action action = decision.action();
    Decision listed = decision.abridged();

    if (sql.update(
            "INSERT OR IGNORE INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?)",
            position,
            decision.id(),
            decision.time(),
            decision.receipt() == null ? null : decision.receipt().key(),
            ProblemLedger.heeds(decision),
            Codec.DECISIONS.encode(listed))
        > 0) {
      changes.add(new CatalogChange.Decided(listed));
      if (action instanceof Decision.Revoke revoke) {
        runs.revoke(revoke.decision(), message).ifPresent(changes::add);
      } else if (action instanceof Decision.Correction correction) {
        runs.correct(decision.id(), position, correction.runs(), message).ifPresent(changes::add);
      } else if (action instanceof Decision.Assign assign) {
        sql.update(
            "INSERT INTO assignments VALUES (?, ?, ?, ?, ?)",
            decision.id(),
            position,
            assign.problem(),
            assign.assignee(),
            assign.ticket());
      }
    }
  }

  private void verdict(Verdict verdict, Message message) {
    long basis = RecordHeaders.basisOf(message);
    // A repeat adds no verdict, but its basis counts: else an older, different one could follow it.
    sql.update(
        "UPDATE latest_verdicts SET basis = ?, runs_read = ? WHERE run = ? AND basis < ?"
            + " AND (SELECT body FROM verdicts v WHERE v.position = latest_verdicts.position) = ?",
        basis,
        RecordHeaders.runsReadOf(message),
        verdict.run(),
        basis,
        message.value());
    // Ignore a verdict based on fewer runs than the stored one: it comes from a server that was
    // frozen.
    boolean staleOrRepeated =
        sql.first(
                row -> true,
                "SELECT 1 FROM latest_verdicts l JOIN verdicts v USING (position) WHERE l.run = ? AND (l.basis > ? OR v.body = ?)",
                verdict.run(),
                basis,
                message.value())
            .isPresent();
    if (!staleOrRepeated) {

      sql.update(
          "INSERT INTO verdicts VALUES (?, ?, ?)",
          message.offset(),
          verdict.run(),
          message.value());
      sql.update(
          "INSERT OR REPLACE INTO latest_verdicts VALUES (?, ?, ?, ?, ?, ?)",
          verdict.run(),
          message.offset(),
          basis,
          RecordHeaders.runsReadOf(message),
          verdict.series(),
          verdict.verdict());
      changes.add(
          sql.first(
                  row ->
                      new CatalogChange.Judged(
                          message.offset(), verdict, row.getString(1), row.getString(2)),
                  "SELECT cluster, model FROM runs WHERE id = ?",
                  verdict.run())
              .orElseGet(() -> new CatalogChange.Judged(message.offset(), verdict, null, null)));
    }
    runs.attachVerdict(verdict.run());
  }

  private void status(SeriesStatus status, Message message) {
    sql.update(
        "INSERT INTO statuses VALUES (?1, ?2, ?3, ?4, ?5, ?5, ?6, ?7, ?8, ?9, ?10) ON CONFLICT (series) DO UPDATE"
            + " SET basis = ?2, published = ?5, policy = ?6, last_run = ?7, last_verdict = ?8, silent_after = ?9, body = ?10"
            + " WHERE ?2 >= basis",
        status.series().id(),
        RecordHeaders.basisOf(message),
        Sweeps.idOf(status.series()),
        Lineage.familyOf(status.series(), policy),
        message.time(),
        status.policy(),
        status.lastRun(),
        status.retired() ? null : status.lastVerdict(),
        status.silentAfter(),
        message.value());
  }

  private void incident(IncidentEvent event, Message message) {
    Incident incident = event.incident();
    long basis = RecordHeaders.basisOf(message);
    boolean staleOrRepeated =
        sql.first(
                row -> true,
                "SELECT 1 FROM incident_events WHERE series = ?1 AND basis >= ?2 AND (basis > ?2 OR id = ?3)",
                incident.series(),
                basis,
                event.id())
            .isPresent();
    if (!staleOrRepeated) {
      sql.update(
          "INSERT INTO incident_events VALUES (?, ?, ?, ?, ?, ?, ?)",
          message.offset(),
          event.id(),
          incident.id(),
          incident.series(),
          basis,
          event.type(),
          message.value());
      sql.update(
          "INSERT OR REPLACE INTO incidents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
          incident.id(),
          message.offset(),
          incident.firstBad().time(),
          incident.series(),
          incident.cluster(),
          incident.model(),
          incident.state(),
          incident.firstBad().commit(),
          incident.confirmedBy().time(),
          Commits.keyOrNull(incident.firstBad().commit()));
      changes.add(new CatalogChange.IncidentChanged(message.offset(), event));
    }
  }
}
