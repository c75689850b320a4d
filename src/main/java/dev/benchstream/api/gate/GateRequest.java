package dev.benchstream.api.gate;

import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.schemas.metric.Telemetry;
import dev.benchstream.schemas.run.Labels;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The body of {@code POST /api/v1/gate}.
 *
 * @param runs as {@code check --json} prints them, with the cluster whose history is meant
 */
public record GateRequest(List<Run> runs, @Nullable String branch, @Nullable String base) {
  static final int MOST_RUNS = 1000;
  private static final List<String> OBJECTS =
      List.of("labels", "requests", "errors", "metrics", "sources", "provenance");
  private static final List<String> TEXTS = List.of("id", "cluster", "tool", "time", "validity");

  static GateRequest parse(byte[] body) {
    try {
      JsonNode json = Json.MAPPER.readTree(body);
      JsonNode runs = json.path("runs");
      if (!runs.isArray() || runs.isEmpty() || runs.size() > MOST_RUNS) {
        throw new UserError("the body must be a JSON object with 1 to " + MOST_RUNS + " runs");
      }
      json.fieldNames().forEachRemaining(GateRequest::checkField);
      runs.forEach(GateRequest::checkRun);
      runs.forEach(GateRequest::restoreTelemetry);
      GateRequest request = Json.MAPPER.treeToValue(json, GateRequest.class);
      request.runs.forEach(run -> Labels.checked(run.labels()));
      return request;
    } catch (JsonMappingException e) {
      String place =
          e.getPath().stream()
              .map(step -> Objects.toString(step.getFieldName(), String.valueOf(step.getIndex())))
              .collect(Collectors.joining("."));
      throw new UserError("field " + Text.quote(place) + " has a value of the wrong kind", e);
    } catch (IOException e) {
      throw new UserError("the body is not JSON", e);
    }
  }

  // A misspelt branch must not be judged against the default one.
  private static void checkField(String name) {
    if (!List.of("runs", "branch", "base").contains(name)) {
      throw new UserError("unknown field " + Text.quote(name));
    }
  }

  private static void checkRun(JsonNode run) {
    TEXTS.forEach(field -> require(field, run.path(field).isTextual()));
    OBJECTS.forEach(field -> require(field, run.path(field).isObject()));
    require("labels", run.path("labels").valueStream().allMatch(JsonNode::isTextual));
    require("metrics", run.path("metrics").valueStream().allMatch(JsonNode::isObject));
    require(
        "findings",
        run.path("findings").isArray()
            && run.path("findings")
                .valueStream()
                .allMatch(
                    finding ->
                        finding.path("code").isTextual() && finding.path("message").isTextual()));
  }

  // JSON shows it apart from the metrics, among which it is judged.
  private static void restoreTelemetry(JsonNode run) {
    require("telemetry", run.path("telemetry").valueStream().allMatch(JsonNode::isObject));
    run.path("telemetry")
        .forEachEntry(
            (name, figure) ->
                run.withObjectProperty("metrics").set(Telemetry.KEY_PREFIX + name, figure));
  }

  private static void require(String field, boolean sound) {
    if (!sound) {
      throw new UserError("a run's field " + field + " is missing or of the wrong kind");
    }
  }
}
