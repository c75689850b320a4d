package dev.benchstream.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.benchstream.analyze.clue.Onset;
import dev.benchstream.analyze.owner.Owner;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.kafka.Message;
import dev.benchstream.limit.Unavailable;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.text.Faults;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

/**
 * The history topics, folded into tables that can be queried. It is disposable: deleted or damaged,
 * it starts empty and is read from Kafka again. Every server on a cluster folds the same one.
 */
public final class Catalog implements AutoCloseable {
  /** The topics that it is made from. A new history topic needs only its case in {@link Fold}. */
  public static final List<Topic> TOPICS =
      Stream.concat(
              Topic.inUse().stream().filter(Topic::isHistory),
              Stream.of(Topic.REJECTED, Topic.WORKERS))
          .toList();

  /** Fixed, so that an event's id outlives an upgrade that adds a topic. */
  private static final List<Topic> NAMING_THE_LOG =
      List.of(
          Topic.RUNS,
          Topic.DECISIONS,
          Topic.VERDICTS,
          Topic.SERIES,
          Topic.INCIDENTS,
          Topic.REJECTED);

  private static final int MOST_UNTAKEN_CHANGES = 16_384;

  private static final Logger LOG = LoggerFactory.getLogger(Catalog.class);

  private final Path file;
  private final String stamp;
  private final String logId;
  private final Policy policy;
  private final List<Owner> owners;

  /**
   * Working one out decodes up to 125 runs, and lists ask for the same ones again. Each takes 1 kB.
   */
  private final Cache<String, Onset> onsets = Caffeine.newBuilder().maximumSize(2000).build();

  /** After a large exclusion, every round of the judge would else read thousands of decisions. */
  private final Cache<List<?>, DecisionLog> decisionLogs =
      Caffeine.newBuilder().maximumSize(1).build();

  /** Held for writing only while the file is replaced or closed. */
  private final ReadWriteLock use = new ReentrantReadWriteLock();

  private final Sinks.Many<CatalogChange> changes = Sinks.many().multicast().directBestEffort();

  /** Signals that {@link #ready} or {@link #positions} may have changed. */
  private final Sinks.Many<Boolean> progress = Sinks.many().replay().latestOrDefault(false);

  private Database database;
  private volatile Map<Topic, Long> positions = Map.of();
  private volatile boolean ready;
  private volatile boolean damaged;

  /** The catalog is catching up with Kafka, and would give a wrong answer. */
  public static final class NotReady extends Unavailable {
    private static final long serialVersionUID = 1;

    NotReady() {
      super("the catalog is catching up with Kafka; try again shortly");
    }
  }

  public Catalog(Path file, Map<Topic, String> topicIds, Policy policy, List<Owner> owners) {
    this.owners = owners;
    this.file = file;
    this.policy = policy;
    logId =
        Ids.of(NAMING_THE_LOG.stream().map(topicIds::get).toArray(String[]::new)).substring(0, 8);
    // The schemas are in it because an older version skips the records that it cannot read.
    stamp =
        TOPICS.stream().map(topicIds::get).toList()
            + policy.identityFingerprint()
            + Codec.ALL.stream().map(Codec::fingerprint).toList();
    database = Database.open(file, stamp);
  }

  /** Tells this log's positions from another's. */
  public String logId() {
    return logId;
  }

  /** A folder beside the file, for what is worked out from the catalog and as disposable. */
  public Path scratch(String name) {
    return file.resolveSibling(name);
  }

  public Policy policy() {
    return policy;
  }

  /**
   * What the catalog takes in from now on, once it can be read and before {@link #positions} says
   * so. It comes on the writer's thread, which must not be blocked. A subscriber that falls far
   * behind gets an error, never a gap.
   */
  public Flux<CatalogChange> changes() {
    return changes.asFlux().onBackpressureBuffer(MOST_UNTAKEN_CHANGES);
  }

  /** Whether it is ready: now, and at each change. */
  public Flux<Boolean> readiness() {
    return progress
        .asFlux()
        .distinctUntilChanged()
        .onBackpressureBuffer()
        .publishOn(Schedulers.parallel());
  }

