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
  private record Batch(RunKey key, long firstIndex, ByteArrayOutputStream lines) {}

  private final ApiClient client;
  private final String cluster;
  private final Map<String, RunKey> keys = new HashMap<>();

  /** Start records that wait for their run's first line, of which the key is made. */
  private final Map<String, byte[]> waiting = new HashMap<>();

  private final ByteArrayOutputStream rows = new ByteArrayOutputStream();
  private CompletableFuture<?> postedRows = CompletableFuture.completedFuture(null);
  private @Nullable Batch batch;

  ServerDestination(ApiClient client, String cluster) {
    this.client = client;
    this.cluster = cluster;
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
    if (record.headers().containsKey(HistoryFile.ROW_HEADER)) {
      rows.writeBytes(value);
      rows.write('\n');
      if (rows.size() >= ROWS_BYTES) {
        postRows();
      }
      return;
    }
    flush();
    if (Envelopes.read(value, null).orElseThrow().kind() == Envelope.Kind.FINISH) {
      String attempt = record.headers().get(FailedAttempt.IDENTITY);
      post("finish", attempt == null ? keys.get(id) : RunKey.of(attempt), null, value);
    } else if (keys.containsKey(id)) {
      post("start", keys.get(id), null, value);
    } else {
      waiting.put(id, value);
    }
  }

  private void lines(String id, long firstIndex, byte[] lines) {
    RunKey key = keys.computeIfAbsent(id, unused -> RunKey.ofFirst(lines).orElseThrow());
    byte[] start = waiting.remove(id);
    if (start != null) {
      post("start", key, null, start);
    }
    if (batch != null && (!batch.key.equals(key) || batch.lines.size() >= BATCH_BYTES)) {
      flush();
    }
    if (batch == null) {
      batch = new Batch(key, firstIndex, new ByteArrayOutputStream());
    }
    batch.lines.writeBytes(lines);
  }

  @Override
  public void flush() {
    Batch full = batch;
    batch = null;
    if (full != null) {
      post("records", full.key, full.firstIndex + 1, full.lines.toByteArray());
    }
    postRows();
    awaitRows();
  }

  /** One call is under way while the next is made up, so that neither side waits for the other. */
  private void postRows() {
    if (rows.size() > 0) {
      byte[] body = rows.toByteArray();
      rows.reset();
      awaitRows();
      postedRows =
          Mono.<Void>fromRunnable(() -> post("summaries", null, null, body))
              .subscribeOn(Schedulers.boundedElastic())
              .toFuture();
    }
  }

  private void awaitRows() {
    Mono.fromFuture(postedRows).block();
  }

  private void post(String route, @Nullable RunKey key, @Nullable Long line, byte[] body) {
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
