package dev.benchstream.ingest.record;

import dev.benchstream.ingest.record.PlainJson.Unusual;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads the keys of an object that recurs on every line. Two thirds of a real line are keys and
 * units, in the same order as on the line before, so each is expected and compared as a whole.
 *
 * @param <T> what a key means
 */
final class KeySequence<T> {
  /** A file with more kinds of key than this is read without remembering the others. */
  private static final int MOST_KEYS = 512;

  private static final class Key<T> {
    /** As it was written, up to its value. */
    final Literal written;

    final T meaning;
    @Nullable Key<T> next;

    Key(Literal written, T meaning) {
      this.written = written;
      this.meaning = meaning;
    }
  }

  private final Map<String, Key<T>> known = new HashMap<>();
  private final PlainJson json;
  private final Function<String, T> meaning;
  private @Nullable Key<T> last;

  /** {@code meaning} is called while the key is the current text of {@code json}. */
  KeySequence(PlainJson json, Function<String, T> meaning) {
    this.json = json;
    this.meaning = meaning;
  }

  /** Takes a key with its colon. */
  T next() throws Unusual {
    Key<T> key = last == null ? null : last.next;
    if (key == null || !json.take(key.written)) {
      key = unexpected();
    }
    last = key;
    json.take(' ');
    return key.meaning;
  }

  private Key<T> unexpected() throws Unusual {
    int from = json.position();
    json.key();
    String name = json.textValue();
    Key<T> key = known.get(name);
    if (key == null) {
      key = new Key<>(json.since(from), meaning.apply(name));
      if (known.size() < MOST_KEYS) {
        known.put(name, key);
      }
    }
    if (last != null) {
      last.next = key;
    }
    return key;
  }
}
