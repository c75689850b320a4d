package dev.benchstream.catalog.internal;

import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.internal.Correction;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Questions about withdrawals and relabellings. */
public final class CorrectionQueries {
  private static final String SELECT =
      "SELECT c.body, c.runs, c.id IN (SELECT decision FROM revocations) AS revoked FROM corrections c";

  private final Sql sql;

  /** A correction that names only the first few of its runs, and how many it has. */
  public record Entry(Correction correction, int runs, boolean revoked) {}

  public CorrectionQueries(Sql sql) {
    this.sql = sql;
  }

  private static Entry entry(ResultSet row) throws SQLException {
    return new Entry(
        Codec.CORRECTIONS.decode(row.getBytes("body")),
        row.getInt("runs"),
        row.getBoolean("revoked"));
  }

  /** In the order of the log. */
  public List<Entry> all() {
    return sql.list(CorrectionQueries::entry, SELECT + " ORDER BY c.position");
  }

  public Optional<Entry> get(String id) {
    return sql.first(CorrectionQueries::entry, SELECT + " WHERE c.id = ?", id);
  }

  /** Those on a run that have not been revoked, in the order of the log. */
  public List<Entry> standingOn(String run) {
    return sql.list(
        CorrectionQueries::entry,
        SELECT
            + " WHERE c.position IN (SELECT correction FROM corrected_runs WHERE run = ?) AND NOT revoked ORDER BY c.position",
        run);
  }
}
