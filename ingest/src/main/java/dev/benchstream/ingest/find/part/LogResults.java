package dev.benchstream.ingest.find.part;

import dev.benchstream.ingest.file.SkippedFiles;
import dev.benchstream.ingest.file.SourceFile;
import dev.benchstream.ingest.read.Formats;
import dev.benchstream.ingest.read.ToolDocument;
import dev.benchstream.ingest.read.console.ConsoleLog;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** Reads the result blocks of a console log. */
final class LogResults {
  /** A longer log is seldom a benchmark's, so it is read only if one of its ends shows one. */
  private static final long LONG_LOG_BYTES = 256L << 20;

  private static final int END_BYTES = 8 << 20;

  private LogResults() {}

  /** Opens a file once, unless it is on disk. {@code named} reads it whatever its length. */
  static List<ToolDocument> read(SourceFile file, boolean named, SkippedFiles ledger)
      throws IOException {
    if (!named
        && file.folder().isOnDisk()
        && file.size() > LONG_LOG_BYTES
        && !showsBenchmarkAtAnEnd(file)) {
      ledger.skip(
          file.shown(),
          "a log of over 256 MiB with no benchmark at either end; name it to have all of it searched");
      return List.of();
    }
    ConsoleLog.Blocks blocks;
    try (InputStream in = file.openText()) {
      blocks = ConsoleLog.read(in);
    } catch (IOException e) {
      // Nothing says that it held a result.
      ledger.skip(file.shown(), SkippedFiles.describe(e));
      return List.of();
    }
    blocks.faults().forEach(fault -> ledger.reject(file.shown(), null, fault));
    List<ToolDocument> documents = new ArrayList<>();
    for (int i = 0; i < blocks.results().size(); i++) {
      try {
        documents.add(ToolDocument.of(Formats.allowList().filter(blocks.results().get(i))));
      } catch (UserError e) {
        ledger.reject(file.shown(), null, "whole result block " + (i + 1) + ": " + e.getMessage());
      }
    }
    if (blocks.results().isEmpty() && blocks.faults().isEmpty()) {
      ledger.skip(file.shown(), SkippedFiles.UNRELATED);
    }
    return documents;
  }

  private static boolean showsBenchmarkAtAnEnd(SourceFile file) throws IOException {
    try (InputStream in = file.content().open()) {
      if (ConsoleLog.mentionsBenchmark(in.readNBytes(END_BYTES))) {
        return true;
      }
      in.skipNBytes(file.size() - 2L * END_BYTES);
      return ConsoleLog.mentionsBenchmark(in.readNBytes(END_BYTES));
    }
  }
}
