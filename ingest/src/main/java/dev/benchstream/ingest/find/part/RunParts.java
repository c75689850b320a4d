package dev.benchstream.ingest.find.part;

import static java.util.Objects.requireNonNull;

import dev.benchstream.ingest.file.SourceFile;
import dev.benchstream.ingest.file.Spool;
import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.read.ToolDocument;
import dev.benchstream.ingest.read.vllm.ServingResult;
import dev.benchstream.schemas.run.Ids;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parts of one run that have been found so far. */
public final class RunParts {
  /** The file whose folder labels the run. */
  public final SourceFile home;

  public final Set<String> files = new TreeSet<>();
  public @Nullable RecordFile records;
  public @Nullable DocumentDigest summary;
  public @Nullable DocumentDigest config;

  /** The console log's copy of an exact summary, which shows more of the settings. */
  private @Nullable DocumentDigest printed;

  /**
   * Of a crash without a time stamp: its fingerprint by content alone, and what was added to it.
   */
  private @Nullable String crashContent;

  private @Nullable String occasion;

  /** How long the runs that follow it in its file took. */
  public double secondsOfLaterRuns;

  public RunParts(
      SourceFile home, @Nullable DocumentDigest document, @Nullable RecordFile records) {
    this.home = home;
    this.records = records;
    summary = document != null && document.fingerprint() != null ? document : null;
    config = summary == null ? document : null;
    files.add(home.shown());
  }

  /** Takes over another part or copy of the same run, and keeps the better of each kind. */
  void absorb(RunParts other) {
    files.addAll(other.files);
    if (other.records != null) {
      records = records == null ? other.records : records.fuller(other.records);
    }
    printed =
        Stream.of(printed, other.printed, summary, other.summary)
            .filter(copy -> copy != null && copy.rounded() && copy.isServing())
            .findFirst()
            .orElse(null);
    if (other.summary != null
        && (summary == null || (summary.rounded() && !other.summary.rounded()))) {
      summary = other.summary;
    }
    config = config == null ? other.config : config;
  }

  /** Gives a serving benchmark's JSON the settings of its log, if that was found too. */
  public void addPrintedSettings(Spool spool) throws IOException {
    if (printed != null && summary != null && !summary.rounded()) {
      summary =
          DocumentDigest.of(
              ToolDocument.of(
                  ServingResult.completed(summary.load().json(), printed.load().json())),
              spool);
    }
  }

  public boolean isUndatedCrash() {
    return summary != null && summary.isCrash() && summary.settings().get(Field.TIME).isEmpty();
  }

  /** Gives an undated crash another id than the same crash has on other occasions. */
  public void crashedOn(String occasion, Spool spool) throws IOException {
    DocumentDigest crash = requireNonNull(summary);
    summary =
        DocumentDigest.of(
            ToolDocument.of(ServingResult.crashedOn(crash.load().json(), occasion)), spool);
    crashContent = crash.fingerprint();
    this.occasion = occasion;
  }

  public @Nullable String occasion() {
    return occasion;
  }

  /** Hashes of its requests and of its summary, the surest first. */
  public List<String> marks() {
    return Stream.of(
            records == null ? null : Ids.of(records.first().identity()),
            crashContent != null || summary == null ? crashContent : summary.fingerprint())
        .filter(Objects::nonNull)
        .toList();
  }

  /** Whether it has only the lines that a benchmark writes as it goes. */
  public boolean lacksItsSummary() {
    return records != null && summary == null && records.file().name().contains(".jsonl");
  }

  public boolean hasExactSummary() {
    return summary != null && !summary.rounded();
  }

  public String tool() {
    return records != null
        ? records.tool()
        : requireNonNull(summary != null ? summary : config).tool();
  }

  @Nullable String concurrency() {
    DocumentDigest document = summary != null ? summary : config;
    return document == null ? null : document.settings().text(Field.CONCURRENCY);
  }

  /** Records with a summary come first, a CSV alone last. */
  int thinness() {
    return (records == null ? 3 : 0) + (hasExactSummary() ? 0 : summary != null ? 1 : 2);
  }
}
