package dev.benchstream.ingest.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Looks ASCII words up without making a string of them. */
final class WordTable<T> {
  private static final int SLOTS = 256;
  private final byte[][] words = new byte[SLOTS][];
  private final List<@Nullable T> meanings = new ArrayList<>(Collections.nCopies(SLOTS, null));

  WordTable(Map<String, T> entries) {
    entries.forEach(
        (text, meaning) -> {
          byte[] word = text.getBytes(UTF_8);
          int slot = slot(word, 0, word.length);
          while (words[slot] != null) {
            slot = (slot + 1) % SLOTS;
          }
          words[slot] = word;
          meanings.set(slot, meaning);
        });
  }

  private static int slot(byte[] bytes, int from, int to) {
    return from == to ? 0 : ((to - from) * 37 + bytes[from] * 11 + bytes[to - 1]) & (SLOTS - 1);
  }

  @Nullable T find(byte[] bytes, int from, int to) {
    for (int slot = slot(bytes, from, to); words[slot] != null; slot = (slot + 1) % SLOTS) {
      if (Arrays.equals(words[slot], 0, words[slot].length, bytes, from, to)) {
        return meanings.get(slot);
      }
    }
    return null;
  }
}
