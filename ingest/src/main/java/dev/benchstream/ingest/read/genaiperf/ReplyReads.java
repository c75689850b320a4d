package dev.benchstream.ingest.read.genaiperf;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.benchstream.ingest.json.LenientJson;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.util.BitSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Finds which of a reply's network reads carried content, as genai-perf does. A read can hold
 * several server-sent events or part of one, and an event belongs to the read in which it starts.
 */
final class ReplyReads {
  private static final Pattern EVENT_FIELD = Pattern.compile("\\s*(data|event|id|retry)?:");
  private static final Pattern ERROR_EVENT = Pattern.compile("event: ?error");
  private static final String DATA = "data:";
  private static final int MAX_PENDING_CHARS = 16 << 20;

  private final BitSet withContent = new BitSet();
  private final StringBuilder pending = new StringBuilder();
  private int pendingRead;
  private int count;
  private boolean eventStream;
  private boolean error;

  /** Takes an item of {@code response_outputs}. */
  void add(JsonParser output) throws IOException {
    LenientJson.require(output, JsonToken.START_OBJECT, "an item of response_outputs");
    for (String key = LenientJson.nextField(output);
        key != null;
        key = LenientJson.nextField(output)) {
      if (key.equals("response")) {
        addText(output.getText());
      } else if (!output.getText().isEmpty() && !output.hasToken(JsonToken.VALUE_NULL)) {
        // Triton's own protocols name their outputs: text_output, output_ids or a model's tensors.
        withContent.set(count);
      }
      output.skipChildren();
    }
    count++;
  }

  private void addText(String text) {
    boolean startsEvent = EVENT_FIELD.matcher(text).lookingAt();
    eventStream |= startsEvent && pending.isEmpty();
    if (eventStream && text.startsWith(DATA)) {
      finishPending();
    }
    int from = 0;
    for (int end; eventStream && (end = text.indexOf('\n', from)) >= 0; from = end + 1) {
      append(text, from, end);
      finishPending();
    }
    append(text, from, text.length());
  }

  private void append(String text, int from, int to) {
    pendingRead = pending.isEmpty() ? count : pendingRead;
    if (pending.length() + to - from > MAX_PENDING_CHARS) {
      throw new UserError("a reply is over the limit of 16 MiB");
    }
    pending.append(text, from, to);
  }

  private void finishPending() {
    String text = pending.toString().strip();
    pending.setLength(0);
    error |= eventStream && ERROR_EVENT.matcher(text).matches();
    if (eventStream
        ? text.startsWith(DATA) && hasContent(text.substring(DATA.length()))
        : hasContent(text)) {
      withContent.set(pendingRead);
    }
  }

  private boolean hasContent(String json) {
    try (JsonParser parser = LenientJson.FACTORY.createParser(json)) {
      boolean generates = false;
      boolean answers = false;
      boolean text = false;
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        error |= isError(parser);
        if (token == JsonToken.FIELD_NAME) {
          generates |= Set.of("choices", "text_output", "error").contains(parser.currentName());
          answers |=
              Set.of("data", "rankings", "results", "generated_text")
                  .contains(parser.currentName());
        } else if (token == JsonToken.VALUE_STRING
            && isText(parser)
            && parser.getTextLength() > 0) {
          text = true;
        }
      }
      // Embeddings and rankings have no text, and any answer counts.
      return text || (answers && !generates);
    } catch (IOException e) {
      return false; // Such as [DONE].
    }
  }

  /** A server that has begun a stream can no longer answer with an HTTP status. */
  private static boolean isError(JsonParser parser) throws IOException {
    if (parser.hasToken(JsonToken.START_OBJECT)) {
      return "error".equals(parser.currentName())
          && parser.getParsingContext().getNestingDepth() == 2;
    }
    return parser.hasToken(JsonToken.VALUE_STRING)
        && switch (String.valueOf(parser.currentName())) {
          case "error" ->
              parser.getTextLength() > 0 && parser.getParsingContext().getNestingDepth() == 1;
          case "object", "finish_reason" -> Set.of("error", "abort").contains(parser.getText());
          default -> false;
        };
  }

  private static boolean isText(JsonParser parser) {
    return Set.of(
            "/choices/0/delta/content",
            "/choices/0/message/content",
            "/choices/0/text",
            "/text_output")
        .contains(parser.getParsingContext().pathAsPointer().toString());
  }

  int count() {
    return count;
  }

  /** Known once {@link #withContent} has been called. */
  boolean reportsError() {
    return error;
  }

  boolean isEventStream() {
    return eventStream;
  }

  /** The indexes of the reads that carried content, once all have been added. */
  IntStream withContent() {
    finishPending();
    return withContent.stream();
  }
}
