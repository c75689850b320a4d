package dev.benchstream.cli.backup;

import static java.util.Objects.requireNonNull;

import dev.benchstream.backup.BackupFile;
import dev.benchstream.backup.Manifest;
import dev.benchstream.cli.command.ServerOptions;
import dev.benchstream.cli.command.Subcommand;
import dev.benchstream.cli.command.Terminal;
import dev.benchstream.client.ApiClient;
import dev.benchstream.report.Document;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import reactor.core.Exceptions;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** {@code benchstream backup}. */
@Command(description = "Write all that a running server keeps for ever to one file.")
public final class BackupCommand implements Subcommand {
  private static final int PIECE_BYTES = 64 << 10;
  private static final Duration LONGEST_STALL = Duration.ofMinutes(3);

  @Parameters(paramLabel = "FILE", description = "It is replaced only by a backup that is whole.")
  private Path file;

  @Mixin private ServerOptions server;

  @Option(names = "--json", description = "Print one JSON document.")
  private boolean json;

  @Override
  public int run(Terminal terminal) throws IOException {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new UserError(file + " is not a file");
    }
    Path partial = beside(file.toAbsolutePath());
    try {
      download(server.client(terminal), partial);
      Manifest manifest = BackupFile.check(partial);
      Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
      report(
          terminal,
          json,
          manifest,
          "Backed up "
              + Text.count(manifest.records(), "record")
              + " to "
              + file
              + " ("
              + Text.number(Files.size(file) / 1e6)
              + " MB).");
      return 0;
    } finally {
      Files.deleteIfExists(partial);
    }
  }

  /** Only its owner may read it. */
  private static Path beside(Path file) {
    try {
      Path partial =
          Files.createTempFile(
              Files.createDirectories(requireNonNull(file.getParent())),
              "." + file.getFileName(),
              ".partial");
      partial.toFile().deleteOnExit();
      return partial;
    } catch (IOException e) {
      throw new UserError("cannot write " + file + ": " + Faults.describe(e), e);
    }
  }

  private void download(ApiClient client, Path partial) {
    try (InputStream in = client.patiently(() -> client.stream("/api/v1/backup", Map.of()));
        FileOutputStream out = new FileOutputStream(partial.toFile())) {
      for (byte[] piece = nextPiece(in); piece.length > 0; piece = nextPiece(in)) {
        out.write(piece);
      }
      out.getFD().sync();
    } catch (IOException e) {
      throw new UserError(
          "the backup broke off, and " + file + " is unchanged: " + Faults.describe(e), e);
    }
  }

  // A server that has frozen must not hold a nightly job for ever.
  private static byte[] nextPiece(InputStream in) throws IOException {
    try {
      return Mono.fromCallable(() -> in.readNBytes(PIECE_BYTES))
          .subscribeOn(Schedulers.boundedElastic())
          .timeout(LONGEST_STALL, Mono.error(() -> new IOException("the server stopped sending")))
          .blockOptional()
          .orElseThrow();
    } catch (RuntimeException e) {
      throw new IOException(Faults.describe(Exceptions.unwrap(e)), e);
    }
  }

  static void report(Terminal terminal, boolean json, Manifest manifest, String sentence) {
    if (json) {
      terminal.printJson(Map.of("time", manifest.time(), "records", manifest.ends()));
    } else {
      terminal.print(new Document().line(sentence));
    }
  }
}
