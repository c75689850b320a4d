package dev.benchstream.ingest.normalize;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.ingest.Mutations;
import dev.benchstream.ingest.Published;
import dev.benchstream.ingest.Samples;
import dev.benchstream.schemas.event.Normalized;
import dev.benchstream.schemas.event.RawRecord;
import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.event.RunEvent;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.run.Labels;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.publisher.Flux;
import reactor.test.StepVerifier;

/** The raw topic as other clients use it. */
class NormalizerTest {
  private static final Map<String, String> EAST =
      Map.of("cluster", "east", "model", "m", "concurrency", "8", "label.commit", "abc");
  private static final String RUN = Ids.of("east", "nightly-1");

  private static List<Normalized> normalize(String key, Map<String, String> headers, String value) {
    return Normalizer.normalize(
        new RawRecord(
            key,
            headers,
            value == null ? null : value.getBytes(StandardCharsets.ISO_8859_1),
            Instant.EPOCH),
        "raw-3@120");
  }

  private static List<Normalized> normalize(String value) {
    return normalize("nightly-1", EAST, value);
  }

  @Test
  void aLineComesWithAStartMadeOfItsHeaders() {
    List<Normalized> events = normalize(Samples.line(0).strip());
    RunEvent.Started started = (RunEvent.Started) events.get(0);
    assertThat(started.runId()).isEqualTo(RUN);
    assertThat(started.description().labels()).isEqualTo(Map.of("commit", "abc"));
    assertThat(started.description().workload().concurrency()).isEqualTo(8);
    assertThat(Published.requests(events))
        .extracting(Request::requestLatency)
        .containsExactly(100.0);
  }

  @Test
  void theToolsOwnSummaryFinishesTheRun() {
    RunEvent.Finished finished =
        (RunEvent.Finished) normalize(Samples.aiperf(Samples.PHASES).replace(",", ",\n  ")).get(0);
    assertThat(finished)
        .extracting(RunEvent.Finished::runId, RunEvent.Finished::records)
        .containsExactly(RUN, null);
    assertThat(finished.summary().requests().ok()).isEqualTo(3);
    assertThat(finished.description().workload().model()).isEqualTo("m");
    assertThat(finished.toString()).doesNotContain(Samples.SECRET);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{\"benchstream\":\"finish\"}|",
        "{ \"records\": 3, \"benchstream\": \"finish\" }|3"
      })
  void soDoesABareFinishRecord(String value, Long records) {
    assertThat(normalize(value))
        .singleElement()
        .isInstanceOfSatisfying(
            RunEvent.Finished.class,
            finished -> {
              assertThat(finished.records()).isEqualTo(records);
              assertThat(finished.description().cluster()).isEqualTo("east");
            });
  }

  @Test
  void aRequestWithoutAnIdGoesByItsPositionElseByItsContent() {
    String line = Samples.line(0).replace("\"id-0\"", "null");
    BiFunction<String, String, List<Long>> ids =
        (index, value) ->
            Published.requests(
                    normalize(
                        "k",
                        index == null
                            ? EAST
                            : Map.of("cluster", "east", Headers.FIRST_INDEX, index),
                        value))
                .stream()
                .map(Request::id)
                .toList();
    assertThat(ids.apply("0", line + line))
        .doesNotHaveDuplicates()
        .endsWith(ids.apply("1", line).get(0));
    assertThat(ids.apply(null, line + line.strip())).containsOnly(ids.apply(null, line).get(0));
  }

