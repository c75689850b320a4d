package dev.benchstream.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.kafka.Message;
import dev.benchstream.limit.Page;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.run.Provenance;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.server.Histories;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Servers read their topics in different orders, and must all come to list the same runs. */
class CorrectionOrderTest {
  @TempDir Path data;

  private static Run form(String id, String cluster, int day, Provenance provenance) {
    Run run = Histories.day(cluster, day, 1).build();
    return run.edit().id(id).cluster(cluster).provenance(provenance).build();
  }

  private static Run whole(String id, String cluster, int day) {
    return form(id, cluster, day, new Provenance(0, true, null, "summary of " + day, null));
  }

  private static Decision decision(String id, Decision.Action action) {
    return new Decision(id, "oncall", TestRuns.DAY_ZERO, "a test", action);
  }

  private static Decision withdraw(String id, String... runs) {
    return decision(id, new Decision.Withdraw(runs.length, List.of(runs), null));
  }

  private static Decision relabel(
      String id, String cluster, Map<String, String> labels, String... runs) {
    return decision(
        id,
        new Decision.Relabel(runs.length, List.of(runs), null, cluster, labels, List.of("commit")));
  }

  private static <T> Deque<Message> topic(Codec<T> codec, List<T> records) {
    Deque<Message> messages = new ArrayDeque<>();
    records.forEach(
        one ->
            messages.add(
                new Message(
                    codec.topic(),
                    0,
                    messages.size(),
                    "key",
                    codec.encode(one),
                    Map.of(),
                    TestRuns.DAY_ZERO)));
    return messages;
  }

  private List<String> listedAfter(long seed) {
    List<Deque<Message>> topics =
        new ArrayList<>(
            List.of(
                topic(
                    Codec.RUNS,
                    List.of(
                        whole("gone", "eats", 0),
                        whole("back", "eats", 1),
                        whole("moved", "eats", 2),
                        whole("twin", "eats", 3),
                        whole("again", "east", 3),
                        whole("kept twin", "eats", 4),
                        whole("withdrawn again", "east", 4),
                        whole("first typo", "eats", 6),
                        whole("second typo", "aest", 6),
                        whole("hidden", "eats", 7),
                        whole("withdrawn later", "east", 7),
                        form(
                            "live", "east", 5, new Provenance(50, false, "first", null, "partial")),
                        form("summary", "east", 5, new Provenance(0, true, null, "told", "whole")),
                        form(
                            "live", "east", 5, new Provenance(200, true, "first", "told", "whole")),
                        form(
                            "late copy", "east", 5, new Provenance(0, true, null, "told", "whole")),
                        whole("gone", "eats", 0),
                        whole("moved", "eats", 2))),
                topic(
                    Codec.DECISIONS,
                    List.of(
                        // A correction of format 2 joins the log after its revocation.
                        decision("not b", new Decision.Revoke("b")),
                        withdraw("a", "gone", "withdrawn again"),
                        withdraw("b", "back"),
                        relabel(
                            "c",
                            "east",
                            Map.of("node", "n1"),
                            "moved",
                            "twin",
                            "kept twin",
                            "first typo",
                            "second typo",
                            "hidden"),
                        withdraw("g", "withdrawn later"),
                        relabel("e", "west", Map.of(), "moved"),
                        relabel("d", null, Map.of("node", "n2"), "moved", "summary"),
                        relabel("f", null, Map.of("driver", "570"), "late copy"),
                        decision("not e", new Decision.Revoke("e"))))));
    Map<Topic, String> ids =
        Catalog.TOPICS.stream().collect(Collectors.toMap(topic -> topic, Topic::word));
    try (Catalog catalog =
        new Catalog(data.resolve(seed + ".db"), ids, Policy.DEFAULT, List.of())) {
      catalog.resume(Map.of());
      Random random = new Random(seed);
      while (!topics.isEmpty()) {
        Deque<Message> next = topics.get(random.nextInt(topics.size()));
        catalog.fold(
            Stream.generate(next::poll)
                .limit(1 + random.nextInt(6))
                .filter(Objects::nonNull)
                .toList());
        topics.removeIf(Deque::isEmpty);
      }
      catalog.caughtUp();
      RunFilter all = new RunFilter(null, null, null, List.of(), List.of(), Map.of(), null, null);
      return catalog
          .read(snapshot -> snapshot.runs().list(all, new Page.Request(100, null)))
          .map(
              stored ->
                  stored.run().id()
                      + " "
                      + stored.run().cluster()
                      + " "
                      + new TreeMap<>(stored.run().labels()))
          .items();
    }
  }

  @Test
  void runsCorrectionsAndRevocationsMayComeInAnyOrder() {
    for (long seed = 0; seed < 40; seed++) {
      assertThat(listedAfter(seed * 7919))
          .as("seed %d", seed)
          .containsExactly(
              "first typo east {node=n1}",
              "live east {driver=570, node=n2}",
              "kept twin east {node=n1}",
              "again east {commit=c3}",
              "moved east {node=n2}",
              "back eats {commit=c1}");
    }
  }
}
