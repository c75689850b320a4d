package dev.benchstream.cli.decide;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.schemas.run.Labels;
import dev.benchstream.schemas.text.Text;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands for each kind of decision. The server checks what they ask for. */
public final class DecisionCommands {
  private DecisionCommands() {}

  /** A decision on incidents that takes no more than which ones. */
  private abstract static class OnIncidents extends DecisionCommand {
    private final String kind;

    @Parameters(paramLabel = "INCIDENT", arity = "0..1")
    private @Nullable String incident;

    @Mixin private ManyOptions many;

    @Option(
        names = "--before",
        paramLabel = "DATE",
        description = "With --scope: only those that began before it.")
    private @Nullable String before;

    OnIncidents(String kind) {
      this.kind = kind;
    }

    @Override
    void describe(ObjectNode request) {
      many.describe(request, kind, "incident", incident).put("before", before);
    }
  }

  @Command(description = "Say that someone is looking into an incident or a problem.")
  public static final class Acknowledge extends OnIncidents {
    Acknowledge() {
      super("acknowledge");
    }
  }

  @Command(description = "Lower the bar by the losses of an incident or a problem.")
  public static final class Accept extends OnIncidents {
    Accept() {
      super("accept");
    }
  }

  @Command(description = "Tolerate a loss of speed, up to a bound, until a date.")
  public static final class Waive extends DecisionCommand {
    @Parameters(
        paramLabel = "INCIDENT",
        arity = "0..1",
        description =
            "Waive its present losses; or give --problem. Only --series and --scope cover later ones.")
    private @Nullable String incident;

    @Option(names = "--series", paramLabel = "ID")
    private @Nullable String series;

    @Mixin private ManyOptions many;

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
      many.describe(request, "waive", "incident", incident)
          .put("series", series)
          .put("bound_percent", bound)
          .put("ticket", ticket)
          .put("expires", expires)
          .putPOJO("metrics", metrics);
    }
  }

  /** A decision on one run, a problem's, or those of a scope and a span of time. */
  private abstract static class OnRuns extends DecisionCommand {
    private final String kind;

    @Parameters(paramLabel = "RUN", arity = "0..1")
    private @Nullable String run;

    @Mixin private ManyOptions many;

    @Option(
        names = "--since",
        paramLabel = "DATE",
        description = "With --scope: only the runs from then on.")
    private @Nullable String since;

    @Option(
        names = "--before",
        paramLabel = "DATE",
        description = "With --scope: only the runs before it.")
    private @Nullable String before;

    OnRuns(String kind) {
      this.kind = kind;
    }

    @Override
    void describe(ObjectNode request) {
      many.describe(request, kind, "run", run).put("since", since).put("before", before);
    }
  }

  @Command(description = "Keep a run out of every baseline, and judge its series again.")
  public static final class Exclude extends OnRuns {
    Exclude() {
      super("exclude");
    }
  }

  @Command(
      description = "Take runs out of every list and baseline, as if they were never published.")
  public static final class Withdraw extends OnRuns {
    Withdraw() {
      super("withdraw");
    }
  }

  @Command(description = "Change the cluster or labels of stored runs, and judge them again.")
  public static final class Relabel extends OnRuns {
    @Option(names = "--cluster", paramLabel = "NAME", description = "Move them to this cluster.")
    private @Nullable String cluster;

    @Option(
        names = "--label",
        paramLabel = "K=V",
        description = "Add or replace this label; may be repeated.")
    private List<String> labels = new ArrayList<>();

    @Option(names = "--remove-label", paramLabel = "K", description = "May be repeated.")
    private List<String> removed = new ArrayList<>();

    Relabel() {
      super("relabel");
    }

    @Override
    void describe(ObjectNode request) {
      super.describe(request);
      request
          .put("cluster", cluster)
          .putPOJO("labels", Labels.parse(labels))
          .putPOJO("remove_labels", removed);
    }
  }

  @Command(
      description = "Also hold a series against chosen runs or a release, to catch slow drift.")
  public static final class Pin extends DecisionCommand {
    @Parameters(paramLabel = "SERIES", arity = "0..1")
    private @Nullable String series;

    @Mixin private ManyOptions many;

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
      many.describe(request, "pin", "series", series)
          .put("release", release)
          .put("tolerance_percent", tolerance)
          .putPOJO("runs", runs);
    }
  }

  @Command(
      description = "Say that a series will not report again, or that a node has left its pool.")
  public static final class Retire extends DecisionCommand {
    @Parameters(paramLabel = "SERIES", arity = "0..1")
    private @Nullable String series;

    @Mixin private ManyOptions many;

    @Option(
        names = "--node",
        paramLabel = "NAME",
        description = "With --cluster: this node, whose problem then ends.")
    private @Nullable String node;

    @Option(names = "--cluster", paramLabel = "NAME", description = "That of the node.")
    private @Nullable String cluster;

    @Override
    void describe(ObjectNode request) {
      many.describe(request, "retire", "series", series).put("node", node).put("cluster", cluster);
    }
  }

  @Command(description = "Give a problem an assignee or a ticket.")
  public static final class Assign extends DecisionCommand {
    @Option(names = "--problem", required = true, paramLabel = "ID")
    private String problem;

    @Option(
        names = "--assignee",
        paramLabel = "NAME",
        description = "Who works on it; '' for nobody.")
    private @Nullable String assignee;

    @Option(
        names = "--ticket",
        paramLabel = "TEXT",
        description = "Its name or address; '' for none.")
    private @Nullable String ticket;

    @Override
    void describe(ObjectNode request) {
      request
          .put("kind", "assign")
          .put("problem", problem)
          .put("assignee", assignee)
          .put("ticket", ticket);
    }
  }

  @Command(description = "Say that two problems are one.")
  public static final class Merge extends DecisionCommand {
    @Parameters(paramLabel = "PROBLEM")
    private String problem;

    @Option(
        names = "--into",
        required = true,
        paramLabel = "PROBLEM",
        description = "The one that keeps its id.")
    private String into;

    @Override
    void describe(ObjectNode request) {
      request.put("kind", "merge").put("problem", problem).put("into", into);
    }
  }

  @Command(description = "Move some of a problem's incidents into a problem of their own.")
  public static final class Split extends DecisionCommand {
    @Parameters(index = "0", paramLabel = "PROBLEM")
    private String problem;

    @Parameters(index = "1..*", arity = "1..*", paramLabel = "INCIDENT")
    private List<String> incidents;

    @Override
    void describe(ObjectNode request) {
      request.put("kind", "split").put("problem", problem).putPOJO("incidents", incidents);
    }
  }

  @Command(description = "Take a decision back.")
  public static final class Revoke extends DecisionCommand {
    @Parameters(paramLabel = "DECISION")
    private String decision;

    @Option(
        names = "--all",
        description = "Also those that were made with it, for a problem or a scope.")
    private @Nullable Boolean all;

    @Override
    void describe(ObjectNode request) {
      request.put("kind", "revoke").put("decision", decision).put("all", all);
    }
  }

  /** Takes 12 and 12% alike. */
  public static final class Percent implements CommandLine.ITypeConverter<Double> {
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
