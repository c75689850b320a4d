package dev.benchstream.ingest.find;

import static java.util.Objects.requireNonNull;

import dev.benchstream.ingest.file.SkippedFiles;
import dev.benchstream.ingest.find.part.RecordFile;
import dev.benchstream.ingest.find.part.RunParts;
import dev.benchstream.ingest.identity.DirectoryName;
import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.normalize.Normalizer;
import dev.benchstream.ingest.raw.RunContext;
import dev.benchstream.ingest.raw.RunEncoder;
import dev.benchstream.ingest.read.ToolDocument;
import dev.benchstream.ingest.record.LineChunks;
import dev.benchstream.ingest.record.RecordBatch;
import dev.benchstream.schemas.event.Normalized;
import dev.benchstream.schemas.event.RawRecord;
import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.event.RunEvent;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Source;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * A run whose files have been found. They are read anew for each subscriber, a few chunks at a
 * time, on all cores.
 */
public final class FoundRun {
  private final RunParts parts;
  private final RunContext context;
  private final List<Finding> findings;
  private final String id;
  private final Instant time;

  FoundRun(RunParts parts, RunContext context, List<Finding> findings) {
    this.parts = parts;
    this.context = context;
    this.findings = findings;
    RecordFile records = parts.records;
    id =
        records != null
            ? RunEncoder.runId(context.cluster(), records.first())
            : RunEncoder.runId(
                context.cluster(), requireNonNull(requireNonNull(parts.summary).fingerprint()));
    Settings settings = new Settings().offerAll(context.settings());
    if (records != null) {
      settings.offer(
          Field.TIME,
          records.first().sentAt().orElse(null),
          new Source(Source.Kind.RECORDS, "the first request"));
    }
    time =
        (parts.summary == null ? settings : settings.offerAll(parts.summary.settings()))
            .time()
            .orElse(Instant.EPOCH);
  }

  /** From the cluster and the first request, else the summary; never from a path or the clock. */
  public String id() {
    return id;
  }

  public String cluster() {
    return context.cluster();
  }

  /** Copies included. */
  public List<String> files() {
    return List.copyOf(parts.files);
  }

  /** Whether it has the tool's JSON summary, which may be an earlier run's. */
  public boolean hasExactSummary() {
    return parts.hasExactSummary();
  }

  /** Whether it is only the start of a benchmark in a log, which may still be running. */
  public boolean isCrash() {
    return parts.summary != null && parts.summary.isCrash();
  }

  /** Whether it is made of plain events, and so is whole without a summary. */
  public boolean isPlainEvents() {
    return parts.records != null && parts.records.first().isPlainEvent();
  }

  /** The same run, with more said about it. */
  public FoundRun knowing(Settings more) {
    return new FoundRun(parts, Guesses.refine(context, more), findings);
  }

  /** As the record of its job lists it. {@code cutShort} is whether that failed or was stopped. */
  public JobRecord.Entry entryIn(JobRecord job, boolean cutShort, boolean stopped) {
    JobRecord.Outcome outcome =
        stopped && isCrash()
            ? JobRecord.Outcome.DISMISSED
            : parts.lacksItsSummary() && (cutShort || !isPlainEvents())
                ? JobRecord.Outcome.UNFINISHED
                : JobRecord.Outcome.RECORDED;
    return new JobRecord.Entry(
        parts.home.relative(), outcome, parts.marks(), parts.occasion(), null, job.ruleFor(told()));
  }

  /** What was said about it, less what its own files overrule or can say again. */
  private Settings told() {
    Settings all = new Settings();
    Stream.of(parts.summary, parts.config)
        .filter(Objects::nonNull)
        .forEach(document -> all.offerAll(document.settings()));
    DirectoryName.offerTo(all.offerAll(context.settings()), context.directory());
    Set<Source.Kind> stamps = Set.of(Source.Kind.RECORDS, Source.Kind.FILE);
    return all.filtered(
        (name, said) ->
            context.settings().all().containsKey(name)
                && !(name.equals(Field.TIME.word()) && stamps.contains(said.source().kind())));
  }

