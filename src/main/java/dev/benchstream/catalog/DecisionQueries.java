package dev.benchstream.catalog;

import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.decision.Decision;
import java.util.List;
import java.util.Optional;

/** Questions about decisions, which come in the order of the log. A correction lists few runs. */
public final class DecisionQueries {
  private final Sql sql;

  public DecisionQueries(Sql sql) {
    this.sql = sql;
  }

  /** Revoked ones included. */
  public List<Decision> all() {
    return where("true");
  }

  public Optional<Decision> get(String id) {
    return where("id = ?", id).stream().findFirst();
  }

  /** Those that a request with this key has become. */
  public List<Decision> withReceipt(String key) {
    return where("receipt = ?", key);
  }

  /** The withdrawals and relabellings of a run that have not been revoked. */
  public List<Decision> correctionsOf(String run) {
    return where(
        "position IN (SELECT correction FROM corrected_runs WHERE run = ?) AND id NOT IN (SELECT decision FROM revocations)",
        run);
  }

  /** Those that grouping heeds, and that have not been revoked. */
  public List<Decision> onProblems() {
    return where("on_problems AND id NOT IN (SELECT decision FROM revocations)");
  }

  private List<Decision> where(String condition, Object... values) {
    return sql.list(
        Sql.body(Codec.DECISIONS),
        "SELECT body FROM decisions WHERE " + condition + " ORDER BY serial",
        values);
  }
}
