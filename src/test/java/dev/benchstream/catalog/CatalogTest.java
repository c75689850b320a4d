package dev.benchstream.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.kafka.Message;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.problem.IncidentEvent;
import dev.benchstream.schemas.run.Provenance;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Ruling;
import dev.benchstream.schemas.verdict.Verdict;
import dev.benchstream.server.Histories;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CatalogTest {
  @TempDir Path data;

  private static List<JsonNode> answers(TestServer server) {
    return Stream.of("runs?limit=1000", "series", "incidents", "decisions", "runs/east-15")
        .map(path -> server.get("/api/v1/" + path))
        .toList();
  }

  private TestServer withHistory() {
    TestServer server = TestServer.start(data);
    server.store(Histories.stepDown("east", 4));
    assertThat(server.command("exclude", "east-3", "--reason", "a sick node").exit()).isZero();
    server.awaitJson("/api/v1/runs/east-3", run -> run.get("excluded").asBoolean());
    server.drain();
    return server;
  }

  @ParameterizedTest
  @ValueSource(strings = {"deleted", "overwritten", "cut short", "damaged within"})
  void aLostCatalogIsRebuiltToTheSameAnswers(String fate) throws IOException {
    try (TestServer server = withHistory()) {
      List<JsonNode> before = answers(server);
      int verdicts = server.read(Topic.VERDICTS).size();
      server.close();
      Path file = data.resolve("catalog.db");
      byte[] bytes = Files.readAllBytes(file);
      switch (fate) {
        case "deleted" -> Files.delete(file);
        case "overwritten" -> Files.writeString(file, "not a database ".repeat(1000));
        case "cut short" -> Files.write(file, Arrays.copyOf(bytes, bytes.length / 2));
        default -> {
          // Past the pages that opening reads, so that the damage shows only in use.
          Arrays.fill(bytes, 5 * 16384, bytes.length, (byte) 0x55);
          Files.write(file, bytes);
        }
      }

      server.restart();

      TestServer.until("the answers are the same", () -> answers(server).equals(before));
      server.drain();
      assertThat(server.read(Topic.VERDICTS))
          .as("nothing was judged from a part of history")
          .hasSize(verdicts);
    }
  }

  @Test
  void anExclusionFollowsARunWhoseFormsMerge() {
    BiFunction<String, Provenance, Run> form =
        (id, provenance) -> {
          Run run = Histories.day("east", 0, 1).build();
          return run.edit().id(id).provenance(provenance).build();
        };
    try (TestServer server = TestServer.start(data)) {
      server.store(
          List.of(
              form.apply("live", new Provenance(50, false, "first", null, "partial")),
              form.apply("summary", new Provenance(0, true, null, "told", "whole"))));
      server.command("exclude", "summary", "--reason", "a sick node");

      server.store(
          List.of(form.apply("live", new Provenance(200, true, "first", "told", "whole"))));
      server.drain();

      assertThat(server.judged(1).at("/0/id").asText()).isEqualTo("live");
      assertThat(server.get("/api/v1/runs/summary").get("excluded").asBoolean()).isTrue();
    }
  }

  @Test
  void theJudgeSeesEachNewDecisionAndEachMergeOfTheRunsThatItNames() {
    Function<Provenance, Run.Edit> form =
        provenance -> Histories.day("east", 0, 1).build().edit().provenance(provenance);
    Run live = form.apply(new Provenance(50, false, "first", null, "partial")).id("live").build();
    Run summary = form.apply(new Provenance(0, true, null, "told", "whole")).id("summary").build();
    Run whole = form.apply(new Provenance(200, true, "first", "told", "whole")).id("live").build();
    Decision exclusion =
        new Decision("d", "oncall", Instant.EPOCH, "a sick node", new Decision.Exclude("summary"));
    try (Catalog catalog = emptyCatalog(data)) {
      Function<String, Boolean> excluded =
          run -> catalog.read(now -> now.sweeps().decisions().excludes(run));
      catalog.fold(List.of(messageAt(0, Codec.RUNS, live), messageAt(1, Codec.RUNS, summary)));
      assertThat(excluded.apply("summary")).isFalse();

      catalog.fold(List.of(messageAt(0, Codec.DECISIONS, exclusion)));
      assertThat(excluded.apply("summary")).isTrue();
      assertThat(excluded.apply("live")).isFalse();

      catalog.fold(List.of(messageAt(2, Codec.RUNS, whole)));
      assertThat(excluded.apply("live")).isTrue();
    }
  }

  private static <T> Message messageAt(long offset, Codec<T> codec, T value) {
    return new Message(
        codec.topic(), 0, offset, "key", codec.encode(value), Map.of(), Instant.EPOCH);
  }

  @Test
  void aRepeatedVerdictRaisesTheBasisThatALateOneMustBeat() {
    try (Catalog catalog = emptyCatalog(data)) {
      catalog.fold(
          List.of(
              verdictAt(0, Ruling.PASS, 9),
              verdictAt(1, Ruling.PASS, 11),
              verdictAt(2, Ruling.SUSPECT, 10)));

      List<Verdict> kept = catalog.read(snapshot -> snapshot.runs().verdictsOf("run"));
      assertThat(kept).extracting(Verdict::verdict).containsExactly(Ruling.PASS);
    }
  }

  @Test
  void aRunKeepsTheTimeOfItsFirstArrivalWhenItIsPublishedAgain() {
    Instant first = Instant.parse("2026-03-01T00:00:00Z");
    Run run = Histories.day("east", 0, 1).build();
    Run changed = Histories.day("east", 0, 1).backfill().build();
    try (Catalog catalog = emptyCatalog(data)) {
      catalog.fold(
          List.of(
              new Message(Topic.RUNS, 0, 0, run.id(), Codec.RUNS.encode(run), Map.of(), first),
              new Message(
                  Topic.RUNS,
                  0,
                  1,
                  run.id(),
                  Codec.RUNS.encode(changed),
                  Map.of(),
                  first.plusSeconds(60))));

      catalog.read(
          snapshot -> {
            assertThat(snapshot.runs().get(run.id()).orElseThrow().run().backfill()).isTrue();
            String series = snapshot.runs().get(run.id()).orElseThrow().series();
            assertThat(snapshot.runs().hadArrived(series, first)).isFalse();
            return assertThat(snapshot.runs().hadArrived(series, first.plusSeconds(1))).isTrue();
          });
    }
  }

  static Catalog emptyCatalog(Path data) {
    Catalog catalog =
        new Catalog(
            data.resolve("alone.db"),
            Catalog.TOPICS.stream().collect(Collectors.toMap(topic -> topic, Topic::name)),
            Policy.DEFAULT,
            List.of());
    catalog.resume(Map.of());
    catalog.caughtUp();
    return catalog;
  }

  private static Message verdictAt(long offset, Ruling ruling, long basis) {
    Verdict verdict = new Verdict("run", "series", ruling, "", List.of(), List.of(), false, null);
    return new Message(
        Topic.VERDICTS,
        0,
        offset,
        "run",
        Codec.VERDICTS.encode(verdict),
        RecordHeaders.judgement(basis, 0),
        Instant.EPOCH);
  }

  @Test
  void whatAStaleJudgeSendsLateIsIgnored() {
    try (TestServer server = withHistory()) {
      List<JsonNode> before = answers(server);
      Verdict present =
          Codec.VERDICTS.decode(
              server.read(Topic.VERDICTS).stream()
                  .filter(message -> message.key().equals("east-15"))
                  .findFirst()
                  .orElseThrow()
                  .value());
      IncidentEvent opened = Codec.INCIDENTS.decode(server.read(Topic.INCIDENTS).get(0).value());

      server
          .sender()
          .send(
              Codec.VERDICTS,
              "east-15",
              new Verdict(
                  "east-15",
                  present.series(),
                  Ruling.PASS,
                  "stale",
                  List.of(),
                  List.of(),
                  false,
                  null),
              RecordHeaders.judgement(1, 0))
          .join();
      server
          .sender()
          .send(
              Codec.INCIDENTS,
              "late",
              new IncidentEvent(
                  "late",
                  IncidentEvent.Type.WORSENED,
                  false,
                  false,
                  opened.time(),
                  opened.incident()),
              RecordHeaders.judgement(1, 0))
          .join();
      server.drain();

      assertThat(answers(server)).isEqualTo(before);
      assertThat(server.get("/api/v1/incidents/" + opened.incident().id()).findValuesAsText("type"))
          .doesNotContain("worsened");
    }
  }
}
