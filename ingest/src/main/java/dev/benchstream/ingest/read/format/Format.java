package dev.benchstream.ingest.read.format;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.ingest.json.DocNode;
import dev.benchstream.ingest.read.Formats;
import dev.benchstream.ingest.record.RecordLine;
import dev.benchstream.ingest.sanitize.AllowList;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * One layout of result documents. The publisher recognises a document, passes it through {@link
 * #allowList} and cuts out its requests; {@link #read} runs in the pipeline. A new format is one
 * class, and one line in {@link Formats}.
 */
public interface Format {
  /** Where {@link #cutRequests} puts the requests. Those of one run come together. */
  interface RequestSink {
    void accept(int run, RecordLine request) throws IOException;

    /** Takes back the run's requests, since they turned out to be only a sample. */
    void discard(int run);
  }

  /** Every path that the other methods look at, and so all that is ever sent. */
  AllowList allowList();

  boolean recognises(DocNode document);

  /** What one run's document says. Throws {@link UserError} naming the field at fault. */
  ReportedRun read(DocNode document);

  /** A document for each run that this one holds, as it is to be sent. */
  default List<ObjectNode> split(ObjectNode document) {
    return List.of(document);
  }

  /** The top-level key of the per-request data, if the format has any. */
  default Optional<String> requestsKey() {
    return Optional.empty();
  }

  /**
   * Reads the unfiltered document, which the parser has just entered, for its requests.
   *
   * @param runs the result of {@link #split}, to which settings found only in requests may be added
   */
  default void cutRequests(JsonParser parser, List<ObjectNode> runs, RequestSink sink)
      throws IOException {}
}
