package dev.benchstream.cli.serve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.cli.Cli;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServeCommandTest {
  @TempDir Path data;

  private static void assertOneLine(Cli failed, String... words) {
    assertThat(failed.exit()).isEqualTo(2);
    assertThat(failed.err()).hasLineCount(1).contains(words);
  }

  @Test
  void aBusyPortIsNamedWithItsFlag() throws IOException {
    try (ServerSocket busy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String port = Integer.toString(busy.getLocalPort());

      assertOneLine(Cli.run("serve", "--data", data, "--port", port), port, "--port");
      assertOneLine(
          Cli.run("serve", "--data", data, "--port", 0, "--kafka-port", port),
          port,
          "--kafka-port");
    }
  }

  @Test
  void aBrokerThatDoesNotAnswerIsNamed() throws IOException {
    Path impatient =
        Files.writeString(
            data.resolve("client"), "default.api.timeout.ms=300\nrequest.timeout.ms=300");
    try (ServerSocket mute = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String hosts = "127.0.0.1:" + mute.getLocalPort();

      assertOneLine(
          Cli.run(
              "serve", "--data", data, "--port", 0, "--kafka", hosts, "--kafka-config", impatient),
          "cannot reach Kafka at " + hosts);
    }
  }

  @Test
  void aMisspeltSettingIsNamedWithItsLine() throws IOException {
    Path config = Files.writeString(data.resolve("c.yaml"), "topics:\n  partitons: 3\n");

    assertOneLine(
        Cli.run("serve", "--data", data, "--config", config),
        "c.yaml:2: unknown key topics.partitons");
  }
}
