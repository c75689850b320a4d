package dev.benchstream.cli;

import dev.benchstream.cli.backup.BackupCommand;
import dev.benchstream.cli.backup.RestoreCommand;
import dev.benchstream.cli.bisect.BisectCommand;
import dev.benchstream.cli.check.CapacityCommand;
import dev.benchstream.cli.check.CheckCommand;
import dev.benchstream.cli.command.Subcommand;
import dev.benchstream.cli.decide.DecisionCommands;
import dev.benchstream.cli.judge.BacktestCommand;
import dev.benchstream.cli.judge.CompareCommand;
import dev.benchstream.cli.judge.GateCommand;
import dev.benchstream.cli.publish.PublishCommand;
import dev.benchstream.cli.publish.RunCommand;
import dev.benchstream.cli.query.DecisionsCommand;
import dev.benchstream.cli.query.ExplainCommand;
import dev.benchstream.cli.query.ExportCommand;
import dev.benchstream.cli.query.IncidentsCommand;
import dev.benchstream.cli.query.JobsCommand;
import dev.benchstream.cli.query.NodesCommand;
import dev.benchstream.cli.query.ProblemsCommand;
import dev.benchstream.cli.query.ReportCommand;
import dev.benchstream.cli.query.RerunsCommand;
import dev.benchstream.cli.query.RunsCommand;
import dev.benchstream.cli.query.SeriesCommand;
import dev.benchstream.cli.query.TailCommand;
import dev.benchstream.cli.serve.AlertsCommand;
import dev.benchstream.cli.serve.DemoCommand;
import dev.benchstream.cli.serve.ServeCommand;
import dev.benchstream.cli.waiver.WaiversCommand;
import dev.benchstream.cli.worker.WorkerCommand;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;

/** Every command, by the job that it is for. A new one is a line here. */
final class Commands {
  /** The class is created only when it is needed: describing all of them would slow every start. */
  record Entry(String name, Class<? extends Subcommand> type) {}

  record Group(String title, List<Entry> commands) {}

  static final List<Group> GROUPS =
      List.of(
          group(
              "Run a server",
              new Entry("demo", DemoCommand.class),
              new Entry("serve", ServeCommand.class),
              new Entry("alerts", AlertsCommand.class),
              new Entry("backup", BackupCommand.class),
              new Entry("restore", RestoreCommand.class)),
          group(
              "Check and publish results",
              new Entry("check", CheckCommand.class),
              new Entry("publish", PublishCommand.class),
              new Entry("run", RunCommand.class)),
          group(
              "Judge a change",
              new Entry("compare", CompareCommand.class),
              new Entry("gate", GateCommand.class),
              new Entry("backtest", BacktestCommand.class),
              new Entry("capacity", CapacityCommand.class)),
          group(
              "Look into a regression",
              new Entry("problems", ProblemsCommand.class),
              new Entry("incidents", IncidentsCommand.class),
              new Entry("explain", ExplainCommand.class),
              new Entry("reruns", RerunsCommand.class),
              new Entry("bisect", BisectCommand.class),
              new Entry("worker", WorkerCommand.class),
              new Entry("jobs", JobsCommand.class)),
          group(
              "Browse a server",
              new Entry("runs", RunsCommand.class),
              new Entry("series", SeriesCommand.class),
              new Entry("nodes", NodesCommand.class),
              new Entry("tail", TailCommand.class),
              new Entry("report", ReportCommand.class),
              new Entry("export", ExportCommand.class)),
          group(
              "Decide",
              new Entry("acknowledge", DecisionCommands.Acknowledge.class),
              new Entry("assign", DecisionCommands.Assign.class),
              new Entry("accept", DecisionCommands.Accept.class),
              new Entry("waive", DecisionCommands.Waive.class),
              new Entry("waivers", WaiversCommand.class),
              new Entry("merge", DecisionCommands.Merge.class),
              new Entry("split", DecisionCommands.Split.class),
              new Entry("decisions", DecisionsCommand.class),
              new Entry("revoke", DecisionCommands.Revoke.class)),
          group(
              "Look after the history",
              new Entry("exclude", DecisionCommands.Exclude.class),
              new Entry("withdraw", DecisionCommands.Withdraw.class),
              new Entry("relabel", DecisionCommands.Relabel.class),
              new Entry("pin", DecisionCommands.Pin.class),
              new Entry("retire", DecisionCommands.Retire.class)));

  private Commands() {}

  private static Group group(String title, Entry... commands) {
    return new Group(title, List.of(commands));
  }

  static List<Entry> all() {
    return GROUPS.stream().flatMap(group -> group.commands().stream()).toList();
  }

  /** The list of {@code --help}, under a heading for each job. */
  static final class Listing implements CommandLine.IHelpSectionRenderer {
    @Override
    public String render(CommandLine.Help help) {
      StringBuilder text = new StringBuilder();
      for (Group group : GROUPS) {
        Map<String, CommandLine.Help> listed = new LinkedHashMap<>();
        group
            .commands()
            .forEach(entry -> listed.put(entry.name(), help.subcommands().get(entry.name())));
        text.append(help.createHeading("%n%s:%n", group.title())).append(help.commandList(listed));
      }
      return text.toString();
    }
  }
}
