package dev.benchstream.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Locale;

/** Holds a server's answers against the description that the server itself gives. */
public final class OpenApi {
  private final JsonNode document;

  public OpenApi(TestServer server) throws IOException {
    document = new YAMLMapper().readTree(server.send("GET", "/api/v1/openapi.yaml", null).body());
    forbidUndescribedFields(document.at("/components/schemas"));
  }

  /** "METHOD path scope" of each described operation. */
  public List<String> operations() {
    return document
        .get("paths")
        .propertyStream()
        .flatMap(
            path ->
                path.getValue()
                    .propertyStream()
                    .map(
                        operation ->
                            operation.getKey().toUpperCase(Locale.ROOT)
                                + " "
                                + path.getKey()
                                + " "
                                + operation.getValue().get("x-scope").asText()))
        .toList();
  }

  /** Fails unless the response is one that this operation describes; returns its JSON. */
  public JsonNode check(String path, HttpResponse<String> response) throws IOException {
    JsonNode described =
        document
            .path("paths")
            .path(path)
            .path(response.request().method().toLowerCase(Locale.ROOT))
            .path("responses")
            .path(Integer.toString(response.statusCode()));
    assertThat(described.isObject())
        .as("%s describes %d: %s", path, response.statusCode(), response.body())
        .isTrue();
    JsonNode body = Json.MAPPER.readTree(response.body());
    validate(described.at("/content/application~1json/schema").deepCopy(), body);
    return body;
  }

  public void check(String schemaName, JsonNode value) {
    validate(
        Json.MAPPER.createObjectNode().put("$ref", "#/components/schemas/" + schemaName), value);
  }

  private void validate(ObjectNode schema, JsonNode value) {
    schema.put("unevaluatedProperties", false).set("$defs", document.at("/components/schemas"));
    String standard = schema.toString().replace("#/components/schemas/", "#/$defs/");
    assertThat(
            JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V202012)
                .getSchema(standard)
                .validate(value))
        .isEmpty();
  }

  // Clients must allow new fields, but this version's description should name all of its own.
  private static void forbidUndescribedFields(JsonNode node) {
    if (node.has("$ref")) {
      ((ObjectNode) node).put("unevaluatedProperties", false);
    } else if (node.isArray()) {
      node.forEach(OpenApi::forbidUndescribedFields);
    } else {
      node.propertyStream()
          .filter(field -> !field.getKey().equals("allOf"))
          .forEach(field -> forbidUndescribedFields(field.getValue()));
    }
  }
}
