package dev.benchstream.ingest.file;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import org.apache.commons.compress.archivers.ArchiveEntry;
import org.apache.commons.compress.archivers.ArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a tar or zip archive once, from front to back, as a tree of folders. Entries that may be
 * results go to the spool.
 */
final class Archive {
  private static final int MAX_DEPTH = 3;
  private static final int PROMPT_BYTES = 4 << 20;
  private static final int MAX_ENTRIES = 200_000;
  private static final int MAX_NAME = 1024;
  private static final int MAX_HEADER_BYTES = 1 << 20;
  private static final int TAR_MAGIC_OFFSET = 257;

  private final Spool spool;
  private final SkippedFiles ledger;
  private final UnpackLimit allowance;
  private final BiConsumer<SourceFile, Head> visitor;
  private int entries;
  private int files;
  private int depth;

  Archive(
      Spool spool,
      SkippedFiles ledger,
      UnpackLimit allowance,
      BiConsumer<SourceFile, Head> visitor) {
    this.spool = spool;
    this.ledger = ledger;
    this.allowance = allowance;
    this.visitor = visitor;
  }

  /** A zip file must also be named so: model weights, wheels and workbooks are zip files too. */
  static boolean isArchive(byte[] head, String name) {
    return isTar(head)
        || (Streams.startsWith(head, 0, "PK\3\4")
            && name.toLowerCase(Locale.ROOT).endsWith(".zip"));
  }

  private static boolean isTar(byte[] head) {
    return Streams.startsWith(head, TAR_MAGIC_OFFSET, "ustar\0")
        || Streams.startsWith(head, TAR_MAGIC_OFFSET, "ustar  \0");
  }

  /**
   * Entries before a fault are kept. If the archive is the path that was searched, relative paths
   * start inside it.
   */
  void read(BufferedInputStream in, SourceFile archive, boolean searched) {
    try {
      int before = files;
      readEntries(in, archive, searched ? "" : archive.relative() + "/");
      if (files == before) {
        throw new IOException("it ends before its first file");
      }
    } catch (IOException | RuntimeException e) {
      // Commons Compress answers some damaged headers with unchecked exceptions.
      ledger.reject(
          archive.shown(),
          null,
          "the archive cannot be read to its end: " + SkippedFiles.describe(e));
    }
  }

  private void readEntries(BufferedInputStream in, SourceFile archive, String relative)
      throws IOException {
    boolean tar = isTar(Streams.peek(in, 512));
    HeaderGuard guarded = new HeaderGuard(CloseShieldInputStream.wrap(in));
    try (ArchiveInputStream<?> stream =
        tar
            ? new TarArchiveInputStream(guarded, "UTF-8")
            : new ZipArchiveInputStream(guarded, "UTF-8", true, true)) {
      Folder top = archive.folder().inArchive(archive.name());
      for (ArchiveEntry entry; (entry = guarded.nextEntry(stream)) != null; ) {
        if (++entries > MAX_ENTRIES || entry.getName().length() > MAX_NAME) {
          throw new IOException(
              "it is over the limit of "
                  + MAX_ENTRIES
                  + " entries, or of "
                  + MAX_NAME
                  + " characters in a name");
        }
        InputStream content = CloseShieldInputStream.wrap(stream);
        // A tar's bytes are counted as they are decompressed, but for the holes of a sparse entry.
        if (!(entry instanceof TarArchiveEntry member) || member.isSparse()) {
          content = allowance.counting(content);
        }
        if (isFile(entry)) {
          files++;
          entry(content, located(entry, archive, top, relative));
        }
        content.transferTo(OutputStream.nullOutputStream());
      }
    }
  }

  // A link is a copy of another entry, or points out of the archive.
  private static boolean isFile(ArchiveEntry entry) {
    return !entry.isDirectory()
        && !(entry instanceof TarArchiveEntry member
            && (member.isLink() || member.isSymbolicLink()));
  }

  private static SourceFile located(
      ArchiveEntry entry, SourceFile archive, Folder top, String relative) {
    List<String> names =
        Arrays.stream(entry.getName().split("[/\\\\]"))
            .filter(name -> !name.isEmpty() && !name.equals("."))
            .toList();
    Folder folder = top;
    for (int i = 0; i < names.size() - 1; i++) {
      folder = folder.inArchive(names.get(i));
    }
    String path = String.join("/", names);
    Instant modified = entry.getLastModifiedDate().toInstant();
    return new SourceFile(
        folder,
        names.isEmpty() ? "" : names.get(names.size() - 1),
        archive.shown() + "!/" + path,
        relative + path,
        modified.isAfter(Instant.EPOCH) ? modified : archive.modified(),
        entry.getSize(),
        InputStream::nullInputStream);
  }

  private void entry(InputStream stored, SourceFile file) throws IOException {
    try (BufferedInputStream in =
        Streams.decompressed(CloseShieldInputStream.wrap(stored), allowance)) {
      byte[] bytes = Streams.peek(in, Head.BYTES);
      if (isArchive(bytes, file.name())) {
        nested(in, file);
        return;
      }
      Head head = new Head(file.name(), bytes);
      if (!head.isWorthReading()) {
        // A log is searched as it passes, and not kept.
        visitor.accept(file.withContent(() -> CloseShieldInputStream.wrap(in)), head);
        return;
      }
      SourceFile kept =
          file.withContent(
              spool.store(
                  head.isPrompts() ? new ByteArrayInputStream(in.readNBytes(PROMPT_BYTES)) : in));
      file.folder().addEntry(kept);
      visitor.accept(kept, head);
    } catch (IOException e) {
      // If the fault is the archive's own, reading on meets it again.
      ledger.reject(file.shown(), e);
    }
  }

  private void nested(BufferedInputStream in, SourceFile file) throws IOException {
    if (depth + 1 == MAX_DEPTH) {
      throw new IOException("archives are nested more than the limit of " + MAX_DEPTH + " deep");
    }
    depth++;
    read(in, file, false);
    depth--;
  }

  /**
   * Commons Compress holds an entry's long name or extended header in memory, whatever its size.
   */
  private static final class HeaderGuard extends ProxyInputStream {
    private long left = Long.MAX_VALUE;

    HeaderGuard(InputStream in) {
      super(in);
    }

    @Nullable ArchiveEntry nextEntry(ArchiveInputStream<?> stream) throws IOException {
      // At its end a zip file has a directory of all entries, but its headers are small by design.
      left = stream instanceof TarArchiveInputStream ? MAX_HEADER_BYTES : Long.MAX_VALUE;
      ArchiveEntry entry = stream.getNextEntry();
      left = Long.MAX_VALUE;
      return entry;
    }

    @Override
    protected void afterRead(int count) throws IOException {
      left -= Math.max(0, count);
      if (left < 0) {
        throw new IOException("an entry's header is over the limit of 1 MiB");
      }
    }
  }
}
