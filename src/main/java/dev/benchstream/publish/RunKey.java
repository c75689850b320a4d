package dev.benchstream.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchstream.ingest.raw.RunEncoder;
import dev.benchstream.ingest.record.LineChunks;
import dev.benchstream.schemas.text.UserError;
import java.io.ByteArrayInputStream;
import java.util.Base64;
import java.util.Optional;

/**
 * Names a live run to a server that remembers nothing: it spells out the run's first request. The
 * run's id is a hash of that and the cluster, so no key leads to another cluster's run.
 */
public record RunKey(String text) {
  public RunKey {
    if (!text.matches("[\\w-]{2,4096}") || text.length() % 4 == 1) {
      throw new UserError("key must be the one that /api/v1/live/start gave");
    }
  }

  /** From the start of a run's JSONL; empty if that holds no request. */
  public static Optional<RunKey> ofFirst(byte[] lines) {
    return new LineChunks(new ByteArrayInputStream(lines))
        .stream()
            .flatMap(chunk -> chunk.read().records().stream())
            .findFirst()
            .map(first -> of(first.identity()));
  }

  static RunKey of(String identity) {
    return new RunKey(
        Base64.getUrlEncoder().withoutPadding().encodeToString(identity.getBytes(UTF_8)));
  }

  public String runId(String cluster) {
    return RunEncoder.runIdOfRequest(
        cluster, new String(Base64.getUrlDecoder().decode(text), UTF_8));
  }
}
