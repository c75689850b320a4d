package dev.benchstream.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.kafka.Message;
import dev.benchstream.limit.Page;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Selector;
import dev.benchstream.schemas.run.Validity;
import dev.benchstream.schemas.verdict.Ruling;
import dev.benchstream.schemas.verdict.Verdict;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whichever index a search follows, it finds what testing every run would. */
class RunSearchTest {
  private static final List<String> COMMITS =
      List.of("abcdef012345", "abcdef099999", "1234567aaaaa", "v1");
  private static final List<Ruling> RULINGS =
      List.of(Ruling.PASS, Ruling.SUSPECT, Ruling.REGRESSION);

  private final Random random = new Random(1);
  private final Map<String, Run> runs = new HashMap<>();
  private final Map<String, Ruling> rulings = new HashMap<>();

  @Test
  void everyMixOfFiltersPagesCountsAndNamesLabelsAsAScanWould(@TempDir Path folder) {
    try (Catalog catalog = CatalogTest.emptyCatalog(folder)) {
      catalog.fold(history());
      int found = 0;
      for (int trial = 0; trial < 300; trial++) {
        RunFilter filter = filter();
        List<Run> expected =
            runs.values().stream()
                .filter(run -> passes(run, filter))
                .sorted(Run.BY_TIME.reversed())
                .toList();
        found += expected.isEmpty() ? 0 : 1;

        assertThat(
                Page.all(
                        1 + random.nextInt(60),
                        page ->
                            catalog.<Page<StoredRun>>read(
                                moment -> moment.runs().list(filter, page)))
                    .map(one -> one.run().id()))
            .as(filter.toString())
            .containsExactlyElementsOf(expected.stream().map(Run::id).toList());
        assertThat(catalog.<Long>read(moment -> moment.runs().count(filter)))
            .isEqualTo(expected.size());
        assertThat(catalog.<List<String>>read(moment -> moment.runs().labelNames(filter, 2)))
            .isEqualTo(
                expected.stream()
                    .flatMap(run -> run.labels().keySet().stream())
                    .distinct()
                    .sorted()
                    .limit(2)
                    .toList());
      }
      assertThat(found).isBetween(100, 299);
    }
  }

  /** Verdicts come before or after their runs, and both are replaced. Many runs share a time. */
  private List<Message> history() {
    List<Message> log = new ArrayList<>();
    for (int offset = 0; offset < 1500; offset++) {
      String id = "run-" + random.nextInt(900);
      Random own = new Random(id.hashCode() * 7919L);
      TestRuns next =
          TestRuns.run(id)
              .cluster("c" + own.nextInt(3))
              .model("m" + own.nextInt(3))
              .day(own.nextInt(50))
              .throughput(1000 + offset);
      next.label("commit", pick(COMMITS))
          .label("rack", "r" + random.nextInt(1 + random.nextInt(6)));
      Run run =
          (own.nextInt(20) == 0 ? next.label("a_rare", "yes").finding(Finding.TRUNCATED) : next)
              .build();
      runs.put(id, run);
      log.add(
          new Message(Topic.RUNS, 0, offset, id, Codec.RUNS.encode(run), Map.of(), Instant.EPOCH));

      Verdict verdict =
          new Verdict(
              "run-" + random.nextInt(900),
              "",
              pick(RULINGS),
              "",
              List.of(),
              List.of(),
              false,
              null);
      rulings.put(verdict.run(), verdict.verdict());
      log.add(
          new Message(
              Topic.VERDICTS,
              0,
              offset,
              id,
              Codec.VERDICTS.encode(verdict),
              RecordHeaders.judgement(9999, 0),
              Instant.EPOCH));
    }
    return log;
  }

  private RunFilter filter() {
    Map<String, List<String>> labels = new HashMap<>();
    labels.put("rack", some(List.of("r0", "r4", "r5", "r4", "none")));
    labels.put("a_rare", some(List.of("yes")));
    labels.put("commit", some(List.of("abcdef0", "ABCDEF0123", "1234567", "v1", "v")));
    labels.values().removeIf(List::isEmpty);
    return new RunFilter(
        maybe("c1"),
        maybe("m2"),
        null,
        some(RULINGS),
        some(List.of(Validity.values())),
        labels,
        maybe(TestRuns.DAY_ZERO.plus(Duration.ofDays(10))),
        maybe(TestRuns.DAY_ZERO.plus(Duration.ofDays(40))));
  }

  private boolean passes(Run run, RunFilter filter) {
    return (filter.cluster() == null || filter.cluster().equals(run.cluster()))
        && (filter.model() == null || filter.model().equals(run.workload().model()))
        && (filter.verdicts().isEmpty()
            || filter.verdicts().stream().anyMatch(one -> one == rulings.get(run.id())))
        && (filter.validities().isEmpty() || filter.validities().contains(run.validity()))
        && (filter.since() == null || !run.time().isBefore(filter.since()))
        && (filter.until() == null || run.time().isBefore(filter.until()))
        && filter.labels().entrySet().stream()
            .allMatch(
                label ->
                    label.getValue().stream()
                        .anyMatch(
                            value ->
                                new Selector(Map.of(label.getKey(), value)).matches(run.labels())));
  }

  private <T> T pick(List<T> values) {
    return values.get(random.nextInt(values.size()));
  }

  private <T> T maybe(T value) {
    return random.nextInt(3) == 0 ? value : null;
  }

  private <T> List<T> some(List<T> values) {
    return random.nextInt(3) == 0
        ? values.stream().filter(value -> random.nextBoolean()).toList()
        : List.of();
  }
}
