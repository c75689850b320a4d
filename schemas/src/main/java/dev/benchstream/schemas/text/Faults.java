package dev.benchstream.schemas.text;

import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** One line about an exception, for people. */
public final class Faults {
  private Faults() {}

  /** The innermost cause's message, unless a {@link UserError} on the way already says it. */
  public static String describe(Throwable error) {
    Throwable cause = error;
    while (!(cause instanceof UserError) && cause.getCause() != null) {
      cause = cause.getCause();
    }
    if (cause instanceof NoSuchFileException) {
      return "no such file or folder";
    }
    if (cause instanceof AccessDeniedException) {
      return "permission denied";
    }
    String message =
        cause instanceof FileSystemException fault ? fault.getReason() : cause.getMessage();
    return message == null ? cause.getClass().getSimpleName() : Text.printable(message);
  }
}
