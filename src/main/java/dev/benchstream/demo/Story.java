package dev.benchstream.demo;

import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.run.Selector;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The sample history: three weeks of nightly benchmarks on two clusters, and what befell them. */
final class Story {
  static final Map<String, String> SAMPLE = Map.of("sample", "true");

  static final int NIGHTS = 21;
  private static final int LAST_NIGHT = NIGHTS - 1;

  /**
   * A commit lowers the largest batch that runs as a CUDA graph, which slows larger ones, and the
   * size of a prefill chunk, which slows long prompts in a busy server.
   */
  private static final int STEP_NIGHT = LAST_NIGHT;

  static final int GRAPH_BATCH_BEFORE = 128;
  static final int GRAPH_BATCH_AFTER = 16;
  private static final String EAST = "east";
  private static final String WEST = "west";
  static final List<String> CLUSTERS = List.of(EAST, WEST);

  /** A model with its speed for one user on the east cluster. */
  private record Model(
      String name,
      SampleBenchmark.Tool tool,
      int gpus,
      double prefillMillis,
      double decodeMillis,
      List<Integer> loads) {}

  private static final Model SMALL =
      new Model(
          "acme/Demo-8B",
          SampleBenchmark.Tool.AIPERF,
          2,
          45,
          6.5,
          List.of(2, 8, 16, 24, 32, 48, 64));
  private static final Model LARGE =
      new Model("acme/Demo-70B", SampleBenchmark.Tool.GENAI_PERF, 8, 140, 17, List.of(8, 32));
  private static final Model CODER =
      new Model("acme/Demo-Coder-3B", SampleBenchmark.Tool.AIPERF, 1, 25, 4, List.of(16));

  /** One place in the nightly plan. */
  private record Slot(Model model, String cluster, int load, int night) {
    boolean is(Model otherModel, String otherCluster, int otherLoad) {
      return model.equals(otherModel) && cluster.equals(otherCluster) && load == otherLoad;
    }

    boolean hasStep() {
      return model.equals(SMALL) && load > GRAPH_BATCH_AFTER && night >= STEP_NIGHT;
    }

    /** Rolled back after five nights, which resolves its incident. */
    boolean hasBadDriver() {
      return model.equals(LARGE) && cluster.equals(EAST) && night >= 9 && night < 14;
    }

    boolean hasWaivedLoss() {
      return is(CODER, WEST, 16) && night >= 14;
    }

    boolean isDisturbed() {
      return is(SMALL, EAST, 64) && night == 10;
    }

    /** A rerun on another node clears it, and nobody is told. */
    boolean metSickNode() {
      return is(LARGE, WEST, 8) && night == LAST_NIGHT;
    }

    boolean isSilent() {
      return is(CODER, EAST, 16) && night > 14;
    }

    /** The request count was left at its default, so the load is never reached. */
    boolean isUnsound() {
      return load == 128;
    }
  }

  /**
   * A run of the history.
   *
   * @param news whether anyone is to be alerted; the rest is backfill
   * @param disturbed whether a person excludes it
   */
  record Entry(SampleBenchmark benchmark, boolean news, boolean withRecords, boolean disturbed) {}

  private final Instant now;

  private final List<String> commits;

  /** {@code commits} has one for each night. */
  Story(Instant now, List<String> commits) {
    this.now = now;
    this.commits = commits;
  }

  /** Night by night. */
  List<Entry> history() {
    List<Slot> slots = new ArrayList<>();
    for (int night = 0; night < NIGHTS; night++) {
      for (Model model : List.of(SMALL, LARGE, CODER)) {
        for (int load : model.loads()) {
          slots.add(new Slot(model, EAST, load, night));
          slots.add(new Slot(model, WEST, load, night));
        }
      }
    }
    slots.add(new Slot(SMALL, WEST, 128, LAST_NIGHT));
    return slots.stream().filter(slot -> !slot.isSilent()).map(this::entry).toList();
  }

  private Entry entry(Slot slot) {
    Instant start =
        now.truncatedTo(ChronoUnit.HOURS)
            .minus(Duration.ofDays(LAST_NIGHT - slot.night()).plusHours(4))
            .plus(
                Duration.ofMinutes(
                    slot.load() + slot.model().gpus() + (slot.cluster().equals(WEST) ? 2 : 0)));
    boolean withRecords =
        slot.night() == LAST_NIGHT
            || (slot.load() > GRAPH_BATCH_AFTER && slot.night() >= STEP_NIGHT - 1);
    return new Entry(
        benchmark(slot, start, 0, labels(slot)),
        slot.hasStep() || slot.metSickNode(),
        withRecords,
        slot.isDisturbed());
  }

