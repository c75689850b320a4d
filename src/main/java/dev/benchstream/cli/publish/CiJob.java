package dev.benchstream.cli.publish;

import dev.benchstream.schemas.run.Labels;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The CI job that a command runs in, from its environment. What is unknown is empty.
 *
 * @param build shared by the parallel jobs of one pipeline, which together measure a sweep
 * @param commit what the job checked out, for which {@code branch} holds: an id, or a name such as
 *     HEAD
 */
record CiJob(String build, String job, String url, String commit, String branch) {
  static Optional<CiJob> of(UnaryOperator<String> get) {
    if (!get.apply("GITHUB_RUN_ID").isEmpty()) {
      String run = get.apply("GITHUB_RUN_ID");
      String attempt = get.apply("GITHUB_RUN_ATTEMPT");
      boolean later = !attempt.isEmpty() && !attempt.equals("1");
      String page =
          String.join(
              "/",
              get.apply("GITHUB_SERVER_URL"),
              get.apply("GITHUB_REPOSITORY"),
              "actions/runs",
              run);
      return Optional.of(
          new CiJob(
              later ? run + "-" + attempt : run,
              get.apply("GITHUB_JOB"),
              later ? page + "/attempts/" + attempt : page,
              get.apply("GITHUB_SHA"),
              get.apply("GITHUB_REF_TYPE").equals("tag") ? "" : get.apply("GITHUB_REF_NAME")));
    }
    if (!get.apply("CI_JOB_ID").isEmpty()) {
      return Optional.of(
          new CiJob(
              first(get.apply("CI_PIPELINE_ID"), get.apply("CI_JOB_ID")),
              get.apply("CI_JOB_ID"),
              get.apply("CI_JOB_URL"),
              get.apply("CI_COMMIT_SHA"),
              get.apply("CI_COMMIT_BRANCH")));
    }
    if (!get.apply("BUILDKITE_BUILD_ID").isEmpty()) {
      String job = get.apply("BUILDKITE_JOB_ID");
      return Optional.of(
          new CiJob(
              get.apply("BUILDKITE_BUILD_ID"),
              job,
              get.apply("BUILDKITE_BUILD_URL") + (job.isEmpty() ? "" : "#" + job),
              get.apply("BUILDKITE_COMMIT"),
              get.apply("BUILDKITE_BRANCH")));
    }
    if (!get.apply("JENKINS_URL").isEmpty()) {
      return Optional.of(
          new CiJob(
              first(get.apply("BUILD_TAG"), get.apply("BUILD_ID")),
              get.apply("JOB_NAME"),
              get.apply("BUILD_URL"),
              get.apply("GIT_COMMIT"),
              first(
                  get.apply("BRANCH_NAME"), get.apply("GIT_BRANCH").replaceFirst("^origin/", ""))));
    }
    return Optional.empty();
  }

  private static String first(String... values) {
    return Stream.of(values).filter(value -> !value.isEmpty()).findFirst().orElse("");
  }

  /** Whether a checkout at this commit is the job's own, as far as the job tells. */
  boolean checkedOut(String id) {
    boolean byName = !commit.matches("[0-9a-f]*");
    return byName || (commit.length() >= 7 && id.startsWith(commit));
  }

  /** None of them is an identity label, so they move no series. */
  SortedMap<String, String> labels() {
    // An address with a user or a query may hold a secret.
    String address = url.matches("https?://[^@?\\s]+") ? url : "";
    SortedMap<String, String> labels =
        new TreeMap<>(Map.of("build", build, "ci_job", job, "ci_url", address));
    labels.values().removeIf(value -> value.isEmpty() || value.length() > Labels.MAX_VALUE_LENGTH);
    return labels;
  }
}
