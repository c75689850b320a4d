package dev.benchstream.live;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A command that runs as if nothing stood around it: it has this process's input and output, and
 * gets each of its signals once.
 */
public final class BenchmarkProcess implements AutoCloseable {
  /** The exit code of a command that cannot be started, as a shell gives it. */
  public static final int CANNOT_START = 127;

  /** The exit codes after HUP, INT and TERM. */
  private static final Set<Integer> STOPPED = Set.of(129, 130, 143);

  private static final Duration SAME_SIGNAL = Duration.ofMillis(250);

  /** A signal that is noticed this soon after the command has ended is the one that ended it. */
  private static final Duration AFTERMATH = Duration.ofSeconds(1);

  private final ProcessBuilder command;
  private final Runnable impatience;
  private final Clock clock;
  private final Signals signals;
  private volatile @Nullable Instant ended;
  private volatile boolean stopped;
  private @Nullable Process process;
  private @Nullable Process witness;

  /** {@code impatience} is told of a signal that comes when the command is over. */
  public BenchmarkProcess(List<String> command, Runnable impatience, Clock clock) {
    this(new ProcessBuilder(command).inheritIO(), impatience, clock);
  }

  /** For a command with a directory, environment or output of its own. */
  public BenchmarkProcess(ProcessBuilder command, Runnable impatience, Clock clock) {
    this.clock = clock;
    this.command = command;
    this.impatience = impatience;
    signals = new Signals(this::relay);
  }

  /** The exit code, which is 128 + N after signal N. Throws if the command cannot be started. */
  public int run() throws IOException, InterruptedException {
    int exit = start().waitFor();
    ended = clock.instant();
    // A signal to the whole group may end the command before it is noticed here.
    if (STOPPED.contains(exit)) {
      stopped = true;
    }
    return exit;
  }

  /** Whether the command, or this process while it ran, was asked to end, as by Ctrl-C. */
  public boolean wasStopped() {
    return stopped;
  }

  private synchronized Process start() throws IOException {
    witness = newWitness();
    process = command.start();
    return process;
  }

  /**
   * Ctrl-C and Slurm signal a whole group of processes, Kubernetes and {@code kill} only this one.
   * A second signal would make aiperf quit without its summary, and Java does not tell who sent
   * one. So an idle process stands beside the command: if the signal has ended it, the command has
   * had it too.
   */
  private synchronized void relay(String signal) {
    Instant end = ended;
    if (end != null && clock.instant().isAfter(end.plus(AFTERMATH))) {
      impatience.run();
      return;
    }
    if (!signal.equals("USR1")) {
      stopped = true;
    }
    try {
      if (witness != null && witness.waitFor(SAME_SIGNAL.toMillis(), TimeUnit.MILLISECONDS)) {
        witness = newWitness();
      } else if (process != null && process.isAlive()) {
        new ProcessBuilder(
                "sh", "-c", "kill -s \"$0\" \"$1\"", signal, Long.toString(process.pid()))
            .start()
            .waitFor();
      }
    } catch (IOException e) {
      Optional.ofNullable(process).ifPresent(Process::destroy);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Null on a system without {@code cat}, where every signal is passed on. */
  private static @Nullable Process newWitness() {
    try {
      return new ProcessBuilder("cat").start();
    } catch (IOException e) {
      return null;
    }
  }

  @Override
  public synchronized void close() {
    signals.close();
    if (witness != null) {
      witness.destroy();
    }
  }
}
