package dev.benchstream.cli.backup;

import dev.benchstream.backup.Manifest;
import dev.benchstream.backup.Restore;
import dev.benchstream.cli.command.KafkaOptions;
import dev.benchstream.cli.command.Subcommand;
import dev.benchstream.cli.command.Terminal;
import dev.benchstream.config.Config;
import dev.benchstream.kafka.EmbeddedBroker;
import dev.benchstream.kafka.KafkaSettings;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.server.DataFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code benchstream restore}. */
@Command(
    description = "Put a backup into an empty data folder, or into empty topics of your Kafka.")
public final class RestoreCommand implements Subcommand {
  @Parameters(paramLabel = "FILE", description = "From `benchstream backup`.")
  private Path file;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "The folder of a server with the embedded broker.")
  private @Nullable Path data;

  @Mixin private KafkaOptions kafka;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "The server's settings file, of which topics is used.")
  private @Nullable Path config;

  @Option(names = "--dry-run", description = "Only check that the backup is whole.")
  private boolean dryRun;

  @Option(names = "--json", description = "Print one JSON document.")
  private boolean json;

  @Override
  public int run(Terminal terminal) throws IOException {
    if (!dryRun && (data == null) != kafka.isGiven()) {
      throw new UserError("restore needs one of --data and --kafka");
    }
    KafkaSettings settings = kafka.settings(Config.load(config).topics());
    Restore restore = new Restore(file);
    if (!dryRun) {
      into(restore, settings);
    }
    Manifest manifest = restore.manifest();
    BackupCommand.report(
        terminal,
        json,
        manifest,
        (dryRun ? "The backup is whole: " : "Restored ")
            + Text.count(manifest.records(), "record")
            + ", as of "
            + manifest.time().truncatedTo(ChronoUnit.SECONDS)
            + ".");
    return 0;
  }

  private void into(Restore restore, KafkaSettings settings) throws IOException {
    if (data == null) {
      restore.into(settings, settings.toString(), true);
      return;
    }
    try (DataFolder folder = DataFolder.lock(data);
        EmbeddedBroker broker = EmbeddedBroker.start(folder.kafka(), 0)) {
      restore.into(
          new KafkaSettings(broker.bootstrap(), settings.client(), settings.topics()),
          data.toString(),
          false);
    }
  }
}
