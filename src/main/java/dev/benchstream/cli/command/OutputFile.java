package dev.benchstream.cli.command;

import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file that a flag names for a command to write. */
public final class OutputFile {
  private OutputFile() {}

  public static void write(Path file, String text) {
    try {
      Path folder = file.getParent();
      if (folder != null && !Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      Files.writeString(file, text);
    } catch (IOException e) {
      throw new UserError("cannot write " + file + ": " + Faults.describe(e), e);
    }
  }
}
