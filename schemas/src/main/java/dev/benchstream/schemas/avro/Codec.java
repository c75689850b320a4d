package dev.benchstream.schemas.avro;

import static java.util.Objects.requireNonNull;

import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.event.RawRequests;
import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.event.RunEvent;
import dev.benchstream.schemas.event.Window;
import dev.benchstream.schemas.job.JobEvent;
import dev.benchstream.schemas.job.Worker;
import dev.benchstream.schemas.problem.BisectResult;
import dev.benchstream.schemas.problem.Delivery;
import dev.benchstream.schemas.problem.IncidentEvent;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.problem.ProblemEvent;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.upgrade.Correction;
import dev.benchstream.schemas.upgrade.Regrouping;
import dev.benchstream.schemas.upgrade.Upgrades;
import dev.benchstream.schemas.verdict.SeriesStatus;
import dev.benchstream.schemas.verdict.Verdict;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/** A topic's values in Avro's single-object encoding. Reads every released format; thread-safe. */
public final class Codec<T> {
  /** What a publisher sends there; the topic takes JSON too. */
  public static final Codec<RawRequests> RAW = of(Topic.RAW, RawRequests.class);

  public static final Codec<RunEvent> REQUESTS =
      of(Topic.REQUESTS, RunEvent.class, Upgrades::event);
  public static final Codec<Window> WINDOWS = of(Topic.WINDOWS, Window.class);
  public static final Codec<Rejection> REJECTED = of(Topic.REJECTED, Rejection.class);
  public static final Codec<Run> RUNS = of(Topic.RUNS, Run.class, Upgrades::run);
  public static final Codec<Decision> DECISIONS = of(Topic.DECISIONS, Decision.class);
  public static final Codec<Verdict> VERDICTS = of(Topic.VERDICTS, Verdict.class);
  public static final Codec<SeriesStatus> SERIES = of(Topic.SERIES, SeriesStatus.class);
  public static final Codec<IncidentEvent> INCIDENTS = of(Topic.INCIDENTS, IncidentEvent.class);
  public static final Codec<Loss> LOSSES = of(Topic.LOSSES, Loss.class);
  public static final Codec<ProblemEvent> PROBLEMS = of(Topic.PROBLEMS, ProblemEvent.class);
  // Only format 2 wrote these two; a server moves what they hold to the decisions.
  public static final Codec<Regrouping> REGROUPINGS = of(Topic.REGROUPINGS, Regrouping.class);
  public static final Codec<Correction> CORRECTIONS = of(Topic.CORRECTIONS, Correction.class);
  public static final Codec<BisectResult> BISECTIONS = of(Topic.BISECTIONS, BisectResult.class);
  public static final Codec<Delivery> DELIVERIES = of(Topic.DELIVERIES, Delivery.class);
  public static final Codec<JobEvent> JOBS = of(Topic.JOBS, JobEvent.class);
  public static final Codec<Worker> WORKERS = of(Topic.WORKERS, Worker.class);

  public static final List<Codec<?>> ALL =
      List.of(
          RAW,
          REQUESTS,
          WINDOWS,
          REJECTED,
          RUNS,
          DECISIONS,
          VERDICTS,
          SERIES,
          INCIDENTS,
          LOSSES,
          PROBLEMS,
          REGROUPINGS,
          CORRECTIONS,
          BISECTIONS,
          DELIVERIES,
          JOBS,
          WORKERS);

  private static final short MARKER = 0x01C3;
  private static final int HEADER_BYTES = Short.BYTES + Long.BYTES;

  private final Topic topic;
  private final Class<T> type;
  private final Supplier<List<Schemas.Released>> schemas;
  private final UnaryOperator<T> upgrade;
  private volatile @Nullable Forms forms;

  /** Today's form and the released ones, by fingerprint. */
  private record Forms(Binding binding, long fingerprint, Map<Long, Schemas.Released> released) {}

  /** {@code upgrade} is applied to what an earlier schema wrote, once it has today's fields. */
  Codec(
      Topic topic,
      Class<T> type,
      Supplier<List<Schemas.Released>> schemas,
      UnaryOperator<T> upgrade) {
    this.topic = topic;
    this.type = type;
    this.schemas = schemas;
    this.upgrade = upgrade;
  }

