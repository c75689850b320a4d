package dev.benchstream.ingest.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.ingest.json.DocNode;
import dev.benchstream.ingest.json.LenientJson;
import dev.benchstream.ingest.read.format.Format;
import dev.benchstream.ingest.read.format.ReportedRun;
import dev.benchstream.schemas.text.Encodings;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;

/**
 * One run's summary or settings in the tool's own layout, after the allow-list. No other is ever
 * sent.
 */
public final class ToolDocument {
  private static final int MAX_BYTES = 256 << 10;
  private static final String UNKNOWN_LAYOUT =
      "not a known result layout: no metric with a unit at the top level or under records, no mean_ttft_ms, experiments or benchmarks";

  private final ObjectNode json;
  private final ReportedRun account;

  /** Throws {@link UserError} if the format cannot read it. */
  public ToolDocument(Format format, ObjectNode document) {
    json = format.allowList().filter(document);
    if (LenientJson.bytes(json).length > MAX_BYTES) {
      throw new UserError("the summary's figures and settings are over the limit of 256 KiB");
    }
    if (!Formats.of(json).equals(Optional.of(format))) {
      throw unknownLayout();
    }
    account = format.read(DocNode.root(json));
  }

  /**
   * Reads the JSON of one run's summary. Throws {@link UserError} with a cause that quotes none of
   * it.
   */
  public static ToolDocument read(byte[] bytes) {
    byte[] text = Encodings.decode(bytes).getBytes(UTF_8);
    try (JsonParser parser = LenientJson.FACTORY.createParser(text)) {
      parser.nextToken();
      ObjectNode document = Formats.allowList().filter(parser);
      if (parser.nextToken() != null) {
        throw new UserError("more than one JSON value where one summary belongs");
      }
      return of(document);
    } catch (JsonProcessingException e) {
      throw new UserError(LenientJson.cause(e));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static ToolDocument of(ObjectNode document) {
    Format format = Formats.of(document).orElseThrow(ToolDocument::unknownLayout);
    List<ObjectNode> runs = format.split(document);
    if (runs.size() != 1) {
      throw new UserError(
          "the document holds "
              + runs.size()
              + " runs where one belongs; send its file with benchstream publish");
    }
    return new ToolDocument(format, runs.get(0));
  }

  public static UserError unknownLayout() {
    return new UserError(UNKNOWN_LAYOUT);
  }

  /** For reading only. */
  public ObjectNode json() {
    return json;
  }

  public ReportedRun account() {
    return account;
  }
}
