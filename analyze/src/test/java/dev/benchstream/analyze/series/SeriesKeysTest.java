package dev.benchstream.analyze.series;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.analyze.policy.Policies;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.verdict.Series;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SeriesKeysTest {
  private static Series of(TestRuns run) {
    return SeriesKeys.of(run.build(), Policy.DEFAULT);
  }

  private static TestRuns run() {
    return TestRuns.run("a");
  }

  @Test
  void contextStaysInTheSeriesAndScopeSharesTheWorkload() {
    Series plain = of(run());
    assertThat(plain.name()).isEqualTo("acme/Demo-8B, concurrency 8, 512/32 tokens");
    assertThat(of(run().label("commit", "abc").label("max_batch_size", "128").label("gpu", " ")))
        .isEqualTo(plain);
    assertThat(
            List.of(
                of(run().cluster("west")),
                of(run().tool("genai-perf")),
                of(run().label("branch", "dev"))))
        .allMatch(
            other ->
                other.workloadId().equals(plain.workloadId()) && !other.id().equals(plain.id()));
    assertThat(List.of(of(run().concurrency(256)), of(run().label("gpu", "H100 NVL"))))
        .noneMatch(other -> other.workloadId().equals(plain.workloadId()));
    assertThat(of(run().label("gpus", "8.0"))).isEqualTo(of(run().label("gpus", "8")));
  }

  @Test
  void aPolicyMovesOnlyTheRunsThatItNames() {
    Policy policy = Policies.of("identity_labels: [tp]~model_aliases: {demo: acme/Demo-8B}");
    assertThat(SeriesKeys.of(run().build(), policy)).isEqualTo(of(run()));
    assertThat(SeriesKeys.of(run().model("demo").build(), policy)).isEqualTo(of(run()));
    assertThat(SeriesKeys.of(run().label("tp", "4").build(), policy).name()).endsWith(", tp=4");
  }

  @Test
  void aRunWithoutModelOrLoadStillHasASeries() {
    assertThat(SeriesKeys.missingFields(of(run().model(null).concurrency(null))))
        .containsExactly("model", "load");
    assertThat(SeriesKeys.missingFields(of(run()))).isEmpty();
  }

  @Test
  void siblingsComeNearestFirstWithTheirDifferences() {
    Series own = of(run().concurrency(256));
    List<Series> all =
        List.of(
            own,
            of(run()),
            of(run().concurrency(64).cluster("west")),
            of(run().concurrency(64)),
            of(run().concurrency(256).tool("genai-perf")),
            of(run().concurrency(256).model("other")));
    assertThat(Siblings.nearest(own, all, 3))
        .extracting(sibling -> sibling.differences().toString())
        .containsExactly(
            "[tool: genai-perf -> aiperf]", "[concurrency: 64 -> 256]", "[concurrency: 8 -> 256]");
  }

  @Test
  void aPlainRunKeepsTheIdUnderWhichItWasStored() {
    assertThat(of(run().label("users", "4").label("workload.other", "x")).id())
        .isEqualTo("9d9b0f65d21f2626b289");
  }

  @Test
  void aSettingStartsASeriesThatIsNamedAfterItAndLinkedToThePlainOne() {
    Series plain = of(run());
    Series prefixed = of(run().label("workload.prefix", "count=2 length=2000"));

    assertThat(prefixed.id()).isNotEqualTo(plain.id());
    assertThat(prefixed.name()).isEqualTo(plain.name() + ", prefix count=2 length=2000");
    assertThat(SeriesKeys.predecessors(prefixed))
        .extracting(Series::id)
        .containsExactly(plain.id());
    assertThat(SeriesKeys.predecessors(plain)).isEmpty();
    Series elsewhere = of(run().label("workload.prefix", "count=2 length=2000").cluster("west"));
    assertThat(Siblings.nearest(prefixed, List.of(elsewhere, plain), 1).get(0).series())
        .isEqualTo(plain);
  }

  @Test
  void aNameShowsTheEndpointAndTheSpreadOfLengths() {
    assertThat(
            SeriesNames.of(
                Map.of(
                    "model",
                    "m",
                    "endpoint_type",
                    "completions",
                    "length_spread",
                    "input stddev 20"),
                List.of()))
        .isEqualTo("m, input stddev 20, completions");
  }

  @Test
  void guidellmsSeriesFollowThoseForWhichItsSettingsWereNotRead() {
    assertThat(SeriesKeys.predecessors(of(run().tool("guidellm"))))
        .extracting(series -> String.join(" ", series.identity().keySet()))
        .containsExactly(
            "concurrency dataset input_tokens load model output_tokens streaming",
            "concurrency load model streaming");
  }
}
