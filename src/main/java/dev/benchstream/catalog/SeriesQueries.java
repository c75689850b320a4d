package dev.benchstream.catalog;

import dev.benchstream.limit.Page;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.verdict.Series;
import dev.benchstream.schemas.verdict.SeriesStatus;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Questions about series. A series is listed while it has runs. */
public final class SeriesQueries {
  private static final String SELECT =
      "SELECT s.json, t.body FROM series s LEFT JOIN statuses t ON t.series = s.id"
          + " WHERE EXISTS (SELECT 1 FROM runs WHERE series = s.id)";

  private final Sql sql;

  /** A series, and its status once it has been judged. */
  public record Entry(Series series, @Nullable SeriesStatus status) {}

  SeriesQueries(Sql sql) {
    this.sql = sql;
  }

  private static Entry entry(ResultSet row) throws SQLException {
    byte[] status = row.getBytes("body");
    return new Entry(
        Sql.json(Series.class).read(row), status == null ? null : Codec.SERIES.decode(status));
  }

  public List<Entry> all() {
    return sql.list(SeriesQueries::entry, SELECT + " ORDER BY s.id");
  }

  public Page<Entry> list(@Nullable String cluster, @Nullable String model, Page.Request page) {
    List<Entry> rows =
        sql.list(
            SeriesQueries::entry,
            SELECT
                + " AND (?1 IS NULL OR s.cluster = ?1) AND (?2 IS NULL OR s.model = ?2) AND s.id > ?3 ORDER BY s.id LIMIT ?4",
            cluster,
            model,
            Objects.requireNonNullElse(page.cursor(), ""),
            page.limit() + 1);
    return page.of(rows, entry -> entry.series().id());
  }

  /** Also finds a series that has lost its runs, to a relabelling or a new policy. */
  public Optional<Entry> get(String id) {
    SeriesStatus status =
        sql.first(Sql.body(Codec.SERIES), "SELECT body FROM statuses WHERE series = ?", id)
            .orElse(null);
    return sql.first(Sql.json(Series.class), "SELECT json FROM series WHERE id = ?", id)
        .or(() -> Optional.ofNullable(status).map(SeriesStatus::series))
        .map(series -> new Entry(series, status));
  }

  /** The other series of the same model. */
  public List<Series> relativesOf(Series series) {
    return sql.list(
        Sql.json(Series.class),
        SELECT + " AND s.model = ? AND s.id <> ?",
        series.identity().get("model"),
        series.id());
  }

  /** Every series that has runs or has ever been judged, the latest to get a run first. */
  public List<String> ids() {
    return sql.list(
        row -> row.getString(1),
        "SELECT series FROM (SELECT series, position FROM runs UNION ALL SELECT series, -1 FROM statuses)"
            + " GROUP BY series ORDER BY max(position) DESC");
  }
}
