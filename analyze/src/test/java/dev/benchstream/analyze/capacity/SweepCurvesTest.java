package dev.benchstream.analyze.capacity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.policy.Slo;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Workload;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SweepCurvesTest {
  private static final String TTFT = "time_to_first_token.p95";

  private static TestRuns at(int concurrency, double tokensPerSecond, double perUser) {
    return named("c" + concurrency, concurrency, tokensPerSecond, perUser).label("gpus", "2");
  }

  private static TestRuns named(
      String id, int concurrency, double tokensPerSecond, double perUser) {
    return TestRuns.run(id)
        .concurrency(concurrency)
        .throughput(tokensPerSecond)
        .figure("output_token_throughput_per_user", perUser);
  }

  private static TestRuns firstToken(int concurrency, double millis) {
    return at(concurrency, 100.0 * concurrency, 100.0 / concurrency).figure(TTFT, millis);
  }

  private static SweepCurves sweep(Question question, TestRuns... runs) {
    return SweepCurves.of(Stream.of(runs).map(TestRuns::build).toList(), question, Policy.DEFAULT);
  }

  private static Question asking(String... slos) {
    return new Question(Stream.of(slos).map(Slo::parse).toList(), Divisor.GPU, null);
  }

  private static Capacity capacity(TestRuns... runs) {
    return sweep(asking(TTFT + "<500ms"), runs).curves().get(0).capacity();
  }

  private static List<Point> points(SweepCurves sweep) {
    return sweep.curves().stream().flatMap(curve -> curve.points().stream()).toList();
  }

  private static TestRuns[] threeDeployments() {
    return new TestRuns[] {
      named("split", 64, 16_000, 50).label("prefill_gpus", "8").label("decode_gpus", "8"),
      named("whole", 64, 10_000, 50).label("gpus", "8"),
      named("uncounted", 64, 20_000, 50)
    };
  }

  @Test
  void throughputIsDividedByAllServingGpusAndACountIsNeverGuessed() {
    SweepCurves sweep = sweep(asking(), threeDeployments());

    assertThat(points(sweep))
        .extracting(
            point -> point.runs().get(0),
            Point::tokensPerGpu,
            Point::tokensPerDecodeGpu,
            Point::leading)
        .containsExactlyInAnyOrder(
            tuple("split", 1000.0, 2000.0, false),
            tuple("whole", 1250.0, null, true),
            tuple("uncounted", null, null, false));
    assertThat(sweep.unplotted())
        .extracting(SweepCurves.Unplotted::run, SweepCurves.Unplotted::reason)
        .containsExactly(tuple("uncounted", "no GPU count: it needs the label gpus"));
  }

  @Test
  void theDecodeAxisHoldsOnlyRunsWithDecodeGpus() {
    SweepCurves sweep =
        sweep(new Question(List.of(), Divisor.DECODE_GPU, null), threeDeployments());

    assertThat(points(sweep))
        .filteredOn(Point::leading)
        .flatExtracting(Point::runs)
        .containsExactly("split");
    assertThat(sweep.unplotted())
        .extracting(SweepCurves.Unplotted::run)
        .containsExactly("whole", "uncounted");
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "-4", "8xH100", "NaN", "1e400"})
  void aLabelThatIsNoCountIsNamed(String gpus) {
    assertThat(sweep(asking(), at(8, 800, 100).label("gpus", gpus)).unplotted().get(0).reason())
        .contains("'" + gpus + "'");
  }

  @Test
  void anUnsoundRunIsNeitherDrawnNorCounted() {
    SweepCurves sweep =
        sweep(
            asking(TTFT + "<500ms"),
            firstToken(8, 100),
            firstToken(256, 90).finding(Finding.LOAD_NOT_REACHED));

    assertThat(points(sweep)).extracting(Point::load).containsExactly(8.0);
    assertThat(sweep.curves().get(0).capacity().load()).isEqualTo(8);
    assertThat(sweep.unplotted().get(0).reason()).startsWith("load_not_reached");
  }

  @Property(seed = "6", tries = 100)
  void theFrontierIsWhatASortedScanKeeps(
      @ForAll @Size(min = 1, max = 12) List<@IntRange(min = 0, max = 24) Integer> cells) {
    TestRuns[] runs =
        IntStream.range(0, cells.size())
            .mapToObj(
                i -> at(i + 1, 2 + 2 * (cells.get(i) % 5), 1 + Math.floorDiv(cells.get(i), 5)))
            .toArray(TestRuns[]::new);
    Set<Integer> kept = new HashSet<>();
    int highest = -1;
    for (int cell : new TreeSet<>(cells).descendingSet()) {
      if (cell % 5 > highest) {
        highest = cell % 5;
        kept.add(cell);
      }
    }

    assertThat(points(sweep(asking(), runs)))
        .extracting(Point::frontier)
        .isEqualTo(cells.stream().map(kept::contains).toList());
  }

  @Test
  void otherModelsDoNotCompeteForTheFrontier() {
    assertThat(points(sweep(asking(), at(8, 800, 100), at(16, 10, 1).model("acme/Large"))))
        .extracting(Point::leading)
        .containsExactly(true, true);
  }

  @Test
  void capacityIsTheHighestLoadWithinTheLimit() {
    assertThat(capacity(firstToken(64, 500), firstToken(8, 100), firstToken(32, 499)))
        .isEqualTo(
            new Capacity(
                Capacity.Outcome.FOUND,
                32.0,
                "Meets the SLO up to concurrency 32; at concurrency 64, TTFT p95 is 500 ms (limit 500).",
                null,
                null));
  }

  @Test
  void theAnswerSaysWhatLimitsIt() {
    assertThat(capacity(firstToken(8, 100)).summary()).contains("the limit may be higher");
    assertThat(capacity(firstToken(8, 900), firstToken(16, 100)).summary())
        .contains("A lower load breaks it", "concurrency 8");
    assertThat(capacity(firstToken(8, 900)).outcome()).isEqualTo(Capacity.Outcome.NONE);
  }

  @Test
  void aMissingFigureNeverMeetsAnSlo() {
    assertThat(capacity(at(8, 800, 100)).outcome()).isEqualTo(Capacity.Outcome.UNKNOWN);
    assertThat(capacity(firstToken(8, 100), at(16, 1600, 90)).summary())
        .endsWith("at concurrency 16, TTFT p95 is not reported.");
  }

  @Test
  void sheddingLoadDoesNotMeetAnSloUnlessOneAllowsIt() {
    TestRuns[] runs = {firstToken(8, 100).requests(200, 0), firstToken(64, 100).requests(140, 60)};

    assertThat(capacity(runs).summary()).contains("up to concurrency 8", "error rate is 30 %");
    assertThat(
            sweep(asking(TTFT + "<500ms", "request_error_rate<40%"), runs)
                .curves()
                .get(0)
                .capacity()
                .load())
        .isEqualTo(64);
  }

  @Test
  void capacityNeedsNoGpuCount() {
    assertThat(capacity(named("bare", 8, 800, 100).figure(TTFT, 100)).load()).isEqualTo(8);
  }

  @Test
  void repeatsGiveTheirMedianUnlessALabelPartsThem() {
    TestRuns[] runs = {
      at(8, 100, 10).label("commit", "a"),
      at(8, 120, 10).label("commit", "a"),
      at(8, 900, 10).label("commit", "b")
    };

    assertThat(points(sweep(asking(), runs)))
        .extracting(Point::tokensPerSecond)
        .containsExactly(120.0);
    assertThat(sweep(new Question(List.of(), Divisor.GPU, "commit"), runs).curves())
        .extracting(Curve::name, curve -> curve.points().get(0).tokensPerSecond())
        .containsExactly(tuple("commit=a", 110.0), tuple("commit=b", 900.0));
  }

  @Test
  void oneDefinitionOfUserSpeedServesTheWholeAxis() {
    SweepCurves sweep =
        sweep(
            asking("output_token_throughput_per_user>60"),
            at(8, 800, 105).figure("inter_token_latency", 10),
            TestRuns.run("other")
                .concurrency(16)
                .label("gpus", "2")
                .throughput(900)
                .figure("inter_token_latency", 20));

    assertThat(sweep.perUserFrom()).isEqualTo(UserSpeed.INTER_TOKEN_LATENCY);
    assertThat(points(sweep)).extracting(Point::tokensPerUser).containsExactly(100.0, 50.0);
    assertThat(points(sweep).get(1).checks().get(0).met()).isFalse();
  }

  private static Run paced(double asked, double served, String finding, String position) {
    Run run =
        TestRuns.run("r" + asked)
            .finding(finding)
            .label("workload.sweep_position", position)
            .figure("request_throughput", served)
            .figure(TTFT, 100)
            .build();
    Workload workload =
        new Workload(
            "m", "chat", true, Workload.Load.REQUEST_RATE, null, asked, null, null, null, null);
    return run.edit().workload(workload).build();
  }

  @Test
  void onlyTheRateThatWasServedCounts() {
    List<Run> runs =
        List.of(
            paced(0.5, 0.48, "too_few_for_p99", "3"),
            paced(10, 0.5449, Finding.RATE_NOT_SERVED, "4"),
            paced(20, 0.51, Finding.RATE_NOT_SENT, "5"));
    Curve curve = SweepCurves.of(runs, asking(TTFT + "<500ms"), Policy.DEFAULT).curves().get(0);

    assertThat(curve.points()).extracting(Point::load).containsExactly(0.5, 0.544, 0.51);
    assertThat(curve.points()).extracting(Point::offeredLoad).containsExactly(null, 10.0, 20.0);
    assertThat(curve.capacity().load()).isEqualTo(0.544);
    assertThat(curve.capacity().summary())
        .isEqualTo(
            "Meets the SLO up to 0.544 req/s (served, of 10 asked for); asking for more gave 0.51 req/s (served, of 20 asked for).");
  }
}
