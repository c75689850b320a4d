package dev.benchstream.cli.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.cli.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CapacityCommandTest {
  private static final String SLO = "time_to_first_token.p95<500ms";

  @TempDir Path folder;

  private void summary(
      String place, String stimulus, int requests, double tokensPerSecond, double firstToken)
      throws IOException {
    Files.writeString(
        Files.createDirectories(folder.resolve(place)).resolve("profile_export_genai_perf.json"),
        """
        {"request_count": {"unit": "count", "avg": %d},
         "output_token_throughput": {"unit": "tokens/sec", "avg": %s},
         "output_token_throughput_per_user": {"unit": "tokens/sec/user", "avg": 50},
         "time_to_first_token": {"unit": "ms", "avg": 80, "p95": %s},
         "input_config": {"model_names": ["acme/Demo-8B"], "perf_analyzer": {"stimulus": {%s}}}}
        """
            .formatted(requests, tokensPerSecond, firstToken, stimulus));
  }

  private void sweep() throws IOException {
    summary("c8", "\"concurrency\": 8", 200, 800, 120);
    summary("c32", "\"concurrency\": 32", 200, 2400, 450);
    summary("c128", "\"concurrency\": 128", 600, 3000, 2100);
  }

  @Test
  void printsEachLoadAndTheAnswer() throws IOException {
    sweep();

    Cli result = Cli.run("capacity", folder, "--slo", SLO, "--label", "gpus=4");

    assertThat(result.exit()).isZero();
    assertThat(result.out())
        .containsPattern("32 +1 +2400 +50 +600 +no .* 450 +met")
        .containsPattern("128 +1 +3000 +50 +750 +yes .* 2100 +broken")
        .contains("Meets the SLO up to concurrency 32; at concurrency 128, TTFT p95 is 2100 ms");
  }

  @Test
  void theTableHasLatenciesAndErrorsWithoutAnSlo() {
    assertThat(Cli.run("capacity", "../examples/baseline").out())
        .containsPattern(
            "REQ/S +TTFT p50 +TTFT p99 +ITL p50 +ITL p99 +LATENCY p50 +LATENCY p99 +ERRORS \\(%\\)\n +\\d+ +3 .* - +( +[\\d.]+){8}\n");
  }

  @Test
  void goodputIsCountedFromRequestsBesideTheToolsOwn() throws IOException {
    Files.write(
        folder.resolve("profile_export.jsonl"),
        IntStream.range(0, 40)
            .mapToObj(
                n ->
                    """
        {"metadata":{"x_request_id":"r%d","request_start_ns":%d,"request_end_ns":%d,"benchmark_phase":"profiling"},\
        "metrics":{"request_latency":{"value":2000,"unit":"ms"},"time_to_first_token":{"value":%d,"unit":"ms"},\
        "inter_token_latency":{"value":%d,"unit":"ms"},"output_sequence_length":{"value":32,"unit":"tokens"}}}\
        """
                        .formatted(
                            n,
                            (1_780_000_000L + 2L * n) * 1_000_000_000,
                            (1_780_000_002L + 2L * n) * 1_000_000_000,
                            n < 10 ? 900 : 100,
                            n % 2 == 0 ? 50 : 10))
            .toList());
    summary("tool", "\"concurrency\": 8", 200, 800, 120);
    Path told = folder.resolve("tool/profile_export_genai_perf.json");
    Files.writeString(
        told,
        Files.readString(told)
            .replace(
                "\"input_config\": {",
                "\"request_goodput\": {\"unit\": \"requests/sec\", \"avg\": 3.5}, \"input_config\": {\"input\": {\"goodput\": {\"time_to_first_token\": 90}}, "));

    List<String> lines =
        Cli.run(
                "capacity",
                folder.resolve("profile_export.jsonl"),
                "--concurrency",
                1,
                "--model",
                "=m",
                "--slo",
                SLO,
                "--slo",
                "inter_token_latency.p99<20ms",
                "--csv")
            .out()
            .lines()
            .toList();

    // 15 of the 40 requests meet both, in 80 seconds.
    assertThat(lines.get(0))
        .contains(",time_to_first_token,", "meets_slos,goodput_low,goodput_high,goodput_limits,");
    assertThat(lines.get(1))
        .startsWith("\"'=m")
        .contains(",false,0.1875,0.1875,\"time_to_first_token<500ms inter_token_latency<20ms\",");
    assertThat(Cli.run("capacity", told).out())
        .contains(" 3.5\n", "The tool's goodput is for time_to_first_token=90.");
  }

  @Test
  void ratesAreSweptLikeConcurrency() throws IOException {
    summary("slow", "\"request_rate\": 2.5", 200, 800, 120);
    summary("fast", "\"request_rate\": 10", 200, 2400, 900);

    assertThat(Cli.run("capacity", folder, "--slo", SLO).out()).contains("up to 2.5 req/s");
  }

  @ParameterizedTest
  @CsvSource({
    "time_to_first_token.p95<0.5s, 0",
    "time_to_first_token.p95<100ms, 1",
    "time_to_first_token.p95>1, 2",
    "nonsense, 2",
    "inter_token_latency.p99<20ms, 4"
  })
  void theExitCodeIsTheAnswer(String slo, int exit) throws IOException {
    sweep();

    assertThat(Cli.run("capacity", folder, "--slo", slo).exit()).isEqualTo(exit);
  }

  @Test
  void anUnsoundRunIsNamedAndFailsTheCommand() throws IOException {
    sweep();
    summary("c256", "\"concurrency\": 256", 10, 500, 100);

    Cli result = Cli.run("capacity", folder, "--slo", SLO);

    assertThat(result.exit()).isEqualTo(3);
    assertThat(result.out())
        .contains("up to concurrency 32", "Left out as unsound, load_not_reached", "c256");
  }

  @Test
  void nothingToPlotOrToReadIsNoSuccess() throws IOException {
    assertThat(Cli.run("capacity", folder).exit()).isEqualTo(2);
    sweep();

    assertThat(Cli.run("capacity", folder).exit()).isEqualTo(4);
    assertThat(Cli.run("capacity", folder, "--by", "commit").err())
        .contains("no run has the label 'commit'");
  }

  @Test
  void gpuCountsComeFromTheDeploymentsOwnFile() throws IOException {
    summary("split/c64", "\"concurrency\": 64", 200, 16_000, 100);
    summary("whole/c64", "\"concurrency\": 64", 200, 10_000, 100);
    summary("uncounted/c64", "\"concurrency\": 64", 200, 20_000, 100);
    Files.writeString(
        folder.resolve("whole/deployment_config.json"),
        """
        {"mode": "aggregated", "tensor_parallelism": 4, "data_parallelism": 2}""");
    Files.writeString(
        folder.resolve("split/deployment_config.json"),
        """
        {"mode": "disaggregated", "prefill_tensor_parallelism": 8, "prefill_data_parallelism": 1,
         "decode_tensor_parallelism": 4, "decode_data_parallelism": 2}""");

    JsonNode sweep = Cli.run("capacity", folder, "--json").json();

    assertThat(sweep.findValues("points").stream().map(points -> points.get(0)))
        .extracting(
            point -> point.get("tokens_per_gpu").toString(),
            point -> point.get("tokens_per_decode_gpu").toString(),
            point -> point.get("leading").asBoolean())
        .containsExactlyInAnyOrder(
            tuple("1000.0", "2000.0", false),
            tuple("1250.0", "null", true),
            tuple("null", "null", false));
    assertThat(sweep.get("files").get(sweep.at("/unplotted/0/run").asText()).get(0).asText())
        .contains("uncounted");
  }
}
