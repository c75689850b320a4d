package dev.benchstream.ingest.find.part;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import dev.benchstream.ingest.file.FaultAtLine;
import dev.benchstream.ingest.file.Head;
import dev.benchstream.ingest.file.SkippedFiles;
import dev.benchstream.ingest.file.SourceFile;
import dev.benchstream.ingest.file.Spool;
import dev.benchstream.ingest.json.LenientJson;
import dev.benchstream.ingest.read.ToolDocument;
import dev.benchstream.ingest.read.aiperf.CsvTables;
import dev.benchstream.ingest.record.LineChunks;
import dev.benchstream.ingest.record.RecordBatch;
import dev.benchstream.ingest.record.RecordLine;
import dev.benchstream.schemas.avro.AvroEvents;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Stat;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.yaml.snakeyaml.LoaderOptions;

/** Decides by its content what each file is, and reads as much of it as finding runs takes. */
public final class Classifier {
  private static final int PROBED_CHUNKS = 4;
  private static final int MAX_YAML_CHARS = 32 << 20;
  private static final long LEAST_AVRO_BYTES = 64 << 20;
  private static final int AVRO_GROWTH = 200;
  private static final int LONGEST_RUN_SECONDS = 86_400;

  // Roughly the heap that a search keeps for each file, and for each part of a run.
  private static final int FILE_BYTES = 300;
  private static final int PART_BYTES = 4 << 10;

  private record Table(SourceFile file, boolean namedAsResult) {}

  private final List<Table> tables = new ArrayList<>();
  private final List<RunParts> parts = new ArrayList<>();
  private final Set<String> named = new HashSet<>();
  private final Redundancies redundancies;
  private final Set<String> seen = new HashSet<>();
  private final Spool spool;
  private final SkippedFiles ledger;

  public Classifier(Spool spool, SkippedFiles ledger) {
    this.spool = spool;
    this.ledger = ledger;
    redundancies = new Redundancies(ledger);
  }

  /** Notes a path that the user gave, as opposed to one that is found below it. */
  public void name(String path) {
    named.add(path);
  }

  public boolean isNamed(SourceFile file) {
    return named.contains(file.shown());
  }

  public void accept(SourceFile file, Head head) {
    ledger.keep(FILE_BYTES + 4L * file.shown().length());
    try {
      if (seen.add(file.shown() + file.size() + file.modified())) {
        classify(file, head);
      }

    } catch (IOException | UserError e) {
      ledger.reject(file.shown(), e);
    }
  }

  private void classify(SourceFile file, Head head) throws IOException {
    if (redundancies.claims(file, head)) {
      return;
    }
    if (Head.isRules(file.name())) {
      ledger.skip(file.shown(), "labels for the runs below it");
    } else if (head.isDashboardData()) {
      ledger.skip(file.shown(), SkippedFiles.HISTORY);
    } else if (head.isPrompts()) {
      ledger.skip(file.shown(), "prompts");
    } else if (head.isBlank() && head.hasResultName()) {
      throw new UserError("the file is empty");
    } else if (head.isAvroEvents()) {
      avroEvents(file);
    } else if (head.isJson()) {
      json(file, head);

    } else if (head.isTable() || head.hasResultName()) {
      tables.add(new Table(file, head.hasResultName()));
    } else if (head.isGuidellmYaml()) {
      json(asJson(file), head);
    } else {
      other(file, head);
    }
  }

  private void json(SourceFile file, Head head) throws IOException {
    if (head.mayBeRecords() && records(file, head.namesEventField() || isNamed(file))) {
      return;
    }
    Map<RunParts, ToolDocument> found = new LinkedHashMap<>();
    if (new JsonResults(file, head, spool, ledger).read(found::put)) {
      addInOrder(found);
    } else if (head.namesEventField()) {
      throw new UserError(
          "each event must be one line that ends in LF or CRLF; jq -c '.[]' makes such lines of a list");
    } else {
      other(file, head);
    }
  }

  private void other(SourceFile file, Head head) throws IOException {
    if (!head.mayBeLog()) {
      ledger.skip(
          file.shown(), head.mayBeHistory() ? SkippedFiles.HISTORY : SkippedFiles.UNRELATED);
      return;
    }
    Map<RunParts, ToolDocument> found = new LinkedHashMap<>();
    for (ToolDocument document : LogResults.read(file, isNamed(file), ledger)) {
      found.put(new RunParts(file, DocumentDigest.of(document, spool), null), document);
    }
    addInOrder(found);
  }

