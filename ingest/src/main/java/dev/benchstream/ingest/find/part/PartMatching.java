package dev.benchstream.ingest.find.part;

import static java.util.Objects.requireNonNull;

import dev.benchstream.ingest.file.Folder;
import dev.benchstream.ingest.read.format.Period;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts files together: a run's records with its summary, and copies with their originals. */
public final class PartMatching {
  /** A run's first finished request was sent at its start, or nearly. */
  private static final Duration LONGEST_LAG = Duration.ofMinutes(1);

  private record Pair(RunParts records, RunParts summary, Duration lag) {}

  private final List<RunParts> open;
  private final Map<RunParts, Optional<Instant>> firstMeasured = new HashMap<>();

  private PartMatching(List<RunParts> folder) {
    open = withoutCopies(folder);
  }

  /** Each run once. A candidate that has only settings is left over at the end. */
  public static List<RunParts> runs(List<RunParts> parts) {
    Map<Folder, List<RunParts>> byFolder =
        parts.stream()
            .collect(
                Collectors.groupingBy(
                    part -> part.home.folder(), LinkedHashMap::new, Collectors.toList()));
    return withoutCopies(
        byFolder.values().stream()
            .flatMap(folder -> new PartMatching(folder).paired().stream())
            .toList());
  }

  private static List<RunParts> withoutCopies(List<RunParts> candidates) {
    List<RunParts> kept = new ArrayList<>();
    Map<String, RunParts> byMark = new HashMap<>();
    for (RunParts candidate :
        candidates.stream().sorted(Comparator.comparingInt(RunParts::thinness)).toList()) {
      RunParts original =
          marks(candidate, true)
              .map(byMark::get)
              .filter(Objects::nonNull)
              .findFirst()
              .orElse(candidate);
      if (original.equals(candidate)) {
        kept.add(candidate);
      } else {
        original.absorb(candidate);
      }
      marks(candidate, false).forEach(mark -> byMark.putIfAbsent(mark, original));
    }
    return kept;
  }

  /**
   * What a run is known by. A copy goes by its surest marks only: a stale summary can lie beside
   * other records.
   */
  private static Stream<String> marks(RunParts run, boolean surest) {
    List<@Nullable String> marks = new ArrayList<>();
    if (run.records != null) {
      marks.add(run.records.first().identity());
    }
    if (run.summary != null && !(surest && run.records != null)) {
      marks.add(run.summary.fingerprint());
      // Rounded figures tie a CSV to a JSON summary; they never tie two of a kind.
      marks.add(surest == run.summary.rounded() ? run.summary.figures() : null);
    }
    return marks.stream().filter(Objects::nonNull);
  }

  private List<RunParts> paired() {
    joinByName();
    joinByTime();
    joinTheOnlyOnes();
    for (RunParts config : matching(part -> part.records == null && part.summary == null)) {
      List<RunParts> described =
          matching(
              part ->
                  part.tool().equals(config.tool())
                      && (part.records != null || part.summary != null));
      if (described.size() == 1) {
        join(described.get(0), config);
      }
    }
    return open;
  }

  private static boolean lacksSummary(RunParts part) {
    return part.records != null && part.summary == null;
  }

  private static boolean isSummaryAlone(RunParts part) {
    return part.records == null && part.summary != null;
  }

  private void joinByName() {
    Map<List<String>, List<RunParts>> byName =
        matching(PartMatching::lacksSummary).stream()
            .collect(Collectors.groupingBy(PartMatching::nameOf));
    for (RunParts part : matching(PartMatching::isSummaryAlone)) {
      List<RunParts> takers =
          byName.getOrDefault(nameOf(part), List.of()).stream()
              .filter(PartMatching::lacksSummary)
              .toList();
      // Several have one name if an older file was compressed, or an export holds several
      // experiments.
      takers.stream()
          .min(
              Comparator.comparing((RunParts taker) -> lag(taker, part).isEmpty())
                  .thenComparing(taker -> !Objects.equals(taker.concurrency(), part.concurrency())))
          .ifPresent(taker -> join(taker, part));
    }
  }

  private static List<String> nameOf(RunParts part) {
    return List.of(part.tool(), part.home.family().stem());
  }

  private void joinByTime() {
    List<Pair> pairs = new ArrayList<>();
    List<RunParts> summaries = matching(PartMatching::isSummaryAlone);
    for (RunParts records : matching(PartMatching::lacksSummary)) {
      summaries.forEach(
          summary ->
              lag(records, summary)
                  .filter(lag -> lag.compareTo(LONGEST_LAG) < 0)
                  .ifPresent(lag -> pairs.add(new Pair(records, summary, lag))));
    }
    pairs.sort(Comparator.comparing(Pair::lag));
    for (Pair pair : pairs) {
      if (lacksSummary(pair.records) && open.contains(pair.summary)) {
        join(pair.records, pair.summary);
      }
    }
  }

  private Optional<Duration> lag(RunParts records, RunParts summary) {
    Period period = summary.summary == null ? null : summary.summary.period();
    RecordFile file = records.records;
    return period == null || file == null || !records.tool().equals(summary.tool())
        ? Optional.empty()
        : firstMeasured
            .computeIfAbsent(records, unused -> file.firstMeasured())
            .flatMap(period::lagOf);
  }

  // For summaries that tell no time.
  private void joinTheOnlyOnes() {
    List<RunParts> records = matching(PartMatching::lacksSummary);
    List<RunParts> summaries = matching(PartMatching::isSummaryAlone);
    if (records.size() == 1
        && summaries.size() == 1
        && records.get(0).tool().equals(summaries.get(0).tool())
        && requireNonNull(summaries.get(0).summary).period() == null) {
      join(records.get(0), summaries.get(0));
    }
  }

  private List<RunParts> matching(Predicate<RunParts> condition) {
    return open.stream().filter(condition).toList();
  }

  private void join(RunParts run, RunParts part) {
    run.absorb(part);
    open.remove(part);
  }
}
