package dev.benchstream.ingest.find;

import static java.util.Objects.requireNonNull;

import dev.benchstream.ingest.file.Folder;
import dev.benchstream.ingest.file.Head;
import dev.benchstream.ingest.file.SourceFile;
import dev.benchstream.ingest.find.part.DocumentDigest;
import dev.benchstream.ingest.find.part.RunParts;
import dev.benchstream.schemas.run.Ids;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The files that aiperf and genai-perf write before their first result, folder by folder. */
final class AttemptTraces {
  private static final Pattern LOG = Pattern.compile("(aiperf|genai[-_]perf)\\.log");

  /**
   * One file, and the folder that the run's results would be in.
   *
   * @param content a hash of it
   * @param dated whether it is a log with time stamps
   */
  private record Trace(
      Folder folder,
      SourceFile file,
      @Nullable DocumentDigest config,
      String content,
      boolean dated) {}

  /** What one attempt left. */
  static final class Leftovers {
    private final List<Trace> traces;

    private Leftovers(List<Trace> traces) {
      this.traces = traces;
    }

    Folder folder() {
      return traces.get(0).folder;
    }

    SourceFile file() {
      return traces.get(0).file;
    }

    Optional<DocumentDigest> config() {
      return traces.stream().map(Trace::config).filter(Objects::nonNull).findFirst();
    }

    /** The folder, as messages name it. */
    String shown() {
      String name =
          file()
              .shown()
              .replaceFirst(folder().equals(file().folder()) ? "/?[^/]*$" : "/?[^/]*/[^/]*$", "");
      return name.isEmpty() ? "." : name;
    }

    String evidence() {
      return traces.stream()
          .map(trace -> trace.file.name())
          .collect(Collectors.joining(", ", "its folder holds ", ", but no request or summary"));
    }

    /**
     * The same for a copy. Prompts are the same each night, so without a log's dates the occasion
     * counts.
     */
    String identity(String directory, String occasion) {
      return Ids.of(
          traces.stream().map(Trace::content).collect(Collectors.joining()),
          directory,
          traces.stream().anyMatch(Trace::dated) ? "" : occasion);
    }
  }

  private final List<Trace> traces = new ArrayList<>();
  private final Set<Folder> withResults = new HashSet<>();

  void notice(SourceFile file, Head head) {
    List<Folder> above = file.folder().upwards();
    if (LOG.matcher(file.name()).matches()) {
      boolean apart = above.size() > 1 && file.folder().name().equals("logs");
      traces.add(
          new Trace(
              above.get(apart ? 1 : 0), file, null, contentOf(file, head), head.showsTimeStamp()));
    } else if (head.isBlank() ? head.hasResultName() : isPrompts(file, head)) {
      traces.add(new Trace(file.folder(), file, null, contentOf(file, head), false));
    } else if (head.hasResultName()) {
      // Even if it cannot be read: a damaged result is not a failed benchmark.
      withResults.addAll(above);
    }
  }

  // A log that is appended to keeps its start.
  private static String contentOf(SourceFile file, Head head) {
    return Ids.of(head.digest(), Long.toString(file.size()));
  }

  private static boolean isPrompts(SourceFile file, Head head) {
    return head.isPrompts() && file.name().equals(WorkloadGuess.PROMPTS);
  }

  /** The folders that have traces, with no result in or below them. */
  List<Leftovers> withoutResults(List<RunParts> found) {
    for (RunParts part : found) {
      if (part.records == null && part.summary == null) {
        traces.add(
            new Trace(
                part.home.folder(),
                part.home,
                part.config,
                requireNonNull(part.config).settings().all().toString(),
                false));
      } else {
        withResults.addAll(part.home.folder().upwards());
      }
    }
    Map<Folder, List<Trace>> byFolder =
        traces.stream()
            .sorted(Comparator.comparing(trace -> trace.file.shown()))
            .collect(Collectors.groupingBy(Trace::folder, LinkedHashMap::new, Collectors.toList()));
    // A sweep's own log lies above the folders of its points.
    byFolder.keySet().stream()
        .flatMap(folder -> folder.upwards().stream().skip(1))
        .forEach(withResults::add);
    byFolder.keySet().removeAll(withResults);
    return byFolder.values().stream().map(Leftovers::new).toList();
  }
}
