package dev.benchstream.catalog;

import dev.benchstream.analyze.owner.SeriesLabels;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Series;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Keeps and finds each series' {@link SeriesLabels}. */
record SeriesLabelIndex(Sql sql) {
  void add(Series series, Run run) {
    for (String key : SeriesLabels.ALL) {
      String value = SeriesKeys.label(run, key);
      if (value != null && !SeriesKeys.isPullRequest(run)) {
        sql.update(
            "INSERT INTO series_labels VALUES (?, ?, ?, ?, ?)",
            series.id(),
            key,
            run.time(),
            run.id(),
            value);
      }
    }
  }

  void remove(Series series, Run run) {
    for (String key : SeriesLabels.ALL) {
      sql.update(
          "DELETE FROM series_labels WHERE series = ? AND key = ? AND time = ? AND run = ?",
          series.id(),
          key,
          run.time(),
          run.id());
    }
  }

  /** The values of the last few runs that have the label, the latest first. */
  List<String> latest(String series, String key, int runs) {
    return sql.list(
        Sql::text,
        "SELECT value FROM series_labels WHERE series = ? AND key = ? ORDER BY time DESC, run DESC LIMIT ?",
        series,
        key,
        runs);
  }

  /** Adds a series' labels to its {@link Series#fields}. */
  Map<String, String> with(Map<String, String> fields) {
    Map<String, String> all = new TreeMap<>(fields);
    for (String key : SeriesLabels.ALL) {
      latest(fields.getOrDefault("series", ""), key, 1)
          .forEach(value -> all.putIfAbsent(key, value));
    }
    return all;
  }
}
