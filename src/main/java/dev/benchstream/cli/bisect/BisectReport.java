package dev.benchstream.cli.bisect;

import dev.benchstream.analyze.bisect.NextStep;
import dev.benchstream.analyze.bisect.NextStep.Odds;
import dev.benchstream.analyze.bisect.NextStep.Outcome;
import dev.benchstream.analyze.bisect.Trial;
import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.analyze.problem.BisectPlan;
import dev.benchstream.cli.command.Terminal;
import dev.benchstream.git.Git.Commit;
import dev.benchstream.report.Document;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Ruling;
import dev.benchstream.worker.SearchFolder;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells a person how a search goes, and how it ended. */
final class BisectReport {
  private static final int MOST_COMMITS_SHOWN = 20;

  /**
   * {@code commits} are the suspects, oldest first: those after {@code good}, up to {@code bad}.
   */
  record Range(String good, String bad, List<String> commits) {}

  /** The JSON document. */
  record Answer(
      Outcome outcome,
      @Nullable String culprit,
      @Nullable Range range,
      int runs,
      String reason,
      @Nullable Double chance,
      @Nullable String workload,
      @Nullable Comparison loss,
      List<String> skipped,
      String folder) {}

  private final Terminal terminal;
  private final List<Commit> commits;
  private final Path folder;
  private boolean toldOfOtherWork;

  BisectReport(Terminal terminal, List<Commit> commits, Path folder) {
    this.terminal = terminal;
    this.commits = commits;
    this.folder = folder;
  }

  void planned(BisectPlan plan) {
    terminal.warn(
        "watching "
            + plan.series().name()
            + " on "
            + plan.series().cluster()
            + ", where "
            + Wording.describe(plan.loss()));
  }

  void otherWork() {
    if (!toldOfOtherWork) {
      terminal.warn(
          "  the command does not measure that series, so the search watches what it does measure");
    }
    toldOfOtherWork = true;
  }

  void begin(int earlierRuns) {
    terminal.warn(
        Text.count(commits.size() - 1L, "suspect")
            + "; results and logs go to "
            + folder
            + (earlierRuns == 0 ? "" : "; going on from " + Text.count(earlierRuns, "run")));
  }

  void measuring(int run, NextStep.Measure step) {
    Commit commit = commits.get(step.position());
    Odds odds = step.odds();
    if (odds != null) {
      terminal.warn("  " + (odds.noLoss() > 0.05 ? doubt(odds) : suspects(odds)));
    }
    terminal.warn("run " + run + ": " + commit.shortId() + " " + commit.subject());
  }

  void flaw(String sentence, SearchFolder.Finished run) {
    terminal.warn(
        "  no evidence: " + sentence + " Exit code " + run.exit() + "; see " + run.entry().log());
  }

  private static String doubt(Odds odds) {
    return percent(odds.noLoss()) + " that there is no loss";
  }

  private String suspects(Odds odds) {
    int count = odds.firstBad() - odds.lastGood();
    return percent(odds.chance())
        + " that it is "
        + (count == 1 ? "" : "one of " + count + " in " + shortId(odds.lastGood()) + "..")
        + shortId(odds.firstBad())
        + ": "
        + Wording.describe(odds.loss());
  }

  private String shortId(int position) {
    return commits.get(position).shortId();
  }

  /** Never 100%: the odds rest on a model. */
  private static String percent(double chance) {
    return Math.min(99, Math.round(100 * chance)) + "%";
  }

  /** Returns the exit code. */
  int conclude(NextStep.Done done, List<Trial> trials, boolean json) {
    Odds odds = done.odds();
    List<Commit> suspects =
        odds == null || done.outcome() == Outcome.NO_LOSS
            ? List.of()
            : commits.subList(odds.lastGood() + 1, odds.firstBad() + 1);
    if (json) {
      terminal.printJson(answer(done, suspects, trials));
    } else {
      print(done, suspects, trials.size());
    }
    return switch (done.outcome()) {
      case CULPRIT -> 0;
      case UNMEASURABLE -> Ruling.INVALID.exitCode();
      case RANGE, NO_LOSS, UNDECIDED -> Ruling.SUSPECT.exitCode();
    };
  }

  private Answer answer(NextStep.Done done, List<Commit> suspects, List<Trial> trials) {
    Odds odds = done.odds();
    List<String> ids = suspects.stream().map(Commit::id).toList();
    return new Answer(
        done.outcome(),
        done.outcome() == Outcome.CULPRIT ? ids.get(0) : null,
        odds == null || ids.isEmpty()
            ? null
            : new Range(commits.get(odds.lastGood()).id(), ids.get(ids.size() - 1), ids),
        trials.size(),
        done.reason(),
        odds == null ? null : odds.chance(),
        odds == null ? null : odds.workload(),
        odds == null ? null : odds.loss(),
        trials.stream().filter(Trial::skipped).map(t -> commits.get(t.position()).id()).toList(),
        folder.toString());
  }

  private void print(NextStep.Done done, List<Commit> suspects, int runs) {
    Document out = new Document();
    String headline =
        switch (done.outcome()) {
          case CULPRIT -> "Found the culprit";
          case RANGE -> "Narrowed the loss to a range";
          case NO_LOSS -> "Found no loss";
          case UNDECIDED -> "Cannot tell whether there is a loss";
          case UNMEASURABLE -> "Cannot search";
        };
    out.line(headline + " after " + Text.count(runs, "run") + ". " + done.reason());
    suspects.stream()
        .limit(MOST_COMMITS_SHOWN)
        .forEach(commit -> out.item(commit.id() + " " + commit.subject()));
    if (suspects.size() > MOST_COMMITS_SHOWN) {
      out.item("and " + (suspects.size() - MOST_COMMITS_SHOWN) + " more");
    }
    Odds odds = done.odds();
    if (odds != null) {
      String finding =
          suspects.isEmpty() ? doubt(odds) + ": " + Wording.describe(odds.loss()) : suspects(odds);
      out.line(finding + ", on " + odds.workload() + ".");
    }
    terminal.print(out);
  }
}
