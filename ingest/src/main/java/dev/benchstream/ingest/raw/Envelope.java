package dev.benchstream.ingest.raw;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.json.DocNode;
import dev.benchstream.ingest.json.LenientJson;
import dev.benchstream.ingest.read.Formats;
import dev.benchstream.ingest.read.ToolDocument;
import dev.benchstream.ingest.sanitize.AllowList;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.schemas.text.Word;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A start or finish record of the raw topic; see docs/reference/raw-topic.md.
 *
 * @param config describes the run, but its figures are not the run's
 * @param records how many distinct requests were sent; null if not counted
 */
public record Envelope(
    Kind kind,
    RunContext context,
    @Nullable ToolDocument config,
    @Nullable ToolDocument summary,
    @Nullable Long records,
    List<Finding> findings) {
  /** The key that marks an envelope, and holds its kind. */
  public static final String MARK = "benchstream";

  private static final int MAX_FINDINGS = 32;
  private static final Pattern CODE = Pattern.compile("[a-z0-9_]{1,64}");
  private static final Source UNSTATED = new Source(Source.Kind.FLAG, "the publisher");
  private static final AllowList OWN_FIELDS =
      new AllowList()
          .text("", MARK + " cluster labels.* fields.* sources.* findings.code findings.message")
          .text("", "directory")
          .numbers("", "backfill records");

  /** Which end of its run a record marks. */
  public enum Kind implements Word {
    START,
    FINISH
  }

  public byte[] toJson() {
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put(MARK, kind.word())
            .put("cluster", context.cluster());
    ObjectNode labels = json.putObject("labels");
    ObjectNode fields = json.putObject("fields");
    ObjectNode sources = json.putObject("sources");
    context
        .settings()
        .all()
        .forEach(
            (name, setting) -> {
              if (name.startsWith(Settings.LABEL_PREFIX)) {
                labels.put(name.substring(Settings.LABEL_PREFIX.length()), setting.value());
              } else {
                fields.put(name, setting.value());
              }
              sources.put(name, setting.source().kind().word() + ":" + setting.source().place());
            });
    json.put("directory", context.directory()).put("backfill", context.backfill());
    json.set("config", config == null ? null : config.json());
    if (kind == Kind.FINISH) {
      json.set("summary", summary == null ? null : summary.json());
      ArrayNode list = json.put("records", records).putArray("findings");
      findings.forEach(
          finding ->
              list.addObject().put("code", finding.code()).put("message", finding.message()));
    }
    return LenientJson.bytes(json);
  }

  /**
   * Empty unless the JSON is a start or finish record. Throws {@link UserError}, which quotes none
   * of it.
   *
   * @param headers what the record's headers said, which fills the envelope's gaps
   */
  public static Optional<Envelope> read(byte[] json, @Nullable RunContext headers) {
    if (!isMarked(json)) {
      return Optional.empty();
    }
    try (JsonParser parser = LenientJson.FACTORY.createParser(json)) {
      parser.nextToken();
      return Optional.of(read(parser, headers));
    } catch (JsonProcessingException e) {
      throw new UserError(LenientJson.cause(e));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isMarked(byte[] json) {
    try (JsonParser parser = LenientJson.FACTORY.createParser(json)) {
      return parser.nextToken() == JsonToken.START_OBJECT && LenientJson.seek(parser, MARK);
    } catch (IOException e) {
      return false; // Whoever reads it as something else will name the cause.
    }
  }

  private static Envelope read(JsonParser parser, @Nullable RunContext headers) throws IOException {
    ObjectNode own = JsonNodeFactory.instance.objectNode();
    Map<String, ToolDocument> documents = new HashMap<>();
    for (String key = LenientJson.nextField(parser);
        key != null;
        key = LenientJson.nextField(parser)) {
      if ((key.equals("config") || key.equals("summary"))
          && !parser.hasToken(JsonToken.VALUE_NULL)) {
        documents.put(key, ToolDocument.of(Formats.allowList().filter(parser)));
      } else {
        OWN_FIELDS.filterField(key, parser, own);
      }
    }
    DocNode json = DocNode.root(own);
    Kind kind =
        Word.parse(Kind.class, json.at(MARK).word())
            .orElseThrow(() -> new UserError(MARK + " must be \"start\" or \"finish\""));
    return new Envelope(
        kind,
        context(json, headers),
        documents.get("config"),
        documents.get("summary"),
        json.at("records").count(),
        findings(json));
  }

  private static RunContext context(DocNode json, @Nullable RunContext headers) {
    String cluster =
        json.hasAny("cluster") || headers == null ? json.at("cluster").text() : headers.cluster();
    if (cluster == null) {
      throw new UserError("no cluster is named, in the record or in a header");
    }
    Settings settings = new Settings();
    for (Map.Entry<String, JsonNode> label : json.at("labels").json().properties()) {
      settings.offerLabels(
          Map.of(label.getKey(), label.getValue().asText()),
          source(json, Settings.LABEL_PREFIX + label.getKey()));
    }
    // The allow-list drops an empty label, which is given to take that label away.
    json.at("sources")
        .json()
        .fieldNames()
        .forEachRemaining(
            name -> {
              if (name.startsWith(Settings.LABEL_PREFIX)) {
                settings.offerLabels(
                    Map.of(name.substring(Settings.LABEL_PREFIX.length()), ""), source(json, name));
              }
            });
    for (Map.Entry<String, JsonNode> given : json.at("fields").json().properties()) {
      Word.parse(Field.class, given.getKey())
          .ifPresent(
              field ->
                  settings.offer(
                      field, DocNode.root(given.getValue()).text(), source(json, given.getKey())));
    }
    if (headers != null) {
      settings.offerAll(headers.settings());
    }
    return new RunContext(
        cluster,
        settings,
        json.hasAny("directory") || headers == null
            ? json.at("directory").word()
            : headers.directory(),
        json.at("backfill").isTrue() || (headers != null && headers.backfill()));
  }

  private static Source source(DocNode json, String name) {
    String[] parts = json.at("sources").json().path(name).asText().split(":", 2);
    return Word.parse(Source.Kind.class, parts[0])
        .map(kind -> new Source(kind, parts[parts.length - 1]))
        .orElse(UNSTATED);
  }

  private static List<Finding> findings(DocNode json) {
    return json.at("findings").items().stream()
        .filter(finding -> CODE.matcher(finding.at("code").word()).matches())
        .map(
            finding ->
                new Finding(
                    finding.at("code").word(), Text.printable(finding.at("message").word())))
        .limit(MAX_FINDINGS)
        .toList();
  }
}
