package dev.benchstream.schemas.decision;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Selector;
import dev.benchstream.schemas.verdict.Series;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Something that a person decided. Decisions are never edited, only revoked.
 *
 * @param receipt of its request, if that had an idempotency key
 */
public record Decision(
    String id,
    String author,
    Instant time,
    String reason,
    Action action,
    @Nullable Receipt receipt) {
  public Decision(String id, String author, Instant time, String reason, Action action) {
    this(id, author, time, reason, action, null);
  }

  /**
   * What a request that is sent again is recognised by.
   *
   * @param key a digest of the idempotency key and the caller
   * @param request a digest of what was asked
   * @param decisions how many the request became
   */
  public record Receipt(String key, String request, int decisions) {}

  /** A loss that a person saw, under the id that it then had. */
  public record Target(String id, Loss.Span span) {}

  /** What was decided. */
  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
  @JsonSubTypes({
    @JsonSubTypes.Type(Acknowledge.class),
    @JsonSubTypes.Type(Accept.class),
    @JsonSubTypes.Type(Exclude.class),
    @JsonSubTypes.Type(Pin.class),
    @JsonSubTypes.Type(Retire.class),
    @JsonSubTypes.Type(RetireNode.class),
    @JsonSubTypes.Type(Waive.class),
    @JsonSubTypes.Type(Withdraw.class),
    @JsonSubTypes.Type(Relabel.class),
    @JsonSubTypes.Type(Merge.class),
    @JsonSubTypes.Type(Split.class),
    @JsonSubTypes.Type(Assign.class),
    @JsonSubTypes.Type(ApplyWaivers.class),
    @JsonSubTypes.Type(Revoke.class)
  })
  public sealed interface Action {}

  /** Someone is looking into these losses. Formats 1 and 2 name only their incident. */
  @JsonTypeName("acknowledge")
  public record Acknowledge(String series, String incident, List<Target> losses)
      implements Action {}

  /**
   * The bar is lowered by these losses, as they stood after the run at {@code through}. Formats 1
   * and 2 name none, and mean all that were open then.
   */
  @JsonTypeName("accept")
  public record Accept(String series, String incident, Instant through, List<Target> losses)
      implements Action {}

  /** The run stays visible but enters no baseline and no incident. */
  @JsonTypeName("exclude")
  public record Exclude(String run) implements Action {}

  /** Also holds the series against these runs, which catches slow drift. The latest pin counts. */
  @JsonTypeName("pin")
  public record Pin(String series, List<String> runs, double tolerancePercent) implements Action {}

  /** The series is not expected to report again. */
  @JsonTypeName("retire")
  public record Retire(String series) implements Action {}

  /** The node has left its pool, so that it was slow no longer matters. */
  @JsonTypeName("retire_node")
  public record RetireNode(String cluster, String node) implements Action {}

  /**
   * Tolerates a loss of speed, up to a bound, for a time.
   *
   * @param scope matched against {@link Series#fields}
   * @param metrics the figures that it covers; empty for all those of speed
   * @param losses the only ones that it covers; empty for any in its scope, also later ones
   * @param file the name of the waivers file that it comes from
   */
  @JsonTypeName("waive")
  public record Waive(
      Selector scope,
      List<Figure> metrics,
      double boundPercent,
      String ticket,
      Instant expires,
      List<Target> losses,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String file)
      implements Action {
    /** Of any loss in its scope. */
    public Waive(
        Selector scope, List<Figure> metrics, double boundPercent, String ticket, Instant expires) {
      this(scope, metrics, boundPercent, ticket, expires, List.of(), null);
    }

    /** The same terms for other series or losses. */
    public Waive on(Selector series, List<Target> named) {
      return new Waive(series, metrics, boundPercent, ticket, expires, named, file);
    }
  }

  /** A change to runs, which the runs topic keeps as they were published. */
  public sealed interface Correction {
    /** All of them on the topic; in a list of decisions, the first few. */
    List<String> runs();

    /** The run as it is to be shown and judged; empty if it is withdrawn. */
    Optional<Run> applyTo(Run run);

    /** The same, listing only these of its runs. */
    Action listing(List<String> some);
  }

  /**
   * The runs leave every list and baseline.
   *
   * @param scope the selector that chose them, for people to read; later runs are not affected
   */
  @JsonTypeName("withdraw")
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record Withdraw(int runCount, List<String> runs, @Nullable Selector scope)
      implements Action, Correction {
    @Override
    public Optional<Run> applyTo(Run run) {
      return Optional.empty();
    }

    @Override
    public Withdraw listing(List<String> some) {
      return new Withdraw(runCount, some, scope);
    }
  }

  /**
   * The runs get another cluster or other labels.
   *
   * @param scope as for a withdrawal
   * @param labels those that are added or replaced
   */
  @JsonTypeName("relabel")
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record Relabel(
      int runCount,
      List<String> runs,
      @Nullable Selector scope,
      @Nullable String cluster,
      Map<String, String> labels,
      List<String> removeLabels)
      implements Action, Correction {
    @Override
    public Optional<Run> applyTo(Run run) {
      Map<String, String> changed = new TreeMap<>(run.labels());
      removeLabels.forEach(changed::remove);
      changed.putAll(labels);
      return Optional.of(
          run.edit()
              .cluster(Objects.requireNonNullElse(cluster, run.cluster()))
              .labels(changed)
              .build());
    }

    @Override
    public Relabel listing(List<String> some) {
      return new Relabel(runCount, some, scope, cluster, labels, removeLabels);
    }
  }

  /** Says which losses belong together. */
  public sealed interface Regrouping {
    /** The one that keeps its id. */
    String problem();

    List<String> losses();
  }

  /** Two problems are one. {@code losses} are those of both. */
  @JsonTypeName("merge")
  public record Merge(String problem, List<String> losses) implements Action, Regrouping {}

  /** These losses leave their problem, and become one of their own. */
  @JsonTypeName("split")
  public record Split(String problem, List<String> losses) implements Action, Regrouping {}

  /** Who works on a problem, and where. Null leaves either as it was, and empty text clears it. */
  @JsonTypeName("assign")
  public record Assign(String problem, @Nullable String assignee, @Nullable String ticket)
      implements Action {}

  /**
   * All that applying a waivers file changes, in one record so that it cannot be half done. It is
   * listed and judged as its {@link #parts}.
   */
  @JsonTypeName("apply_waivers")
  public record ApplyWaivers(List<Granted> granted, List<String> revoked) implements Action {}

  /** A waiver of a file, with the id and the reason of the decision that it becomes. */
  public record Granted(String id, String reason, Waive waiver) {}

  /** Takes an earlier decision back. */
  @JsonTypeName("revoke")
  public record Revoke(String decision) implements Action {}

  /** The decisions that this record stands for: itself, unless it applies a waivers file. */
  public List<Decision> parts() {
    if (!(action instanceof ApplyWaivers file)) {
      return List.of(this);
    }
    return Stream.concat(
            file.granted.stream()
                .map(one -> new Decision(one.id, author, time, one.reason, one.waiver)),
            file.revoked.stream()
                .map(
                    old ->
                        new Decision(Ids.of("revoke", old), author, time, reason, new Revoke(old))))
        .toList();
  }

  /** The same decision, with its action put another way. */
  public Decision with(Action other) {
    return new Decision(id, author, time, reason, other, receipt);
  }

  /** As it is listed: a correction with only the first ten of its runs. */
  public Decision abridged() {
    return action instanceof Correction correction
        ? with(correction.listing(correction.runs().stream().limit(10).toList()))
        : this;
  }

  /** The decisions that have not been revoked, in the order given. */
  public static List<Decision> standing(List<Decision> decisions) {
    Set<String> revoked = new HashSet<>();
    for (Decision decision : decisions) {
      if (decision.action instanceof Revoke revoke) {
        revoked.add(revoke.decision());
      }
    }
    return decisions.stream()
        .filter(d -> !revoked.contains(d.id) && !(d.action instanceof Revoke))
        .toList();
  }
}
