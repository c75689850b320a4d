package dev.benchstream.catalog;

import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.verdict.Series;
import dev.benchstream.schemas.verdict.SeriesStatus;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Looks series up by id, once each. It also finds those that have lost their runs. */
final class KnownSeries {
  private final Sql sql;
  private final Map<String, Optional<Series>> found = new HashMap<>();

  KnownSeries(Sql sql) {
    this.sql = sql;
  }

  Optional<Series> find(String id) {
    return found.computeIfAbsent(
        id,
        unused ->
            sql.first(Sql.json(Series.class), "SELECT json FROM series WHERE id = ?", id)
                .or(() -> status(id).map(SeriesStatus::series)));
  }

  /** For the series of a stored run. */
  Series get(String id) {
    return find(id).orElseThrow();
  }

  Optional<SeriesStatus> status(String id) {
    return sql.first(Sql.body(Codec.SERIES), "SELECT body FROM statuses WHERE series = ?", id);
  }
}
