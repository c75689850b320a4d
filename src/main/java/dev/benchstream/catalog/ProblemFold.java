package dev.benchstream.catalog;

import dev.benchstream.kafka.Message;
import dev.benchstream.schemas.problem.BisectResult;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.problem.Problem;
import dev.benchstream.schemas.problem.ProblemEvent;
import dev.benchstream.schemas.problem.Reruns;
import dev.benchstream.schemas.problem.Silence;
import dev.benchstream.schemas.run.Commits;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.verdict.Series;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Takes losses, problem events and bisections into the tables. Each is empty if it changes nothing.
 */
final class ProblemFold {
  private final Sql sql;

  ProblemFold(Sql sql) {
    this.sql = sql;
  }

  Optional<CatalogChange> loss(Loss loss, Message message) {
    long basis = RecordHeaders.basisOf(message);
    Series series = loss.series();
    if (exists("SELECT 1 FROM losses WHERE series = ? AND basis > ?", series.id(), basis)) {
      return Optional.empty();
    }
    sql.update(
        "INSERT OR REPLACE INTO losses VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        loss.id(),
        loss.incident(),
        series.id(),
        series.cluster(),
        series.identity().get("model"),
        loss.firstBad().time(),
        loss.firstBad().commit(),
        basis,
        loss.state().active(),
        loss.oneJob(),
        loss.held(),
        loss.slowNode(),
        message.value());
    return Optional.of(new CatalogChange.LossesChanged(List.of(loss.id())));
  }

  Optional<CatalogChange> problemEvent(ProblemEvent problemEvent, Message message) {
    long basis = RecordHeaders.basisOf(message);
    ProblemEvent.Subject subject = problemEvent.subject();
    if (exists(
        "SELECT 1 FROM problem_events WHERE id = ? OR (subject = ? AND basis > ?)",
        problemEvent.id(),
        subject.id(),
        basis)) {
      return Optional.empty();
    }
    long position = message.offset();
    sql.update(
        "INSERT INTO problem_events VALUES (?, ?, ?, ?, ?, ?)",
        position,
        problemEvent.id(),
        subject.id(),
        basis,
        problemEvent.quiet(),
        message.value());
    if (subject instanceof Problem problem) {
      problem(problem, position);
    } else if (subject instanceof Silence silence) {
      silence(silence, problemEvent.type(), position);
    } else if (subject instanceof Reruns wanted) {
      for (Reruns.Rerun rerun : wanted.reruns()) {
        sql.update(
            "INSERT OR IGNORE INTO told_doubts VALUES (?, ?, ?)",
            rerun.series(),
            Objects.requireNonNullElse(Commits.keyOrNull(rerun.commit()), rerun.run()),
            rerun.run());
      }
    }
    return Optional.of(new CatalogChange.Announced(position, problemEvent));
  }

  private void problem(Problem problem, long position) {
    sql.update(
        "INSERT OR REPLACE INTO problems VALUES (?, ?, ?, ?)",
        problem.id(),
        position,
        problem.firstBad().time(),
        problem.state());
    sql.update("DELETE FROM members WHERE problem = ?", problem.id());
    sql.update(
        "INSERT OR IGNORE INTO members SELECT ?, value FROM json_each(?)",
        problem.id(),
        Json.write(problem.losses()));
  }

  private void silence(Silence silence, ProblemEvent.Type type, long position) {
    if (type == ProblemEvent.Type.RESOLVED) {
      sql.update("DELETE FROM silences WHERE id = ?", silence.id());
      return;
    }
    sql.update("INSERT OR REPLACE INTO silences VALUES (?, ?)", silence.id(), position);
    for (Silence.Silent silent : silence.series()) {
      sql.update(
          "INSERT OR IGNORE INTO told_silent VALUES (?, ?)",
          silent.series().id(),
          silent.lastRun());
    }
  }

  CatalogChange bisection(BisectResult result, Message message) {
    sql.update(
        "INSERT OR REPLACE INTO bisections VALUES (?, ?, ?, ?)",
        result.id(),
        message.offset(),
        result.problem(),
        message.value());
    return new CatalogChange.LossesChanged(
        sql.list(Sql::text, "SELECT loss FROM members WHERE problem = ?", result.problem()));
  }

  private boolean exists(String query, Object... values) {
    return sql.first(row -> true, query + " LIMIT 1", values).isPresent();
  }
}
