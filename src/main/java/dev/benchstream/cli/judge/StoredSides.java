package dev.benchstream.cli.judge;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.cli.command.PeriodOptions;
import dev.benchstream.cli.command.PriceOption;
import dev.benchstream.cli.command.ServerOptions;
import dev.benchstream.cli.command.Terminal;
import dev.benchstream.client.ApiClient;
import dev.benchstream.schemas.text.UserError;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags with which {@code compare} chooses two sides among a server's runs. */
final class StoredSides {
  @Option(
      names = "--baseline",
      paramLabel = "SELECTOR",
      description =
          "A server's runs, such as release=1.1, commit=3f9c2ab, cluster=east or a run's id.")
  private @Nullable String baseline;

  @Option(names = "--candidate", paramLabel = "SELECTOR", description = "Its runs to judge.")
  private @Nullable String candidate;

  @Option(
      names = "--scope",
      paramLabel = "SELECTOR",
      description = "Narrows both, as in 'model=Qwen*'.")
  private @Nullable String scope;

  @Mixin private PeriodOptions period;
  @Mixin private ServerOptions server;

  JsonNode compare(
      Terminal terminal, List<String> ignored, boolean allowMissing, PriceOption price) {
    if (baseline == null || candidate == null) {
      throw new UserError("comparing a server's runs needs both --baseline and --candidate");
    }
    ApiClient client = server.client(terminal);
    String path =
        ApiClient.path(
            "/api/v1/compare",
            "baseline",
            baseline,
            "candidate",
            candidate,
            "scope",
            scope,
            "ignore",
            ignored,
            "allow_missing",
            String.valueOf(allowMissing),
            "gpu_hour_cost",
            price.given(),
            "since",
            period.since(terminal.clock()),
            "until",
            period.until(terminal.clock()));
    JsonNode answer = client.patiently(() -> client.get(path));
    if (!answer.path("verdict").isTextual() || !answer.path("points").isArray()) {
      throw new UserError(client.server() + " did not answer as benchstream does");
    }
    return answer;
  }
}
