package dev.benchstream.ingest.find.part;

import dev.benchstream.ingest.file.Content;
import dev.benchstream.ingest.file.SourceFile;
import dev.benchstream.ingest.file.Spool;
import dev.benchstream.ingest.read.format.Format;
import dev.benchstream.ingest.record.RecordLine;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps the requests that are cut out of one document in the spool, as aiperf's lines. */
final class CutRequests implements Format.RequestSink {
  private record Lines(RecordLine first, long from, Content content) {}

  private final Map<Integer, Lines> byRun = new HashMap<>();
  private final Spool spool;

  CutRequests(Spool spool) {
    this.spool = spool;
  }

  @Override
  public void accept(int run, RecordLine request) throws IOException {
    Lines before = byRun.get(run);
    long from = before == null ? spool.size() : before.from;
    spool.write(request.toJson());
    byRun.put(run, new Lines(before == null ? request : before.first, from, spool.since(from)));
  }

  @Override
  public void discard(int run) {
    byRun.remove(run);
  }

  @Nullable RecordFile of(int run, SourceFile origin, String tool) {
    Lines lines = byRun.get(run);
    return lines == null
        ? null
        : new RecordFile(origin.withContent(lines.content), tool, lines.first);
  }
}
