package dev.benchstream.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The SQLite file: one writer and a few readers, each of which sees a consistent moment. */
final class Database implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Database.class);

  private static final String TABLES = tables();

  private final Sql writer;
  private final Map<ReaderPool, BlockingQueue<Sql>> pools = new EnumMap<>(ReaderPool.class);

  /** Opens the file if it was made for this stamp and these tables; otherwise starts afresh. */
  static Database open(Path file, String stamp) {
    if (Files.exists(file)) {
      try (Sql sql = new Sql(file)) {
        if (sql.list(row -> row.getString(1), "SELECT value FROM stamp")
            .equals(List.of(Ids.of(TABLES, stamp)))) {
          return new Database(file);
        }
        LOG.info(
            "rebuilding the catalog from Kafka: it was made for other topics, series or another version");
      } catch (Sql.Fault e) {
        LOG.warn("rebuilding the catalog from Kafka: {}", Faults.describe(e));
      }
    }
    return create(file, stamp);
  }

  static Database create(Path file, String stamp) {
    try {
      for (String suffix : List.of("-wal", "-shm", "")) {
        Files.deleteIfExists(file.resolveSibling(file.getFileName() + suffix));
      }
      try (Sql sql = new Sql(file)) {
        sql.script("PRAGMA journal_mode = WAL; BEGIN;" + TABLES);
        sql.update("INSERT INTO stamp (value) VALUES (?)", Ids.of(TABLES, stamp));
        sql.script("COMMIT");
      }
      return new Database(file);
    } catch (IOException | Sql.Fault e) {
      throw new UserError("cannot create " + file + ": " + Faults.describe(e), e);
    }
  }

  private Database(Path file) {
    writer = connect(file);
    // All now: a connection made after someone deleted the file would make an empty one.
    for (ReaderPool pool : ReaderPool.values()) {
      pools.put(
          pool,
          new ArrayBlockingQueue<>(
              pool.size(), true, Stream.generate(() -> connect(file)).limit(pool.size()).toList()));
    }
  }

  private static Sql connect(Path file) {
    Sql sql = new Sql(file);
    // A power cut may cost the last transactions, which are then read from Kafka again.
    sql.script(
        "PRAGMA synchronous = NORMAL; PRAGMA busy_timeout = 10000; PRAGMA cache_size = -16000");
    // Ids are random, so a batch of runs touches more pages than the default, and each would be
    // copied at once.
    sql.script("PRAGMA wal_autocheckpoint = 16000");
    sql.list(row -> row.getString(1), "SELECT value FROM stamp");
    return sql;
  }

  /** For one thread at a time. */
  <T> T write(Function<Sql, T> work) {
    return inTransaction(writer, work);
  }

  <T> T read(ReaderPool pool, Function<Sql, T> work) {
    BlockingQueue<Sql> readers = requireNonNull(pools.get(pool));
    Sql reader;
    try {
      reader = readers.take();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Catalog.NotReady();
    }
    try {
      return inTransaction(reader, work);
    } finally {
      readers.add(reader);
    }
  }

  private static <T> T inTransaction(Sql sql, Function<Sql, T> work) {
    sql.script("BEGIN");
    try {
      T result = work.apply(sql);
      sql.script("COMMIT");
      return result;
    } catch (RuntimeException e) {
      try {
        sql.script("ROLLBACK");
      } catch (Sql.Fault alreadyRolledBack) {
        e.addSuppressed(alreadyRolledBack);
      }
      throw e;
    }
  }

  private static String tables() {
    try (InputStream in = requireNonNull(Database.class.getResourceAsStream("tables.sql"))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    pools.values().forEach(readers -> readers.forEach(Sql::close));
    writer.close();
  }
}
