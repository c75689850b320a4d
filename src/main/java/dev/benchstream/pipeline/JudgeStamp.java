package dev.benchstream.pipeline;

import dev.benchstream.analyze.judge.Judge;
import dev.benchstream.catalog.Catalog;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.run.Run;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.stream.Stream;

/**
 * Names the code and the policy that judge, and their log. Two judges with one stamp find the same.
 */
final class JudgeStamp {
  /** The method's number would not do: checkpoints hold classes, and verdicts hold wording. */
  private static final String CODE = digestOf(Run.class, Judge.class, JudgeStamp.class);

  private JudgeStamp() {}

  static String of(Catalog catalog) {
    return Ids.of(CODE, catalog.policy().fingerprint(), catalog.logId());
  }

  /** Of the jars, or the folders, that these classes come from. */
  private static String digestOf(Class<?>... classes) {
    MessageDigest digest = Ids.sha256();
    for (Class<?> one : classes) {
      String place = one.getProtectionDomain().getCodeSource().getLocation().toString();
      try (Stream<Path> files = Files.walk(Path.of(URI.create(place)))) {
        for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
          digest.update(Files.readAllBytes(file));
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return HexFormat.of().formatHex(digest.digest());
  }
}
