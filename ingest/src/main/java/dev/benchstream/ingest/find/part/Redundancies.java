package dev.benchstream.ingest.find.part;

import dev.benchstream.ingest.file.Folder;
import dev.benchstream.ingest.file.Head;
import dev.benchstream.ingest.file.SkippedFiles;
import dev.benchstream.ingest.file.SourceFile;
import dev.benchstream.ingest.json.DocNode;
import dev.benchstream.ingest.read.ToolDocument;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Files that look like results, but repeat or sum up a run that lies near them. */
final class Redundancies {
  /** A file that is not read, since the tool's own results should be in or below its folder. */
  private record Derived(SourceFile file, String tool, String what, String remedy) {}

  private static final Pattern SUM_OF_STAGES =
      Pattern.compile(".*(summary|adapter_.*)_lifecycle_metrics\\..*");

  private final List<Derived> derived = new ArrayList<>();
  private final Set<Folder> phaseFolders = new HashSet<>();
  private final Set<RunParts> checkpoints = new HashSet<>();
  private final SkippedFiles ledger;

  Redundancies(SkippedFiles ledger) {
    this.ledger = ledger;
  }

  /** True if the file is one of those that are not read. */
  boolean claims(SourceFile file, Head head) {
    if (head.isSweepSummary()) {
      return derived.add(
          new Derived(
              file,
              "vllm",
              "vLLM's list of the runs beside it",
              "give their run=N.json files instead"));
    }
    return head.isCloudAiReport()
        && derived.add(
            new Derived(
                file,
                "genai-perf",
                "CloudAI's digest of a genai-perf CSV, which corrupts values of 1,000 and more",
                "give the genai_perf_artifacts folder instead"));
  }

  void notice(RunParts part, ToolDocument document) {
    DocNode json = DocNode.root(document.json());
    Folder folder = part.home.folder();
    if (json.at("input_config.phases").items().stream()
        .anyMatch(phase -> phase.at("name").word().equals(folder.name()))) {
      phaseFolders.add(folder);
    }
    if (json.at("checkpoint").isTrue()) {
      checkpoints.add(part);
    }
  }

  /** The parts that are left, once every file has been seen. */
  List<RunParts> without(List<RunParts> parts) {
    Map<Folder, List<RunParts>> byFolder =
        parts.stream().collect(Collectors.groupingBy(part -> part.home.folder()));
    List<RunParts> kept = new ArrayList<>();
    for (RunParts part : parts) {
      whyRedundant(part, folder -> byFolder.getOrDefault(folder, List.of()).stream())
          .ifPresentOrElse(
              reason -> part.files.forEach(file -> ledger.skip(file, reason)),
              () -> kept.add(part));
    }
    derived.forEach(file -> dismiss(file, parts));
    return kept;
  }

  private Optional<String> whyRedundant(RunParts part, Function<Folder, Stream<RunParts>> partsIn) {
    Folder folder = part.home.folder();
    if (isPhaseExport(folder) && partsIn.apply(folder).allMatch(other -> other.records == null)) {
      return Optional.of("one phase of a run, whose own summary is two folders up");
    }
    if (checkpoints.contains(part)
        && folder.upwards().stream()
            .limit(2)
            .flatMap(partsIn)
            .anyMatch(
                other ->
                    !checkpoints.contains(other)
                        && (other.records != null || other.summary != null))) {
      return Optional.of("a checkpoint of the run beside it");
    }
    if (SUM_OF_STAGES.matcher(part.home.name()).matches()
        && partsIn
            .apply(folder)
            .anyMatch(
                other ->
                    other.home.name().contains("stage_")
                        && !SUM_OF_STAGES.matcher(other.home.name()).matches())) {
      return Optional.of("the requests of the stages beside it, grouped in another way");
    }
    return Optional.empty();
  }

  // By shape these cannot be told from a run's summary, and anyone may name a folder "phases".
  private boolean isPhaseExport(Folder folder) {
    List<Folder> above = folder.upwards();
    return above.size() > 2
        && above.get(1).name().equals("phases")
        && (phaseFolders.contains(folder) || above.get(2).file(Head.MANIFEST_NAME).isPresent());
  }

  private void dismiss(Derived each, List<RunParts> parts) {
    if (parts.stream()
        .anyMatch(
            part ->
                part.tool().equals(each.tool)
                    && part.home.folder().upwards().contains(each.file.folder()))) {
      ledger.skip(each.file.shown(), each.what);
    } else {
      ledger.reject(each.file.shown(), null, each.what + "; " + each.remedy);
    }
  }
}
