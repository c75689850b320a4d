package dev.benchstream.alert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.alert.StubReceiver.Answer;
import dev.benchstream.alert.StubReceiver.Received;
import dev.benchstream.alert.channel.ChannelType;
import dev.benchstream.analyze.link.Link;
import dev.benchstream.schemas.problem.IncidentEvent;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.Disposable;

/** What every type of channel must do, over real connections. */
abstract class ChannelContract {
  @AutoClose final StubReceiver stub = new StubReceiver();
  final Rig rig = new Rig();
  final TestIncident incident = new TestIncident("first");
  private final ChannelType type;
  private final @Nullable String secret;

  ChannelContract(ChannelType type, @Nullable String secret) {
    this.type = type;
    this.secret = secret;
  }

  Notifier notifier() {
    return rig.notifier(type, stub.uri("/s3cret"), secret);
  }

  void deliver(IncidentEvent... events) {
    rig.deliver(notifier(), events);
  }

  JsonNode body(int request) {
    return stub.requests().get(request).json();
  }

  @Test
  void tellsWhatAPersonNeeds() {
    rig.log.links = List.of(new Link(Link.Kind.JOB, "7", "https://ci.example.com/7"));
    deliver(incident.opened());

    assertThat(stub.requests())
        .singleElement()
        .satisfies(
            request -> {
              assertThat(request.headers()).containsEntry("content-type", "application/json");
              assertThat(request.body())
                  .contains(
                      "output throughput is 13.0% worse",
                      "Qwen3-8B, concurrency 64 on east",
                      "good111",
                      "bad2222",
                      "driver: 550",
                      "CI job: https://ci.example.com/7")
                  .containsPattern(
                      "https://bench.example.com/perf/#/(incidents/|problems/p-)first");
            });
    assertThat(rig.count("delivered")).isOne();
  }

  @Test
  void saysNothingOfQuietEventsUpdatesAndOtherClusters() {
    deliver(
        incident.quietly().opened(),
        incident.updated(),
        incident.acknowledged(),
        new TestIncident("far").on("west").opened());
    assertThat(stub.requests()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "120|120",
        "Mon, 02 Mar 2026 08:05:00 GMT|300",
        "999999999999|3600",
        "0|1",
        "soon|1",
        "Mon, 02 Mar 2026 07:00:00 GMT|1"
      })
  void waitsAsLongAsTheReceiverAsks(String retryAfter, long seconds) {
    stub.answerNext(Answer.status(429).with("Retry-After", retryAfter));
    deliver(incident.opened());

    assertThat(rig.pauses).containsExactly(Duration.ofSeconds(seconds));
    assertThat(stub.accepted()).hasSize(1);
  }

  @Test
  void backsOffUpToACapAndKeepsTheOrder() {
    IntStream.range(0, 8).forEach(i -> stub.answerNext(Answer.status(500)));
    deliver(incident.opened(), new TestIncident("second").commit("other").opened());

    assertThat(rig.pauses.stream().map(Duration::toSeconds))
        .startsWith(1L, 2L, 4L, 8L, 16L, 32L, 60L, 60L);
    assertThat(stub.requests().stream().map(request -> request.body().contains("second")))
        .containsExactly(false, false, false, false, false, false, false, false, false, true);
    assertThat(List.of(rig.count("failed"), rig.count("delivered"))).containsExactly(8L, 2L);
  }

  @Test
  void triesAgainAfterAHangOrABrokenConnection() {
    rig.timeout = Duration.ofMillis(700);
    stub.answerNext(Answer.HANG_UP, Answer.HANG);
    deliver(incident.opened());

    assertThat(stub.accepted()).isNotEmpty();
    assertThat(rig.count("failed")).isGreaterThanOrEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(ints = {302, 307, 401, 403, 404, 410})
  void retriesAMisconfiguredReceiverSlowlyAndFollowsNoRedirect(int status) {
    stub.answerNext(Answer.status(status).with("Location", stub.uri("/elsewhere").toString()));
    deliver(incident.opened());

    assertThat(rig.pauses).containsExactly(Duration.ofSeconds(30));
    assertThat(stub.requests())
        .hasSize(2)
        .extracting(Received::path)
        .allMatch(path -> path.startsWith("/s3cret"));
  }

  @Test
  void aRefusedPayloadHoldsUpNoOtherAndArrivesLater() {
    stub.answerNext(Answer.status(400));
    deliver(incident.opened(), new TestIncident("second").commit("other").opened());

    assertThat(stub.accepted())
        .singleElement()
        .extracting(Received::body)
        .asString()
        .contains("second");
    assertThat(rig.count("refused")).isOne();

    rig.tendAfter(Duration.ofSeconds(5));
    assertThat(stub.accepted().get(1).body()).contains("first");
    assertThat(rig.refused()).isEmpty();
  }

  @Test
  void logsOneLineAFailureWithoutUrlOrSecret() {
    stub.answerNext(Answer.status(503), Answer.HANG_UP, Answer.status(422));
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    PrintStream standardError = System.err;
    System.setErr(new PrintStream(log, true, UTF_8));
    try {
      deliver(incident.opened());
    } finally {
      System.setErr(standardError);
    }

    assertThat(
            log.toString(UTF_8)
                .lines()
                .filter(line -> line.matches(".*channel team: \\w+\\.opened (p-)?first .*")))
        .hasSize(3);
    assertThat(log.toString(UTF_8))
        .contains("HTTP 503", "the connection broke", "HTTP 422")
        .doesNotContain("s3cret", Objects.requireNonNullElse(secret, "s3cret"));
  }

  @Test
  void aCancelledDeliveryIsClosedLaterEvenIfItsIncidentIsWithdrawn() {
    stub.answerNext(Answer.HANG);
    Courier courier = rig.takeOver(notifier());
    rig.log.add(incident.opened());
    Disposable delivery = courier.deliver(rig.log.from(rig.place()), rig.log.end()).subscribe();
    await().until(() -> stub.requests().size() == 1);
    delivery.dispose();

    rig.log.add(incident.superseded());
    rig.takeOver(notifier());
    deliver();

    assertThat(stub.requests()).hasSize(3);
    assertCloses(body(2));
    assertThat(rig.count("failed")).isZero();
  }

  @Test
  void aTrialLeavesNothingOpen() {
    stub.answerNext(Answer.OK, Answer.status(500));
    ChannelTrial trial =
        new ChannelTrial(
            secret == null ? Map.of() : Map.of("SECRET", secret), Rig.DASHBOARD, rig, rig.pacing());

    assertThat(trial.run(Rig.settings(type, stub.uri("/"), secret == null ? null : "SECRET")).ok())
        .isTrue();
    assertThat(stub.accepted()).hasSize(2);
    assertThat(stub.accepted().get(0).body()).contains("only a test");
    assertCloses(stub.accepted().get(1).json());

    deliver(incident.opened());
    assertThat(shapeOf(body(0))).as("a real one's form").isEqualTo(shapeOf(body(3)));
  }

  /** The names of the fields, and what says which message it is. */
  private static List<String> shapeOf(JsonNode body) {
    JsonNode message = body.isArray() ? body.get(0) : body;
    return Stream.concat(
            Stream.of(message, message.path("data"), message.path("payload"))
                .flatMap(part -> part.properties().stream().map(Map.Entry::getKey)),
            Stream.of("/type", "/payload/class", "/labels/alertname", "/blocks/0/type")
                .map(path -> message.at(path).asText()))
        .toList();
  }

  abstract void assertCloses(JsonNode body);
}