  /** Completes once everything before these offsets can be read. */
  public Mono<Void> whenReached(Map<Topic, Long> offsets) {
    return progress
        .asFlux()
        .any(unused -> ready && reached(offsets))
        .publishOn(Schedulers.parallel())
        .then();
  }

  /** Answers questions about one moment. Do not call it from within itself. */
  public <T> T read(Function<Snapshot, T> questions) {
    return read(ReaderPool.API, questions);
  }

  /** The same on a stage's own connection. */
  public <T> T read(ReaderPool pool, Function<Snapshot, T> questions) {
    return using(
        () -> {
          if (!ready) {
            throw new NotReady();
          }
          return database.read(pool, sql -> questions.apply(snapshot(sql)));
        });
  }

  public boolean isReady() {
    return ready;
  }

  /** The next offset to fold, by topic. */
  public Map<Topic, Long> positions() {
    return positions;
  }

  /** Blocks until everything before these offsets can be read. */
  public void await(Map<Topic, Long> offsets, Duration patience) {
    whenReached(offsets).timeout(patience, Mono.error(NotReady::new)).block();
  }

  public boolean reached(Map<Topic, Long> offsets) {
    Map<Topic, Long> now = positions;
    return offsets.entrySet().stream()
        .allMatch(end -> now.getOrDefault(end.getKey(), 0L) >= end.getValue());
  }

  /** For the writer: where to go on from. A damaged file is replaced first. */
  public Map<Topic, Long> resume(Map<Topic, Long> ends) {
    if (!damaged) {
      positions = using(() -> database.write(sql -> snapshot(sql).positions()));
      // Ahead of the log: Kafka was restored from a backup, and the catalog was not.
      damaged =
          ends.entrySet().stream()
              .anyMatch(end -> positions.getOrDefault(end.getKey(), 0L) > end.getValue());
    }
    if (damaged) {
      replaceFile();
    }
    return positions;
  }

  private Snapshot snapshot(Sql sql) {
    return new Snapshot(sql, policy, owners, onsets, decisionLogs);
  }

  private void replaceFile() {
    use.writeLock().lock();
    try {
      setReady(false);
      LOG.warn("rebuilding the catalog from Kafka: it is damaged");
      database.close();
      database = Database.create(file, stamp);
      positions = database.write(sql -> snapshot(sql).positions());
      damaged = false;
    } finally {
      use.writeLock().unlock();
    }
  }

  /** For the writer. After a failure it must {@link #resume}. */
  public void fold(List<Message> messages) {
    if (damaged) {
      throw new NotReady();
    }
    if (messages.isEmpty()) {
      return;
    }
    List<CatalogChange> found =
        using(() -> database.write(sql -> new Fold(sql, policy).all(messages)));
    Map<Topic, Long> advanced = new EnumMap<>(positions);
    messages.forEach(message -> advanced.put(message.topic(), message.offset() + 1));
    // Changes first: whoever waits for these positions may then rely on having been told.
    if (ready) {
      found.forEach(changes::tryEmitNext);
    }
    positions = advanced;
    signalProgress();
  }

  /** For the writer: all that Kafka held when it began has been folded. */
  public void caughtUp() {
    if (!ready && !damaged) {
      setReady(true);
      changes.tryEmitNext(new CatalogChange.CaughtUp());
    }
  }

  /** For the writer. */
  public void forgetRejectionsBefore(Instant time) {
    using(() -> database.write(sql -> sql.update("DELETE FROM rejections WHERE time < ?", time)));
  }

  private void setReady(boolean now) {
    ready = now;
    signalProgress();
  }

  // Any reader's thread may find damage, and a sink takes one signal at a time.
  private synchronized void signalProgress() {
    progress.tryEmitNext(ready);
  }

  private <T> T using(Supplier<T> work) {
    use.readLock().lock();
    try {
      return work.get();
    } catch (Sql.Fault | Codec.Unreadable e) {
      if (e instanceof Sql.Fault fault && !fault.isDamage()) {
        throw new IllegalStateException("the catalog failed: " + Faults.describe(e), e);
      }
      damaged = true;
      setReady(false);
      throw new NotReady();
    } finally {
      use.readLock().unlock();
    }
  }

  @Override
  public void close() {
    use.writeLock().lock();
    try {
      setReady(false);
      database.close();
    } finally {
      use.writeLock().unlock();
    }
  }
}
