package dev.benchstream.demo;

import dev.benchstream.git.Git;
import dev.benchstream.schemas.text.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A real git repository of the sample's made-up engine. Its commits have the same ids in every
 * demo.
 */
final class SampleRepository {
  /** The file that the sample's benchmark reads. */
  static final String SETTING = "cuda_graph_max_batch";

  private static final String CULPRIT = "Capture CUDA graphs only for small batches";

  private static final List<String> LAST_DAY =
      List.of(
          "Log the tokenizer's version",
          "Rename the scheduler's queue",
          "Add a test of stop sequences",
          "Update the build image",
          CULPRIT,
          "Mend a typo in the help",
          "Return 400 for an empty prompt",
          "Document the sampling flags");

  private SampleRepository() {}

  /** Returns the commit that each night measured. Throws {@link UserError} without git. */
  static List<String> create(Path folder, int nights) throws IOException {
    List<String> subjects =
        new ArrayList<>(
            IntStream.range(1, nights).mapToObj(day -> "The work of day " + day).toList());
    subjects.addAll(LAST_DAY);
    StringBuilder commits = new StringBuilder();
    for (int i = 0; i < subjects.size(); i++) {
      int batch =
          i < subjects.indexOf(CULPRIT) ? Story.GRAPH_BATCH_BEFORE : Story.GRAPH_BATCH_AFTER;
      commits.append(
          Text.format(
              "commit refs/heads/main\ncommitter benchstream demo <demo@example.com> %d +0000\ndata <<END\n%s\nEND\nM 644 inline %s\ndata <<END\n%d\nEND\n",
              1_700_000_000 + 3600 * i, subjects.get(i), SETTING, batch));
    }
    Git git = Git.create(folder, commits.toString());
    List<String> ids =
        git.firstParents(git.commit("main~" + (subjects.size() - 1)), git.commit("main")).stream()
            .map(commit -> commit.id().substring(0, 7))
            .toList();
    return Stream.concat(ids.stream().limit(nights - 1), Stream.of(ids.get(ids.size() - 1)))
        .toList();
  }
}
