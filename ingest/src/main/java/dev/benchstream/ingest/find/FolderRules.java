package dev.benchstream.ingest.find;

import dev.benchstream.ingest.file.Folder;
import dev.benchstream.ingest.file.Head;
import dev.benchstream.ingest.file.SkippedFiles;
import dev.benchstream.ingest.file.SourceFile;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.schemas.text.YamlFile;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The files that describe the runs below them: each {@code benchstream.yaml}, and the records of
 * jobs. The nearest counts first. Looking below one that cannot be read throws {@link UserError},
 * since without its labels a run would join the wrong series.
 */
final class FolderRules {
  /** Roughly the heap that a byte of such a file takes once it is read. */
  private static final long HEAP_PER_BYTE = 20;

  /** The record of the job that made a run. {@code entry} is null if that job was killed. */
  record Claim(SourceFile file, JobRecord job, JobRecord.@Nullable Entry entry) {
    /** Where the entry's file or folder was written, as {@link Folder#path} gives it. */
    String place() {
      return file.folder().path() + (entry == null ? "" : entry.below(""));
    }

    FindOptions fill(FindOptions options) {
      FolderRule own = entry == null ? null : entry.rules();
      return job.rules()
          .fill(own == null ? options : own.fill(options, sourceOf(file)), sourceOf(file));
    }
  }

  /** One folder's jobs, the latest first. {@code byMark} has each entry by place and by content. */
  private record Jobs(List<Claim> all, Map<String, List<Claim>> byMark) {}

  private final Map<Folder, Optional<UnaryOperator<FindOptions>>> rules = new HashMap<>();
  private final Map<Folder, Optional<Jobs>> jobs = new HashMap<>();
  private final SkippedFiles ledger;

  FolderRules(SkippedFiles ledger) {
    this.ledger = ledger;
  }

  /** The options, with their gaps filled from each {@code benchstream.yaml} above the folder. */
  FindOptions fill(FindOptions options, Folder folder) {
    FindOptions filled = options;
    for (Folder each : folder.upwards()) {
      filled =
          rules
              .computeIfAbsent(each, this::readRule)
              .orElseThrow(() -> unreadable("a benchstream.yaml"))
              .apply(filled);
    }
    return filled;
  }

  /** The entries above the folder that have this content or place. */
  List<Claim> listing(Folder folder, String mark) {
    return folder.upwards().stream()
        .flatMap(each -> jobsIn(each).byMark.getOrDefault(mark, List.of()).stream())
        .toList();
  }

  /** The killed job above the folder that began last before this time. */
  Optional<Claim> killedJob(Folder folder, Instant time) {
    // Some tools give their time in whole seconds.
    Instant latest = time.plusSeconds(1);
    return folder.upwards().stream()
        .flatMap(each -> jobsIn(each).all.stream())
        .filter(claim -> claim.job.exitCode() == null && claim.job.start().isBefore(latest))
        .findFirst();
  }

  /** The jobs whose records are in this very folder, the latest first. */
  List<Claim> jobsOf(Folder folder) {
    return jobs.computeIfAbsent(folder, this::readJobs).map(Jobs::all).orElse(List.of());
  }

  private Jobs jobsIn(Folder folder) {
    return jobs.computeIfAbsent(folder, this::readJobs)
        .orElseThrow(() -> unreadable("the record of a job"));
  }

  private static UserError unreadable(String what) {
    return new UserError("left out, since " + what + " above it cannot be read");
  }

  private Optional<UnaryOperator<FindOptions>> readRule(Folder folder) {
    SourceFile file =
        Head.RULE_NAMES.stream()
            .flatMap(name -> folder.file(name).stream())
            .findFirst()
            .orElse(null);
    return file == null
        ? Optional.of(UnaryOperator.identity())
        : read(file, FolderRule.class, Stream::of)
            .map(rule -> options -> rule.fill(options, sourceOf(file)));
  }

  private Optional<Jobs> readJobs(Folder folder) {
    List<SourceFile> files = folder.files(Head::isJobRecord);
    List<Claim> all = new ArrayList<>();
    for (SourceFile file : files) {
      read(file, JobRecord.class, FolderRules::rulesOf)
          .ifPresent(job -> all.add(new Claim(file, job, null)));
    }
    all.sort(Comparator.comparing((Claim claim) -> claim.job.start()).reversed());
    Map<String, List<Claim>> byMark = new HashMap<>();
    for (Claim job : all) {
      for (JobRecord.Entry entry : job.job.runs()) {
        Claim claim = new Claim(job.file, job.job, entry);
        Objects.requireNonNullElse(entry.content(), List.of(claim.place()))
            .forEach(mark -> byMark.computeIfAbsent(mark, unused -> new ArrayList<>()).add(claim));
      }
    }
    return all.size() == files.size() ? Optional.of(new Jobs(all, byMark)) : Optional.empty();
  }

  private static Stream<FolderRule> rulesOf(JobRecord job) {
    return Stream.concat(
        Stream.of(job.rules()),
        job.runs().stream().map(entry -> Objects.requireNonNullElse(entry.rules(), job.rules())));
  }

  /** Empty, and rejected, unless the file and each rule in it are sound. */
  private <T> Optional<T> read(
      SourceFile file, Class<T> type, Function<T, Stream<FolderRule>> itsRules) {
    try (BoundedInputStream in =
        BoundedInputStream.builder().setInputStream(file.content().open()).get()) {
      T value = YamlFile.read(file.shown(), in, type);
      ledger.keep(HEAP_PER_BYTE * in.getCount());
      itsRules.apply(value).forEach(rule -> rule.settings(sourceOf(file)));
      return Optional.of(value);
    } catch (YamlFile.Fault e) {
      ledger.reject(file.shown(), e.line(), e.reason());
    } catch (IOException | UserError e) {
      ledger.reject(file.shown(), e);
    }
    return Optional.empty();
  }

  private static Source sourceOf(SourceFile file) {
    return new Source(Source.Kind.FOLDER_RULE, file.folder().name() + "/" + file.name());
  }
}
