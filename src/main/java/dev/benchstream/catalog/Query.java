package dev.benchstream.catalog;

import dev.benchstream.limit.Page;
import dev.benchstream.schemas.text.Word;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A filtered, paged look-up in a table that is called {@code r} and has a time and an id. */
final class Query {
  private static final Pattern CURSOR = Pattern.compile("(-?\\d{1,18})_(.+)");

  private static final String NEWEST_FIRST = " ORDER BY r.time DESC, r.id DESC";

  private final StringBuilder text;
  private final List<Object> values = new ArrayList<>();

  Query(String select) {
    text = new StringBuilder(select).append(" WHERE 1");
  }

  /** Adds nothing for a null value, as does {@link #when}. */
  Query is(String column, @Nullable Object value) {
    return when(column + " = ?", value);
  }

  Query when(String condition, @Nullable Object value) {
    return value == null ? this : where(condition, value);
  }

  /** From {@code since} on, and before {@code until}. */
  Query during(@Nullable Instant since, @Nullable Instant until) {
    return when("r.time >= ?", since).when("r.time < ?", until);
  }

  /** Adds nothing for no words. */
  Query among(String column, List<? extends Word> words) {
    return words.isEmpty()
        ? this
        : where(column + " IN (?" + ", ?".repeat(words.size() - 1) + ")", words.toArray());
  }

  Query where(String condition, Object... bound) {
    text.append(" AND ").append(condition);
    values.addAll(List.of(bound));
    return this;
  }

  /** Runs another statement, of which this one is the part between two texts. */
  <T> List<T> within(String before, String after, Sql sql, Sql.Row<T> reader) {
    return sql.list(reader, before + text + after, values.toArray());
  }

  long count(Sql sql) {
    return within("SELECT count(*) FROM (", ")", sql, row -> row.getLong(1)).get(0);
  }

  static String cursor(long time, String id) {
    return time + "_" + id;
  }

  /** Visits the rows, the latest first, until the visitor answers false. */
  void scanNewestFirst(Sql sql, Sql.Row<Boolean> visitor) {
    sql.scan(visitor, text + NEWEST_FIRST, values.toArray());
  }

  <T> Page<T> newestFirst(Sql sql, Page.Request page, Sql.Row<T> reader) {
    page.after(CURSOR)
        .ifPresent(
            last -> where("(r.time, r.id) < (?, ?)", Long.parseLong(last.group(1)), last.group(2)));
    values.add(page.limit() + 1);
    List<Map.Entry<String, T>> rows =
        sql.list(
            row -> Map.entry(cursor(row.getLong("time"), row.getString("id")), reader.read(row)),
            text + NEWEST_FIRST + " LIMIT ?",
            values.toArray());
    return page.of(rows, Map.Entry::getKey).map(Map.Entry::getValue);
  }
}
