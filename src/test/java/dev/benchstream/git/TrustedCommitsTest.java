package dev.benchstream.git;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchstream.cli.Repository;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a worker may run, whatever a run's labels say. */
class TrustedCommitsTest {
  @TempDir Path folder;

  @Test
  void onlyWhatTheRemotesBranchHasBeenAtIsRun() throws IOException {
    Repository origin = Repository.create(folder.resolve("origin"));
    origin.commit("first");
    Repository clone = new Repository(folder.resolve("clone"));
    origin.git("clone", "-q", ".", clone.folder().toString());
    origin.git("checkout", "-qb", "proposal");
    String unreviewed = origin.commit("unreviewed");
    origin.git("checkout", "-q", "main");
    origin.git("merge", "-q", "--no-ff", "-m", "Merge", "proposal");
    origin.git("tag", "nightly-1");
    String merge = origin.git("rev-parse", "HEAD");
    clone.git("checkout", "-qb", "local");
    String local = clone.commit("a fork's");
    Git git = new Git(clone.folder());

    assertThatThrownBy(() -> git.commitOn("main", merge)).hasMessageContaining("has no commit");
    assertThat(git.fetch("main")).isEmpty();
    assertThat(git.fetch(null)).isEmpty();

    assertThat(git.commitOn("main", merge.substring(0, 7)).id()).isEqualTo(merge);
    assertThat(git.commitOn(null, "nightly-1").id()).isEqualTo(merge);
    assertThatThrownBy(() -> git.commitOn("main", unreviewed)).hasMessageContaining("is not on");
    assertThatThrownBy(() -> git.commitOn("main", local)).hasMessageContaining("is not on");
    assertThatThrownBy(() -> git.commitOn(null, local)).hasMessageContaining("is not on");
    assertThat(git.fetch("local")).isPresent();
    assertThatThrownBy(() -> git.commitOn("local", local)).hasMessageContaining("has no branch");
    origin.git("update-ref", "refs/pull/7/head", unreviewed);
    clone.git(
        "config", "--add", "remote.origin.fetch", "+refs/pull/*/head:refs/remotes/origin/pr/*");
    clone.git("fetch", "-q");
    assertThat(git.fetch("pr/7")).isPresent();
    assertThatThrownBy(() -> git.commitOn("pr/7", unreviewed))
        .hasMessageContaining("has no branch");
    assertThat(git.fetch("main")).isEmpty();
    assertThat(git.commitOn("main", merge).id()).isEqualTo(merge);
    for (String name : List.of("main~1", "../../heads/local", "*", "a:refs/heads/main")) {
      assertThatThrownBy(() -> git.fetch(name)).hasMessageContaining("is no name");
      assertThatThrownBy(() -> git.commitOn("main", name)).hasMessageContaining("is no name");
    }
  }
}
