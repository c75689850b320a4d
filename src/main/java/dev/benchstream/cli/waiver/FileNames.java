package dev.benchstream.cli.waiver;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchstream.git.Git;
import dev.benchstream.schemas.text.UserError;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;

/** Names a waivers file alike in every checkout of its repository, and unlike any other file. */
final class FileNames {
  private static final int NO_SUCH_REMOTE = 2;

  private FileNames() {}

  /** Such as {@code acme/engine:perf/waivers.yaml}; without a repository or an origin, its path. */
  static String of(Path file) throws IOException {
    Path real = file.toRealPath();
    for (Path root = real.getParent(); root != null; root = root.getParent()) {
      if (Files.exists(root.resolve(".git"))) {
        String within = root.relativize(real).toString().replace(File.separatorChar, '/');
        return originOf(root).map(origin -> origin + ":" + within).orElse(real.toString());
      }
    }
    return real.toString();
  }

  /** Only the path, which is the same by SSH and by HTTPS, and holds no password. */
  private static Optional<String> originOf(Path root) throws IOException {
    Process git =
        Git.isolated(
                new ProcessBuilder("git", "-C", root.toString(), "remote", "get-url", "origin"))
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    String url = new String(git.getInputStream().readAllBytes(), UTF_8).strip();
    int exit = git.onExit().join().exitValue();
    if (exit != 0 && exit != NO_SUCH_REMOTE) {
      throw new UserError(
          "git cannot tell the origin of "
              + root
              + "; give the file a name of its own, as in name: runtime");
    }
    return exit != 0
        ? Optional.empty()
        : Optional.of(
            url.replaceFirst("^([\\w+]+://[^/]*|[^/]*:)/*", "")
                .replaceFirst("(\\.git)?/*$", "")
                .toLowerCase(Locale.ROOT));
  }
}
