package dev.benchstream.ingest.find.part;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.ingest.file.Head;
import dev.benchstream.ingest.file.SkippedFiles;
import dev.benchstream.ingest.file.SourceFile;
import dev.benchstream.ingest.file.Spool;
import dev.benchstream.ingest.file.Streams;
import dev.benchstream.ingest.json.LenientJson;
import dev.benchstream.ingest.read.Formats;
import dev.benchstream.ingest.read.ToolDocument;
import dev.benchstream.ingest.read.format.Format;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/** Reads a JSON file that is not aiperf's records: one result document, or one on each line. */
final class JsonResults {
  private static final int MAX_DOCUMENTS = 10_000;
  private static final int MAX_FAULTS = 100;
  private static final int MAX_KEYS = 1000;

  /** Top-level keys of the files that the tools write beside their results. */
  private static final Set<String> SIDE_KEYS =
      Set.of(
          "timeslices",
          "data",
          "aggregation_type",
          "per_combination_metrics",
          "per_run",
          "start_perf_ns",
          "gpu_uuid",
          "endpoint_url",
          "variation");

  private final SourceFile file;
  private final Head head;
  private final Spool spool;
  private final SkippedFiles ledger;
  private int documents;
  private int faults;
  // Where the parser began, and where its current document did.
  private long baseOffset;
  private long baseLine;
  private long offset;
  private long line = 1;
  // Follows the parser through the file, to read per-request data a second time without the
  // allow-list.
  private @Nullable InputStream trailing;
  private long trailingOffset;

  JsonResults(SourceFile file, Head head, Spool spool, SkippedFiles ledger) {
    this.file = file;
    this.head = head;
    this.spool = spool;
    this.ledger = ledger;
  }

  /** False if the file turned out to hold neither a result nor a fault. */
  boolean read(BiConsumer<RunParts, ToolDocument> found) throws IOException {
    try {
      boolean again = true;
      while (again) {
        again = readOn(found);
      }
    } finally {
      if (trailing != null) {
        trailing.close();
      }
    }
    return documents > 0 || faults > 0;
  }

  /** True if there was a fault, and the next line may hold another run. */
  private boolean readOn(BiConsumer<RunParts, ToolDocument> found) throws IOException {
    try (InputStream in = resumed();
        JsonParser parser = LenientJson.FACTORY.createParser(in)) {
      while (nextDocument(parser)) {
        if (!document(parser, found)) {
          break;
        }
      }
      return false;
    } catch (JsonProcessingException | UserError e) {
      return fault(e);
    }
  }

  private boolean nextDocument(JsonParser parser) throws IOException {
    try {
      return parser.nextToken() != null;
    } finally {
      offset = baseOffset + Math.max(0, parser.currentTokenLocation().getByteOffset());
      line = baseLine + Math.max(1, parser.currentTokenLocation().getLineNr());
    }
  }

  private InputStream resumed() throws IOException {
    InputStream in = Streams.buffered(file.openDocument());
    if (faults > 0) {
      in.skipNBytes(offset);
      baseOffset = offset;
      baseLine = line;
      for (int next = 0; next >= 0 && next != '\n'; baseOffset++) {
        next = in.read();
      }
    }
    return in;
  }

  private boolean fault(Exception cause) {
    if (documents == 0 && faults == 0 && !head.looksLikeResult()) {
      return false;
    }
    boolean linewise = head.hasRunPerLine();
    Long place =
        linewise
            ? Long.valueOf(line)
            : cause instanceof JsonProcessingException json && json.getLocation() != null
                ? Long.valueOf(json.getLocation().getLineNr())
                : null;
    ledger.reject(file.shown(), place, SkippedFiles.describe(cause));
    return ++faults < MAX_FAULTS && documents <= MAX_DOCUMENTS && linewise;
  }

  /** False if the file turns out to be something else. */
  private boolean document(JsonParser parser, BiConsumer<RunParts, ToolDocument> found)
      throws IOException {
    if (parser.hasToken(JsonToken.START_ARRAY)) {
      throw new UserError(
          "a JSON list where an object belongs; put each result on a line of its own, as jq -c '.[]' does");
    }
    Set<String> keys = new HashSet<>();
    ObjectNode document =
        Formats.allowList()
            .filter(
                parser,
                key -> {
                  if (keys.size() < MAX_KEYS) {
                    keys.add(key);
                  }
                });
    Format format = Formats.of(document).orElse(null);
    if (format == null) {
      if (documents == 0
          && (!Collections.disjoint(keys, SIDE_KEYS)
              || keys.containsAll(Set.of("summary", "metrics")))) {
        return false;
      }
      throw keys.containsAll(Set.of("metadata", "metrics"))
          ? new UserError(
              "no line near the top is a whole request record; each must be one line that ends in LF or CRLF, with metadata and metrics")
          : ToolDocument.unknownLayout();
    }
    if (++documents > MAX_DOCUMENTS) {
      throw new UserError("more results in one file than the limit of " + MAX_DOCUMENTS);
    }
    List<ObjectNode> runs = format.split(document);
    CutRequests requests = new CutRequests(spool);
    if (format.requestsKey().filter(keys::contains).isPresent()) {
      cut(format, runs, baseOffset + parser.currentLocation().getByteOffset(), requests);
    }
    for (int i = 0; i < runs.size(); i++) {
      try {
        ToolDocument run = new ToolDocument(format, runs.get(i));
        found.accept(
            new RunParts(
                file, DocumentDigest.of(run, spool), requests.of(i, file, run.account().tool())),
            run);
      } catch (UserError e) {
        ledger.reject(
            file.shown(),
            head.hasRunPerLine() ? Long.valueOf(line) : null,
            (runs.size() > 1 ? "run " + (i + 1) + ": " : "") + SkippedFiles.describe(e));
      }
    }
    return true;
  }

  private void cut(Format format, List<ObjectNode> runs, long end, CutRequests requests)
      throws IOException {
    trailing = trailing == null ? file.openDocument() : trailing;
    trailing.skipNBytes(offset - trailingOffset);
    BoundedInputStream document =
        BoundedInputStream.builder()
            .setInputStream(trailing)
            .setMaxCount(end - offset)
            .setPropagateClose(false)
            .get();
    try (JsonParser parser = LenientJson.FACTORY.createParser(document)) {
      parser.nextToken();
      format.cutRequests(parser, runs, requests);
    } finally {
      trailingOffset = offset + document.getCount();
    }
  }
}
