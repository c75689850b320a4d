package dev.benchstream.ingest.find;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.ingest.Mutations;
import dev.benchstream.ingest.Published;
import dev.benchstream.ingest.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;

/**
 * A damaged file may be rejected, but must not crash a reader or leak. {@link Published#of} also
 * holds that what is sent can be read in the pipeline, and gives what {@code check} gives.
 */
class FuzzTest {
  private static final List<Map.Entry<String, String>> FILES =
      List.copyOf(Samples.all().entrySet());

  private Path folder;

  @BeforeProperty
  void createFolder() throws IOException {
    folder = Files.createTempDirectory("fuzz");
  }

  @AfterProperty
  void deleteFolder() throws IOException {
    Files.delete(folder);
  }

  private Published publish(String name, byte[] bytes) throws IOException {
    Path file = Published.write(folder, name, bytes);
    try {
      Published published = Published.of(file);
      assertThat(
              published.runs().size() + published.rejections().size() + published.skipped().size())
          .isPositive();
      return published;
    } finally {
      Files.delete(file);
    }
  }

  @Property(seed = "4", tries = 2500)
  void damagedText(@ForAll Random random) throws IOException {
    Map.Entry<String, String> file = FILES.get(random.nextInt(FILES.size()));
    Published published =
        publish(file.getKey(), Mutations.of(file.getValue(), random).getBytes(UTF_8));
    if (!file.getKey().endsWith(".csv")) {
      assertThat(published.rejections().toString()).doesNotContain(Samples.SECRET);
    }
  }

  @Property(seed = "5", tries = 400)
  void damagedArchives(@ForAll Random random) throws IOException {
    Map<String, byte[]> files =
        Map.of(
            "r/a.jsonl",
            Samples.records().getBytes(UTF_8),
            "r/a.json.gz",
            ArchiveTest.gzip(Samples.VLLM.getBytes(UTF_8)));
    byte[] bytes =
        switch (random.nextInt(3)) {
          case 0 -> ArchiveTest.zip(files);
          case 1 -> ArchiveTest.tar(files);
          default -> ArchiveTest.gzip(ArchiveTest.tar(files));
        };
    bytes[random.nextInt(Math.min(bytes.length, 2000))] = (byte) random.nextInt();
    publish(
        "x.zip", random.nextBoolean() ? bytes : Arrays.copyOf(bytes, random.nextInt(bytes.length)));
  }
}
