package dev.benchstream.api.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchstream.access.Grant;
import dev.benchstream.http.Call;
import dev.benchstream.http.HttpError;
import dev.benchstream.http.Reply;
import dev.benchstream.http.Route;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.raw.Envelope;
import dev.benchstream.ingest.raw.RequestPacker;
import dev.benchstream.ingest.raw.RunContext;
import dev.benchstream.ingest.raw.RunEncoder;
import dev.benchstream.ingest.read.ToolDocument;
import dev.benchstream.ingest.record.LineChunks;
import dev.benchstream.ingest.record.RecordBatch;
import dev.benchstream.limit.MemoryBudget;
import dev.benchstream.limit.Unavailable;
import dev.benchstream.pipeline.Wiring;
import dev.benchstream.publish.Destination;
import dev.benchstream.publish.RunKey;
import dev.benchstream.schemas.avro.AvroEvents;
import dev.benchstream.schemas.event.RawRecord;
import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.run.Summary;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.UserError;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Starts a run, appends its lines and finishes it. Nothing is kept between calls, so any server can
 * take the next one, and each may be repeated.
 */
public final class LiveRunRoutes {
  /** Room for the longest line that is read. */
  private static final UploadSpool.Limits LIMITS = new UploadSpool.Limits(10 << 20, 32);

  private static final int MOST_REJECTIONS = 100;

  /** About how many times its size a body of the shortest lines takes while it is read. */
  private static final int PARSED_SIZE = 12;

  /** How many times its size a body of Avro may be as JSON. */
  private static final int AVRO_GROWTH = 2000;

  /** The route whose Avro is no plain events. */
  private static final String PACKED = "requests";

  private record Started(String run, String key) {}

  private record Appended(
      String run, long records, long nextLine, int unfinishedBytes, List<Rejection> rejected) {}

  private final Wiring wiring;
  private final UploadSpool inbox;

  public LiveRunRoutes(Wiring wiring, UploadSpool uploads) {
    this.wiring = wiring;
    inbox = uploads.beside(LIMITS);
  }

  public List<Route> routes() {
    return List.of(
        new Route("POST", "/api/v1/live/start", Grant.Need.PUBLISH, this::start),
        new Route("POST", "/api/v1/live/records", Grant.Need.PUBLISH, this::append),
        new Route("POST", "/api/v1/live/requests", Grant.Need.PUBLISH, this::requests),
        new Route("POST", "/api/v1/live/finish", Grant.Need.PUBLISH, this::finish),
        new Route("POST", "/api/v1/live/summaries", Grant.Need.PUBLISH, this::summaries));
  }

  /** Answers once the body is there and has room. A body that is refused whole is listed too. */
  @SuppressWarnings("try") // The lease is only held.
  private Mono<Reply> receive(
      Call call, String cluster, String route, Function<byte[], Reply> answer) {
    return inbox.receive(
        call,
        file -> {
          boolean avro;
          try (InputStream in = Files.newInputStream(file)) {
            avro = !route.equals(PACKED) && AvroEvents.isAvro(in.readNBytes(Integer.BYTES));
          }
          long size =
              avro ? Math.min(LIMITS.bytes(), AVRO_GROWTH * Files.size(file)) : Files.size(file);
          try (MemoryBudget.Lease room = wiring.memory().forWork(PARSED_SIZE * size)) {
            byte[] body = Files.readAllBytes(file);
            return answer.apply(avro ? AvroEvents.toJsonLines(body, size) : body);
          } catch (HttpError | Unavailable e) {
            throw e;
          } catch (UserError e) {
            String run = key(call).map(key -> key.runId(cluster)).orElse(null);
            Publishing.list(
                wiring, List.of(new Rejection(route, null, Faults.describe(e))), run, cluster);
            throw e;
          }
        });
  }

