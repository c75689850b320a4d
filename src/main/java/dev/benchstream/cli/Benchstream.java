package dev.benchstream.cli;

import static picocli.CommandLine.Model.UsageMessageSpec.SECTION_KEY_COMMAND_LIST;
import static picocli.CommandLine.Model.UsageMessageSpec.SECTION_KEY_COMMAND_LIST_HEADING;

import dev.benchstream.cli.command.Subcommand;
import dev.benchstream.cli.command.Terminal;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.run.Selector;
import dev.benchstream.schemas.text.Durations;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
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

  private Benchstream() {}

  public static int execute(Terminal terminal, String... args) {
    CommandLine line = new CommandLine(new Benchstream());
    List<Commands.Entry> named =
        Commands.all().stream()
            .filter(entry -> args.length > 0 && entry.name().equals(args[0]))
            .toList();
    (named.isEmpty() ? Commands.all() : named)
        .forEach(entry -> line.addSubcommand(entry.name(), entry.type()));
    line.getHelpSectionMap().remove(SECTION_KEY_COMMAND_LIST_HEADING);
    line.getHelpSectionMap().put(SECTION_KEY_COMMAND_LIST, new Commands.Listing());
    line.setOut(terminal.out())
        .setErr(terminal.err())
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .registerConverter(Duration.class, new Converter<>(Durations::parse))
        .registerConverter(Selector.class, new Converter<>(Selector::parse))
        .registerConverter(Figure.class, new Converter<>(Figure::parse));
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

  // A lambda for one of picocli's interfaces would keep its classes out of the class-data archive.
  private record Converter<T>(Function<String, T> parse) implements CommandLine.ITypeConverter<T> {
    @Override
    public T convert(String text) {
      try {
        return parse.apply(text);
      } catch (UserError e) {
        throw new CommandLine.TypeConversionException(e.getMessage());
      }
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
