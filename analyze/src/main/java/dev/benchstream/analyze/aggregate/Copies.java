package dev.benchstream.analyze.aggregate;

import static java.util.Objects.requireNonNull;

import dev.benchstream.schemas.run.Commits;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.run.Labels;
import dev.benchstream.schemas.run.Provenance;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Source;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Recognises one run in its several forms: records, a summary, a CSV, or copies of them. */
public final class Copies {
  private static final String LABEL = "label.";

  /** What files cannot say again. */
  private static final Set<Source.Kind> GIVEN =
      Set.of(
          Source.Kind.FLAG,
          Source.Kind.FOLDER_RULE,
          Source.Kind.COMMAND,
          Source.Kind.DIRECTORY_NAME);

  private Copies() {}

  /** A history's row is also the stored one whose figures it corrects. */
  public static boolean same(Run stored, Run later) {
    return stored.id().equals(later.id())
        || (stored.cluster().equals(later.cluster())
            && (stored.provenance().sameRunAs(later.provenance())
                || (Source.SOLE_ROW.equals(later.sources().get("time"))
                    && Objects.equals(placeOfRow(stored), placeOfRow(later)))));
  }

  /** All that an imported row says apart from its figures; null for other runs. */
  private static @Nullable String placeOfRow(Run run) {
    Source time = run.sources().get("time");
    return Source.HISTORY.equals(time) || Source.SOLE_ROW.equals(time)
        ? Ids.of(run.time().toString(), run.fields().toString())
        : null;
  }

  /**
   * A later result, with what the publisher of the stored one said and this one leaves unsaid or
   * knows from a weaker source. Whoever publishes files again seldom repeats the flags.
   */
  public static Run withWhatWasGiven(Run stored, Run later) {
    Map<String, String> labels = new TreeMap<>(later.labels());
    Map<String, Source> sources = new TreeMap<>(later.sources());
    BiPredicate<String, Source> outranks =
        (name, source) ->
            GIVEN.contains(source.kind())
                && (!later.sources().containsKey(name)
                    || source.kind().compareTo(requireNonNull(later.sources().get(name)).kind())
                        < 0);
    // A pull request is that of its commit, so a run that is given another commit leaves it.
    Source ofCommit = stored.sources().get(LABEL + "commit");
    boolean recommitted =
        ofCommit != null
            && !outranks.test(LABEL + "commit", ofCommit)
            && !Commits.same(stored.labels().get("commit"), labels.get("commit"));
    stored
        .labels()
        .forEach(
            (key, value) -> {
              Source source = stored.sources().get(LABEL + key);
              if (source != null
                  && !(recommitted && key.equals("pr"))
                  && outranks.test(LABEL + key, source)
                  && (labels.containsKey(key) || labels.size() < Labels.MAX_COUNT)) {
                labels.put(key, value);
                sources.put(LABEL + key, source);
              }
            });
    Set<String> fields = stored.workload().fields().keySet();
    boolean keepsWorkload =
        stored.sources().entrySet().stream()
                .anyMatch(
                    said ->
                        fields.contains(said.getKey())
                            && said.getValue().kind() == Source.Kind.FLAG
                            && outranks.test(said.getKey(), said.getValue()))
            && later.workload().fields().keySet().stream()
                .map(later.sources()::get)
                .noneMatch(source -> source != null && source.kind() == Source.Kind.FLAG);
    if (keepsWorkload) {
      later.workload().fields().keySet().forEach(sources::remove);
      fields.forEach(field -> sources.compute(field, (same, none) -> stored.sources().get(field)));
    }
    return later
        .edit()
        .labels(labels)
        .workload(keepsWorkload ? stored.workload() : later.workload())
        .sources(sources)
        .build();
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
    return later
        .edit()
        .id(stored.id())
        .time(keepTime ? stored.time() : later.time())
        .sources(sources)
        .profile(later.profile() != null ? later.profile() : stored.profile())
        .build();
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
            run.id(),
            provenance.firstRequest(),
            provenance.summary(),
            provenance.figures(),
            placeOfRow(run))
        .filter(Objects::nonNull)
        .distinct()
        .toList();
  }
}
