package dev.benchstream.ingest.sanitize;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.benchstream.ingest.json.LenientJson;
import dev.benchstream.schemas.run.Ids;
import java.io.IOException;
import java.math.BigInteger;
import java.util.regex.Pattern;

/** Hashes that show whether something changed, and nothing else of it. */
final class Redaction {
  static final String EMPTY_LIST = "#" + Ids.of();

  private static final Pattern DIGEST = Pattern.compile("#[0-9a-f]{20}");

  private Redaction() {}

  /** A digest stays as it is, since a document is filtered again in the pipeline. */
  static String of(String text) {
    return DIGEST.matcher(text).matches() ? text : "#" + Ids.of(text);
  }

  /**
   * Reads the list or object that the parser is on. The order of an object's keys plays no part.
   */
  static String ofStructure(JsonParser parser) throws IOException {
    return "#" + hash(parser);
  }

  private static String hash(JsonParser parser) throws IOException {
    if (parser.hasToken(JsonToken.START_OBJECT)) {
      BigInteger sum = BigInteger.ZERO;
      for (String name = LenientJson.nextField(parser);
          name != null;
          name = LenientJson.nextField(parser)) {
        sum = sum.add(new BigInteger(Ids.of(name, hash(parser)), 16));
      }
      return Ids.of(sum.toString());
    }
    if (parser.hasToken(JsonToken.START_ARRAY)) {
      String chain = Ids.of();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        chain = Ids.of(chain, hash(parser));
      }
      return chain;
    }
    String text = parser.getText();
    return LenientJson.isNumber(text) ? Double.valueOf(text).toString() : text;
  }
}
