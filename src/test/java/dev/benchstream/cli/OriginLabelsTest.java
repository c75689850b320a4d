package dev.benchstream.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.publish.Results;
import dev.benchstream.schemas.Labels;
import java.io.IOException;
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
    JsonNode labels = labels(Labels.parse(List.of(variables.split(" "))));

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
}
