package dev.benchstream.report;

import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.aggregate.Aggregator;
import dev.benchstream.analyze.aggregate.Copies;
import dev.benchstream.ingest.find.FoundRun;
import dev.benchstream.ingest.find.FoundRuns;
import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.event.RunEvent;
import dev.benchstream.schemas.run.Run;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** Makes runs of files with the pipeline's own stages, and no broker. */
public final class FileRuns {
  private FileRuns() {}

  /**
   * Each run once, in benchmark order, with every file that belongs to it. One that outgrows {@code
   * mostBytes} of heap is incomplete. {@code observer} sees every event, one run after another.
   */
  public static <T> List<T> read(
      FoundRuns finds,
      long mostBytes,
      Clock clock,
      Consumer<Rejection> rejected,
      Consumer<RunEvent> observer,
      BiFunction<Run, List<String>, T> withFiles) {
    List<Run> runs = new ArrayList<>();
    Map<String, List<String>> files = new HashMap<>();
    for (FoundRun found : finds.runs()) {
      files.put(found.id(), found.files());
      Aggregator.aggregate(found.events(clock, rejected).doOnNext(observer), mostBytes, clock)
          .doOnNext(runs::add)
          .blockLast();
    }
    return Copies.group(runs).stream()
        .map(
            copies ->
                withFiles.apply(
                    copies.get(0),
                    copies.stream()
                        .flatMap(copy -> requireNonNull(files.get(copy.id())).stream())
                        .distinct()
                        .toList()))
        .toList();
  }
}
