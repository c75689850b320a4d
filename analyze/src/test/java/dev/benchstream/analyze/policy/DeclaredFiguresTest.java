package dev.benchstream.analyze.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchstream.analyze.backtest.Backtest;
import dev.benchstream.analyze.compare.Compare;
import dev.benchstream.analyze.compare.ComparisonReport;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.metric.Quantity;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.schemas.verdict.Ruling;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeclaredFiguresTest {
  private static final String ACCURACY = "figures: {accuracy: {unit: '%', worse: lower}}~";

  /** Twenty nights of steady speed. */
  private static List<Run> nights(BiFunction<TestRuns, Integer, TestRuns> more) {
    return IntStream.range(0, 20)
        .mapToObj(
            night ->
                more.apply(TestRuns.run("n" + night).day(night).throughput(1000 + night % 3), night)
                    .build())
        .toList();
  }

  private static List<String> told(List<Run> runs, String policy) {
    return Backtest.of(runs, Policies.of(policy)).notifications().stream()
        .map(told -> told.type().word() + " " + told.metric() + " from " + told.onset())
        .toList();
  }

  @Test
  void aDeclaredFigureIsJudgedInItsDirectionBesideSpeed() {
    List<Run> runs =
        nights(
            (run, night) ->
                run.label("accuracy", "" + ((night < 14 ? 81 : 74) + night % 3 / 10.0)));
    assertThat(told(runs, ACCURACY)).containsExactly("opened custom.accuracy from 14");
    assertThat(told(runs, ACCURACY + "metrics: [output_token_throughput]"))
        .containsExactly("opened custom.accuracy from 14");
    assertThat(told(runs, ACCURACY.replace("lower", "higher"))).isEmpty();
    assertThat(told(runs, ACCURACY.replace("lower", "neither"))).isEmpty();
    assertThat(told(runs, ACCURACY + "min_effect_percent: {custom.accuracy: 20}")).isEmpty();
    assertThat(told(runs, "")).isEmpty();
  }

  @Test
  void telemetryIsJudgedOnlyWhenAskedForAndEvenFromZero() {
    List<Run> runs = nights((run, night) -> run.figure("preemptions", night < 14 ? 0 : 40));
    assertThat(told(runs, "")).isEmpty();
    assertThat(told(runs, "figures: {preemptions: {}}"))
        .containsExactly("opened telemetry.preemptions from 14");
    assertThat(told(runs, "metrics: [telemetry.preemptions]"))
        .containsExactly("opened telemetry.preemptions from 14");
    assertThat(
            Backtest.of(runs, Policies.of("metrics: [preemptions]"))
                .notifications()
                .get(0)
                .summary())
        .contains("40 against 0;");
    assertThat(
            told(
                nights((run, night) -> run.figure("preemptions", night * 7 % 3)),
                "figures: {preemptions: {}}"))
        .isEmpty();
  }

  @Test
  void bothCanHaveSlos() {
    List<Run> runs =
        nights(
            (run, night) ->
                run.figure("kv_cache_usage.max", night < 9 ? 0.8 : 0.95)
                    .figure("custom.accuracy", night < 4 ? 81 : 79));
    assertThat(told(runs, "slos: [telemetry.kv_cache_usage.max < 90%]"))
        .containsExactly("opened telemetry.kv_cache_usage.max from 9");
    assertThat(
            told(
                runs.subList(0, 5),
                ACCURACY + "overrides: [{match: {cluster: east}, slos: [custom.accuracy > 80%]}]"))
        .containsExactly("opened custom.accuracy from 4");
  }

  @Test
  void aFigureThatIsAskedForAndMissingIsNoPass() {
    List<Run> runs = nights((run, night) -> run);
    ComparisonReport.Point point =
        new Compare(Policies.of(ACCURACY + "slos: [custom.accuracy>80]"), Set.of())
            .judge(runs, runs)
            .points()
            .get(0);
    assertThat(point.verdict()).isEqualTo(Ruling.NO_BASELINE);
    assertThat(point.reason()).contains("asks for custom.accuracy");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "accuracy|81.5|81.5|", "custom.accuracy|81.5 %|81.5|",
            "accuracy|-2|-2|only an SLO can judge",
        "accuracy|0.8ratio||declares accuracy (0.8 ratio) in %", "accuracy|81,5||no number",
            "accuracy|NaN||no number",
        "custom.acuracy|81.5||does not declare acuracy (81.5)", "acuracy|81.5||"
      })
  void aLabelBecomesAFigureOrAWarning(String label, String text, Double value, String warning) {
    Policy policy = Policies.of(ACCURACY);
    Run run = policy.admit(TestRuns.run("a").label(label, text).build());
    assertThat(run.value(Figure.parse("custom.accuracy"))).isEqualTo(value);
    assertThat(run.findings())
        .hasSize(warning == null ? 0 : 1)
        .allMatch(finding -> finding.message().contains(warning));
    assertThat(policy.admit(run)).isEqualTo(run);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "figures: {accuracy: {unit: x}}|needs a unit and a direction",
        "figures: {accuracy: }|needs a unit and a direction",
        "figures: {accuracy: {unit: x, worse: down}}|one of higher, lower, neither",
        "figures: {Top-1: {unit: x, worse: lower}}|lower-case letters",
        "figures: {a: {unit: <b>, worse: lower}}|one short word",
        "figures: {goodput: {}}|is built in",
        "figures: {commit: {unit: x, worse: lower}}|has a meaning of its own",
        "figures: {gpu_power: {unit: kW}}|is measured in W",
        "figures: {gpu_utilization: {}}|give worse",
        "slos: [custom.score>1]|custom.score is not declared",
        "min_effect_percent: {custom.score: 1}|custom.score is not declared",
        "slos: [gpu_power.p99<1]|unknown metric",
        ACCURACY + "slos: [custom.accuracy<80]|forbids good values",
        ACCURACY + "slos: [custom.accuracy>80ms]|measured in %"
      })
  void aFaultIsNamed(String yaml, String message) {
    assertThatThrownBy(() -> Policies.of(yaml))
        .isInstanceOf(UserError.class)
        .hasMessageContaining(message);
  }

  @Test
  void theirNumberIsBounded() {
    String many =
        IntStream.rangeClosed(0, Quantity.MOST_CUSTOM)
            .mapToObj(n -> "~  f" + n + ": {unit: x, worse: lower}")
            .collect(Collectors.joining());
    assertThatThrownBy(() -> Policies.of("figures:" + many)).hasMessageContaining("limit of 32");
  }
}