  /** For a caller that reads the run's lines itself, as they are written. It knows no summary. */
  public RunEncoder encoder(Clock clock, Consumer<Rejection> rejected) {
    try {
      return encoder(parts.config == null ? null : parts.config.load(), clock, rejected);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Instant time() {
    return time;
  }

  /**
   * The run for the raw topic: a start record, batches of requests and a finish record, or only the
   * last for a summary.
   */
  public Flux<RawRecord> records(Clock clock, Consumer<Rejection> rejected) {
    return open(clock, rejected)
        .flatMapMany(
            reading ->
                batches(reading.encoder, reading.encoder::encode, rejected)
                    .concatMapIterable(records -> records, 1)
                    .concatWith(Mono.defer(() -> Mono.justOrEmpty(reading.encoder.flush())))
                    .concatWith(reading.finish()));
  }

  /** What the aggregate stage needs of {@link #records}. */
  public Flux<RunEvent> events(Clock clock, Consumer<Rejection> rejected) {
    return open(clock, rejected)
        .flatMapMany(
            reading ->
                batches(reading.encoder, reading.encoder::measure, rejected)
                    .<RunEvent>map(requests -> new RunEvent.Requests(id, requests, List.of()))
                    .concatWith(
                        reading.finish().flatMapIterable(finish -> normalized(finish, rejected))));
  }

  private List<RunEvent> normalized(RawRecord finish, Consumer<Rejection> rejected) {
    // Under this run's id, even if a rerun has replaced the file since it was found.
    Normalized outcome =
        Normalizer.normalize(
                new RawRecord(id, finish.headers(), finish.value(), finish.sent()),
                parts.home.shown())
            .get(0);
    if (outcome instanceof RunEvent event) {
      return List.of(event);
    }
    rejected.accept((Rejection) outcome);
    return List.of();
  }

  private record Reading(RunEncoder encoder, @Nullable ToolDocument summary) {
    Mono<RawRecord> finish() {
      return Mono.defer(() -> Mono.justOrEmpty(encoder.finish(summary)));
    }
  }

  private Mono<Reading> open(Clock clock, Consumer<Rejection> rejected) {
    return Mono.fromCallable(
        () -> {
          ToolDocument summary = parts.summary == null ? null : parts.summary.load();
          ToolDocument known =
              parts.hasExactSummary() || parts.config == null ? summary : parts.config.load();
          return new Reading(encoder(known, clock, rejected), summary);
        });
  }

  private RunEncoder encoder(
      @Nullable ToolDocument known, Clock clock, Consumer<Rejection> rejected) {
    RunEncoder encoder =
        new RunEncoder(
            context,
            known,
            (parts.records == null ? parts.home : parts.records.file()).shown(),
            rejected,
            clock);
    findings.forEach(encoder::note);
    return encoder;
  }

  /** {@code use} gets the batches in order. Their bytes are overwritten once it returns. */
  private <T> Flux<T> batches(
      RunEncoder encoder, Function<RecordBatch, T> use, Consumer<Rejection> rejected) {
    RecordFile records = parts.records;
    if (records == null) {
      return Flux.empty();
    }
    Consumer<IOException> failed =
        fault -> {
          rejected.accept(
              new Rejection(records.file().shown(), null, SkippedFiles.describe(fault)));
          encoder.note(
              new Finding(
                  Finding.TRUNCATED,
                  "The records could not be read to their end. Copy the file again."));
        };
    return Flux.using(
            records.file()::openText,
            in -> {
              LineChunks chunks = new LineChunks(in);
              return Normalizer.spread(
                      Flux.fromStream(chunks.paced()), chunk -> Map.entry(chunk, chunk.read()))
                  // What follows is serial, and on a parsing thread would hold up its next chunks.
                  .publishOn(Schedulers.boundedElastic(), 2)
                  .filter(read -> read.getValue().lineCount() > 0)
                  .map(
                      read -> {
                        T result = use.apply(read.getValue());
                        chunks.release(read.getKey());
                        return result;
                      })
                  .doOnComplete(() -> chunks.failure().ifPresent(failed));
            })
        .doOnError(IOException.class, failed)
        .onErrorComplete(IOException.class);
  }
}
