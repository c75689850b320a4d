package dev.benchstream.backup;

import dev.benchstream.kafka.Batch;
import dev.benchstream.kafka.Cluster;
import dev.benchstream.kafka.KafkaSettings;
import dev.benchstream.kafka.Message;
import dev.benchstream.kafka.Sources;
import dev.benchstream.limit.Unavailable;
import dev.benchstream.schemas.avro.Topic;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Reads the history as it stood at one moment, while the servers go on writing. */
public final class Backup {
  /** What people and runners write. All else is derived from these, and may lag behind them. */
  private static final List<Topic> SOURCES = List.of(Topic.RUNS, Topic.DECISIONS);

  private static final int MOST_LOOKS = 200;
  private static final long FETCHED_BYTES = 2 << 20;

  /** The web server asks for many pieces ahead, so each must be small. */
  private static final int PIECE_BYTES = 16 << 10;

  private Backup() {}

  /**
   * Ends that a crash could have left too. Kafka gives each topic's at a moment of its own, so they
   * count only when two looks agree.
   */
  public static Mono<Map<Topic, Long>> ends(Cluster cluster) {
    List<Topic> derived =
        Manifest.history().stream().filter(topic -> !SOURCES.contains(topic)).toList();
    return cluster
        .whenEnds(derived)
        .repeat(MOST_LOOKS)
        .buffer(2, 1)
        .filter(looks -> looks.size() == 2 && looks.get(0).equals(looks.get(1)))
        .next()
        .switchIfEmpty(
            Mono.error(
                () ->
                    new Unavailable(
                        "the history is changing too fast for a backup; try again shortly")))
        .zipWhen(
            looks -> cluster.whenEnds(SOURCES),
            (looks, sources) -> {
              Map<Topic, Long> ends = new EnumMap<>(sources);
              ends.putAll(looks.get(0));
              return ends;
            });
  }

  /** The {@link BackupFile} of all before these ends. Kafka is read only as fast as it is taken. */
  public static Flux<byte[]> stream(KafkaSettings kafka, Map<Topic, Long> ends, Instant now) {
    return Mono.fromCallable(() -> new BackupFile.Encoder(Manifest.of(now, ends)))
        .flatMapMany(
            file ->
                records(kafka, ends)
                    .publishOn(Schedulers.boundedElastic(), 1)
                    .concatMap(records -> Mono.fromCallable(() -> file.add(records)), 0)
                    .concatWith(Mono.fromCallable(file::finish)))
        .concatMapIterable(Backup::pieces, 1)
        .subscribeOn(Schedulers.boundedElastic());
  }

  private static Flux<List<Message>> records(KafkaSettings kafka, Map<Topic, Long> ends) {
    Map<Topic, Long> unread = new EnumMap<>(ends);
    unread.values().removeIf(end -> end == 0);
    if (unread.isEmpty()) {
      return Flux.empty();
    }
    Map<Topic, Long> from =
        unread.keySet().stream().collect(Collectors.toMap(topic -> topic, topic -> 0L));
    return Flux.usingWhen(
        Mono.fromSupplier(() -> new Sources(kafka, null, FETCHED_BYTES)),
        sources ->
            sources
                .follow(from)
                .map(batch -> take(batch, unread))
                .takeUntil(records -> unread.isEmpty()),
        sources -> Mono.fromRunnable(sources::close).subscribeOn(Schedulers.boundedElastic()));
  }

  /** The records before the ends. A topic that reaches its end is struck from them. */
  private static List<Message> take(Batch batch, Map<Topic, Long> unread) {
    List<Message> wanted = new ArrayList<>();
    for (Message record : batch.messages()) {
      Long end = unread.get(record.topic());
      if (end != null) {
        wanted.add(
            record.offset() < end
                ? record
                : Restore.filler(record.topic(), end - 1, record.time()));
        if (record.offset() >= end - 1) {
          unread.remove(record.topic());
        }
      }
    }
    batch.commit(Map.of());
    return wanted;
  }

  private static List<byte[]> pieces(byte[] bytes) {
    return IntStream.iterate(0, at -> at < bytes.length, at -> at + PIECE_BYTES)
        .mapToObj(at -> Arrays.copyOfRange(bytes, at, Math.min(at + PIECE_BYTES, bytes.length)))
        .toList();
  }
}
