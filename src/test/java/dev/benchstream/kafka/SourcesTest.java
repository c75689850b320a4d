package dev.benchstream.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.server.TestServer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.test.StepVerifier;

/** Against a real broker. */
class SourcesTest {
  private static final Duration A_FEW_POLLS = Duration.ofMillis(600);
  private static final int RECORD_BYTES = 1 << 20;
  private static final AtomicInteger SERIAL = new AtomicInteger();

  private final KafkaSettings kafka =
      new KafkaSettings(
          TestServer.bootstrap(),
          Map.of("compression.type", "zstd"),
          new TopicSettings(
              "sources" + SERIAL.incrementAndGet() + ".", 1, null, null, null, null, null));
  private final Sources sources = new Sources(kafka, null, 3 * RECORD_BYTES);

  /** Twenty records that are stored in a few kilobytes, and so come in one fetch. */
  @BeforeEach
  void fill() {
    try (Cluster cluster = new Cluster(kafka);
        Sender sender = new Sender(kafka)) {
      cluster.prepareTopics();
      for (int i = 0; i < 20; i++) {
        sender.send(Topic.RAW, "run", new byte[RECORD_BYTES], Map.of()).join();
      }
    }
  }

  @AfterEach
  void stop() {
    sources.close();
  }

  private Flux<Batch> batches() {
    return sources.share(Topic.RAW, "group").filter(batch -> !batch.messages().isEmpty());
  }

  private static long offset(Batch batch) {
    assertThat(batch.messages()).hasSize(1);
    return batch.messages().get(0).offset();
  }

  private static long commit(Batch batch) {
    batch.commit(batch.nextOffsets());
    return offset(batch);
  }

  @Test
  void nothingIsReadWithoutDemand() {
    StepVerifier.create(batches().map(SourcesTest::commit), 1)
        .expectNext(0L)
        .expectNoEvent(A_FEW_POLLS)
        .thenRequest(2)
        .expectNext(1L, 2L)
        .expectNoEvent(A_FEW_POLLS)
        .thenCancel()
        .verify(TestServer.PATIENCE);
  }

  @Test
  void whatIsUncommittedIsBoundedInUnpackedBytesWhateverTheDemand() {
    Queue<Batch> held = new ConcurrentLinkedQueue<>();
    StepVerifier.create(batches().doOnNext(held::add).map(SourcesTest::offset))
        .expectNext(0L, 1L, 2L)
        .expectNoEvent(A_FEW_POLLS)
        .then(() -> commit(held.remove()))
        .expectNext(3L)
        .expectNoEvent(A_FEW_POLLS)
        .thenCancel()
        .verify(TestServer.PATIENCE);
  }

  @Test
  void theNextMemberGoesOnFromWhatWasCommittedNotFromWhatWasRead() {
    StepVerifier.create(
            batches()
                .index()
                .map(each -> each.getT1() == 0 ? commit(each.getT2()) : offset(each.getT2())),
            3)
        .expectNext(0L, 1L, 2L)
        .thenCancel()
        .verify(TestServer.PATIENCE);

    StepVerifier.create(batches().map(SourcesTest::offset), 1)
        .expectNext(1L)
        .thenCancel()
        .verify(TestServer.PATIENCE);
  }

  @Test
  void aDutyPassesToAnotherMemberWithItsOffsets() {
    List<Topic> topics = List.of(Topic.INCIDENTS, Topic.DECISIONS);
    Map<Topic, Long> done = Map.of(Topic.INCIDENTS, 7L, Topic.DECISIONS, 9L);
    StepVerifier.create(
            sources.whileOwner(
                topics, "owners", () -> {}, tenure -> Flux.just(tenure).concatWith(Flux.never())))
        .consumeNextWith(tenure -> tenure.commit(done, "a note"))
        .thenCancel()
        .verify(TestServer.PATIENCE);

    StepVerifier.create(
            sources.whileOwner(topics, "owners", () -> {}, tenure -> Flux.just(tenure.progress())))
        .expectNext(new PartitionLease.Progress(done, "a note"))
        .thenCancel()
        .verify(TestServer.PATIENCE);
  }
}