  private Mono<Reply> start(Call call) {
    RunContext context = context(call, "key");
    Optional<RunKey> given = key(call);
    return receive(
        call,
        context.cluster(),
        "start",
        body -> {
          RunKey key =
              given
                  .or(() -> RunKey.ofFirst(body))
                  .orElseThrow(
                      () ->
                          new UserError(
                              "the body must be the whole first line of the run's JSONL, which names the run"));
          String id = key.runId(context.cluster());
          boolean plain =
              RecordBatch.read(body, Math.min(body.length, RequestPacker.MAX_VALUE_BYTES))
                  .hasPlainEvents();
          send(
              id,
              record(Envelope.Kind.START, body, context)
                  .orElseGet(
                      () ->
                          new Envelope(
                              Envelope.Kind.START,
                              plain ? context.ofPlainEvents() : context,
                              null,
                              null,
                              null,
                              List.of())));
          return Reply.json(new Started(id, key.text()));
        });
  }

  private Mono<Reply> append(Call call) {
    String cluster = Publishing.cluster(call);
    call.allowing("cluster", "key", "line");
    String id = startedRun(call, cluster);
    Long line = number(call, "line");
    if (line == null || line == 0) {
      throw new UserError(
          "parameter line is required: the number of the body's first line in its file, from 1");
    }
    return receive(
        call,
        cluster,
        "records",
        body -> {
          Appended done = append(cluster, id, line, body);
          Publishing.list(wiring, done.rejected, id, cluster);
          return Publishing.reply(
              done,
              done.rejected.isEmpty() ? null : "not every line is a request; the others were kept");
        });
  }

  private Appended append(String cluster, String id, long firstLine, byte[] body) {
    int whole = LineChunks.wholeLines(body, body.length);
    Destination topic = Publishing.rawTopic(wiring);
    RequestPacker packer = new RequestPacker();
    List<Rejection> rejected = new ArrayList<>();
    long line = firstLine;
    long records = 0;
    for (Iterator<LineChunks.Chunk> chunks =
            new LineChunks(new ByteArrayInputStream(body, 0, whole)).stream().iterator();
        chunks.hasNext(); ) {
      RecordBatch batch = chunks.next().read();
      long before = line - 1;
      packer
          .add(batch.requests(batch.ids(before)), batch.hasPlainEvents())
          .forEach(value -> topic.send(packed(cluster, id, value)));
      batch.faults().stream()
          .limit(MOST_REJECTIONS - rejected.size())
          .forEach(
              fault ->
                  rejected.add(new Rejection("records", before + fault.line(), fault.reason())));
      line += batch.lineCount();
      records += batch.records().size();
    }
    packer.flush().ifPresent(value -> topic.send(packed(cluster, id, value)));
    topic.flush();
    return new Appended(id, records, line, body.length - whole, rejected);
  }

  /** As {@link #append}, for a publisher that has read the lines itself. */
  private Mono<Reply> requests(Call call) {
    String cluster = Publishing.cluster(call);
    call.allowing("cluster", "key");
    String id = startedRun(call, cluster);
    return receive(
        call,
        cluster,
        PACKED,
        body -> {
          int records = RequestPacker.unpack(body).requests().size();
          send(packed(cluster, id, body));
          return Reply.json(Map.of("run", id, "records", records));
        });
  }

  // The cluster is named so that even a run that was never started is this caller's.
  private RawRecord packed(String cluster, String id, byte[] requests) {
    return new RawRecord(id, Map.of("cluster", cluster), requests, wiring.clock().instant());
  }

  private static String startedRun(Call call, String cluster) {
    return key(call)
        .orElseThrow(() -> new UserError("parameter key is required; /api/v1/live/start gives it"))
        .runId(cluster);
  }

