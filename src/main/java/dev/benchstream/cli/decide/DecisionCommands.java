package dev.benchstream.cli.decide;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.cli.Subcommand;
import dev.benchstream.schemas.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands for each kind of decision. The server checks what they ask for. */
public final class DecisionCommands {
  private DecisionCommands() {}

  public static void addTo(Map<String, Supplier<Subcommand>> commands) {
    commands.put("acknowledge", Acknowledge::new);
    commands.put("accept", Accept::new);
    commands.put("waive", Waive::new);
    commands.put("exclude", Exclude::new);
    commands.put("pin", Pin::new);
    commands.put("retire", Retire::new);
    commands.put("revoke", Revoke::new);
  }

  @Command(description = "Say that someone is looking into an incident.")
  static final class Acknowledge extends DecisionCommand {
    @Parameters(paramLabel = "INCIDENT")
    private String incident;

    @Override
    void describe(ObjectNode request) {
      request.put("kind", "acknowledge").put("incident", incident);
    }
  }

  @Command(description = "Make an incident's level the new baseline.")
  static final class Accept extends DecisionCommand {
    @Parameters(paramLabel = "INCIDENT")
    private String incident;

    @Override
    void describe(ObjectNode request) {
      request.put("kind", "accept").put("incident", incident);
    }
  }

  @Command(description = "Tolerate a loss of speed, up to a bound, until a date.")
  static final class Waive extends DecisionCommand {
    @Parameters(
        paramLabel = "INCIDENT",
        arity = "0..1",
        description = "Waive this incident's series; or give --series or --scope.")
    private @Nullable String incident;

    @Option(names = "--series", paramLabel = "ID")
    private @Nullable String series;

    @Option(
        names = "--scope",
        paramLabel = "SELECTOR",
        description = "Such as 'cluster=east,model=Qwen*'.")
    private @Nullable String scope;

    @Option(
        names = "--metric",
        paramLabel = "NAME",
        description = "Only this figure; may be repeated. Default: all but errors.")
    private List<String> metrics = new ArrayList<>();

    @Option(
        names = "--bound",
        required = true,
        paramLabel = "PERCENT",
        converter = Percent.class,
        description = "A larger loss still fails.")
    private double bound;

    @Option(names = "--ticket", required = true, paramLabel = "TEXT")
    private String ticket;

    @Option(
        names = "--expires",
        required = true,
        paramLabel = "WHEN",
        description = "A duration such as 7d, a date or a time.")
    private String expires;

    @Override
    void describe(ObjectNode request) {
      request
          .put("kind", "waive")
          .put("incident", incident)
          .put("series", series)
          .put("scope", scope)
          .put("bound_percent", bound)
          .put("ticket", ticket)
          .put("expires", expires)
          .putPOJO("metrics", metrics);
    }
  }

  @Command(description = "Keep a run out of every baseline, and judge its series again.")
  static final class Exclude extends DecisionCommand {
    @Parameters(paramLabel = "RUN")
    private String run;

    @Override
    void describe(ObjectNode request) {
      request.put("kind", "exclude").put("run", run);
    }
  }

  @Command(
      description = "Also hold a series against chosen runs or a release, to catch slow drift.")
  static final class Pin extends DecisionCommand {
    @Parameters(paramLabel = "SERIES")
    private String series;

    @Option(names = "--run", paramLabel = "ID", description = "May be repeated.")
    private List<String> runs = new ArrayList<>();

    @Option(
        names = "--release",
        paramLabel = "SELECTOR",
        description = "The runs with these labels, such as release=v1.2.")
    private @Nullable String release;

    @Option(
        names = "--tolerance",
        paramLabel = "PERCENT",
        converter = Percent.class,
        description = "Default: 5")
    private @Nullable Double tolerance;

    @Override
    void describe(ObjectNode request) {
      request
          .put("kind", "pin")
          .put("series", series)
          .put("release", release)
          .put("tolerance_percent", tolerance)
          .putPOJO("runs", runs);
    }
  }

  @Command(description = "Say that a series will not report again, so that it is not missed.")
  static final class Retire extends DecisionCommand {
    @Parameters(paramLabel = "SERIES")
    private String series;

    @Override
    void describe(ObjectNode request) {
      request.put("kind", "retire").put("series", series);
    }
  }

  @Command(description = "Take a decision back.")
  static final class Revoke extends DecisionCommand {
    @Parameters(paramLabel = "DECISION")
    private String decision;

    @Override
    void describe(ObjectNode request) {
      request.put("kind", "revoke").put("decision", decision);
    }
  }

  /** Takes 12 and 12% alike. */
  static final class Percent implements CommandLine.ITypeConverter<Double> {
    @Override
    public Double convert(String text) {
      if (!text.matches("\\d+(\\.\\d+)?%?")) {
        throw new CommandLine.TypeConversionException(
            Text.quote(text) + " is not a percentage such as 12 or 2.5%");
      }
      return Double.valueOf(text.replace("%", ""));
    }
  }
}
