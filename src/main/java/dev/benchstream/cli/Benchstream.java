package dev.benchstream.cli;

import dev.benchstream.schemas.Figure;
import dev.benchstream.schemas.Selector;
import dev.benchstream.schemas.UserError;
import dev.benchstream.schemas.text.Durations;
import dev.benchstream.schemas.text.Faults;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The command line: picks a subcommand and turns its faults into one line and an exit code. */
@Command(
    name = "benchstream",
    description = "A regression watch for LLM inference benchmarks.",
    mixinStandardHelpOptions = true,
    scope = CommandLine.ScopeType.INHERIT,
    versionProvider = Benchstream.Version.class)
public final class Benchstream {
  /** By name, and created only when needed: describing all of them would slow every start. */
  private static Map<String, Supplier<Subcommand>> subcommands(String wanted) {
    Map<String, Supplier<Subcommand>> all = new LinkedHashMap<>();
    // Serving.
    all.put("demo", DemoCommand::new);
    all.put("serve", ServeCommand::new);

    // Reading and publishing files.
    all.put("check", CheckCommand::new);
    all.put("publish", PublishCommand::new);
    all.put("run", RunCommand::new);
    all.put("bisect", BisectCommand::new);

    all.put("capacity", CapacityCommand::new);
    // Operating.
    all.put("alerts", AlertsCommand::new);

    // Looking for the groups opens every jar, which the commands above need not wait for.
    if (!all.containsKey(wanted)) {
      ServiceLoader.load(CommandGroup.class).forEach(group -> group.addTo(all));
    }
    return all;
  }

  private Benchstream() {}

  public static int execute(Terminal terminal, String... args) {
    CommandLine line = new CommandLine(new Benchstream());
    Map<String, Supplier<Subcommand>> all = subcommands(args.length > 0 ? args[0] : "");
    boolean named = args.length > 0 && all.containsKey(args[0]);
    all.forEach(
        (name, command) -> {
          if (!named || name.equals(args[0])) {
            line.addSubcommand(name, command.get());
          }
        });
    line.setOut(terminal.out())
        .setErr(terminal.err())
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .registerConverter(Duration.class, text -> converted(() -> Durations.parse(text)))
        .registerConverter(Selector.class, text -> converted(() -> Selector.parse(text)))
        .registerConverter(Figure.class, text -> converted(() -> Figure.parse(text)));
    try {
      return dispatch(terminal, line.parseArgs(args));
    } catch (CommandLine.ParameterException e) {
      terminal.warn(
          e.getMessage()
              + " (see "
              + e.getCommandLine().getCommandSpec().qualifiedName()
              + " --help)");
    } catch (UserError | IOException | UncheckedIOException e) {
      terminal.warn(Faults.describe(e));
    } catch (Exception e) {
      // Not exit code 1, which a CI job would take for a regression.
      e.printStackTrace(terminal.err());
    } finally {
      terminal.out().flush();
      terminal.err().flush();
    }
    return Subcommand.TROUBLE;
  }

  private static int dispatch(Terminal terminal, CommandLine.ParseResult parsed) throws Exception {
    if (CommandLine.printHelpIfRequested(parsed)) {
      return 0;
    }
    List<CommandLine> chain = parsed.asCommandLineList();
    CommandLine last = chain.get(chain.size() - 1);
    if (last.getCommand() instanceof Subcommand command) {
      return command.run(terminal);
    }
    last.usage(terminal.err());
    return Subcommand.TROUBLE;
  }

  private static <T> T converted(Supplier<T> parse) {
    try {
      return parse.get();
    } catch (UserError e) {
      throw new CommandLine.TypeConversionException(e.getMessage());
    }
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Benchstream.class.getPackage().getImplementationVersion();
      return new String[] {"benchstream " + Objects.requireNonNullElse(version, "(not packaged)")};
    }
  }
}
