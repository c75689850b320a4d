package dev.benchstream.ingest.read.format;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.ingest.json.DocNode;
import dev.benchstream.ingest.json.LenientJson;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** For formats that hold several runs in a list. */
public final class Documents {
  /** Reads the object of one run, which the parser has just entered, to its end. */
  public interface RunVisitor {
    void visit(int run) throws IOException;
  }

  private Documents() {}

  /** Copies of the document, each with one item of the list. */
  public static List<ObjectNode> oneForEach(ObjectNode document, String list) {
    List<ObjectNode> runs = new ArrayList<>();
    for (DocNode item : DocNode.root(document).at(list).items()) {
      ObjectNode run = document.objectNode().setAll(document);
      run.putArray(list).add(item.json());
      runs.add(run);
    }
    return runs;
  }

  public static void forEachRun(JsonParser parser, String list, int runs, RunVisitor visitor)
      throws IOException {
    if (!LenientJson.seek(parser, list)) {
      return;
    }
    AtomicInteger next = new AtomicInteger();
    LenientJson.forEachItem(
        parser,
        list,
        () -> {
          LenientJson.require(parser, JsonToken.START_OBJECT, list + "[" + next + "]");
          if (next.get() == runs) {
            throw new UserError("an item of " + list + " has none of the expected fields");
          }
          visitor.visit(next.getAndIncrement());
        });
  }
}