  /** A further run of a healthy series, for as long as the demo lasts. */
  SampleBenchmark liveRun(Instant start) {
    Slot slot = new Slot(SMALL, WEST, 16, LAST_NIGHT);
    return benchmark(slot, start, start.toEpochMilli(), labels(slot));
  }

  /** What a worker measures, on a healthy node, with an engine that has this setting. */
  static SampleBenchmark measured(
      String model, String cluster, int load, int graphBatch, Instant start) {
    Model named =
        Stream.of(SMALL, LARGE, CODER)
            .filter(one -> one.name().equals(model))
            .findFirst()
            .orElseThrow();
    int night =
        graphBatch == GRAPH_BATCH_AFTER && named.equals(SMALL) ? STEP_NIGHT : STEP_NIGHT - 1;
    return benchmark(new Slot(named, cluster, load, night), start, start.toEpochMilli(), Map.of());
  }

  private static SampleBenchmark benchmark(
      Slot slot, Instant start, long salt, Map<String, String> labels) {
    Model model = slot.model();
    double hardware = slot.cluster().equals(WEST) ? 0.84 : 1;
    double slowdown =
        (slot.hasBadDriver() && slot.load() == 32 ? 1.15 : 1)
            * (slot.isDisturbed() || slot.metSickNode() ? 1.22 : 1);
    return new SampleBenchmark(
        Long.parseUnsignedLong(
            Ids.of(model.name(), slot.cluster(), slot.load() + "/" + slot.night() + "/" + salt)
                .substring(0, 15),
            16),
        model.tool(),
        slot.cluster(),
        model.name(),
        slot.load(),
        slot.isUnsound() ? 10 : Math.min(640, Math.max(200, 40 * slot.load())),
        start,
        labels,
        model.prefillMillis()
            * (1 + slot.load() / 8.0)
            * hardware
            * slowdown
            * (slot.hasWaivedLoss() ? 1.3 : 1),
        model.decodeMillis()
            * (1 + slot.load() / 45.0)
            * hardware
            * slowdown
            * (slot.hasStep() ? 1.18 : 1),
        slot.hasStep());
  }

  private Map<String, String> labels(Slot slot) {
    Map<String, String> labels = new TreeMap<>(SAMPLE);
    labels.put("gpus", Integer.toString(slot.model().gpus()));
    // Still the last day's commit, or the new one's loss in other sweeps would vouch for this one.
    labels.put(
        "commit",
        commits.get(
            slot.night() - (slot.model().equals(LARGE) && slot.night() == LAST_NIGHT ? 1 : 0)));
    labels.put(
        "node",
        slot.cluster() + "-" + (slot.model().loads().indexOf(slot.load()) + slot.night()) % 8);
    labels.put("driver", slot.hasBadDriver() ? "575.51" : "570.86");
    if (slot.model().equals(SMALL)) {
      labels.put(
          "cuda_graph_max_batch",
          Integer.toString(slot.night() < STEP_NIGHT ? GRAPH_BATCH_BEFORE : GRAPH_BATCH_AFTER));
      labels.put(
          "prefill_chunk",
          Integer.toString(
              (slot.night() < STEP_NIGHT ? 4 : 1) * SampleBenchmark.SMALL_CHUNK_TOKENS));
    } else if (slot.model().equals(CODER)) {
      labels.put("chunked_prefill", slot.hasWaivedLoss() ? "on" : "off");
    }
    return labels;
  }

  Decision waiver() {
    return decision(
        Duration.ofDays(5),
        "Chunked prefill is on trial, and slower first tokens are expected.",
        new Decision.Waive(
            new Selector(Map.of("model", CODER.name(), "cluster", WEST)),
            List.of(),
            50,
            "DEMO-1",
            now.plus(Duration.ofDays(2))));
  }

  Decision exclusion(String run) {
    return decision(Duration.ofDays(9), "Another job shared the node.", new Decision.Exclude(run));
  }

  private Decision decision(Duration ago, String reason, Decision.Action action) {
    return new Decision(Ids.of("demo", reason), "demo", now.minus(ago), reason, action);
  }
}
