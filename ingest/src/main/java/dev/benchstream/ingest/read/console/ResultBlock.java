package dev.benchstream.ingest.read.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.ingest.identity.Timestamp;
import dev.benchstream.ingest.json.DocNode;
import dev.benchstream.ingest.json.LenientJson;
import dev.benchstream.ingest.read.vllm.ServingResult;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.text.UserError;
import java.util.regex.Matcher;

/** One block of a log, on its way to the JSON that its tool would have saved. */
final class ResultBlock {
  /** A server that shares the log can put many lines of its own in between. */
  private static final int MAX_LINES = 5000;

  private final Layout layout;
  private final ObjectNode document;
  private int lines;
  private boolean whole;

  ResultBlock(Layout layout, ObjectNode arguments, String firstLine) {
    this.layout = layout;
    document = layout == Layout.SERVING ? arguments : arguments.objectNode();
    document.put("console", true);
    Matcher stamp = Timestamp.IN_A_LOG.matcher(firstLine);
    if (stamp.find()) {
      document.put("date", stamp.group());
    }
  }

  /**
   * Stands for the block that a launch never printed. A crash has no figures to be known by, so its
   * id comes from its arguments, its place in the log, and its time or else the checksum of the log
   * so far.
   */
  static ObjectNode crash(Launch launch, int number, long checksum) {
    // Only what precedes the arguments is the log's own: they may hold any date.
    String prefix = launch.line().substring(0, launch.line().indexOf(Arguments.SIGN));
    ResultBlock block = new ResultBlock(Layout.SERVING, launch.settings(), prefix);
    String tool = Arguments.toolOf(block.document);
    String time = block.document.path("date").asText(Long.toString(checksum));
    block
        .document
        .putObject("crash")
        .put("tool", tool)
        .put("id", "c" + Ids.of(launch.line(), Integer.toString(number), time));
    block.asSaved();
    return block.document;
  }

  /** False once the block has ended. */
  boolean accept(String line) {
    layout.entry(line).ifPresent(this::put);
    whole = layout.isClosedBy(line);
    return !whole && ++lines < MAX_LINES;
  }

  private void put(Layout.Entry entry) {
    // SGLang's words for no cap are "not set".
    if (!entry.value().equals("not") && !entry.value().equals("None")) {
      String[] steps = entry.path().split("\\.");
      ObjectNode parent = document;
      for (int i = 0; i < steps.length - 1; i++) {
        parent = parent.withObjectProperty(steps[i]);
      }
      parent.put(steps[steps.length - 1], entry.value());
    }
  }

  /** Throws {@link UserError} if the block is no whole result. */
  ObjectNode document() {
    if (!whole) {
      throw new UserError("it ends early: the log was cut short, or is still being written");
    }
    if (!LenientJson.isNumber(DocNode.root(document).at(layout.duration()).word())) {
      throw new UserError("it gives no duration");
    }
    if (layout == Layout.SERVING) {
      asSaved();
    }
    return document;
  }

  /** Under the names that the serving benchmarks save. */
  private void asSaved() {
    copy("model", "model_id");
    if (!document.has("request_rate")) {
      copy("rounded_request_rate", "request_rate");
    }
    JsonNode ratio = document.path("random_range_ratio");
    if (ServingResult.isSglang(DocNode.root(document))) {
      copy("served_model_name", "model_id");
    } else if (ratio.isValueNode() && ratio.asDouble() == 0) {
      document.remove("random_range_ratio"); // Fixed lengths, for which SGLang has 1.
    }
  }

  private void copy(String from, String to) {
    if (document.has(from)) {
      document.set(to, document.get(from));
    }
  }
}
