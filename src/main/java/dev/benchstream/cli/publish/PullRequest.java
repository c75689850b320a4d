package dev.benchstream.cli.publish;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.benchstream.schemas.text.Json;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The proposed change that a CI job measures.
 *
 * @param id its number, or its own branch where the job is not told the number
 * @param target the branch that it would be merged into; empty if unknown
 */
record PullRequest(String id, String target) {
  private record Variables(String number, String target) {}

  private static final List<Variables> VARIABLES =
      List.of(
          new Variables("CI_MERGE_REQUEST_IID", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME"),
          new Variables(
              "CI_EXTERNAL_PULL_REQUEST_IID", "CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME"),
          new Variables("BUILDKITE_PULL_REQUEST", "BUILDKITE_PULL_REQUEST_BASE_BRANCH"),
          // Jenkins: a multibranch project, and the plugins for GitHub and GitLab.
          new Variables("CHANGE_ID", "CHANGE_TARGET"),
          new Variables("ghprbPullId", "ghprbTargetBranch"),
          new Variables("gitlabMergeRequestIid", "gitlabTargetBranch"));

  private static final Pattern MERGE_REF = Pattern.compile("refs/pull/(\\d+)/\\w+");
  private static final Pattern MERGE_QUEUE =
      Pattern.compile("gh-readonly-queue/(.+)/pr-(\\d+)-\\w+");

  /** {@code variable} gives "" for one that is not set; {@code branch} is the job's own. */
  static Optional<PullRequest> of(UnaryOperator<String> variable, String branch) {
    Matcher queued = MERGE_QUEUE.matcher(branch);
    if (queued.matches()) {
      return named(queued.group(2), queued.group(1));
    }
    return VARIABLES.stream()
        .flatMap(pair -> named(variable.apply(pair.number), variable.apply(pair.target)).stream())
        .findFirst()
        .or(() -> onGitHub(variable));
  }

  // Only some events put the number and the target in variables. The rest is in the event's file.
  private static Optional<PullRequest> onGitHub(UnaryOperator<String> variable) {
    JsonNode event = event(variable.apply("GITHUB_EVENT_PATH"));
    if (event.at("/pull_request/merged").asBoolean()) {
      return Optional.empty();
    }
    JsonNode trigger = event.path("workflow_run");
    if (trigger.path("event").asText().startsWith("pull_request")) {
      // The list is empty for a fork.
      return named(
          trigger.at("/pull_requests/0/number").asText(trigger.path("head_branch").asText()),
          trigger.at("/pull_requests/0/base/ref").asText());
    }
    Matcher ref = MERGE_REF.matcher(variable.apply("GITHUB_REF"));
    JsonNode subject =
        event.path(event.path("issue").has("pull_request") ? "issue" : "pull_request");
    return named(
        subject
            .path("number")
            .asText(ref.matches() ? ref.group(1) : variable.apply("GITHUB_HEAD_REF")),
        subject.at("/base/ref").asText(variable.apply("GITHUB_BASE_REF")));
  }

  private static JsonNode event(String path) {
    try {
      return Json.MAPPER.readTree(new File(path));
    } catch (IOException e) {
      // A container may be given the job's variables without its files.
      return MissingNode.getInstance();
    }
  }

  // Buildkite says "false" for none.
  private static Optional<PullRequest> named(String id, String target) {
    return id.isEmpty() || id.equals("false")
        ? Optional.empty()
        : Optional.of(new PullRequest(id, target));
  }
}
