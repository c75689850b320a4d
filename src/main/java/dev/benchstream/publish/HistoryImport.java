package dev.benchstream.publish;

import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.ingest.file.FaultAtLine;
import dev.benchstream.ingest.file.SkippedFiles;
import dev.benchstream.ingest.find.FoundRuns;
import dev.benchstream.ingest.history.HistoryFile;
import dev.benchstream.ingest.history.HistoryOptions;
import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.run.WorkloadSetting;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The histories among the files that were given by their own paths. */
public final class HistoryImport {
  private static final Source LIKE = new Source(Source.Kind.FILE, "--like");
  private static final Set<String> OF_ONE_POINT =
      Set.of("model", "load", "concurrency", "request_rate");

  /** Told of each row that is handed over. */
  public interface Progress {
    void sent(long rows, long of);
  }

  private final List<HistoryFile> files = new ArrayList<>();
  private final List<Rejection> rejected = new ArrayList<>();

  /**
   * @param like real runs, whose settings fill the rows' gaps as far as they all agree
   */
  public HistoryImport(FoundRuns finds, HistoryOptions reading, List<Run> like) {
    HistoryFile.Options options =
        new HistoryFile.Options(reading, common(like), HistoryImport::isIdentity);
    // A shell's wildcard names a benchmark's side files too, and some of those have a time column.
    boolean meant =
        (finds.runs().isEmpty() && finds.attempts().isEmpty())
            || !reading.equals(HistoryOptions.NONE)
            || !like.isEmpty();
    for (FoundRuns.Named other : finds.others()) {
      try {
        HistoryFile.open(other, options).ifPresent(files::add);
      } catch (FaultAtLine e) {
        if (meant) {
          rejected.add(e.in(other.file().shown()));
        }
      } catch (IOException | UserError e) {
        rejected.add(new Rejection(other.file().shown(), null, SkippedFiles.describe(e)));
      }
    }
  }

  private static boolean isIdentity(String label) {
    return label.equals("branch")
        || Policy.DEFAULT.allIdentityLabels().contains(label)
        || WorkloadSetting.isLabel(label);
  }

  private static Settings common(List<Run> runs) {
    Map<String, String> common = new HashMap<>(runs.isEmpty() ? Map.of() : runs.get(0).fields());
    runs.forEach(run -> common.entrySet().retainAll(run.fields().entrySet()));
    common.keySet().removeAll(OF_ONE_POINT);
    Settings settings = new Settings();
    common.forEach(
        (name, value) -> {
          if (isIdentity(name)) {
            settings.offerLabels(Map.of(name, value), LIKE);
          } else if (name.equals("tool") || runs.get(0).workload().fields().containsKey(name)) {
            settings.offer(Field.named(name).orElseThrow(), value, LIKE);
          }
        });
    return settings;
  }

  public boolean isEmpty() {
    return files.isEmpty();
  }

  /** Adds them to what became of the search's runs. Returns once all is acknowledged. */
  public Publication send(
      Publication runs, Destination destination, Clock clock, Progress progress) {
    long rows = files.stream().mapToLong(HistoryFile::rows).sum();
    AtomicLong sent = new AtomicLong();
    List<HistoryFile.Imported> imported = new ArrayList<>();
    List<SentRun> firstRows = new ArrayList<>();
    for (HistoryFile file : files) {
      try {
        imported.add(
            file.send(
                clock,
                record -> {
                  destination.send(record);
                  progress.sent(sent.incrementAndGet(), rows);
                },
                first -> {
                  if (firstRows.size() < Filing.MOST) {
                    SentRun.of(first, List.of("a history"), 0, fault -> {})
                        .ifPresent(firstRows::add);
                  }
                },
                rejected::add));
      } catch (IOException e) {
        throw new UserError(
            "a history could not be read to its end: " + SkippedFiles.describe(e), e);
      }
    }
    destination.flush();
    Set<String> read =
        Stream.concat(
                imported.stream().map(HistoryFile.Imported::file),
                rejected.stream().map(Rejection::file))
            .collect(Collectors.toSet());
    return new Publication(
        runs.runs(),
        runs.skipped().stream().filter(skipped -> !read.contains(skipped.file())).toList(),
        Stream.concat(runs.rejected().stream(), rejected.stream()).toList(),
        imported,
        firstRows);
  }
}
