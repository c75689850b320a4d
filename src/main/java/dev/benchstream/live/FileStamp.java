package dev.benchstream.live;

import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Enough of a file's attributes to tell that it has changed. */
record FileStamp(long size, Instant modified, @Nullable Object identity) {
  static FileStamp of(BasicFileAttributes file) {
    return new FileStamp(file.size(), file.lastModifiedTime().toInstant(), file.fileKey());
  }
}