  @Test
  void aBadLineIsRejectedAndStillCounted() {
    List<Normalized> events = normalize(Samples.line(0) + Samples.failure(1).substring(0, 150));
    assertThat(((RunEvent.Requests) events.get(1)).unreadable()).hasSize(1);
    assertThat(events.get(2))
        .isInstanceOfSatisfying(
            Rejection.class,
            rejection ->
                assertThat(rejection)
                    .extracting(
                        Rejection::file, Rejection::line, Rejection::run, Rejection::cluster)
                    .containsExactly("raw-3@120", 2L, RUN, "east"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "|cluster=east|{}|no key",
        "k||{}|no cluster header",
        "k|cluster=east||no value",
        "k|cluster=east|SECRET|not valid JSON",
        "k|cluster=east|{'SECRET':1}|not a known result layout",
        "k|cluster=east|\u00c3\u0001SECRET|Avro",
        "k|cluster=east|~~~~SECRET|schema registry",
        "k|cluster=east,concurrency=SECRET|{}|header concurrency: concurrency must be a number",
        "k|cluster=east|{'benchstream':'SECRET'}|\"start\" or \"finish\"",
        "0123456789abcdef0123||{'benchstream':'start'}|no cluster"
      })
  void whatCannotBeReadIsRejectedWithItsCauseAndWithoutItsPayload(
      String key, String headers, String value, String cause) {
    List<Normalized> events =
        normalize(
            key,
            headers == null ? Map.of() : Labels.parse(List.of(headers.split(","))),
            value == null ? null : Samples.json(value).replace('~', '\0'));
    assertThat(Published.requests(events)).isEmpty();
    assertThat(events)
        .filteredOn(Rejection.class::isInstance)
        .singleElement()
        .asString()
        .contains(cause)
        .doesNotContain(Samples.SECRET);
  }

  @Property(seed = "7", tries = 2000)
  void damagedRecordsHaveAKnownCause(@ForAll Random random) {
    List<String> values = new ArrayList<>(Samples.all().values());
    values.add(
        Samples.json(
            "{'benchstream':'finish','labels':{'a':'b'},'fields':{'time':'2026-01-01','timezone':'UTC'},'sources':{'time':'flag:x'},"
                + "'records':3,'findings':[{'code':'a','message':'b'}],'directory':'concurrency_4','summary':"
                + Samples.VLLM
                + "}"));
    String value = values.get(Math.min(random.nextInt(values.size() + 5), values.size() - 1));
    assertThat(normalize(Mutations.of(value, random)))
        .isNotEmpty()
        .filteredOn(Rejection.class::isInstance)
        .asString()
        .doesNotContain("could not be read")
        .doesNotContain(Samples.SECRET);
  }

  @Test
  void spreadingKeepsTheOrderAndTakesOnlyWhatIsAskedFor() {
    AtomicLong taken = new AtomicLong();
    StepVerifier.create(
            Normalizer.spread(
                Flux.range(0, 10_000).doOnNext(n -> taken.incrementAndGet()), n -> 2 * n),
            3)
        .expectNext(0, 2, 4)
        .then(() -> assertThat(taken.get()).isLessThan(40))
        .thenCancel()
        .verify(Duration.ofSeconds(30));
  }

  private static Set<Long> badLines(List<Normalized> events) {
    return events.stream()
        .filter(RunEvent.Requests.class::isInstance)
        .flatMap(event -> ((RunEvent.Requests) event).unreadable().stream())
        .collect(Collectors.toCollection(HashSet::new));
  }

  private static Set<Long> badLinesAt(String place, String value) {
    return badLines(
        Normalizer.normalize(
            new RawRecord("k", EAST, value.getBytes(StandardCharsets.UTF_8), Instant.EPOCH),
            place));
  }

  @Test
  void equalBadLinesEachCountButARecordThatIsSentAgainAddsNone() {
    String value = Samples.line(0) + "x\nx\nx\n";
    Set<Long> seen = badLinesAt("raw-0@1", value);
    seen.addAll(badLinesAt("raw-0@2", value));
    assertThat(seen).hasSize(3);

    seen.addAll(badLinesAt("raw-0@3", Samples.line(1) + "x\n"));
    seen.addAll(badLinesAt("raw-0@4", "x"));
    seen.addAll(badLinesAt("raw-0@5", "x"));
    seen.addAll(badLinesAt("raw-0@5", "x"));
    assertThat(seen).hasSize(6);
  }

  @Test
  void aLargeRecordComesInPartsWithItsLinesNumberedThroughout() {
    String lines = IntStream.range(0, 3000).mapToObj(Samples::line).collect(Collectors.joining());

    List<Normalized> events = normalize(lines + "x\n");

    assertThat(events).filteredOn(RunEvent.Requests.class::isInstance).hasSizeGreaterThan(1);
    assertThat(Published.requests(events))
        .extracting(Request::id)
        .hasSize(3000)
        .doesNotHaveDuplicates();
    assertThat(events).last().asString().startsWith("raw-3@120:3001:");
  }

  @Test
  void aRecordOfLittleButBadLinesIsGivenUpOnAndSaysSo() {
    List<Normalized> events = normalize(Samples.line(0) + "x\n".repeat(4_000_000));

    assertThat(badLines(events)).hasSizeLessThan(200_000);
    assertThat(events).last().asString().contains("the rest of the record is not read");
  }
}
