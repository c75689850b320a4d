package dev.benchstream.live;

import dev.benchstream.client.ApiClient;
import dev.benchstream.publish.Publication;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.UserError;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Drives a {@link Follower} on a thread of its own, so that a destination that hangs holds nobody
 * up.
 */
public final class Following {
  private static final Duration POLL = Duration.ofMillis(300);
  private static final Duration AFTER_FAILURE = Duration.ofSeconds(2);

  /** Refusals that waiting will not mend. */
  private static final Set<Integer> FOR_GOOD = Set.of(400, 401, 403, 413);

  /** When following ends by itself; see {@link Follower#isOver}. */
  public record Patience(Duration linger, Duration idle) {}

  private final Follower follower;
  private final @Nullable Patience patience;
  private final Consumer<String> notices;
  private final Thread thread = new Thread(this::work, "benchstream-follow");
  private final CountDownLatch ending = new CountDownLatch(1);
  private final CompletableFuture<Publication> result = new CompletableFuture<>();
  private volatile boolean benchmarkOver;
  private volatile @Nullable String failure;

  private Following(Follower follower, @Nullable Patience patience, Consumer<String> notices) {
    this.follower = follower;
    this.patience = patience;
    this.notices = notices;
  }

  /** Without {@code patience}, it goes on until told to {@link #end}. */
  public static Following start(
      Follower follower, @Nullable Patience patience, Consumer<String> notices) {
    Following following = new Following(follower, patience, notices);
    following.thread.setDaemon(true);
    following.thread.start();
    return following;
  }

  /** Has the rest sent; see {@link Follower#conclude}. */
  public void end(boolean over) {
    if (ending.getCount() > 0) {
      benchmarkOver = over;
      ending.countDown();
    }
  }

  /** Cuts {@link #await} short. */
  public void giveUp() {
    result.completeExceptionally(new UserError("stopped before everything was sent"));
  }

  /**
   * Waits for the end, and then at most {@code wait} for the rest to be acknowledged; else throws
   * {@link UserError}.
   */
  public Publication await(Duration wait) throws InterruptedException {
    ending.await();
    try {
      return result.get(wait.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      throw new UserError(Faults.describe(e), e);
    } catch (TimeoutException e) {
      throw new UserError(
          Objects.requireNonNullElse(failure, "not everything was acknowledged within --wait"), e);
    } finally {
      giveUp();
      thread.interrupt();
    }
  }

  private void work() {
    try (follower) {
      while (!result.isDone()) {
        step();
      }
    } catch (InterruptedException | RuntimeException e) {
      result.completeExceptionally(e);
    } finally {
      giveUp();
      ending.countDown();
    }
  }

  private void step() throws InterruptedException {
    if (patience != null && follower.isOver(patience.linger, patience.idle)) {
      end(true);
    }
    try {
      if (ending.getCount() == 0) {
        result.complete(follower.conclude(benchmarkOver));
        return;
      }
      follower.poll();
      if (failure != null) {
        notices.accept("publishing again");
        failure = null;
      }
      boolean unused = ending.await(POLL.toMillis(), TimeUnit.MILLISECONDS);
    } catch (UserError e) {
      failed(e);
    }
  }

  private void failed(UserError cause) throws InterruptedException {
    if (result.isDone()
        || (cause instanceof ApiClient.Refused refusal && FOR_GOOD.contains(refusal.status()))) {
      throw cause;
    }
    if (failure == null) {
      notices.accept("will keep trying: " + Faults.describe(cause));
    }
    failure = Faults.describe(cause);
    Thread.sleep(AFTER_FAILURE.toMillis());
  }
}
