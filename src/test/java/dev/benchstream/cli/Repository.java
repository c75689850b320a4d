package dev.benchstream.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A real git repository on the branch {@code main}. */
public record Repository(Path folder) {
  public static final String TIME = "2026-03-01T14:30:00+09:00";

  public static Repository create(Path folder) throws IOException {
    Repository repository = new Repository(Files.createDirectories(folder));
    repository.git("init", "-q", "-b", "main");
    return repository;
  }

  /** Commits a file {@code state} with this word, and returns the commit's id. */
  public String commit(String state) throws IOException {
    Files.writeString(folder.resolve("state"), state);
    git("add", "state");
    git("commit", "-q", "--allow-empty", "-m", "Be " + state);
    return git("rev-parse", "HEAD");
  }

  public String git(String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(List.of("git", "-c", "user.name=ci", "-c", "user.email=ci@example.com"));
    command.addAll(List.of(arguments));
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
    builder.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
    builder.environment().put("GIT_CONFIG_GLOBAL", "/dev/null");
    builder.environment().put("GIT_COMMITTER_DATE", TIME);
    Process git = builder.start();
    String output = new String(git.getInputStream().readAllBytes(), UTF_8).strip();
    assertThat(git.onExit().join().exitValue()).as(output).isZero();
    return output;
  }
}
