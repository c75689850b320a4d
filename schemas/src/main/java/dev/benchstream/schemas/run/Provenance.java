package dev.benchstream.schemas.run;

import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * What a result was made from. It tells copies of one run apart from other runs, and a fuller copy
 * from a thinner one.
 *
 * @param records distinct per-request records, warm-up included
 * @param finished the run ended with a finish record whose count matched, not by going silent
 * @param firstRequest a fingerprint of the earliest request
 * @param summary a fingerprint of the tool's JSON summary
 * @param figures a fingerprint of the rounded latency figures, which every form of a run shares
 */
public record Provenance(
    long records,
    boolean finished,
    @Nullable String firstRequest,
    @Nullable String summary,
    @Nullable String figures) {

  /** Orders results for one run; a result never replaces a greater one. */
  public static final Comparator<Provenance> COMPLETENESS =
      Comparator.comparing(Provenance::finished)
          .thenComparing(p -> p.summary != null)
          .thenComparingLong(Provenance::records);

  /** Whether two results from one cluster describe the same run, whatever their ids. */
  public boolean sameRunAs(Provenance other) {
    if (firstRequest != null && other.firstRequest != null) {
      return firstRequest.equals(other.firstRequest);
    }
    if (summary != null && other.summary != null) {
      return summary.equals(other.summary);
    }
    return figures != null && figures.equals(other.figures);
  }
}
