package dev.benchstream.catalog;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.run.Commits;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.Word;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.sqlite.Function;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteOpenMode;

/**
 * One connection, with prepared statements that are kept. Values are always bound, never pasted.
 */
public final class Sql implements AutoCloseable {
  private static final int MOST_KEPT = 200;

  private final Connection connection;

  /** A statement is taken out while it runs, so that no query within it can close or reuse it. */
  private final Cache<String, PreparedStatement> idle =
      Caffeine.newBuilder()
          .maximumSize(MOST_KEPT)
          .executor(Runnable::run)
          .evictionListener(
              (@Nullable String text, @Nullable PreparedStatement statement, RemovalCause cause) ->
                  discard(statement))
          .build();

  private interface Use<T> {
    T of(PreparedStatement statement) throws SQLException;
  }

  public interface Row<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** A failure of the database. */
  public static final class Fault extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final Set<Integer> CORRUPT_OR_NOT_A_DATABASE = Set.of(11, 26);

    Fault(SQLException cause) {
      super(cause);
    }

    public boolean isDamage() {
      return getCause() instanceof SQLException cause
          && CORRUPT_OR_NOT_A_DATABASE.contains(cause.getErrorCode() & 0xFF);
    }
  }

  public Sql(Path file) {
    try {
      SQLiteConfig config = new SQLiteConfig();
      // Else the driver follows each insert with a query for its row id.
      config.setGetGeneratedKeys(false);
      // The driver has its own lock around each call.
      config.setOpenMode(SQLiteOpenMode.NOMUTEX);
      connection = config.createConnection("jdbc:sqlite:" + file.toAbsolutePath().toUri());
      Function.create(connection, "same_commit", new SameCommit(), 2, Function.FLAG_DETERMINISTIC);
    } catch (SQLException e) {
      throw new Fault(e);
    }
  }

  /** {@link Commits#same}, for statements. */
  private static final class SameCommit extends Function {
    @Override
    protected void xFunc() throws SQLException {
      result(Commits.same(value_text(0), value_text(1)) ? 1 : 0);
    }
  }

  /** Runs statements that take no values. */
  public void script(String text) {
    try (Statement statement = connection.createStatement()) {
      statement.executeUpdate(text);
    } catch (SQLException e) {
      throw new Fault(e);
    }
  }

  /** Returns how many rows changed. */
  public int update(String text, @Nullable Object... values) {
    return run(text, values, PreparedStatement::executeUpdate);
  }

  public <T> List<T> list(Row<T> reader, String text, @Nullable Object... values) {
    List<T> all = new ArrayList<>();
    scan(row -> all.add(reader.read(row)), text, values);
    return all;
  }

  /** Holds no rows, and stops when the visitor answers false. That may run other statements. */
  void scan(Row<Boolean> visitor, String text, @Nullable Object... values) {
    run(
        text,
        values,
        statement -> {
          try (ResultSet rows = statement.executeQuery()) {
            boolean more = true;
            while (more && rows.next()) {
              more = visitor.read(rows);
            }
            return more;
          }
        });
  }

  public <T> Optional<T> first(Row<T> reader, String text, @Nullable Object... values) {
    return list(reader, text, values).stream().findFirst();
  }

  /** As in {@code (?, ?, ?)}, for a few values: each count of them is a statement of its own. */
  static String placesFor(List<?> values) {
    return "(?" + ", ?".repeat(values.size() - 1) + ")";
  }

  /** Reads the column named {@code body}. */
  public static <T> Row<T> body(Codec<T> codec) {
    return row -> codec.decode(row.getBytes("body"));
  }

  /** Reads the column named {@code json}. */
  public static <T> Row<T> json(Class<T> type) {
    return row -> {
      try {
        return Json.MAPPER.readValue(row.getString("json"), type);
      } catch (JsonProcessingException e) {
        throw new UncheckedIOException(e);
      }
    };
  }

  /** Reads the first column as text. */
  public static String text(ResultSet row) throws SQLException {
    return row.getString(1);
  }

  // The ends of time, which stand for "no bound", have no count of milliseconds.
  private static long millis(Instant time) {
    return Math.abs(time.getEpochSecond()) < Long.MAX_VALUE / 2000
        ? time.toEpochMilli()
        : Long.signum(time.getEpochSecond()) * Long.MAX_VALUE;
  }

  private <T> T run(String text, @Nullable Object[] values, Use<T> use) {
    PreparedStatement statement = idle.asMap().remove(text);
    try {
      if (statement == null) {
        statement = connection.prepareStatement(text);
      }
      for (int i = 0; i < values.length; i++) {
        Object value = values[i];
        statement.setObject(
            i + 1,
            value instanceof Word word
                ? word.word()
                : value instanceof Instant time ? millis(time) : value);
      }
      T result = use.of(statement);
      // What is left to discard is the twin that a query within this one has put back, if any.
      statement = idle.asMap().put(text, statement);
      return result;
    } catch (SQLException e) {
      throw new Fault(e);
    } finally {
      discard(statement);
    }
  }

  private static void discard(@Nullable PreparedStatement statement) {
    try {
      if (statement != null) {
        statement.close();
      }
    } catch (SQLException e) {
      // Closing repeats the statement's last failure, which has been thrown already.
    }
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw new Fault(e);
    }
  }
}
