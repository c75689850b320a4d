package dev.benchstream.ingest.file;

import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * A file on disk or in an archive.
 *
 * @param shown its name in messages and reports
 * @param relative its path below the path that was searched, with "/" between names
 * @param size as stored
 * @param content decompressed
 */
public record SourceFile(
    Folder folder,
    String name,
    String shown,
    String relative,
    Instant modified,
    long size,
    Content content) {
  private static final Pattern ENDING =
      Pattern.compile("(_aiperf|_genai_perf)?(\\.[^.]*)?(\\.gz|\\.zst)?$");

  /** UTF-8 without a byte order mark, however the file was saved. */
  public InputStream openText() throws IOException {
    return Streams.utf8(content.open());
  }

  /** As {@link #openText}, but slower, since one stray byte must not cost a whole document. */
  public InputStream openDocument() throws IOException {
    return Streams.validUtf8(content.open());
  }

  /** What the files of one run have in common, unless they were renamed. */
  public record Family(Folder folder, String stem) {}

  public Family family() {
    return new Family(folder, ENDING.matcher(name.toLowerCase(Locale.ROOT)).replaceFirst(""));
  }

  public SourceFile withContent(Content other) {
    return new SourceFile(folder, name, shown, relative, modified, size, other);
  }
}
