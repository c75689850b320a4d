package dev.benchstream.kafka;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Records from one poll, which may be none. They count against their source's bound in bytes until
 * the batch is committed.
 *
 * @param lost partitions taken away since the last batch; one that came back starts again from its
 *     committed offset
 * @param afterGaps those of the messages before which the group has missed offsets
 * @param progress null while the reader does not know where its partitions end
 * @param committer takes, by partition, the first offset that is still needed
 */
public record Batch(
    List<Message> messages,
    Set<Integer> lost,
    List<Message> afterGaps,
    @Nullable Progress progress,
    Consumer<Map<Integer, Long>> committer) {
  /**
   * Where the reader stood after this batch, summed over its partitions.
   *
   * @param position the next offsets
   * @param unread records that it had yet to fetch
   * @param uncommitted records of this batch and earlier ones that were still being worked on
   */
  public record Progress(long position, long unread, long uncommitted) {}

  public boolean reachesTheEnd() {
    return progress != null && progress.unread() == 0;
  }

  /** By partition, the offset after this batch's last record. */
  public Map<Integer, Long> nextOffsets() {
    Map<Integer, Long> next = new HashMap<>();
    messages.forEach(message -> next.put(message.partition(), message.offset() + 1));
    return next;
  }

  /** Call it once for each batch, in their order. It does not wait for Kafka. */
  public void commit(Map<Integer, Long> offsets) {
    committer.accept(offsets);
  }
}
