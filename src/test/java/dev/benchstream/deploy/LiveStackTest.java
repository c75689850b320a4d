package dev.benchstream.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.alert.StubReceiver;
import dev.benchstream.cli.serve.ServeOptions;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.server.Histories;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

/**
 * The stack's tokens, health check, scrape and queries against a running server, all on loopback.
 */
@Tag("external")
class LiveStackTest {
  private static final Pattern METRIC = Pattern.compile("benchstream_\\w+");

  @AutoClose private static StubReceiver alertmanager;
  private static Stack stack;
  private static TestServer server;

  @BeforeAll
  static void start(@TempDir Path scratch) throws Exception {
    stack = Stack.copiedTo(scratch);
    alertmanager = new StubReceiver();
    stack.replace("server.yaml", "http://alertmanager:9093", alertmanager.uri("").toString());
    server =
        TestServer.start(
            scratch.resolve("data"),
            "--tokens",
            stack.folder().resolve("secrets/tokens"),
            "--config",
            stack.folder().resolve("server.yaml"));
    server.store(
        List.of(
            Histories.day("east", 0, 1)
                .model("a \"quoted\\\" 模型")
                .figure("inter_token_latency.p50", 9)
                .figure("request_latency.p50", 900)
                .build()));
    TestServer.until(
        "the series has gauges",
        () ->
            metrics().contains("benchstream_series_error_ratio")
                && metrics().contains("benchstream_lag_records"));
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private static String metrics() throws IOException {
    return server
        .send(
            "GET",
            "/metrics",
            null,
            "Authorization",
            "Bearer " + stack.read("secrets/prometheus-token"))
        .body();
  }

  private static List<String> words(JsonNode list) {
    return list.valueStream().map(JsonNode::asText).toList();
  }

  @Test
  void promtoolFindsNoFaultInTheMetrics() throws Exception {
    try (Program promtool = Program.start(stack.folder(), "promtool", "check", "metrics")) {
      assertThat(promtool.finish(metrics())).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"prometheus/rules.yaml", "grafana/dashboards/benchstream.json"})
  void namesOnlyMetricsThatExist(String file) throws IOException {
    List<String> served =
        metrics()
            .lines()
            .filter(line -> !line.startsWith("#"))
            .map(line -> line.split("[{ ]")[0])
            .toList();

    assertThat(METRIC.matcher(stack.read(file)).results().map(match -> match.group()))
        .isNotEmpty()
        .isSubsetOf(served);
  }

  @Test
  void prometheusScrapesWithItsTokenAndHasDataForEveryPanel() throws Exception {
    String settings = "prometheus/prometheus.yaml";
    stack.replace(
        settings,
        "\"benchstream-1:8080\", \"benchstream-2:8080\"",
        '"' + server.url().getAuthority() + '"');
    stack.replace(settings, "alertmanager:9093", alertmanager.uri("").getAuthority());
    stack.replace(settings, "scrape_interval: 15s", "scrape_interval: 200ms");
    List<String> queries =
        Json.MAPPER
            .readTree(stack.read("grafana/dashboards/benchstream.json"))
            .findValuesAsText("expr");

    assertThat(queries).isNotEmpty();
    try (Program prometheus =
        Program.start(
            stack.folder(),
            "prometheus",
            "--config.file=" + settings,
            "--storage.tsdb.path=tsdb",
            "--web.listen-address=127.0.0.1:0")) {
      String url = prometheus.awaitUrl().toString();
      for (String query : queries) {
        String filledIn =
            query
                .replaceAll("\\$(cluster|model)", ".*")
                .replace("$stat", "p50")
                .replace("$__rate_interval", "1m");
        await(query)
            .atMost(TestServer.PATIENCE)
            .untilAsserted(
                () ->
                    assertThat(stack.run("promtool", "query", "instant", url, filledIn))
                        .contains("=>"));
      }
    }
  }

  @Test
  void serveUnderstandsTheCommandAndPassesTheHealthCheck() throws Exception {
    JsonNode service = stack.compose().at("/services/benchstream-1");
    List<String> flags = new ArrayList<>(words(service.path("command")));
    assertThat(flags.remove(0)).isEqualTo("serve");
    assertThat(
            new CommandLine(new ServeOptions())
                .parseArgs(flags.toArray(String[]::new))
                .matchedOptions())
        .hasSameSizeAs(flags);

    stack.run(
        words(service.at("/healthcheck/test")).stream()
            .skip(1)
            .map(word -> word.replace("/8080", "/" + server.url().getPort()))
            .toArray(String[]::new));
  }
}
