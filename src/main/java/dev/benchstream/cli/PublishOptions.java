package dev.benchstream.cli;

import dev.benchstream.client.ApiClient;
import dev.benchstream.ingest.find.FindOptions;
import dev.benchstream.kafka.KafkaSettings;
import dev.benchstream.kafka.RawPublisher;
import dev.benchstream.publish.Destination;
import dev.benchstream.schemas.UserError;
import java.util.function.Supplier;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that {@code publish} and {@code run} share: what the runs are, and where they go. */
final class PublishOptions {
  @Option(
      names = "--cluster",
      required = true,
      paramLabel = "NAME",
      description = "Where the benchmarks ran.")
  private String cluster;

  @Mixin private FileOptions files;
  @Mixin private KafkaOptions kafka;
  @Mixin private ServerOptions server;

  @Option(
      names = "--backfill",
      description = "These runs are history: judge them, but notify nobody.")
  private boolean backfill;

  String cluster() {
    return cluster;
  }

  FindOptions findOptions() {
    return files.findOptions(cluster, backfill);
  }

  /** Checks the flags now, and connects each time it is asked. */
  Supplier<Destination> destination(Terminal terminal) {
    if (kafka.isGiven() && server.isFlagGiven()) {
      throw new UserError("give --kafka or --server, not both");
    }
    if (!kafka.isGiven() && server.isGiven(terminal)) {
      ApiClient client = server.client(terminal);
      return () -> Destination.server(client, cluster);
    }
    KafkaSettings settings = kafka.settings();
    return () -> Destination.kafka(RawPublisher.connect(settings));
  }
}
