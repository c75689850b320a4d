package dev.benchstream.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ImportsTest {
  private final AtomicLong millis = new AtomicLong();
  private final Imports imports = new Imports(() -> millis.get() * 1_000_000);

  @Test
  void aClustersSweepsWaitForItsWholeImportAndNoOthersDo() {
    for (int batch = 0; batch < 20; batch++, millis.addAndGet(2000)) {
      assertThat(imports.takeEnded()).isFalse();
      IntStream.range(0, 1500).forEach(row -> imports.note("east"));
      assertThat(imports.offer("east", "sweep")).isTrue();
      assertThat(imports.offer("west", "other")).isFalse();
      assertThat(imports.release()).isEmpty();
    }
    millis.addAndGet(2000);

    assertThat(imports.takeEnded()).isTrue();
    assertThat(imports.offer("east", "last")).isTrue();
    assertThat(imports.release()).containsExactly("sweep", "last");
    assertThat(imports.size()).isZero();
  }

  @Test
  void oneRunOfThePastWaitsBrieflyAndAnEndlessImportNotForEver() {
    imports.note("east");
    assertThat(imports.size()).isOne();
    millis.addAndGet(310);
    assertThat(imports.takeEnded()).isTrue();

    for (; !imports.takeEnded(); millis.addAndGet(100)) {
      imports.note("east");
    }
    assertThat(millis.get()).isEqualTo(600_310);
  }
}
