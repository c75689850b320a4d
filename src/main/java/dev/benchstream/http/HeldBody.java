package dev.benchstream.http;

import dev.benchstream.limit.MemoryBudget;
import dev.benchstream.schemas.text.UserError;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * A request's body in memory, counted against the budget from its first chunks until it is closed.
 */
final class HeldBody {
  /** So small a body is let in whatever others hold, or they could keep every decision out. */
  private static final int FREE_BYTES = 16 << 10;

  private static final int CHUNK_OVERHEAD_BYTES = 64;

  /** JSON made of the smallest values takes about this many times its size when it is parsed. */
  private static final int PARSED_SIZE = 20;

  private final MemoryBudget memory;
  private final List<byte[]> chunks = new ArrayList<>();
  private final List<MemoryBudget.Lease> leases = new ArrayList<>();
  private long held;
  private boolean closed;

  HeldBody(MemoryBudget memory) {
    this.memory = memory;
  }

  synchronized void add(byte[] chunk) {
    if (!closed) {
      held += chunk.length + CHUNK_OVERHEAD_BYTES;
      if (held > FREE_BYTES) {
        leases.add(memory.inTransit(chunk.length + CHUNK_OVERHEAD_BYTES));
      }
      chunks.add(chunk);
    }
  }

  /** Blocks until there is room to work on the body. */
  @SuppressWarnings("try") // The lease is only held.
  Reply answer(Function<byte[], Reply> answer) {
    try (MemoryBudget.Lease room = memory.forWork(PARSED_SIZE * size())) {
      return answer.apply(joined());
    }
  }

  private synchronized long size() {
    return held;
  }

  private synchronized byte[] joined() {
    if (closed) {
      throw new UserError("the caller hung up");
    }
    ByteBuffer all = ByteBuffer.allocate(chunks.stream().mapToInt(chunk -> chunk.length).sum());
    chunks.forEach(all::put);
    return all.array();
  }

  synchronized void close() {
    closed = true;
    chunks.clear();
    leases.forEach(MemoryBudget.Lease::close);
    leases.clear();
  }
}
