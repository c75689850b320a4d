package dev.benchstream.schemas.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.schemas.verdict.Difference;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommitsTest {
  @ParameterizedTest
  @CsvSource({
    "3f9c2ab, 3f9c2ab77d01e4, true",
    "3F9C2AB7, 3f9c2ab77d01e4, true",
    "3f9c2a, 3f9c2ab77d01e4, false",
    "3f9c2ab0, 3f9c2ab77d01e4, false",
    "nightly-1, nightly-12, false",
    "v1, v1, true",
    "3f9c2ab, 3f9c2ab-dirty, false"
  })
  void onlyAHashMayBeShortened(String one, String other, boolean same) {
    assertThat(List.of(Commits.same(one, other), Commits.same(other, one))).containsOnly(same);
    assertThat(Difference.between(Map.of("commit", one), Map.of("commit", other)).isEmpty())
        .isEqualTo(same);
    assertThat(new Selector(Map.of("commit", one)).matches(Map.of("commit", other)))
        .isEqualTo(same);
  }
}
