package dev.benchstream.publish;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.benchstream.ingest.json.LenientJson;
import dev.benchstream.ingest.raw.Envelope;
import dev.benchstream.ingest.raw.RunContext;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells start and finish records from the tools' own documents. */
public final class Envelopes {
  private Envelopes() {}

  /**
   * Empty unless the JSON is a start or finish record. Throws {@link UserError}, which quotes none
   * of it.
   *
   * @param given fills the record's gaps
   */
  public static Optional<Envelope> read(byte[] json, @Nullable RunContext given) {
    if (!isMarked(json)) {
      return Optional.empty();
    }
    try (JsonParser parser = LenientJson.FACTORY.createParser(json)) {
      parser.nextToken();
      return Optional.of(Envelope.read(parser, given));
    } catch (JsonProcessingException e) {
      throw new UserError(LenientJson.cause(e));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isMarked(byte[] json) {
    try (JsonParser parser = LenientJson.FACTORY.createParser(json)) {
      return parser.nextToken() == JsonToken.START_OBJECT
          && LenientJson.seek(parser, Envelope.MARK);
    } catch (IOException e) {
      return false; // Whoever reads it as something else will name the cause.
    }
  }
}
