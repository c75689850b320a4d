package dev.benchstream.cli.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.analyze.aggregate.Aggregator;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.ingest.find.FailedAttempt;
import dev.benchstream.ingest.find.FindOptions;
import dev.benchstream.ingest.find.FoundRuns;
import dev.benchstream.ingest.find.RunFinder;
import dev.benchstream.report.FileRuns;
import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.event.RunEvent;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.Json;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * The runs in some files, from the pipeline's own stages but with no broker.
 *
 * @param entries in benchmark order
 * @param attempts the folders in which a benchmark was started, and left no result
 */
public record LocalRuns(
    List<Entry> entries,
    List<Rejection> rejected,
    List<FoundRuns.Skipped> skipped,
    List<FailedAttempt> attempts) {

  /** A run with every file that belongs to it, copies included. */
  public record Entry(Run run, List<String> files) {
    /** As {@code check --json} prints it. */
    public ObjectNode toJson() {
      ObjectNode json = Json.tree(run);
      files.forEach(json.putArray("files")::add);
      return json;
    }
  }

  public static LocalRuns read(List<Path> paths, FindOptions options, Clock clock) {
    try (FoundRuns finds = RunFinder.find(paths, options)) {
      return of(finds, clock);
    }
  }

  public static LocalRuns of(FoundRuns finds, Clock clock) {
    return of(finds, clock, event -> {});
  }

  /** {@code observer} sees every event, one run after another. */
  public static LocalRuns of(FoundRuns finds, Clock clock, Consumer<RunEvent> observer) {
    List<Rejection> rejected = new ArrayList<>(finds.rejections());
    List<Entry> entries =
        FileRuns.read(finds, Aggregator.memoryBudget(), clock, rejected::add, observer, Entry::new);
    return new LocalRuns(entries, rejected, finds.skipped(), finds.attempts());
  }

  public LocalRuns admittedBy(Policy policy) {
    return new LocalRuns(
        entries.stream().map(entry -> new Entry(policy.admit(entry.run), entry.files)).toList(),
        rejected,
        skipped,
        attempts);
  }

  public List<Run> runs() {
    return entries.stream().map(Entry::run).toList();
  }

  /**
   * Tells of each rejection, and of finding nothing. True if there was either, which calls for exit
   * code 2.
   */
  public boolean reportTrouble(Terminal terminal) {
    return reportTrouble(terminal, entries.size(), rejected, skipped);
  }

  public static boolean reportTrouble(
      Terminal terminal, int runs, List<Rejection> rejected, List<FoundRuns.Skipped> skipped) {
    rejected.forEach(rejection -> terminal.warn("rejected " + rejection));
    if (runs == 0 && rejected.isEmpty()) {
      skipped.stream()
          .limit(5)
          .forEach(file -> terminal.warn("skipped " + file.file() + ": " + file.reason()));
    }
    if (runs == 0) {
      terminal.warn(
          "no runs found; results of aiperf, genai-perf, vLLM, SGLang, TensorRT-LLM, guidellm and inference-perf are read");
    }
    return runs == 0 || !rejected.isEmpty();
  }
}
