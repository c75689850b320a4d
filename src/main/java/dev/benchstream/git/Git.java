package dev.benchstream.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.scheduler.Schedulers;

/** A local repository, through the {@code git} command. Its methods throw {@link UserError}. */
public final class Git {
  /** Set in a hook or an alias, they would point every call at another repository's files. */
  private static final List<String> REDIRECTIONS =
      List.of("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX");

  private static final Duration LONGEST_CALL = Duration.ofMinutes(30);

  /** {@code time} is when it was committed, in ISO 8601. */
  public record Commit(String id, String time, String author, String subject) {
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

  /**
   * A new repository on the branch {@code main}, with the commits of a stream for {@code git
   * fast-import}.
   */
  public static Git create(Path folder, String commits) throws IOException {
    Output made = callIn(Files.createDirectories(folder), "", "init", "-q", "-b", "main");
    if (made.exit != 0 || callIn(folder, commits, "fast-import", "--quiet").exit != 0) {
      throw new UserError("git cannot make a repository in " + folder);
    }
    return new Git(folder);
  }

  public Commit commit(String revision) {
    Output id = call("rev-parse", "--verify", "-q", "--end-of-options", revision + "^{commit}");
    if (id.exit != 0) {
      throw new UserError(folder + " has no commit " + Text.quote(revision));
    }
    return log("-1", id.out).get(0);
  }

  /**
   * Brings a branch up to date from the clone's remote, if it has one; for null, the remote's main
   * branch. Returns why that failed, if it did.
   */
  public Optional<String> fetch(@Nullable String branch) {
    return remote()
        .map(
            remote ->
                call(
                    "fetch",
                    "-q",
                    "--no-recurse-submodules",
                    "--",
                    remote,
                    "+" + (branch == null ? "HEAD" : "refs/heads/" + branch) + ":" + ref(branch)))
        .filter(output -> output.exit != 0)
        .map(output -> "git fetch failed");
  }

  /**
   * The commit of a hash or a tag, if the branch itself has been at it. One that only came in
   * through a merge has not been: nobody need have reviewed it.
   */
  public Commit commitOn(@Nullable String branch, String name) {
    String ref = ref(branch);
    if (call("rev-parse", "--verify", "-q", ref).exit != 0) {
      throw new UserError(
          folder + " has no " + (branch == null ? "main branch" : "branch " + Text.quote(branch)));
    }
    Commit commit = commit(name.matches("\\p{XDigit}{7,64}") ? name : checked("refs/tags/" + name));
    if (require("rev-list", "--first-parent", ref, "--").lines().noneMatch(commit.id::equals)) {
      throw new UserError(
          "commit " + commit.shortId() + " is not on " + ref + ", so it is not run");
    }
    return commit;
  }

  // Other remotes and local branches may hold forks.
  private String ref(@Nullable String branch) {
    Optional<String> remote = remote();
    if (branch == null) {
      return remote.isEmpty() ? "HEAD" : "refs/benchstream/main";
    }
    return checked(remote.map(this::branchesOf).orElse("refs/heads/") + branch);
  }

  /**
   * A clone may be set up to fetch pull requests among a remote's branches. Those then count for
   * nothing.
   */
  private String branchesOf(String remote) {
    return call("config", "--get-all", "remote." + remote + ".fetch")
            .out
            .lines()
            .allMatch(refspec -> refspec.matches("\\+?refs/heads/.*"))
        ? "refs/remotes/" + remote + "/"
        : "refs/benchstream/heads/";
  }

  private Optional<String> remote() {
    List<String> remotes = require("remote").lines().toList();
    if (remotes.size() > 1 && !remotes.contains("origin")) {
      throw new UserError(folder + " has several remotes; name the one to trust origin");
    }
    return remotes.size() > 1 ? Optional.of("origin") : remotes.stream().findFirst();
  }

  private String checked(String ref) {
    if (call("check-ref-format", ref).exit != 0) {
      throw new UserError(Text.quote(ref) + " is no name of a branch or a tag");
    }
    return ref;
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
      throw new UserError("the good and the bad commit are the same");
    }
    if (call("merge-base", "--is-ancestor", good.id, bad.id).exit != 0) {
      throw new UserError(
          "the good commit is not an ancestor of the bad one; if this is a shallow clone, git fetch --unshallow");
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
        new ArrayList<>(List.of("log", "--no-show-signature", "--format=%H%n%cI%n%aN%n%s", "-z"));
    arguments.addAll(List.of(selection));
    arguments.add("--");
    return Stream.of(require(arguments.toArray(String[]::new)).split("\0"))
        .map(line -> (line + "\n").split("\n", -1))
        .map(
            parts ->
                new Commit(parts[0], parts[1], Text.printable(parts[2]), Text.printable(parts[3])))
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
    return callIn(folder, "", arguments);
  }

  private static Output callIn(Path folder, String input, String... arguments) {
    List<String> command = new ArrayList<>(List.of("git", "-C", folder.toString()));
    command.addAll(List.of(arguments));
    try {
      ProcessBuilder builder = isolated(new ProcessBuilder(command));
      // Nobody is there to type a password.
      builder.environment().put("GIT_TERMINAL_PROMPT", "0");
      Process git = builder.start();
      try (OutputStream in = git.getOutputStream()) {
        in.write(input.getBytes(UTF_8));
      }
      // A remote that hangs must not hold a worker for ever.
      Disposable guard =
          Schedulers.parallel()
              .schedule(
                  () -> {
                    git.descendants().forEach(ProcessHandle::destroy);
                    git.destroy();
                  },
                  LONGEST_CALL.toMinutes(),
                  TimeUnit.MINUTES);
      CompletableFuture<String> err =
          CompletableFuture.supplyAsync(() -> text(git.getErrorStream()));
      String out = text(git.getInputStream());
      int exit = git.onExit().join().exitValue();
      guard.dispose();
      return new Output(exit, out, err.join());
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