  /** The runs of one file were appended one after the other, which orders those without a date. */
  private void addInOrder(Map<RunParts, ToolDocument> found) {
    double left = found.values().stream().mapToDouble(Classifier::seconds).sum();
    for (Map.Entry<RunParts, ToolDocument> run : found.entrySet()) {
      left -= seconds(run.getValue());
      run.getKey().secondsOfLaterRuns = left;
      add(run.getKey());
      redundancies.notice(run.getKey(), run.getValue());
    }
  }

  private void add(RunParts part) {
    ledger.keep(PART_BYTES);
    parts.add(part);
  }

  private static double seconds(ToolDocument run) {
    Double duration = run.account().figure(Metric.BENCHMARK_DURATION, Stat.AVG);
    return duration == null ? 1 : Math.ceil(Math.max(1, Math.min(duration, LONGEST_RUN_SECONDS)));
  }

  /**
   * False if no line near the top is a request, or is meant as a plain event in a file that may
   * hold some.
   */
  private boolean records(SourceFile file, boolean mayBeEvents) throws IOException {
    RecordBatch.Fault badEvent = null;
    try (InputStream in = file.openText()) {
      for (Iterator<LineChunks.Chunk> chunks =
              new LineChunks(in).stream().limit(PROBED_CHUNKS).iterator();
          chunks.hasNext(); ) {
        RecordBatch batch = chunks.next().read();
        if (!batch.records().isEmpty()) {
          RecordLine first = batch.records().get(0);
          add(
              new RunParts(
                  file,
                  null,
                  new RecordFile(
                      file, first.isPlainEvent() ? RecordLine.UNNAMED_TOOL : "aiperf", first)));
          return true;
        }
        if (badEvent == null && mayBeEvents && batch.hasPlainEvents()) {
          badEvent = batch.faults().get(0);
        }
      }
    }
    if (badEvent != null) {
      ledger.reject(
          file.shown(), null, "no event near the top can be read; the first: " + badEvent.reason());
    }
    return badEvent != null;
  }

  private void avroEvents(SourceFile file) throws IOException {
    long from = spool.size();
    try (InputStream in = file.content().open()) {
      AvroEvents.toJsonLines(in, spool, LEAST_AVRO_BYTES + AVRO_GROWTH * Math.max(0, file.size()));
    } catch (UserError e) {
      ledger.reject(file.shown(), e);
      // As a cut last line, so that the events before the fault make an incomplete run.
      spool.write('{');
    }
    if (!records(file.withContent(spool.since(from)), true)) {
      ledger.skip(file.shown(), "it holds no event");
    }
  }

  /**
   * A CSV beside the JSON summary of the same name is a rounded copy of it, and need not be read.
   */
  private void readTables() {
    Map<SourceFile.Family, RunParts> summaries = new HashMap<>();
    parts.stream()
        .filter(part -> part.hasExactSummary() && part.records == null)
        .forEach(part -> summaries.put(part.home.family(), part));
    for (Table table : tables) {
      RunParts summary = summaries.get(table.file.family());
      try {
        if (summary != null) {
          summary.files.add(table.file.shown());
        } else {
          read(table);
        }
      } catch (FaultAtLine e) {
        ledger.reject(e.in(table.file.shown()));
      } catch (IOException | UserError e) {
        ledger.reject(table.file.shown(), e);
      }
    }
  }

  private void read(Table table) throws IOException {
    List<ToolDocument> documents =
        CsvTables.read(table.file.content().open()).stream().map(ToolDocument::of).toList();
    if (documents.isEmpty() && table.namedAsResult) {
      throw new UserError(
          "no table with the columns Metric and avg, or Metric and Value, starts in the first 50 rows");
    }
    if (documents.isEmpty()) {
      ledger.skip(table.file.shown(), SkippedFiles.UNRELATED);
    }
    for (ToolDocument document : documents) {
      add(new RunParts(table.file, DocumentDigest.of(document, spool), null));
    }
  }

  private SourceFile asJson(SourceFile yaml) throws IOException {
    LoaderOptions limits = new LoaderOptions();
    limits.setCodePointLimit(MAX_YAML_CHARS);
    long from = spool.size();
    try (JsonParser in =
            YAMLFactory.builder().loaderOptions(limits).build().createParser(yaml.openDocument());
        JsonGenerator out =
            LenientJson.FACTORY
                .createGenerator(spool)
                .disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)) {
      in.nextToken();
      out.copyCurrentStructure(in);
    } catch (JsonProcessingException e) {
      throw new UserError("not valid YAML, or over the limit of 32 MiB");
    }
    return yaml.withContent(spool.since(from));
  }

  /** The parts of runs, once every file has been seen. */
  public List<RunParts> parts() {
    readTables();
    return redundancies.without(parts);
  }
}
