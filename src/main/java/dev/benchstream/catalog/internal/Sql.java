package dev.benchstream.catalog.internal;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.benchstream.schemas.Word;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.text.Json;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;

/**
 * One connection, with prepared statements that are kept. Values are always bound, never pasted.
 */
public final class Sql implements AutoCloseable {
  private static final int MOST_KEPT = 200;

  private final Connection connection;
  private final Map<String, PreparedStatement> statements = new HashMap<>();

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
      connection = config.createConnection("jdbc:sqlite:" + file.toAbsolutePath().toUri());
    } catch (SQLException e) {
      throw new Fault(e);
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
    try {
      return bound(text, values).executeUpdate();
    } catch (SQLException e) {
      throw fault(text, e);
    }
  }

  public <T> List<T> list(Row<T> reader, String text, @Nullable Object... values) {
    try (ResultSet rows = bound(text, values).executeQuery()) {
      List<T> all = new ArrayList<>();
      while (rows.next()) {
        all.add(reader.read(rows));
      }
      return all;
    } catch (SQLException e) {
      throw fault(text, e);
    }
  }

  /** Holds no rows, and stops when the visitor answers false. That may run other statements. */
  void scan(Row<Boolean> visitor, String text, @Nullable Object... values) {
    try (ResultSet rows = bound(text, values).executeQuery()) {
      boolean more = true;
      while (more && rows.next()) {
        more = visitor.read(rows);
      }
    } catch (SQLException e) {
      throw fault(text, e);
    }
  }

  public <T> Optional<T> first(Row<T> reader, String text, @Nullable Object... values) {
    return list(reader, text, values).stream().findFirst();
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

  private PreparedStatement bound(String text, @Nullable Object... values) throws SQLException {
    PreparedStatement statement = statements.get(text);
    if (statement == null) {
      if (statements.size() == MOST_KEPT) {
        for (PreparedStatement kept : statements.values()) {
          kept.close();
        }
        statements.clear();
      }
      statement = connection.prepareStatement(text);
      statements.put(text, statement);
    }
    for (int i = 0; i < values.length; i++) {
      Object value = values[i];
      statement.setObject(
          i + 1,
          value instanceof Word word
              ? word.word()
              : value instanceof Instant time ? millis(time) : value);
    }
    return statement;
  }

  // The driver finalizes a statement that failed.
  private Fault fault(String text, SQLException cause) {
    statements.remove(text);
    return new Fault(cause);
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
