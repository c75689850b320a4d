package dev.benchstream.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Another program, found on the PATH and run by a test. Closing it ends it. */
public final class Program implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final Pattern LISTENING =
      Pattern.compile("Listening on\" address=(127\\.0\\.0\\.1:\\d+)");

  private final Process process;
  private final Path output;

  private Program(ProcessBuilder builder) throws IOException {
    output = Files.createTempFile("program", ".log");
    process = builder.redirectErrorStream(true).redirectOutput(output.toFile()).start();
  }

  public static Program start(Path folder, String... command) throws IOException {
    return new Program(new ProcessBuilder(command).directory(folder.toFile()));
  }

  /** What the command printed. The test fails unless it exits with 0. */
  public static String run(Path folder, String... command)
      throws IOException, InterruptedException {
    try (Program program = start(folder, command)) {
      return program.finish("");
    }
  }

  /** Feeds the program its whole input, and then does as {@link #run}. */
  public String finish(String input) throws IOException, InterruptedException {
    try (OutputStream in = process.getOutputStream()) {
      in.write(input.getBytes(UTF_8));
    }
    assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)).as("ends in time").isTrue();
    assertThat(process.exitValue()).as(Files.readString(output)).isZero();
    return Files.readString(output);
  }

  /** Waits for a server of the Prometheus family to log the port that it was given. */
  public URI awaitUrl() throws IOException {
    await()
        .atMost(PATIENCE)
        .untilAsserted(() -> assertThat(Files.readString(output)).containsPattern(LISTENING));
    return URI.create(
        "http://"
            + LISTENING
                .matcher(Files.readString(output))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1));
  }

  @Override
  public void close() throws IOException {
    process.destroyForcibly().onExit().join();
    Files.deleteIfExists(output);
  }
}
