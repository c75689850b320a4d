package dev.benchstream.bench;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Measures the packaged product beside its yardsticks, in one run on one machine. Nothing here
 * passes or fails. The arguments name the parts to run; none runs them all.
 */
public final class Benchmarks {
  interface Part {
    void run(Bench bench) throws Exception;
  }

  private Benchmarks() {}

  public static void main(String[] args) throws Exception {
    Map<String, Part> parts = new LinkedHashMap<>();
    parts.put("check", FileBenchmarks::check);
    parts.put("publish", PublishBenchmark::run);
    parts.put("tenfold", FileBenchmarks::tenfold);
    parts.put("live", LiveBenchmark::run);
    parts.put("history", HistoryBenchmark::run);
    parts.put("filters", FilterBenchmark::run);
    parts.put("import", ImportBenchmark::run);
    parts.put("judge", JudgeBenchmark::run);
    parts.put(
        "stages",
        bench -> org.openjdk.jmh.Main.main(new String[] {StageBenchmarks.class.getName()}));
    List<String> asked =
        Stream.of(args)
            .flatMap(arg -> Stream.of(arg.split(",")))
            .filter(name -> !name.equals("all"))
            .toList();
    // The launcher may build first.
    new Bench().succeed("--version");
    System.out.println(
        Runtime.getRuntime().availableProcessors() + " cores, Java " + Runtime.version());
    for (String name : asked.isEmpty() ? parts.keySet() : asked) {
      System.out.println("\n" + name);
      requireNonNull(parts.get(name), "the parts are " + parts.keySet()).run(new Bench());
    }
    System.exit(0);
  }
}