  private Mono<Reply> finish(Call call) {
    RunContext context = context(call, "key", "records");
    Optional<RunKey> key = key(call);
    Long records = number(call, "records");
    return receive(
        call,
        context.cluster(),
        "finish",
        body -> {
          Envelope finish =
              record(Envelope.Kind.FINISH, body, context)
                  .orElseGet(() -> toolFinish(body, context, records));
          String id =
              key.map(known -> known.runId(context.cluster())).orElseGet(() -> idOfSummary(finish));
          send(id, finish);
          return Reply.json(Map.of("run", id));
        });
  }

  /**
   * Many runs without requests in one call: a history has too many to wait for Kafka after each.
   */
  private Mono<Reply> summaries(Call call) {
    RunContext context = context(call);
    return receive(
        call,
        context.cluster(),
        "summaries",
        body -> {
          Destination topic = Publishing.rawTopic(wiring);
          List<RawRecord> held = new ArrayList<>();
          long heldBytes = 0;
          long runs = 0;
          for (Iterator<String> lines = new String(body, UTF_8).lines().iterator();
              lines.hasNext(); ) {
            long line = ++runs;
            Envelope finish =
                record(Envelope.Kind.FINISH, lines.next().getBytes(UTF_8), context)
                    .orElseThrow(() -> new UserError("line " + line + " is not a finish record"));
            byte[] value = finish.toJson();
            held.add(new RawRecord(idOfSummary(finish), Map.of(), value, wiring.clock().instant()));
            heldBytes += value.length;
            // Together they share a sync of the broker's disk. But each has the query's labels, so
            // all of them could be far larger than the room that was taken for the body.
            if (heldBytes > body.length || !lines.hasNext()) {
              held.forEach(topic::send);
              held.clear();
              heldBytes = 0;
            }
          }
          topic.flush();
          return Reply.json(Map.of("runs", runs));
        });
  }

  private static Envelope toolFinish(byte[] body, RunContext context, @Nullable Long records) {
    if (body.length == 0) {
      return new Envelope(
          Envelope.Kind.FINISH, context, null, null, records, List.of(RunEncoder.NO_SUMMARY));
    }
    ToolDocument summary = ToolDocument.read(body);
    if (summary.account().summary() == null) {
      throw new UserError("the body holds a run's settings, but not its results");
    }
    return new Envelope(Envelope.Kind.FINISH, context, null, summary, records, List.of());
  }

  private static String idOfSummary(Envelope finish) {
    Summary summary = finish.summary() == null ? null : finish.summary().account().summary();
    if (summary == null) {
      throw new UserError("parameter key is required, unless the run is a summary alone");
    }
    return RunEncoder.runId(finish.context().cluster(), summary.fingerprint());
  }

  /** The body as a start or finish record of the raw topic, if it is one. */
  private static Optional<Envelope> record(Envelope.Kind kind, byte[] body, RunContext context) {
    Optional<Envelope> record = Envelope.read(body, context);
    if (record.isPresent() && !record.get().context().cluster().equals(context.cluster())) {
      throw new HttpError(403, "the body names another cluster than the query");
    }
    if (record.isPresent() && record.get().kind() != kind) {
      throw new UserError("the body is not a " + kind.word() + " record");
    }
    return record;
  }

  // Written anew from what passed the allow-list: no JSON is ever forwarded as it came.
  private void send(String id, Envelope envelope) {
    send(new RawRecord(id, Map.of(), envelope.toJson(), wiring.clock().instant()));
  }

  private void send(RawRecord record) {
    Destination topic = Publishing.rawTopic(wiring);
    topic.send(record);
    topic.flush();
  }

  private static RunContext context(Call call, String... others) {
    return Publishing.options(Publishing.cluster(call), call, others).context("", new Settings());
  }

  private static Optional<RunKey> key(Call call) {
    return Optional.ofNullable(call.query("key")).map(RunKey::new);
  }

  private static @Nullable Long number(Call call, String name) {
    String text = call.query(name);
    if (text != null && !text.matches("\\d{1,15}")) {
      throw new UserError(name + " must be a whole number");
    }
    return text == null ? null : Long.valueOf(text);
  }
}
