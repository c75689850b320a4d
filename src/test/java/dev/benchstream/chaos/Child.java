package dev.benchstream.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.benchstream.client.ApiClient;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A real process that a test can kill, freeze and start again. Its output goes to one log file. */
public final class Child implements AutoCloseable {
  private final List<String> command;
  private final Path log;
  private Process process;

  public Child(Path log, List<?> command) {
    this.command = command.stream().map(Object::toString).toList();
    this.log = log;
  }

  /** A main class on this JVM's class path, in the heap that the docs promise is enough. */
  public static List<Object> java(Class<?> main, Object... args) {
    return Stream.concat(
            Stream.of(
                Path.of(System.getProperty("java.home"), "bin", "java"),
                "-Xmx512m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()),
            Stream.of(args))
        .toList();
  }

  public static int freePort() {
    try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return probe.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Child start() throws IOException {
    process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
            .start();
    return this;
  }

  /** Starts a server, and returns once it is ready. */
  public Child startServing(ApiClient api) throws IOException {
    start();
    await("ready")
        .atMost(Duration.ofMinutes(3))
        .pollInterval(Duration.ofMillis(50))
        .ignoreExceptionsInstanceOf(UserError.class)
        .failFast(() -> assertThat(isAlive()).as(output()).isTrue())
        .until(() -> api.get("/readyz").has("status"));
    return this;
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  public int awaitExit() {
    return process.onExit().orTimeout(5, TimeUnit.MINUTES).join().exitValue();
  }

  /** Sends a signal, such as STOP, CONT or TERM. */
  public void signal(String name) throws IOException {
    assertThat(
            new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                .start()
                .onExit()
                .join()
                .exitValue())
        .isZero();
  }

  /** SIGKILL. */
  public void kill() {
    if (process != null) {
      process.destroyForcibly().onExit().join();
    }
  }

  public String output() throws IOException {
    return Files.readString(log);
  }

  @Override
  public void close() {
    kill();
  }
}
