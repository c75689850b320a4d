package dev.benchstream.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** A local repository, through the {@code git} command. Its methods throw {@link UserError}. */
public final class Git {
  /** Set in a hook or an alias, they would point every call at another repository's files. */
  private static final List<String> REDIRECTIONS =
      List.of("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX");

  /** {@code time} is when it was committed, in ISO 8601. */
  public record Commit(String id, String time, String subject) {
    public String shortId() {
      return id.substring(0, 10);
    }
  }

  private record Output(int exit, String out, String err) {}

  private final Path folder;

  public Git(Path folder) {
    this.folder = folder;
    require("rev-parse", "--git-dir");
  }

  public Commit commit(String revision) {
    Output id = call("rev-parse", "--verify", "-q", "--end-of-options", revision + "^{commit}");
    if (id.exit != 0) {
      throw new UserError(folder + " has no commit " + Text.quote(revision));
    }
    return log("-1", id.out).get(0);
  }

  /** Empty when HEAD is detached. */
  public Optional<String> branch() {
    Output name = call("symbolic-ref", "-q", "HEAD");
    return name.exit == 0
        ? Optional.of(name.out.replaceFirst("^refs/heads/", ""))
        : Optional.empty();
  }

  /** From {@code good} to {@code bad} along first parents, with both. */
  public List<Commit> firstParents(Commit good, Commit bad) {
    if (good.equals(bad)) {
      throw new UserError("--good and --bad are the same commit");
    }
    if (call("merge-base", "--is-ancestor", good.id, bad.id).exit != 0) {
      throw new UserError(
          "--good is not an ancestor of --bad; if this is a shallow clone, git fetch --unshallow");
    }
    List<Commit> later = log("--first-parent", "--reverse", good.id + ".." + bad.id);
    Commit parent = commit(later.get(0).id + "^");
    if (!parent.equals(good)) {
      throw new UserError(
          "--good is on a branch that was merged, and only first parents are followed; try --good "
              + parent.shortId());
    }
    return Stream.concat(Stream.of(good), later.stream()).toList();
  }

  private List<Commit> log(String... selection) {
    List<String> arguments =
        new ArrayList<>(List.of("log", "--no-show-signature", "--format=%H %cI %s", "-z"));
    arguments.addAll(List.of(selection));
    arguments.add("--");
    return Stream.of(require(arguments.toArray(String[]::new)).split("\0"))
        .map(line -> line.split(" ", 3))
        .map(parts -> new Commit(parts[0], parts[1], Text.printable(parts[2])))
        .toList();
  }

  /** A new work tree, which shares nothing with the user's but the objects. No hook runs. */
  public void addWorkTree(Path tree, Commit commit) {
    require(
        "-c",
        "core.hooksPath=/dev/null",
        "worktree",
        "add",
        "-qf",
        "--detach",
        tree.toString(),
        commit.id);
  }

  /** Does nothing if there is none. */
  public void removeWorkTree(Path tree) {
    call("worktree", "remove", "--force", "--force", tree.toString());
  }

  /** Makes a process find its repository by its directory. */
  public static ProcessBuilder isolated(ProcessBuilder process) {
    process.environment().keySet().removeAll(REDIRECTIONS);
    return process;
  }

  private String require(String... arguments) {
    Output output = call(arguments);
    if (output.exit != 0) {
      throw new UserError("git failed in " + folder + ": " + Text.printable(output.err));
    }
    return output.out;
  }

  private Output call(String... arguments) {
    List<String> command = new ArrayList<>(List.of("git", "-C", folder.toString()));
    command.addAll(List.of(arguments));
    try {
      Process git = isolated(new ProcessBuilder(command)).start();
      git.getOutputStream().close();
      CompletableFuture<String> err =
          CompletableFuture.supplyAsync(() -> text(git.getErrorStream()));
      String out = text(git.getInputStream());
      return new Output(git.onExit().join().exitValue(), out, err.join());
    } catch (IOException e) {
      throw new UserError("cannot start git: " + Faults.describe(e), e);
    }
  }

  private static String text(InputStream stream) {
    try (stream) {
      return new String(stream.readAllBytes(), UTF_8).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
