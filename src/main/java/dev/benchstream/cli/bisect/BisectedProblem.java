package dev.benchstream.cli.bisect;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.analyze.bisect.NextStep;
import dev.benchstream.analyze.problem.BisectPlan;
import dev.benchstream.cli.command.Terminal;
import dev.benchstream.client.ApiClient;
import dev.benchstream.git.Git;
import dev.benchstream.schemas.job.Measurement;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.worker.Script;
import dev.benchstream.worker.SearchFolder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The problem that a search is about: the server says where to look, and is told the answer. */
final class BisectedProblem {

  private final ApiClient api;
  private final String id;
  private final String author;
  private final Terminal terminal;
  private @Nullable String search;
  private boolean warned;

  BisectedProblem(ApiClient api, String id, String author, Terminal terminal) {
    this.author = author;
    this.terminal = terminal;
    this.api = api;
    this.id = id;
  }

  private String path() {
    return "/api/v1/problems/" + ApiClient.encode(id);
  }

  BisectPlan plan() {
    JsonNode problem = api.get(path());
    if (problem.hasNonNull("merged_into")) {
      throw new UserError(
          "problem " + id + " has been merged into " + problem.get("merged_into").asText());
    }
    if (!problem.hasNonNull("bisect")) {
      throw new UserError(
          "problem "
              + id
              + " cannot be bisected: that takes a loss of speed between two runs with different commit labels."
              + " Leave out --problem, and give --good and --bad");
    }
    return Json.MAPPER.convertValue(problem.get("bisect"), BisectPlan.class);
  }

  /** Has the problem's page show a run. The search goes on without that. */
  void show(SearchFolder.Entry entry, Measurement made) {
    // Named after its first run that counts, so that a restart is another search.
    search = Objects.requireNonNullElse(search, Ids.of(entry.folder().toString()));
    try {
      api.post(
          path() + "/measurements",
          Map.of("search", search, "author", author, "measurement", made));
    } catch (UserError e) {
      if (!warned) {
        terminal.warn("the problem's page does not show every run: " + Faults.describe(e));
      }
      warned = true;
    }
  }

  /** Returns false if there was something to record, and that failed. */
  boolean record(NextStep.Done done, List<Git.Commit> commits, int runs) {
    NextStep.Odds odds = done.odds();
    if (odds == null || done.outcome() == NextStep.Outcome.UNDECIDED) {
      return true;
    }
    Git.Commit bad = commits.get(odds.firstBad());
    boolean named = done.outcome() == NextStep.Outcome.CULPRIT;
    try {
      api.post(
          path() + "/bisections",
          Map.of(
              "author",
              author,
              "outcome",
              done.outcome(),
              "good",
              commits.get(odds.lastGood()).id(),
              "bad",
              bad.id(),
              "subject",
              named ? Script.clipped(bad.subject()) : "",
              "commit_author",
              named ? Script.clipped(bad.author()) : "",
              "runs",
              runs,
              "reason",
              done.reason()));
      terminal.warn("recorded on problem " + id);
      return true;
    } catch (UserError e) {
      terminal.warn(
          "the answer is not recorded: "
              + Faults.describe(e)
              + "; the same command records it without measuring again");
      return false;
    }
  }
}
