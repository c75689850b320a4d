package dev.benchstream.analyze.aggregate;

import dev.benchstream.schemas.Provenance;
import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.Source;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Recognises one run in its several forms: records, a summary, a CSV, or copies of them. */
public final class Copies {
  private Copies() {}

  public static boolean same(Run one, Run other) {
    return one.id().equals(other.id())
        || (one.cluster().equals(other.cluster())
            && one.provenance().sameRunAs(other.provenance()));
  }

  /**
   * What is known of a run after a later result for it. That one wins unless it is less complete,
   * but the run keeps its id, and a guessed time does not move it in its series.
   */
  public static Run merge(Run stored, Run later) {
    if (Provenance.COMPLETENESS.compare(later.provenance(), stored.provenance()) < 0) {
      return stored;
    }
    Source storedTime = stored.sources().get("time");
    Source laterTime = later.sources().get("time");
    boolean keepTime =
        storedTime != null
            && laterTime != null
            && laterTime.kind().compareTo(Source.Kind.FILE_TIME) >= 0
            && laterTime.kind().compareTo(storedTime.kind()) >= 0;
    Map<String, Source> sources = new TreeMap<>(later.sources());
    if (keepTime) {
      sources.put("time", storedTime);
    }
    return new Run(
        stored.id(),
        later.cluster(),
        later.labels(),
        later.tool(),
        later.toolVersion(),
        keepTime ? stored.time() : later.time(),
        later.workload(),
        later.requests(),
        later.errors(),
        later.validity(),
        later.findings(),
        later.metrics(),
        sources,
        later.backfill(),
        later.provenance(),
        later.profile() != null ? later.profile() : stored.profile());
  }

  /** One list for each distinct run, in benchmark order; each list starts with its fullest form. */
  public static List<List<Run>> group(List<Run> runs) {
    List<Run> fullestFirst = new ArrayList<>(runs);
    fullestFirst.sort(Comparator.comparing(Run::provenance, Provenance.COMPLETENESS).reversed());
    List<List<Run>> groups = new ArrayList<>();
    Map<String, List<List<Run>>> byMark = new HashMap<>();
    for (Run run : fullestFirst) {
      List<String> marks = marks(run);
      Optional<List<Run>> known =
          marks.stream()
              .flatMap(mark -> byMark.getOrDefault(mark, List.of()).stream())
              .filter(group -> same(group.get(0), run))
              .findFirst();
      if (known.isPresent()) {
        known.get().add(run);
      } else {
        List<Run> group = new ArrayList<>(List.of(run));
        groups.add(group);
        marks.forEach(mark -> byMark.computeIfAbsent(mark, unused -> new ArrayList<>()).add(group));
      }
    }
    groups.sort(Comparator.comparing(group -> group.get(0), Run.BY_TIME));
    return groups;
  }

  /** Two forms of one run share at least one of these. */
  public static List<String> marks(Run run) {
    Provenance provenance = run.provenance();
    return Stream.of(
            run.id(), provenance.firstRequest(), provenance.summary(), provenance.figures())
        .filter(Objects::nonNull)
        .distinct()
        .toList();
  }
}
