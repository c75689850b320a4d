package dev.benchstream.analyze.stats;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class RadixSortTest {
  @Property(seed = "1", tries = 40)
  void ordersAsTheLibraryDoes(@ForAll Random random) {
    int shift = random.nextInt(Long.SIZE);
    long[] longs = random.longs(random.nextInt(40_000)).map(value -> value >> shift).toArray();
    double[] doubles = Arrays.stream(longs).mapToDouble(value -> value / 7.0).toArray();
    int length = doubles.length * 9 / 10;
    long[] expectedLongs = Arrays.stream(longs).sorted().toArray();
    double[] expectedDoubles = doubles.clone();
    Arrays.sort(expectedDoubles, 0, length);

    RadixSort.sort(longs);
    RadixSort.sort(doubles, length);

    assertThat(longs).isEqualTo(expectedLongs);
    assertThat(doubles).isEqualTo(expectedDoubles);
  }
}
