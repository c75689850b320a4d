package dev.benchstream.worker;

import dev.benchstream.analyze.aggregate.Aggregator;
import dev.benchstream.analyze.bisect.Trial;
import dev.benchstream.client.ApiClient;
import dev.benchstream.git.Git;
import dev.benchstream.ingest.find.FindOptions;
import dev.benchstream.ingest.find.FoundRuns;
import dev.benchstream.ingest.find.RunFinder;
import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.job.WorkerProtocol.Task;
import dev.benchstream.publish.Destination;
import dev.benchstream.publish.Publication;
import dev.benchstream.report.FileRuns;
import dev.benchstream.schemas.job.Job;
import dev.benchstream.schemas.job.Measurement;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.schemas.verdict.Series;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Makes the one run of a task. It runs only what its own clone has on the series' branch.
 *
 * @param options the worker's own cluster, labels and flags
 * @param state where each job's results and logs are kept
 */
public record TaskRunner(
    Script script,
    FindOptions options,
    ApiClient api,
    Path state,
    Clock clock,
    Consumer<String> say) {
  private static final Duration KEPT = Duration.ofDays(14);
  private static final Source OF_JOB = new Source(Source.Kind.FLAG, "the job");

  /** The weakest kind, so that the series only fills what the files leave unsaid. */
  private static final Source OF_SERIES = new Source(Source.Kind.ARRIVAL, "the job's series");

  /** What the script is told of, and may have got wrong. */
  private static final List<String> AXES =
      List.of("concurrency", "request_rate", "input_tokens", "output_tokens");

  /** A run that was made; {@code measurement} is null for a rerun, which has been published. */
  record Made(@Nullable Measurement measurement) {}

  @Nullable String node() {
    return Optional.ofNullable(options.given().labels().get("node"))
        .map(String::strip)
        .filter(name -> !name.isEmpty())
        .orElse(null);
  }

  /** Empty if it was told to stop. Throws {@link UserError} with the reason for a failure. */
  Optional<Made> run(Task task, Script.Launcher launcher) throws IOException, InterruptedException {
    Git git = script.git();
    String branch = task.series().branch();
    git.fetch(branch).ifPresent(fault -> say.accept("going on with the clone as it is: " + fault));
    Git.Commit bad = git.commitOn(branch, task.commit());
    String good = task.good();
    List<Git.Commit> range =
        good == null ? List.of(bad) : git.firstParents(git.commitOn(branch, good), bad);
    int position = good == null ? 0 : task.position();
    if (position < 0 || position >= range.size()) {
      throw new UserError("this clone has fewer commits in the range than the search began with");
    }
    Git.Commit commit = range.get(position);
    say.accept(
        task.kind().word()
            + " "
            + task.job()
            + ": "
            + task.series().name()
            + " at "
            + commit.shortId()
            + " "
            + commit.subject());

    String avoid = Text.printable(String.join(",", task.avoidNodes()));
    SearchFolder.deleteOlder(state, clock.instant().minus(KEPT));
    try (SearchFolder folder = new SearchFolder(state.resolve("job-" + Ids.of(task.job())))) {
      SearchFolder.Finished finished =
          script
              .run(
                  folder,
                  commit,
                  task.series(),
                  process -> {
                    process.environment().put("BENCHSTREAM_AVOID_NODES", avoid);
                    return launcher.run(process);
                  })
              .orElse(null);
      if (finished == null) {
        return Optional.empty();
      }
      try (FoundRuns found =
          RunFinder.find(List.of(finished.entry().results()), optionsFor(task, commit))) {
        List<Run> runs =
            FileRuns.read(
                found,
                Aggregator.memoryBudget(),
                clock,
                line -> say.accept("rejected " + line),
                event -> {},
                (run, files) -> run);
        if (task.kind() == Job.Kind.BISECT) {
          Trial trial = new Trial(position, finished.exit() == Script.SKIP, runs);
          return Optional.of(new Made(Script.measurement(task.run(), range, trial)));
        }
        requireSeries(task.series(), runs, finished);
        try (Destination server = Destination.server(api)) {
          Publication.send(found, server, clock, (run, bytes) -> {});
        }
        return Optional.of(new Made(null));
      }
    }
  }

  private FindOptions optionsFor(Task task, Git.Commit commit) {
    Map<String, String> labels = new HashMap<>(task.labels());
    labels.values().removeIf(String::isEmpty);
    labels.put("commit", task.kind() == Job.Kind.RERUN ? task.commit() : commit.id());
    labels.put("commit_time", commit.time());
    labels.put("build", task.kind().word() + "-" + task.job());
    Settings own =
        options
            .given()
            .filtered(
                (name, said) ->
                    task.labels().keySet().stream()
                        .noneMatch(key -> name.equals(Settings.LABEL_PREFIX + key)));
    Settings given = new Settings().offerLabels(labels, OF_JOB).offerAll(own);
    task.series()
        .fields()
        .forEach(
            (name, value) ->
                Field.named(name).ifPresent(field -> given.offer(field, value, OF_SERIES)));
    return new FindOptions(options.cluster(), given, options.pathLabels(), false);
  }

  // Publishing other work would start a stray series, and settle nothing.
  private static void requireSeries(Series series, List<Run> runs, SearchFolder.Finished finished) {
    Predicate<Run> fits =
        run ->
            run.tool().equals(series.tool())
                && AXES.stream()
                    .allMatch(
                        axis ->
                            !series.identity().containsKey(axis)
                                || Objects.equals(
                                    series.identity().get(axis),
                                    run.workload().fields().get(axis)));
    if (finished.exit() == Script.SKIP || runs.stream().noneMatch(fits)) {
      throw new UserError(
          (finished.exit() == Script.SKIP
                  ? "the command skipped the commit"
                  : runs.isEmpty()
                      ? "the command left no run"
                      : "the command measured other work than " + series.name())
              + "; it exited with "
              + finished.exit()
              + ", and its output is in "
              + finished.entry().log());
    }
  }
}
