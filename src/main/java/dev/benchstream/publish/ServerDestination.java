package dev.benchstream.publish;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.client.ApiClient;
import dev.benchstream.ingest.history.HistoryFile;
import dev.benchstream.ingest.raw.Envelope;
import dev.benchstream.ingest.raw.RequestPacker;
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
  private static final int ROWS_BYTES = 1 << 20;

  private record Target(String cluster, @Nullable RunKey key) {}

  private final ApiClient client;

  /** By run: requests do not name their cluster or key, but the start record before them does. */
  private final Map<String, Target> started = new HashMap<>();

  private final ByteArrayOutputStream rows = new ByteArrayOutputStream();
  private CompletableFuture<?> postedRows = CompletableFuture.completedFuture(null);

  private String clusterOfRows = "";

  ServerDestination(ApiClient client) {
    this.client = client;
  }

  @Override
  public void send(RawRecord record) {
    String id = requireNonNull(record.key());
    byte[] value = requireNonNull(record.value());
    if (RequestPacker.isPacked(value)) {
      post("requests", requireNonNull(started.get(id)), value);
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
    String identity = record.headers().get(RunEncoder.IDENTITY);
    Target target =
        new Target(envelope.context().cluster(), identity == null ? null : RunKey.of(identity));
    if (envelope.kind() == Envelope.Kind.START) {
      started.put(id, target);
    }
    post(envelope.kind().word(), target, value);
  }

  @Override
  public void flush() {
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
          Mono.<Void>fromRunnable(() -> post("summaries", new Target(cluster, null), body))
              .subscribeOn(Schedulers.boundedElastic())
              .toFuture();
    }
  }

  private void awaitRows() {
    Mono.fromFuture(postedRows).block();
  }

  private void post(String route, Target target, byte[] body) {
    String path =
        ApiClient.path(
            "/api/v1/live/" + route,
            "cluster",
            target.cluster,
            "key",
            target.key == null ? null : target.key.text());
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
