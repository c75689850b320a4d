package dev.benchstream.worker;

import dev.benchstream.analyze.bisect.Trial;
import dev.benchstream.analyze.series.RunLabels;
import dev.benchstream.git.Git;
import dev.benchstream.live.BenchmarkProcess;
import dev.benchstream.schemas.job.Measurement;
import dev.benchstream.schemas.run.Labels;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.verdict.Series;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The user's command that builds and measures a commit. Values reach it only as environment
 * variables.
 */
public record Script(Git git, List<String> command) {
  /** As for {@code git bisect run}. */
  public static final int SKIP = 125;

  /** Starts a process and waits for it. */
  public interface Launcher {
    /** Its exit code; empty if it was told to stop. */
    OptionalInt run(ProcessBuilder process) throws IOException, InterruptedException;
  }

  /** Runs it in a new work tree of the commit. Empty if it was told to stop. */
  public Optional<SearchFolder.Finished> run(
      SearchFolder folder, Git.Commit commit, @Nullable Series series, Launcher launcher)
      throws IOException, InterruptedException {
    SearchFolder.Entry entry = folder.begin(commit.id());
    Path tree = folder.tree();
    // One is left over if an earlier start was killed.
    git.removeWorkTree(tree);
    folder.deleteTree();
    git.addWorkTree(tree, commit);
    ProcessBuilder process =
        Git.isolated(new ProcessBuilder(command))
            .directory(tree.toFile())
            .redirectErrorStream(true)
            .redirectOutput(entry.log().toFile());
    Map<String, String> variables = process.environment();
    if (series != null) {
      series
          .fields()
          .forEach(
              (name, value) ->
                  variables.put(
                      "BENCHSTREAM_SERIES_" + name.toUpperCase(Locale.ROOT).replaceAll("\\W", "_"),
                      value.replace("\0", "")));
    }
    variables.put("PWD", tree.toString());
    variables.put("BENCHSTREAM_COMMIT", commit.id());
    variables.put("BENCHSTREAM_RESULTS", entry.results().toString());
    OptionalInt exit;
    try {
      exit = launcher.run(process);
    } catch (IOException e) {
      // An old commit may lack the script, which is no reason to give up on the others.
      Files.writeString(
          entry.log(), Faults.describe(e), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
      exit = OptionalInt.of(BenchmarkProcess.CANNOT_START);
    } finally {
      git.removeWorkTree(tree);
    }
    return exit.isEmpty() ? Optional.empty() : Optional.of(entry.finish(exit.getAsInt()));
  }

  /** What a server is told of a search's run. {@code range} goes from the good end to the bad. */
  public static Measurement measurement(int number, List<Git.Commit> range, Trial trial) {
    String node =
        trial.runs().stream()
            .flatMap(run -> Stream.ofNullable(RunLabels.node(run)))
            .findFirst()
            .orElse(null);
    Git.Commit commit = range.get(trial.position());
    return new Measurement(
        number,
        trial.position(),
        range.size() - 1,
        commit.id(),
        clipped(commit.subject()),
        clipped(commit.author()),
        node,
        trial.skipped(),
        trial.runs().stream().map(run -> run.withProfile(null)).toList());
  }

  /** To the length that a server takes. */
  public static String clipped(String text) {
    return text.substring(0, Math.min(Labels.MAX_VALUE_LENGTH, text.length()));
  }
}
