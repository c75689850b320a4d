package dev.benchstream.ingest.find;

import dev.benchstream.ingest.file.Folder;
import dev.benchstream.ingest.file.Head;
import dev.benchstream.ingest.file.SourceFile;
import dev.benchstream.ingest.find.part.DocumentDigest;
import dev.benchstream.ingest.find.part.RunParts;
import dev.benchstream.ingest.raw.RunContext;
import dev.benchstream.schemas.text.UserError;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The files that aiperf and genai-perf write before their first result, folder by folder. */
final class AttemptTraces {
  private static final Pattern LOG = Pattern.compile("(aiperf|genai[-_]perf)\\.log");

  /** One file, and the folder that the run's results would be in. */
  record Trace(Folder folder, SourceFile file, @Nullable DocumentDigest config) {}

  private final List<Trace> traces = new ArrayList<>();
  private final Set<Folder> withResults = new HashSet<>();

  void notice(SourceFile file, Head head) {
    List<Folder> above = file.folder().upwards();
    if (LOG.matcher(file.name()).matches()) {
      boolean apart = above.size() > 1 && file.folder().name().equals("logs");
      traces.add(new Trace(above.get(apart ? 1 : 0), file, null));
    } else if (head.isBlank() ? head.hasResultName() : isPrompts(file, head)) {
      traces.add(new Trace(file.folder(), file, null));
    } else if (head.hasResultName()) {
      // Even if it cannot be read: a damaged result is not a failed benchmark.
      withResults.addAll(above);
    }
  }

  private static boolean isPrompts(SourceFile file, Head head) {
    return head.isPrompts() && file.name().equals(WorkloadGuess.PROMPTS);
  }

  /**
   * The folders that have traces, with no result in or below them.
   *
   * @param describe throws {@link UserError} for a folder whose labels cannot be read
   */
  List<FailedAttempt> attempts(List<RunParts> found, Function<List<Trace>, RunContext> describe) {
    for (RunParts part : found) {
      if (part.records == null && part.summary == null) {
        traces.add(new Trace(part.home.folder(), part.home, part.config));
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
    List<FailedAttempt> attempts = new ArrayList<>();
    for (List<Trace> inFolder : byFolder.values()) {
      try {
        attempts.add(attempt(inFolder, describe.apply(inFolder)));
      } catch (UserError e) {
        // The file at fault has been rejected, and without it the attempt has no series.
      }
    }
    return attempts;
  }

  private static FailedAttempt attempt(List<Trace> traces, RunContext context) {
    Trace first = traces.get(0);
    String name = first.file.shown();
    int depth = first.folder.equals(first.file.folder()) ? 1 : 2;
    for (int i = 0; i < depth; i++) {
      name = name.substring(0, Math.max(0, name.lastIndexOf('/')));
    }
    return new FailedAttempt(
        name.isEmpty() ? "." : name,
        traces.stream()
            .map(trace -> trace.file.name())
            .collect(Collectors.joining(", ", "its folder holds ", ", but no request or summary")),
        first.folder.path() + "@" + first.file.modified().getEpochSecond(),
        context);
  }
}
