package dev.benchstream.ingest.find;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.benchstream.ingest.file.Head;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.identity.Timestamp;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.schemas.text.Word;
import dev.benchstream.schemas.text.YamlFile;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What {@code benchstream run} leaves beside its results: folder rules that hold for one job's runs
 * alone, since the next job may write to the same folder.
 *
 * @param exitCode null while the job runs, and for ever if it was killed
 * @param rules for all of its runs
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record JobRecord(
    String began, @Nullable Integer exitCode, FolderRule rules, List<Entry> runs) {
  private static final String HEADER =
      "# Written by `benchstream run`. Keep it with these results: `benchstream publish` reads it.\n";

  /** What became of a run, where its files do not tell. */
  public enum Outcome implements Word {
    /** Its files tell all. */
    RECORDED,
    /** It left requests, but no summary. */
    UNFINISHED,
    /** It left no result, so its entry stands for it. */
    FAILED,
    /** What it left looks like a failure, but the job was stopped or went on without it. */
    DISMISSED
  }

  /**
   * One run of the job.
   *
   * @param path its file or folder, below the record's folder, which is "."
   * @param content hashes by which its results are known, wherever they are moved
   * @param identity what the id is made of, for a run whose content does not tell it from others
   * @param evidence what shows a failure, as a clause
   * @param rules where it differs from the job's
   */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Entry(
      String path,
      Outcome outcome,
      @Nullable List<String> content,
      @Nullable String identity,
      @Nullable String evidence,
      @Nullable FolderRule rules) {
    public Entry {
      if (path == null
          || outcome == null
          || (content != null && content.stream().anyMatch(Objects::isNull))) {
        throw new UserError("a run needs a path and an outcome, and no empty content");
      }
      if (outcome == Outcome.FAILED && (identity == null || evidence == null)) {
        throw new UserError("a failed run needs an identity and evidence");
      }
    }

    /** Its path, given that of the record's folder. */
    String below(String folder) {
      return path.equals(".") ? folder : folder + "/" + path;
    }
  }

  public JobRecord {
    if (began == null || Timestamp.parse(began).isEmpty() || rules == null) {
      throw new UserError("a job's record needs the time at which it began, and its rules");
    }
    if (runs == null || runs.stream().anyMatch(Objects::isNull)) {
      throw new UserError("a job's record needs its list of runs; it may have been cut short");
    }
  }

  /** Of a job that has not ended. */
  public static JobRecord begun(FindOptions job) {
    return new JobRecord(
        requireNonNull(job.job()).toString(),
        null,
        FolderRule.of(job.cluster(), job.backfill(), job.given()),
        List.of());
  }

  public JobRecord ended(int exit, List<Entry> entries) {
    return new JobRecord(began, exit, rules, entries);
  }

  /** The rule of a run with these settings; null if the job's say it all. */
  public @Nullable FolderRule ruleFor(Settings run) {
    Map<String, Settings.Setting> common =
        rules.settings(new Source(Source.Kind.FOLDER_RULE, began)).all();
    Settings own =
        run.filtered(
            (name, said) ->
                common.get(name) == null || !common.get(name).value().equals(said.value()));
    return own.all().isEmpty() ? null : FolderRule.of(null, false, own);
  }

  Instant start() {
    return Timestamp.parse(began).orElseThrow().in(ZoneOffset.UTC);
  }

  /** No two jobs have the same. */
  public String fileName() {
    return Head.JOB_PREFIX
        + began.replaceAll("[-:]|\\.\\d+", "")
        + "-"
        + Ids.of(began, rules.toString()).substring(0, 6)
        + ".yaml";
  }

  public String toYaml() throws IOException {
    return HEADER + YamlFile.write(this);
  }
}
