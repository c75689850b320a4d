package dev.benchstream.api.publish;

import static java.util.Objects.requireNonNull;

import dev.benchstream.http.Call;
import dev.benchstream.http.HttpError;
import dev.benchstream.http.Reply;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.UserError;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Takes request bodies of bounded size, a bounded number at once, each into a file that is gone
 * when its call is answered.
 */
public final class UploadSpool {
  /** How large a body may be, and how many may be in hand. */
  public record Limits(long bytes, int atOnce) {}

  /** Answers a call whose body has arrived whole. It may block. */
  public interface Handler {
    Reply answer(Path body) throws IOException;
  }

  private static final int CHUNKS_AHEAD = 32;

  private final Path folder;
  private final Limits limits;
  private final Semaphore places;

  /** Deletes what a killed server has left in the folder. */
  public UploadSpool(Path folder, Limits limits) {
    this(folder, limits, new Semaphore(limits.atOnce()));
    try (DirectoryStream<Path> left =
        Files.newDirectoryStream(Files.createDirectories(folder), "body-*.part")) {
      for (Path file : left) {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UserError("cannot use " + folder + " for uploads: " + Faults.describe(e), e);
    }
  }

  private UploadSpool(Path folder, Limits limits, Semaphore places) {
    this.folder = folder;
    this.limits = limits;
    this.places = places;
  }

  /** One in the same folder, whose callers do not compete with this one's. */
  public UploadSpool beside(Limits own) {
    return new UploadSpool(folder, own, new Semaphore(own.atOnce()));
  }

  public Limits limits() {
    return limits;
  }

  public Mono<Reply> receive(Call call, Handler handler) {
    if (!places.tryAcquire()) {
      return Mono.just(
          Reply.error(
                  503,
                  "the server is at its limit of "
                      + limits.atOnce()
                      + " such calls at once; try again")
              .withHeader("Retry-After", "5"));
    }
    // A caller who hangs up ends the reading, but not the handler, which would leave half a run.
    CompletableFuture<Boolean> gone = new CompletableFuture<>();
    Flux<byte[]> body =
        call.body(limits.bytes())
            .takeUntilOther(Mono.fromFuture(gone, true))
            .concatWith(
                Mono.defer(
                    () ->
                        gone.isDone()
                            ? Mono.error(new UserError("the caller hung up"))
                            : Mono.empty()));
    // A fault travels as a value, since Reactor logs one that comes after its caller has gone.
    CompletableFuture<Mono<Reply>> outcome =
        CompletableFuture.supplyAsync(
                () -> Mono.just(store(body, handler)), UploadSpool::onOwnThread)
            .exceptionally(fault -> Mono.error(requireNonNull(fault.getCause())));
    return Mono.fromFuture(outcome, true)
        .flatMap(reply -> reply)
        .doOnCancel(() -> gone.complete(true));
  }

  // Not a shared pool's, where slow senders would starve the other routes.
  private static void onOwnThread(Runnable work) {
    Thread thread = new Thread(work, "benchstream-inbox");
    thread.setDaemon(true);
    thread.start();
  }

  private Reply store(Flux<byte[]> body, Handler handler) {
    try {
      Path file = Files.createTempFile(folder, "body-", ".part");
      try {
        write(body, file);
        return handler.answer(file);
      } finally {
        Files.deleteIfExists(file);
      }
    } catch (IOException e) {
      throw new HttpError(507, "the server cannot store the body: " + Faults.describe(e));
    } finally {
      places.release();
    }
  }

  private static void write(Flux<byte[]> body, Path file) throws IOException {
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file), 1 << 16);
        Stream<byte[]> chunks =
            body.onErrorMap(
                    fault -> !(fault instanceof UserError),
                    fault -> new UserError("the body did not arrive whole", fault))
                // The stream takes a lock for each chunk, which an event loop must not wait for.
                .publishOn(Schedulers.boundedElastic(), CHUNKS_AHEAD)
                .toStream(CHUNKS_AHEAD)) {
      for (Iterator<byte[]> each = chunks.iterator(); each.hasNext(); ) {
        out.write(each.next());
      }
    }
  }
}
