package dev.benchstream.api.backup;

import dev.benchstream.access.Grant;
import dev.benchstream.backup.Backup;
import dev.benchstream.http.Call;
import dev.benchstream.http.HttpError;
import dev.benchstream.http.Reply;
import dev.benchstream.http.Route;
import dev.benchstream.pipeline.Wiring;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Streams the history to whoever may back it up. */
public final class BackupRoutes {
  /** Ends a backup whose reader has stopped reading, or whose Kafka is away. */
  private static final Duration LONGEST_STALL = Duration.ofMinutes(2);

  private final Wiring wiring;
  private final Semaphore turns = new Semaphore(2);

  public BackupRoutes(Wiring wiring) {
    this.wiring = wiring;
  }

  public List<Route> routes() {
    return List.of(new Route("GET", "/api/v1/backup", Grant.Need.BACKUP, this::backup));
  }

  private Mono<Reply> backup(Call call) {
    call.allowing();
    if (turns.availablePermits() == 0) {
      throw busy();
    }
    return Backup.ends(wiring.cluster())
        .map(
            ends ->
                Flux.using(
                        this::takeTurn,
                        turn -> Backup.stream(wiring.kafka(), ends, wiring.clock().instant()),
                        Semaphore::release)
                    .timeout(LONGEST_STALL)
                    .doOnError(fault -> call.hangUp()))
        .map(
            bytes ->
                Reply.streamed("application/gzip", bytes)
                    .withHeader(
                        "Content-Disposition", "attachment; filename=\"benchstream.backup\""));
  }

  private Semaphore takeTurn() {
    if (!turns.tryAcquire()) {
      throw busy();
    }
    return turns;
  }

  private static HttpError busy() {
    return new HttpError(503, "two backups are being made already; try again shortly");
  }
}
