package dev.benchstream.publish;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.client.ApiClient;
import dev.benchstream.ingest.find.FailedAttempt;
import dev.benchstream.ingest.history.HistoryFile;
import dev.benchstream.ingest.raw.Envelope;
import dev.benchstream.ingest.raw.RunEncoder;
import dev.benchstream.schemas.event.RawRecord;
import dev.benchstream.schemas.text.UserError;
import java.io.ByteArrayOutputStream;
import java.net.http.HttpRequest;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Sends raw records through a server's routes for live runs. They have passed the allow-list, so no
 * prompt or secret leaves this machine.
 */
final class ServerDestination implements Destination {
  private static final int BATCH_BYTES = 4 << 20;
  private static final int ROWS_BYTES = 1 << 20;

  /** Lines that follow one another in a run, gathered to save round trips. */
  private record Batch(String cluster, RunKey key, long firstIndex, ByteArrayOutputStream lines) {}

  private final ApiClient client;

  /** By run: lines do not name their cluster, but the start record before them does. */
  private final Map<String, String> clusters = new HashMap<>();

  private final Map<String, RunKey> keys = new HashMap<>();

  /** Start records that wait for their run's first line, of which the key is made. */
  private final Map<String, byte[]> waiting = new HashMap<>();

  private final ByteArrayOutputStream rows = new ByteArrayOutputStream();
  private CompletableFuture<?> postedRows = CompletableFuture.completedFuture(null);
  private @Nullable Batch batch;

  private String clusterOfRows = "";

  ServerDestination(ApiClient client) {
    this.client = client;
  }

  @Override
  public void send(RawRecord record) {
    String id = requireNonNull(record.key());
    byte[] value = requireNonNull(record.value());
    String index = record.headers().get(RunEncoder.FIRST_INDEX);
    if (index != null) {
      lines(id, Long.parseLong(index), value);
      return;
    }
    String clusterOfRow = record.headers().get(HistoryFile.ROW_HEADER);
    if (clusterOfRow != null) {
      if (!clusterOfRow.equals(clusterOfRows)) {
        postRows();
        clusterOfRows = clusterOfRow;
      }
      rows.writeBytes(value);
      rows.write('\n');
      if (rows.size() >= ROWS_BYTES) {
        postRows();
      }
      return;
    }
    flush();
    Envelope envelope = Envelope.read(value, null).orElseThrow();
    String cluster = envelope.context().cluster();
    clusters.put(id, cluster);
    if (envelope.kind() == Envelope.Kind.FINISH) {
      String attempt = record.headers().get(FailedAttempt.IDENTITY);
      post("finish", cluster, attempt == null ? keys.get(id) : RunKey.of(attempt), null, value);
    } else if (keys.containsKey(id)) {
      post("start", cluster, keys.get(id), null, value);
    } else {
      waiting.put(id, value);
    }
  }

  private void lines(String id, long firstIndex, byte[] lines) {
    RunKey key = keys.computeIfAbsent(id, unused -> RunKey.ofFirst(lines).orElseThrow());
    String cluster = requireNonNull(clusters.get(id));
    byte[] start = waiting.remove(id);
    if (start != null) {
      post("start", cluster, key, null, start);
    }
    if (batch != null && (!batch.key.equals(key) || batch.lines.size() >= BATCH_BYTES)) {
      flush();
    }
    if (batch == null) {
      batch = new Batch(cluster, key, firstIndex, new ByteArrayOutputStream());
    }
    batch.lines.writeBytes(lines);
  }

  @Override
  public void flush() {
    Batch full = batch;
    batch = null;
    if (full != null) {
      post("records", full.cluster, full.key, full.firstIndex + 1, full.lines.toByteArray());
    }
    postRows();
    awaitRows();
  }

  /** One call is under way while the next is made up, so that neither side waits for the other. */
  private void postRows() {
    if (rows.size() > 0) {
      byte[] body = rows.toByteArray();
      rows.reset();
      String cluster = clusterOfRows;
      awaitRows();
      postedRows =
          Mono.<Void>fromRunnable(() -> post("summaries", cluster, null, null, body))
              .subscribeOn(Schedulers.boundedElastic())
              .toFuture();
    }
  }

  private void awaitRows() {
    Mono.fromFuture(postedRows).block();
  }

  private void post(
      String route, String cluster, @Nullable RunKey key, @Nullable Long line, byte[] body) {
    String path =
        ApiClient.path(
            "/api/v1/live/" + route,
            "cluster",
            cluster,
            "key",
            key == null ? null : key.text(),
            "line",
            line);
    JsonNode answer =
        client.patiently(
            () ->
                client.post(
                    path, "application/json", HttpRequest.BodyPublishers.ofByteArray(body)));
    if (!answer.hasNonNull("run") && !answer.hasNonNull("runs")) {
      throw new UserError(client.server() + " did not answer as benchstream does");
    }
  }
}
