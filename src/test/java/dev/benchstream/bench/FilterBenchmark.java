package dev.benchstream.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.catalog.Catalog;
import dev.benchstream.catalog.RecordHeaders;
import dev.benchstream.catalog.RunFilter;
import dev.benchstream.kafka.Message;
import dev.benchstream.limit.Page;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.run.Labels;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.Word;
import dev.benchstream.schemas.verdict.Ruling;
import dev.benchstream.schemas.verdict.Verdict;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The first page of filtered runs, from catalogs of 100 and of 1,000 {@link Nights}. They are
 * folded in this process, from runs of one figure and made-up verdicts, since judging a million
 * takes long.
 */
final class FilterBenchmark {
  private static final Page.Request PAGE = new Page.Request(100, null);

  private FilterBenchmark() {}

  static void run(Bench bench) throws Exception {
    Path folder = bench.emptyFolder("catalogs");
    try (Catalog small = catalog(folder, 100);
        Catalog large = catalog(folder, 1000)) {
      for (String query :
          List.of(
              "cluster=c7",
              "cluster=none",
              "verdict=suspect",
              "verdict=waived",
              "cluster=c7&verdict=suspect",
              "cluster=c3&verdict=suspect",
              "image=v1",
              "rack=r7",
              "rack=none",
              "commit=" + Ids.of("5"),
              "image=v1&rack=r7&cluster=c7&verdict=suspect")) {
        RunFilter filter = filter(query);
        Function<Catalog, Integer> found =
            catalog -> catalog.read(moment -> moment.runs().list(filter, PAGE)).items().size();
        int runs = found.apply(small);
        double[] seconds =
            Bench.medians(
                101,
                () -> assertThat(found.apply(small)).isEqualTo(runs),
                () -> assertThat(found.apply(large)).isEqualTo(runs));
        Bench.compare(
            query + ": " + Text.count(runs, "run"),
            "100,000",
            1e3 * seconds[0],
            "a million",
            1e3 * seconds[1],
            "ms");
      }
    } finally {
      bench.emptyFolder("catalogs");
    }
  }

  private static RunFilter filter(String query) {
    Map<String, String> terms = new HashMap<>(Labels.parse(List.of(query.split("&"))));
    String cluster = terms.remove("cluster");
    List<Ruling> verdicts =
        Stream.ofNullable(terms.remove("verdict"))
            .map(word -> Word.parse(Ruling.class, word).orElseThrow())
            .toList();
    Map<String, List<String>> labels = new HashMap<>();
    terms.forEach((name, value) -> labels.put(name, List.of(value)));
    return new RunFilter(cluster, null, null, verdicts, List.of(), labels, null, null);
  }

  /** Every fifth night, the odd clusters but c3 are suspect. */
  private static Catalog catalog(Path folder, int count) {
    Catalog catalog =
        new Catalog(
            folder.resolve(count + ".db"),
            Catalog.TOPICS.stream().collect(Collectors.toMap(topic -> topic, Topic::name)),
            Policy.DEFAULT,
            List.of());
    catalog.resume(Map.of());
    Nights nights = new Nights(TestRuns.run("model").build(), count);
    long offset = 0;
    for (int night = 0; night < count; night++) {
      List<Message> batch = new ArrayList<>();
      for (Run run : nights.night(night)) {
        boolean suspect = night % 5 == 0 && run.cluster().matches("c[1579]");
        Verdict verdict =
            new Verdict(
                run.id(),
                "",
                suspect ? Ruling.SUSPECT : Ruling.PASS,
                "",
                List.of(),
                List.of(),
                false,
                null);
        batch.add(
            new Message(
                Topic.RUNS, 0, offset, run.id(), Codec.RUNS.encode(run), Map.of(), run.time()));
        batch.add(
            new Message(
                Topic.VERDICTS,
                0,
                offset,
                run.id(),
                Codec.VERDICTS.encode(verdict),
                RecordHeaders.judgement(++offset, 0),
                run.time()));
      }
      catalog.fold(batch);
    }
    catalog.caughtUp();
    return catalog;
  }
}
