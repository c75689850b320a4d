package dev.benchstream.analyze.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.text.UserError;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyTest {
  private static Rules rulesOn(String cluster, Policy policy) {
    return policy.rulesFor(SeriesKeys.of(TestRuns.run("a").cluster(cluster).build(), policy));
  }

  @Test
  void overridesReplaceListsAndMergeMinimumEffects() {
    Policy policy =
        Policies.of(
            """
        min_effect_percent: {output_token_throughput.avg: 2, time_to_first_token.p99: 20}
        slos: [request_latency.p99 < 2s]
        overrides:
          - match: {cluster: e*}
            min_effect_percent: {output_token_throughput: 4}
            error_budget_percent: 5
            slos: []
          - match: {cluster: east, concurrency: 8}
            error_budget_percent: 0
        """);
    Rules east = rulesOn("east", policy);
    assertThat(east.minEffectPercent().percents())
        .isEqualTo(Map.of("output_token_throughput", 4.0, "time_to_first_token.p99", 20.0));
    assertThat(east.errorBudgetPercent()).isZero();
    assertThat(east.slos()).isEmpty();
    assertThat(rulesOn("west", policy).errorBudgetPercent()).isEqualTo(1);
    assertThat(rulesOn("west", policy).slos()).hasToString("[request_latency.p99<2000ms]");
  }

  @Test
  void fingerprintsFollowMeaningAndNotSpelling() {
    assertThat(Policies.of("error_budget_percent: 1~identity_labels: [gpu]").fingerprint())
        .isEqualTo(Policy.DEFAULT.fingerprint());
    Policy stricter = Policies.of("min_effect_percent: {goodput: 3}");
    assertThat(stricter.fingerprint()).isNotEqualTo(Policy.DEFAULT.fingerprint());
    assertThat(stricter.identityFingerprint()).isEqualTo(Policy.DEFAULT.identityFingerprint());
    assertThat(Policies.of("identity_labels: [tp, pp]").identityFingerprint())
        .isEqualTo(Policies.of("identity_labels: [pp, tp]").identityFingerprint())
        .isNotEqualTo(Policy.DEFAULT.identityFingerprint());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "slos: []~metrcs: []|p.yaml:2: unknown key metrcs",
        "metrics:~  - goodput~  - speed|p.yaml:3: metrics.1: unknown metric 'speed'",
        "metrics: [input_sequence_length]|neither better nor worse",
        "metrics: [request_error_rate]|set error_budget_percent",
        "metrics:~  -|metrics has an empty entry",
        "slos: []~min_effect_percent: {speed: 1}|p.yaml:2: min_effect_percent: unknown metric 'speed'",
        "min_effect_percent: {goodput: -1}|goodput must be a percentage",
        "error_budget_percent: 101|must be a percentage",
        "slos:~  - goodput>1~  - goodput=1|p.yaml:3: slos.1: 'goodput=1' is not an SLO",
        "slos: [request_latency>1s]|forbids good values of latency; use <",
        "slos: [goodput>5ms]|goodput is measured in requests/sec, not in 'ms'",
        "identity_labels: [branch]|has a meaning of its own",
        "model_aliases: {a: b, b: c}|'b' is itself an alias",
        "overrides:~  - slos: []|p.yaml:2: overrides.0: an override needs a match",
        "overrides:~  - match: {commit: abc}|no series has the field commit"
      })
  void aFaultIsNamed(String yaml, String message) {
    assertThatThrownBy(() -> Policies.of(yaml))
        .isInstanceOf(UserError.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource({
    "time_to_first_token.p95<500ms,499.9,500",
    "time_to_first_token.p95 <= 0.07 s,70,70.001",
    "inter_token_latency<1500us,1.49,1.5",
    "benchmark_duration<2min,119,120",
    "output_token_throughput>=1_000 tok/s,1000,999",
    "request_error_rate<.5%,0,0.5",
    "goodput>3,3.1,3"
  })
  void anSloIsConvertedToItsMetricsUnit(String text, double good, double bad) {
    Slo slo = Slo.parse(text);
    assertThat(slo.isMetBy(good)).isTrue();
    assertThat(slo.isMetBy(bad)).isFalse();
    assertThat(Slo.parse(slo.toString())).isEqualTo(slo);
  }
}
