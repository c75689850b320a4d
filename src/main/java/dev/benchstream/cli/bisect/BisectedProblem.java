package dev.benchstream.cli.bisect;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.analyze.bisect.NextStep;
import dev.benchstream.analyze.problem.BisectPlan;
import dev.benchstream.cli.command.Terminal;
import dev.benchstream.client.ApiClient;
import dev.benchstream.git.Git;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.UserError;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The problem that a search is about: the server says where to look, and is told the answer. */
final class BisectedProblem {
  private static final int LONGEST_TEXT = 1000;

  private final ApiClient api;
  private final String id;

  BisectedProblem(ApiClient api, String id) {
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

  /** Tells the benchmark what to measure, as in {@code BENCHSTREAM_SERIES_CONCURRENCY=64}. */
  static Map<String, String> environment(BisectPlan plan) {
    Map<String, String> variables = new HashMap<>();
    plan.series()
        .fields()
        .forEach(
            (name, value) ->
                variables.put(
                    "BENCHSTREAM_SERIES_" + name.toUpperCase(Locale.ROOT).replaceAll("\\W", "_"),
                    value.replace("\0", "")));
    return variables;
  }

  /** Returns false if there was something to record, and that failed. */
  boolean record(
      NextStep.Done done, List<Git.Commit> commits, int runs, String author, Terminal terminal) {
    NextStep.Odds odds = done.odds();
    if (odds == null || done.outcome() == NextStep.Outcome.UNDECIDED) {
      return true;
    }
    Git.Commit bad = commits.get(odds.firstBad());
    String subject = done.outcome() == NextStep.Outcome.CULPRIT ? bad.subject() : "";
    try {
      api.post(
          path() + "/bisections",
          Map.of(
              "author", author,
              "outcome", done.outcome(),
              "good", commits.get(odds.lastGood()).id(),
              "bad", bad.id(),
              "subject", subject.substring(0, Math.min(LONGEST_TEXT, subject.length())),
              "runs", runs,
              "reason", done.reason()));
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
