package dev.benchstream.ingest.find;

import static dev.benchstream.ingest.Published.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import dev.benchstream.ingest.Published;
import dev.benchstream.ingest.Samples;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.run.Finding;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchiveTest {
  private static final byte[] RECORDS = Samples.records().getBytes(UTF_8);
  private static final byte[] SUMMARY = Samples.aiperf(Samples.PHASES).getBytes(UTF_8);

  @TempDir Path root;

  static byte[] gzip(byte[] bytes) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(out)) {
      gzip.write(bytes);
    }
    return out.toByteArray();
  }

  static byte[] tar(Map<String, byte[]> files) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (TarArchiveOutputStream tar = new TarArchiveOutputStream(out)) {
      tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_GNU);
      for (Map.Entry<String, byte[]> file : new TreeMap<>(files).entrySet()) {
        TarArchiveEntry entry = new TarArchiveEntry(file.getKey(), true);
        entry.setSize(file.getValue().length);
        entry.setModTime(1_000_000);
        tar.putArchiveEntry(entry);
        tar.write(file.getValue());
        tar.closeArchiveEntry();
      }
    }
    return out.toByteArray();
  }

  static byte[] zip(Map<String, byte[]> files) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(out)) {
      for (Map.Entry<String, byte[]> file : new TreeMap<>(files).entrySet()) {
        ZipEntry entry = new ZipEntry(file.getKey());
        entry.setTimeLocal(LocalDateTime.of(2026, 1, 1, 0, 0));
        zip.putNextEntry(entry);
        zip.write(file.getValue());
      }
    }
    return out.toByteArray();
  }

  private static byte[] endlessName() {
    byte[] tar = new byte[3 << 20];
    TarArchiveEntry name =
        new TarArchiveEntry("././@LongLink", TarArchiveEntry.LF_GNUTYPE_LONGNAME);
    name.setSize(2 << 20);
    name.writeEntryHeader(tar);
    return tar;
  }

  private static byte[] manyRecords(int count) {
    return IntStream.range(0, count)
        .mapToObj(Samples::line)
        .collect(Collectors.joining())
        .getBytes(UTF_8);
  }

  @Test
  void compressedFilesAreReadWhateverTheirNames() throws IOException {
    write(
        root, "profile_export.jsonl", gzip(Samples.records().getBytes(StandardCharsets.UTF_16LE)));
    write(root, "profile_export_aiperf.json.zst", Zstd.compress(SUMMARY));
    Published.Outcome run = Published.of(root).only();
    assertThat(run.requests()).hasSize(3);
    assertThat(run.workload().concurrency()).isEqualTo(8);
  }

  @ParameterizedTest
  @ValueSource(strings = {"x.tar.gz", "x.tar.zst", "x.zip", "nested.zip"})
  void anArchiveIsATreeOfFolders(String name) throws IOException {
    Map<String, byte[]> files =
        Map.of(
            "./vllm/r/a.jsonl.gz",
            gzip(RECORDS),
            "./vllm/r/a.json",
            SUMMARY,
            "./vllm/benchstream.yaml",
            "labels: {gpu: H100}".getBytes(UTF_8),
            "./vllm/r/._a.json",
            new byte[] {0, 5, 22, 7});
    Path archive =
        write(
            root,
            name,
            switch (name) {
              case "x.tar.gz" -> gzip(tar(files));
              case "x.tar.zst" -> Zstd.compress(tar(files));
              case "x.zip" -> zip(files);
              default -> zip(Map.of("inner.tgz", gzip(tar(files))));
            });
    Published.Outcome run =
        Published.of(
                archive,
                new FindOptions("lab", new Settings(), new PathLabels("**/{backend}/r"), false))
            .only();
    assertThat(run.files())
        .hasSize(2)
        .allMatch(file -> file.startsWith(archive + "!/") && file.contains("!/vllm/r/a.json"));
    assertThat(run.description().labels())
        .containsAllEntriesOf(Map.of("gpu", "H100", "backend", "vllm"));
    assertThat(run.requests()).hasSize(3);
  }

  @Test
  void entriesAreNeverUnpackedByName() throws IOException {
    Path archive =
        write(
            root,
            "in/x.tar",
            tar(
                Map.of(
                    "../escaped.jsonl",
                    manyRecords(12_000),
                    root + "/absolute.json",
                    Samples.VLLM.getBytes(UTF_8))));
    assertThat(Published.of(archive).runs())
        .extracting(run -> run.requests().size())
        .containsExactlyInAnyOrder(12_000, 3);
    try (Stream<Path> files = Files.walk(root)) {
      assertThat(files.filter(Files::isRegularFile)).containsExactly(archive);
    }
  }

  @Test
  void aCutGzipKeepsItsWholeLines() throws IOException {
    byte[] whole = gzip(manyRecords(100));
    Published published =
        Published.of(write(root, "a.jsonl.gz", Arrays.copyOf(whole, whole.length / 2)));
    assertThat(published.runs().get(0).requests()).hasSizeBetween(20, 70);
    assertThat(published.runs().get(0).findings()).contains(Finding.TRUNCATED);
    assertThat(published.rejections()).singleElement().asString().contains("cut short");
  }

  @Test
  void aCutArchiveKeepsItsWholeEntries() throws IOException {
    byte[] whole = gzip(tar(Map.of("a/s.json", SUMMARY, "b/r.jsonl", manyRecords(2000))));
    Published published =
        Published.of(write(root, "x.tgz", Arrays.copyOf(whole, whole.length / 2)));
    assertThat(published.runs())
        .extracting(Published.Outcome::files)
        .containsExactly(List.of(root + "/x.tgz!/a/s.json"));
    assertThat(published.rejections())
        .extracting(Rejection::file)
        .containsExactly(root + "/x.tgz!/b/r.jsonl", root + "/x.tgz");
  }

  @Test
  void whatIsOverALimitIsRefused() throws IOException {

    write(
        root,
        "swollen.tar",
        Zstd.compress(
            tar(
                Map.of(
                    "a.json.zst", Zstd.compress(("{" + " ".repeat(80 << 20)).getBytes(UTF_8))))));
    write(
        root,
        "deep.tar",
        tar(Map.of("2", tar(Map.of("3", tar(Map.of("4", tar(Map.of("s.json", SUMMARY)))))))));
    write(root, "long.tar", endlessName());
    Published published = Published.of(root);
    assertThat(published.runs()).isEmpty();
    assertThat(published.rejections().toString())
        .contains("200 times its size", "nested more than the limit", "header is over the limit");
  }
}
