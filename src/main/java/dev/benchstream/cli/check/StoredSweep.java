package dev.benchstream.cli.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.analyze.capacity.Question;
import dev.benchstream.analyze.capacity.SweepCurves;
import dev.benchstream.cli.command.PriceOption;
import dev.benchstream.cli.command.ServerOptions;
import dev.benchstream.cli.command.Terminal;
import dev.benchstream.client.ApiClient;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags with which {@code capacity} asks a server. */
final class StoredSweep {
  @Mixin private ServerOptions server;

  @Option(
      names = "--cluster",
      paramLabel = "NAME",
      description = "With --server: only this cluster.")
  private @Nullable String cluster;

  @Option(
      names = "--build",
      paramLabel = "VALUE",
      description =
          "With --server and --by: this value of the label; may be repeated. Default: the latest eight.")
  private List<String> builds = new ArrayList<>();

  boolean isAnyGiven() {
    return server.isFlagGiven() || cluster != null || !builds.isEmpty();
  }

  /** Without SLOs in the question, those of the server's policy apply. */
  SweepCurves fetch(Terminal terminal, String model, Question question, PriceOption price) {
    ApiClient client = server.client(terminal);
    String path =
        ApiClient.path(
            "/api/v1/sweep",
            "model",
            model,
            "cluster",
            cluster,
            "slo",
            question.slos(),
            "per",
            question.divisor().word(),
            "by",
            question.by(),
            "build",
            builds,
            "gpu_hour_cost",
            price.given(),
            "all_builds",
            true,
            "policy_slos",
            true,
            "history",
            true);
    JsonNode answer = client.patiently(() -> client.get(path));
    SweepCurves sweep = Json.MAPPER.convertValue(answer, SweepCurves.class);
    if (sweep.curves().isEmpty() && sweep.unplotted().isEmpty()) {
      throw new UserError(
          client.server()
              + " has no run of the model "
              + Text.quote(model)
              + (cluster == null ? "" : " on " + Text.quote(cluster))
              + (question.by() == null ? "" : " with the label " + Text.quote(question.by()))
              + (builds.isEmpty() ? "" : " of that value"));
    }
    for (String build : builds) {
      if (sweep.curves().stream()
          .noneMatch(curve -> build.equals(curve.fields().get(question.by())))) {
        terminal.warn("--build: " + Text.quote(build) + " has no curve");
      }
    }
    int left = answer.path("builds").size() - answer.path("shown_builds").size();
    if (builds.isEmpty() && left > 0) {
      terminal.warn("earlier values of " + question.by() + " are left out; --build chooses them");
    }
    return sweep;
  }
}
