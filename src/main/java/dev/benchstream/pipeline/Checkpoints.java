package dev.benchstream.pipeline;

import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.judge.Checkpoint;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.Json;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Where the judge may take each sweep up again, in files that outlive the process. They are a
 * cache: without one, a sweep is judged from its start. Several threads may ask for those of
 * different sweeps.
 */
final class Checkpoints {
  private static final Logger LOG = LoggerFactory.getLogger(Checkpoints.class);
  private static final String INDEX = "index.json";

  private final Path folder;
  private final String stamp;

  /** By sweep, the time of its checkpoint's last run, once that has been read or written. */
  private final Map<String, Optional<Instant>> times = new ConcurrentHashMap<>();

  private Map<Topic, Long> heldThrough = Map.of();

  /** A file that could not be deleted would be taken for good after a restart. */
  private volatile boolean sound = true;

  record Index(String stamp, Map<Topic, Long> heldThrough) {}

  /** Opens the folder. What was saved under another stamp is deleted. */
  Checkpoints(Path folder, String stamp) {
    this.folder = folder;
    this.stamp = stamp;
    try {
      Index found = Json.MAPPER.readValue(folder.resolve(INDEX).toFile(), Index.class);
      heldThrough = stamp.equals(found.stamp) ? Map.copyOf(found.heldThrough) : Map.of();
    } catch (IOException | RuntimeException e) {
      LOG.debug("no checkpoints are kept: {}", Faults.describe(e));
    }
    if (heldThrough.isEmpty()) {
      try (Stream<Path> files = Files.list(Files.createDirectories(folder))) {
        files.forEach(file -> drop(file.getFileName().toString()));
      } catch (IOException e) {
        LOG.warn("{} cannot be emptied: {}", folder, Faults.describe(e));
      }
    }
  }

  /**
   * Nothing before these offsets reaches back into a checkpoint. Empty for a folder that is new.
   */
  Map<Topic, Long> heldThrough() {
    return heldThrough;
  }

  /** Every change before these offsets has been given to {@link #dropFrom}. */
  void holdThrough(Map<Topic, Long> positions) {
    if (sound && !positions.equals(heldThrough)) {
      heldThrough = positions;
      try {
        Path next = Files.createDirectories(folder).resolve(INDEX + ".new");
        Json.MAPPER.writeValue(next.toFile(), new Index(stamp, positions));
        Files.move(next, folder.resolve(INDEX), StandardCopyOption.ATOMIC_MOVE);
      } catch (IOException e) {
        LOG.warn("the checkpoints' index cannot be saved: {}", Faults.describe(e));
      }
    }
  }

  @Nullable Checkpoint of(String sweep) {
    Checkpoint found = Optional.empty().equals(times.get(sweep)) ? null : read(sweep);
    times.put(sweep, Optional.ofNullable(found).map(one -> one.after().time()));
    return found;
  }

  private @Nullable Checkpoint read(String sweep) {
    try (DataInputStream in =
        new DataInputStream(
            new GZIPInputStream(
                new ByteArrayInputStream(Files.readAllBytes(folder.resolve(sweep)))))) {

      byte[] after = in.readNBytes(Math.max(0, in.readInt()));
      // Reading to the end checks the sum, so nothing is decoded before that.
      byte[] state = in.readAllBytes();
      return new Checkpoint(Codec.RUNS.decode(after), state);
    } catch (NoSuchFileException e) {
      return null;
    } catch (IOException e) {
      LOG.warn(
          "sweep {} is judged from its start, as its checkpoint is lost: {}",
          sweep,
          Faults.describe(e));
      drop(sweep);
      return null;
    }
  }

  /** Takes a sweep's checkpoint, once all that its pass found is published. */
  void keep(String sweep, Checkpoint checkpoint) {
    byte[] after = Codec.RUNS.encode(checkpoint.after());
    try (DataOutputStream out =
        new DataOutputStream(new Checksummed(Files.createDirectories(folder).resolve(sweep)))) {

      out.writeInt(after.length);
      out.write(after);
      out.write(checkpoint.state());
      times.put(sweep, Optional.of(checkpoint.after().time()));
    } catch (IOException e) {
      LOG.warn("the checkpoint of sweep {} cannot be saved: {}", sweep, Faults.describe(e));
      drop(sweep);
    }
  }

  /** Gzip is only for its checksum. Packing would cost more than judging a run. */
  private static final class Checksummed extends GZIPOutputStream {
    Checksummed(Path file) throws IOException {
      super(Files.newOutputStream(file), 1 << 16);
      def.setLevel(Deflater.NO_COMPRESSION);
    }
  }

  /** Drops the sweep's checkpoint if a change from this time on reaches back into it. */
  void dropFrom(String sweep, Instant time) {
    if (!times.containsKey(sweep)) {
      of(sweep);
    }
    if (requireNonNull(times.get(sweep)).filter(last -> !last.isBefore(time)).isPresent()) {
      drop(sweep);
    }
  }

  private void drop(String sweep) {
    times.put(sweep, Optional.empty());
    Path file = folder.resolve(sweep);
    try {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      sound = false;
      LOG.warn("{} cannot be deleted: {}", file, Faults.describe(e));
    }
  }
}
