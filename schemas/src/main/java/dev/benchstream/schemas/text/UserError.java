package dev.benchstream.schemas.text;

/** A fault that the user can mend. Its message is shown as it is, on one line, with no trace. */
public class UserError extends RuntimeException {
  private static final long serialVersionUID = 1;

  public UserError(String message) {
    super(message);
  }

  public UserError(String message, Throwable cause) {
    super(message, cause);
  }
}
