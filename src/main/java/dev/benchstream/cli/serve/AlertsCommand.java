package dev.benchstream.cli.serve;

import dev.benchstream.alert.AlertSettings;
import dev.benchstream.alert.ChannelTrial;
import dev.benchstream.alert.channel.ChannelSettings;
import dev.benchstream.cli.command.Subcommand;
import dev.benchstream.cli.command.Terminal;
import dev.benchstream.config.Config;
import dev.benchstream.report.Document;
import dev.benchstream.report.Table;
import dev.benchstream.schemas.text.UserError;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands about alert channels. */
@Command(
    name = "alerts",
    description = "Work with alert channels.",
    subcommands = AlertsCommand.Trial.class)
public final class AlertsCommand implements Subcommand {
  @Override
  public int run(Terminal terminal) {
    throw new UserError("say what to do, as in: benchstream alerts test --config FILE");
  }

  @Command(
      name = "test",
      description =
          "Open and resolve a made-up regression on each alert channel, or on the named one.")
  static final class Trial implements Subcommand {
    private static final URI LOCAL_DASHBOARD = URI.create("http://127.0.0.1:8080");

    @Option(names = "--config", paramLabel = "FILE", description = "The server's settings file.")
    @Nullable Path config;

    @Option(names = "--json", description = "Print one JSON document.")
    boolean json;

    @Parameters(arity = "0..1", paramLabel = "NAME", description = "The channel to try.")
    @Nullable String name;

    @Override
    public int run(Terminal terminal) {
      AlertSettings settings = Config.load(config).alerts();
      ChannelTrial trial =
          new ChannelTrial(settings, terminal.environment(), LOCAL_DASHBOARD, terminal.clock());
      List<ChannelTrial.Result> results =
          chosen(settings.channels()).stream().map(trial::run).toList();
      if (json) {
        terminal.printJson(Map.of("channels", results));
      } else {
        Table table = new Table("CHANNEL", "TYPE", "RESULT", "DETAIL");
        results.forEach(
            result ->
                table.row(
                    result.channel(),
                    result.type(),
                    result.ok() ? "ok" : "failed",
                    result.detail()));
        terminal.print(new Document().table(table));
      }
      return results.stream().allMatch(ChannelTrial.Result::ok) ? 0 : TROUBLE;
    }

    private List<ChannelSettings> chosen(List<ChannelSettings> all) {
      if (all.isEmpty()) {
        throw new UserError(
            "no channels to try; list them under alerts.channels in the file that --config names");
      }
      List<ChannelSettings> chosen =
          all.stream().filter(channel -> name == null || channel.name().equals(name)).toList();
      if (chosen.isEmpty()) {
        throw new UserError(
            "no channel has that name; there are: "
                + all.stream().map(ChannelSettings::name).collect(Collectors.joining(", ")));
      }
      return chosen;
    }
  }
}
