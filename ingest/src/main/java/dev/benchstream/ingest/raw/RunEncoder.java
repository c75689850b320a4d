package dev.benchstream.ingest.raw;

import dev.benchstream.ingest.read.ToolDocument;
import dev.benchstream.ingest.record.RecordBatch;
import dev.benchstream.ingest.record.RecordLine;
import dev.benchstream.schemas.event.LongSet;
import dev.benchstream.schemas.event.RawRecord;
import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.run.Summary;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns one run into records for the raw topic. A live run and a later publish of its files both
 * come through here, so they get the same run id and request ids. For one thread at a time.
 */
public final class RunEncoder {
  /** The header that says what a run's id is made from. Over HTTP, it becomes the run's key. */
  public static final String IDENTITY = "identity";

  /** Of a run that ended without its summary, which a benchmark that finishes always writes. */
  public static final Finding NO_SUMMARY =
      new Finding(
          Finding.TRUNCATED,
          "The benchmark left no summary of this run, so it failed or was killed. If one turns up, publish the files again.");

  private final RunContext context;
  private final @Nullable ToolDocument config;
  private final Clock clock;
  private final LineFaults faults;
  private final LongSet distinct = new LongSet();
  private final Tally tally = new Tally();
  private final List<Finding> findings = new ArrayList<>();
  private final RequestPacker packer = new RequestPacker();
  private @Nullable String identity;
  private @Nullable String runId;
  private long position;

  /**
   * @param config the run's summary or settings, if they are known from the start
   * @param file names the lines' file in rejections
   */
  public RunEncoder(
      RunContext context,
      @Nullable ToolDocument config,
      String file,
      Consumer<Rejection> rejected,
      Clock clock) {
    this.context = context;
    this.config = config;
    this.clock = clock;
    faults = new LineFaults(file, rejected);
  }

  public static String runId(String cluster, RecordLine first) {
    return runIdOfRequest(cluster, first.identity());
  }

  /** From the {@link RecordLine#identity} of the run's first request. */
  public static String runIdOfRequest(String cluster, String identity) {
    return Ids.of(cluster, "request", identity);
  }

  public static String runId(String cluster, String summaryFingerprint) {
    return Ids.of(cluster, "summary", summaryFingerprint);
  }

  /** Empty until the first request, from which it is made. */
  public Optional<String> runId() {
    return Optional.ofNullable(runId);
  }

  /** How many distinct requests there have been. */
  public long requests() {
    return distinct.size();
  }

  /** The start record, once the run has an id. Sending it again shows that a quiet run is alive. */
  public Optional<RawRecord> start() {
    return runId()
        .map(
            id ->
                record(
                    id, new Envelope(Envelope.Kind.START, context, config, null, null, List.of())));
  }

  /**
   * The records for the run's next lines, which are whole but for its last. The first come with a
   * start record.
   */
  public List<RawRecord> lines(byte[] lines) {
    List<RawRecord> records = new ArrayList<>(encode(RecordBatch.read(lines, lines.length)));
    flush().ifPresent(records::add);
    return records;
  }

  /** As {@link #lines}, but requests are held until they fill a record, or until {@link #flush}. */
  public List<RawRecord> encode(RecordBatch batch) {
    boolean first = position == 0;
    List<Request> requests = measure(batch);
    List<RawRecord> records = new ArrayList<>();
    if (first) {
      start().ifPresent(records::add);
    }
    packer.add(requests, batch.hasPlainEvents()).forEach(value -> records.add(packed(value)));
    return records;
  }

  /** The record for the requests that are still held. */
  public Optional<RawRecord> flush() {
    return packer.flush().map(this::packed);
  }

  private RawRecord packed(byte[] value) {
    return new RawRecord(runId, Map.of(), value, clock.instant());
  }

  /** The requests of the run's next lines, for a caller that sends nothing. */
  public List<Request> measure(RecordBatch batch) {
    faults.add(batch);
    long[] ids = batch.ids(position);
    List<RecordLine> lines = batch.records();
    if (identity == null && !lines.isEmpty()) {
      identity = lines.get(0).identity();
      runId = runIdOfRequest(context.cluster(), identity);
    }
    for (int i = 0; i < ids.length; i++) {
      if (distinct.add(ids[i])) {
        tally.add(lines.get(i));
      }
    }
    position += ids.length;
    return batch.requests(ids);
  }

  /** Adds to the finish record something that only the reader of the files knows. */
  public void note(Finding finding) {
    if (!findings.contains(finding)) {
      findings.add(finding);
    }
  }

  /**
   * The finish record; empty if there was neither a request nor a summary. See {@link
   * ToolDocument#read}.
   */
  public Optional<RawRecord> finish(@Nullable ToolDocument summary) {
    List<Finding> all = new ArrayList<>(findings);
    all.addAll(faults.finish());
    Summary figures = summary == null ? null : summary.account().summary();
    if (runId == null && figures != null) {
      runId = runId(context.cluster(), figures.fingerprint());
    }
    boolean stale = summary != null && tally.isNewerThan(summary.account());
    if (stale) {
      all.add(
          new Finding(
              Finding.RECORDS_DISAGREE,
              "The summary is from another time than the records, so it is an earlier run's."
                  + " Only its settings were used. The benchmark may still be running, or may have been killed."));
    }
    ToolDocument own = stale || figures == null ? null : summary;
    // A JSON summary has all the settings; a CSV has none.
    ToolDocument settings =
        own != null && figures != null && !figures.rounded()
            ? null
            : config != null ? config : summary;
    return runId()
        .map(
            id ->
                record(
                    id,
                    new Envelope(Envelope.Kind.FINISH, context, settings, own, requests(), all)));
  }

  private RawRecord record(String id, Envelope envelope) {
    return new RawRecord(
        id,
        identity == null ? Map.of() : Map.of(IDENTITY, identity),
        envelope.toJson(),
        clock.instant());
  }
}
