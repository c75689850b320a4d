package dev.benchstream.schemas.internal;

import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.Selector;
import dev.benchstream.schemas.Word;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A record of the corrections topic: a person's decision to withdraw or relabel runs. The runs
 * topic keeps them as they were published, so a revocation on the decisions topic takes it back.
 *
 * @param scope the selector that chose the runs, for people to read; runs that match it later are
 *     not affected
 * @param cluster for a relabelling: the cluster that the runs move to, if any
 * @param labels for a relabelling: those that are added or replaced
 */
public record Correction(
    String id,
    String author,
    Instant time,
    String reason,
    Kind kind,
    List<String> runs,
    @Nullable Selector scope,
    @Nullable String cluster,
    Map<String, String> labels,
    List<String> removedLabels) {

  /** What was decided. */
  public enum Kind implements Word {
    WITHDRAW,
    RELABEL
  }

  /** The run as it is to be shown and judged; empty if it is withdrawn. */
  public Optional<Run> applyTo(Run run) {
    if (kind == Kind.WITHDRAW) {
      return Optional.empty();
    }
    Map<String, String> changed = new TreeMap<>(run.labels());
    removedLabels.forEach(changed::remove);
    changed.putAll(labels);
    return Optional.of(
        new Run(
            run.id(),
            Objects.requireNonNullElse(cluster, run.cluster()),
            changed,
            run.tool(),
            run.toolVersion(),
            run.time(),
            run.workload(),
            run.requests(),
            run.errors(),
            run.validity(),
            run.findings(),
            run.metrics(),
            run.sources(),
            run.backfill(),
            run.provenance(),
            run.profile()));
  }

  /** With only the first ten of its runs. */
  public Correction abridged() {
    return of(runs.stream().limit(10).toList());
  }

  /** The same decision about these runs. */
  public Correction of(List<String> others) {
    return new Correction(
        id, author, time, reason, kind, others, scope, cluster, labels, removedLabels);
  }
}
