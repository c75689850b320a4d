package dev.benchstream.schemas.text;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An enum whose constants appear as lower-case words in JSON, Avro and text. */
public interface Word {
  /** Each enum's constants by their words. Every stored figure and source is parsed. */
  ClassValue<Map<String, Word>> CONSTANTS =
      new ClassValue<>() {
        @Override
        protected Map<String, Word> computeValue(Class<?> type) {
          return Stream.of(type.getEnumConstants())
              .map(Word.class::cast)
              .collect(Collectors.toMap(Word::word, word -> word));
        }
      };

  String name();

  @JsonValue
  default String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  static <E extends Enum<E> & Word> Optional<E> parse(Class<E> type, String word) {
    return Optional.ofNullable(type.cast(CONSTANTS.get(type).get(word)));
  }
}