  // On first use, since a command needs one codec at most. Threads that race make equal ones.
  private Forms forms() {
    Forms known = forms;
    if (known == null) {
      Binding binding = new Bindings().of(type);
      Map<Long, Schemas.Released> released = new HashMap<>();
      schemas.get().forEach(one -> released.put(one.fingerprint(), one));
      known =
          new Forms(binding, SchemaNormalization.parsingFingerprint64(binding.schema()), released);
      forms = known;
    }
    return known;
  }

  private static <T> Codec<T> of(Topic topic, Class<T> type) {
    return of(topic, type, UnaryOperator.identity());
  }

  private static <T> Codec<T> of(Topic topic, Class<T> type, UnaryOperator<T> upgrade) {
    return new Codec<>(topic, type, () -> Schemas.of(topic), upgrade);
  }

  /** A value that is not this topic's. The message holds none of its bytes. */
  public static final class Unreadable extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unreadable(String reason) {
      super(reason);
    }
  }

  public Topic topic() {
    return topic;
  }

  /** Of the schema that this version writes. */
  public long fingerprint() {
    return forms().fingerprint;
  }

  Collection<Schemas.Released> released() {
    return forms().released.values();
  }

  /**
   * Whether a value that {@link #decode} reads was written with a schema from before this format.
   */
  public boolean predates(int format, byte[] bytes) {
    Schemas.Released schema =
        forms()
            .released
            .get(ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getLong(Short.BYTES));
    return schema != null && schema.format() < format;
  }

  /** Whether the value names one of this topic's schemas. */
  public boolean hasSchemaOf(byte[] value) {
    ByteBuffer header = ByteBuffer.wrap(value).order(ByteOrder.LITTLE_ENDIAN);
    return value.length >= HEADER_BYTES
        && header.getShort() == MARKER
        && forms().released.containsKey(header.getLong());
  }

  Schema schema() {
    return forms().binding.schema();
  }

  public byte[] encode(T value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(1024);
    bytes.writeBytes(
        ByteBuffer.allocate(HEADER_BYTES)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putShort(MARKER)
            .putLong(fingerprint())
            .array());
    BinaryEncoder out = EncoderFactory.get().binaryEncoder(bytes, null);
    try {
      forms().binding.write().to(out, value);
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** Throws {@link Unreadable} for anything that {@link #encode} did not make. */
  public T decode(byte @Nullable [] bytes) {
    if (bytes == null || bytes.length < HEADER_BYTES) {
      throw new Unreadable(bytes == null ? "the value is null" : "the value is too short for Avro");
    }
    ByteBuffer header = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    if (header.getShort() != MARKER) {
      throw new Unreadable(
          bytes[0] == 0 || bytes[0] == 1
              ? "the value has Confluent's schema-registry framing; this topic takes Avro single-object encoding"
              : "the value is not in Avro single-object encoding");
    }
    long writtenWith = header.getLong();
    Schemas.Released older = forms().released.get(writtenWith);
    if (writtenWith != fingerprint() && older == null) {
      throw new Unreadable(
          Text.format(
              "the value has the unknown schema %016x: another program's, or a newer benchstream's",
              writtenWith));
    }
    try {
      BinaryDecoder body =
          DecoderFactory.get()
              .binaryDecoder(bytes, HEADER_BYTES, bytes.length - HEADER_BYTES, null);
      if (writtenWith == fingerprint()) {
        return read(body, bytes.length);
      }
      byte[] resolved = resolve(requireNonNull(older).schema(), body);
      return upgrade.apply(
          read(DecoderFactory.get().binaryDecoder(resolved, null), resolved.length));
    } catch (IOException | RuntimeException e) {
      throw new Unreadable("the value is damaged: it does not follow its Avro schema");
    }
  }

  public Optional<T> decodeIfReadable(byte @Nullable [] bytes) {
    try {
      return Optional.of(decode(bytes));
    } catch (Unreadable e) {
      return Optional.empty();
    }
  }

  private T read(BinaryDecoder body, int size) throws IOException {
    Object value = forms().binding.read().from(new Input(body, size));
    if (!body.isEnd()) {
      throw new IOException("bytes are left over");
    }
    return type.cast(requireNonNull(value));
  }

  // Avro's own resolution rules fill in defaults and drop removed fields.
  private byte[] resolve(Schema older, BinaryDecoder body) throws IOException {
    Object resolved = new GenericDatumReader<>(older, schema()).read(null, body);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    new GenericDatumWriter<>(schema())
        .write(resolved, EncoderFactory.get().directBinaryEncoder(bytes, null));
    return bytes.toByteArray();
  }
}
