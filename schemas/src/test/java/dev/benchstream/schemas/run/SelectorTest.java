package dev.benchstream.schemas.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectorTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "model=Qwen*|true",
        "model=*3-8B, cluster=east|true",
        "model=Q*n*8B|true",
        "''|true",
        "model=Qwen|false",
        "model=Qwen3-8B*8B|false",
        "model=Qwen.-8B|false",
        "gpu=*|false",
        "model=*,cluster=west|false"
      })
  void everyTermMustMatchAndOnlyStarIsSpecial(String selector, boolean matches) {
    assertThat(Selector.parse(selector).matches(Map.of("model", "Qwen3-8B", "cluster", "east")))
        .isEqualTo(matches);
  }
}
