package dev.benchstream.cli.publish;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.cli.Cli;
import dev.benchstream.cli.Repository;
import dev.benchstream.publish.Results;
import dev.benchstream.schemas.run.Labels;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The labels from {@code --git} and from a CI job's environment. */
@Tag("external")
class OriginLabelsTest {
  @TempDir Path folder;

  private static JsonNode labels(Map<String, String> environment, Object... flags) {
    List<Object> publish =
        List.of("publish", Results.WHOLE, "--cluster", "x", "--dry-run", "--json");
    return Cli.runWith(environment, Stream.concat(publish.stream(), Stream.of(flags)).toArray())
        .json()
        .at("/runs/0/labels");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      GITHUB_RUN_ID=7 GITHUB_RUN_ATTEMPT=2 GITHUB_SERVER_URL=https://g.test GITHUB_REPOSITORY=a/b GITHUB_REF_NAME=main | 7-2 | https://g.test/a/b/actions/runs/7/attempts/2
      CI_JOB_ID=9 CI_PIPELINE_ID=8 CI_JOB_URL=https://l.test/jobs/9 CI_COMMIT_BRANCH=main | 8 | https://l.test/jobs/9
      BUILDKITE_BUILD_ID=b BUILDKITE_JOB_ID=j BUILDKITE_BUILD_URL=https://k.test/1 BUILDKITE_BRANCH=main | b | https://k.test/1#j
      JENKINS_URL=x BUILD_TAG=jenkins-n-4 BUILD_URL=https://me:SECRET@j.test/4/ BRANCH_NAME=main | jenkins-n-4 | ''
      BUILD_ID=4 BUILD_URL=https://j.test/4/ | '' | ''
      """)
  void aJobGivesItsIdAndAddressButNoBranch(String variables, String build, String url) {
    JsonNode labels = labels(environment(variables));

    assertThat(labels.path("build").asText()).isEqualTo(build);
    assertThat(labels.path("ci_url").asText()).isEqualTo(url);
    assertThat(labels.has("branch")).isFalse();
  }

  @Test
  void oldResultsAreNotTheJobsOwn() {
    assertThat(labels(Map.of("CI_JOB_ID", "9"), "--backfill").has("build")).isFalse();
  }

  @Test
  void gitGivesCommitBranchAndTimeUnlessALabelSaysOtherwise() throws IOException {
    Repository repository = Repository.create(folder);
    String commit = repository.commit("a");
    JsonNode plain = labels(Map.of(), "--git", folder);
    JsonNode other = labels(Map.of(), "--git", folder, "--label", "commit=other");

    assertThat(Stream.of("commit", "branch", "commit_time").map(key -> plain.path(key).asText()))
        .containsExactly(commit, "main", Repository.TIME);
    assertThat(other.path("commit").asText()).isEqualTo("other");
    assertThat(other.has("commit_time")).isFalse();
  }

  @Test
  void aDetachedHeadHasTheBranchOfTheJobThatCheckedItOut() throws IOException {
    Repository repository = Repository.create(folder);
    String commit = repository.commit("a");
    repository.git("checkout", "-q", "--detach");
    Map<String, String> own =
        Map.of("CI_JOB_ID", "9", "CI_COMMIT_BRANCH", "next", "CI_COMMIT_SHA", commit);
    Map<String, String> another =
        Map.of("CI_JOB_ID", "9", "CI_COMMIT_BRANCH", "next", "CI_COMMIT_SHA", "0");

    assertThat(labels(own, "--git", folder).path("branch").asText()).isEqualTo("next");
    assertThat(labels(another, "--git", folder).has("branch")).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      GITHUB_RUN_ID=7 GITHUB_REF=refs/pull/12/merge GITHUB_HEAD_REF=main GITHUB_BASE_REF=next | 12 | next
      GITHUB_RUN_ID=7 GITHUB_REF=refs/heads/next GITHUB_HEAD_REF=topic GITHUB_BASE_REF=next | topic | next
      GITHUB_RUN_ID=7 GITHUB_REF_NAME=gh-readonly-queue/rel/1/pr-12-3f9c2ab | 12 | rel/1
      GITHUB_RUN_ID=7 GITHUB_REF=refs/heads/main GITHUB_HEAD_REF= GITHUB_BASE_REF= | '' | main
      CI_JOB_ID=9 CI_MERGE_REQUEST_IID=12 CI_MERGE_REQUEST_TARGET_BRANCH_NAME=next | 12 | next
      CI_JOB_ID=9 CI_EXTERNAL_PULL_REQUEST_IID=12 CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME=next | 12 | next
      BUILDKITE_BUILD_ID=b BUILDKITE_PULL_REQUEST=12 BUILDKITE_PULL_REQUEST_BASE_BRANCH=next | 12 | next
      BUILDKITE_BUILD_ID=b BUILDKITE_PULL_REQUEST=false BUILDKITE_PULL_REQUEST_BASE_BRANCH= | '' | main
      JENKINS_URL=x CHANGE_ID=12 CHANGE_TARGET=next BRANCH_NAME=PR-12 | 12 | next
      JENKINS_URL=x ghprbPullId=12 ghprbTargetBranch=next | 12 | next
      JENKINS_URL=x gitlabMergeRequestIid=12 gitlabTargetBranch=next | 12 | next
      CHANGE_ID=12 CHANGE_TARGET=next | '' | main
      """)
  void aPullRequestIsMarkedAndHasItsTargetBranch(String variables, String pr, String branch)
      throws IOException {
    Repository.create(folder).commit("a");
    JsonNode labels = labels(environment(variables), "--git", folder);

    assertThat(labels.path("pr").asText()).isEqualTo(pr);
    assertThat(labels.path("branch").asText()).isEqualTo(branch);
    assertThat(labels(environment(variables)).path("pr").asText()).isEqualTo(pr);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {"pull_request": {"number": 12, "base": {"ref": "next"}}} | 12 | next
      {"pull_request": {"number": 12, "base": {"ref": "main"}, "merged": true}} | `` | main
      {"issue": {"number": 12, "pull_request": {}}} | 12 | ``
      {"issue": {"number": 12}} | `` | main
      {"workflow_run": {"event": "pull_request", "pull_requests": [{"number": 12, "base": {"ref": "next"}}]}} | 12 | next
      {"workflow_run": {"event": "pull_request", "head_branch": "topic", "pull_requests": []}} | topic | ``
      {"workflow_run": {"event": "push", "head_branch": "main"}} | `` | main
      """)
  void gitHubsEventTellsWhatItsVariablesDoNot(String event, String pr, String branch)
      throws IOException {
    Repository.create(folder).commit("a");
    Path file = Files.writeString(folder.resolve("event.json"), event);
    JsonNode labels =
        labels(Map.of("GITHUB_RUN_ID", "7", "GITHUB_EVENT_PATH", file.toString()), "--git", folder);

    assertThat(labels.path("pr").asText()).isEqualTo(pr);
    assertThat(labels.path("branch").asText()).isEqualTo(branch);
  }

  @Test
  void aJobThatNamesItsCommitHeadKeepsItsBranch() throws IOException {
    Repository repository = Repository.create(folder);
    repository.commit("a");
    repository.git("checkout", "-q", "--detach");
    Map<String, String> job =
        environment("BUILDKITE_BUILD_ID=b BUILDKITE_COMMIT=HEAD BUILDKITE_BRANCH=next");

    assertThat(labels(job, "--git", folder).path("branch").asText()).isEqualTo("next");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      SLURM_JOB_NODELIST=gpu-07 SLURM_JOB_NUM_NODES=1 | gpu-07
      SLURM_JOB_NODELIST=gpu-[07-08] SLURMD_NODENAME=gpu-07 | ''
      SLURM_JOB_NODELIST=a,b | ''
      SLURM_JOB_NODELIST=gpu-07 SLURM_HET_SIZE=2 | ''
      HOSTNAME=login-1 SLURM_SUBMIT_HOST=login-1 | ''
      KUBERNETES_SERVICE_HOST=x NODE_NAME=cpu-3 | ''
      """)
  void onlyAJobWithOneNodeNamesIt(String variables, String node) {
    assertThat(labels(environment(variables)).path("node").asText()).isEqualTo(node);
  }

  @Test
  void theUsersNodeWinsAndHistoryGetsNone() {
    Map<String, String> job = Map.of("SLURM_JOB_NODELIST", "gpu-07");

    assertThat(labels(job, "--label", "node=own").path("node").asText()).isEqualTo("own");
    assertThat(labels(job, "--path-labels", "**/{node}").path("node").asText())
        .isNotIn("gpu-07", "");
    assertThat(labels(job, "--backfill").has("node")).isFalse();
  }

  private static Map<String, String> environment(String variables) {
    return Labels.parse(List.of(variables.split(" ")));
  }
}
