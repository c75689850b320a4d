package dev.benchstream.cli.serve;

import dev.benchstream.access.Tokens;
import dev.benchstream.analyze.aggregate.Aggregator;
import dev.benchstream.analyze.aggregate.LogAggregator;
import dev.benchstream.api.publish.UploadSpool;
import dev.benchstream.cli.command.KafkaOptions;
import dev.benchstream.cli.command.Terminal;
import dev.benchstream.config.Config;
import dev.benchstream.http.Listener;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.server.ServerSettings;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of a server, which {@code serve} and {@code demo} share. */
public final class ServeOptions {
  static final int USUAL_KAFKA_PORT = 9092;
  private static final int MOST_OPEN_RUNS = 10_000;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description =
          "Where the embedded broker and the catalog are kept. Default: ./benchstream-data")
  @Nullable Path data;

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The HTTP port; 0 for any free one. Default: ${DEFAULT-VALUE}")
  int port = 8080;

  @Option(
      names = "--bind",
      paramLabel = "ADDRESS",
      description = "Beyond loopback, tokens are required. Default: ${DEFAULT-VALUE}")
  String bind = "127.0.0.1";

  @Option(
      names = "--kafka-port",
      paramLabel = "N",
      description =
          "The embedded broker's port, on loopback; 0 for any free one. Default: "
              + USUAL_KAFKA_PORT)
  @Nullable Integer kafkaPort;

  @Mixin KafkaOptions kafka;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "YAML with the sections policy, alerts, links, jobs and topics.")
  @Nullable Path config;

  @Option(
      names = "--webhook",
      paramLabel = "URL",
      description = "Also post every notification here.")
  @Nullable String webhook;

  @Option(
      names = "--tokens",
      paramLabel = "FILE",
      description =
          "Lines of NAME SECRET SCOPES. Default: the text of " + Tokens.VARIABLE + ", else none.")
  @Nullable Path tokens;

  @Option(
      names = "--tls-cert",
      paramLabel = "FILE",
      description = "A PEM certificate chain, for HTTPS.")
  @Nullable Path certificate;

  @Option(names = "--tls-key", paramLabel = "FILE", description = "Its PKCS#8 key.")
  @Nullable Path key;

  @Option(
      names = "--run-timeout",
      paramLabel = "DURATION",
      description = "A run that is silent for this long ends incomplete. Default: 15m")
  Duration runTimeout = Duration.ofMinutes(15);

  @Option(
      names = "--upload-limit",
      paramLabel = "MIB",
      description = "The largest upload, as sent, in MiB. Default: ${DEFAULT-VALUE}")
  int uploadMebibytes = 1024;

  @Option(
      names = "--uploads-at-once",
      paramLabel = "N",
      description = "Further uploads are told to try again. Default: ${DEFAULT-VALUE}")
  int uploadsAtOnce = 4;

  public ServerSettings settings(Terminal terminal) {
    if (kafka.isGiven() && kafkaPort != null) {
      throw new UserError("--kafka-port is the embedded broker's, so it does not go with --kafka");
    }
    if (runTimeout.compareTo(Duration.ofSeconds(1)) < 0) {
      throw new UserError("--run-timeout must be at least 1s");
    }
    if (uploadMebibytes < 1 || uploadsAtOnce < 1) {
      throw new UserError("--upload-limit and --uploads-at-once must be at least 1");
    }
    Config file = withWebhook(Config.load(config));
    return new ServerSettings(
        Objects.requireNonNullElse(data, Path.of("benchstream-data")),
        Listener.of(bind, port, Tokens.load(tokens, terminal.environment()), certificate, key),
        kafka.settings(file.topics()),
        kafka.isGiven() ? null : Objects.requireNonNullElse(kafkaPort, USUAL_KAFKA_PORT),
        file,
        new LogAggregator.Limits(runTimeout, Aggregator.memoryBudget(), MOST_OPEN_RUNS),
        new UploadSpool.Limits((long) uploadMebibytes << 20, uploadsAtOnce),
        terminal.environment(),
        terminal.clock());
  }

  private Config withWebhook(Config file) {
    if (webhook == null) {
      return file;
    }
    try {
      return file.withWebhook(new URI(webhook));
    } catch (java.net.URISyntaxException e) {
      // Not quoted: the URL may be the secret.
      throw new UserError("--webhook is not a URL", e);
    }
  }
}
